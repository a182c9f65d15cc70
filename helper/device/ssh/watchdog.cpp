#include "device/ssh/watchdog.h"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "device/remote/shell.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

constexpr std::chrono::seconds kTimeBetweenBeats{5};
constexpr std::chrono::seconds kTimeBetweenChecks{30};

/// A POSIX `read` has no timeout, so one loop sets the mark and another takes it away. The second must not
/// act once the first has gone, because the machine may be somebody else's by then.
std::string watchdog_script(const fs::path& mark, const std::string& last_resort) {
  return fmt::format(R"(mark={}; : >"$mark"
                        (trap 'kill $!; exit' TERM
                         while sleep {} & wait $! && kill -0 $$; do
                           rm "$mark" || {{ {}; kill $$; exit; }}
                         done) &
                        trap 'kill $!' EXIT; trap exit HUP
                        echo
                        while read -r _; do : >"$mark"; done)",
                     shell_quote(mark.string()), kTimeBetweenChecks.count(), last_resort);
}

}  // namespace

Watchdog::Watchdog(const Transport& transport, const fs::path& mark, const std::string& last_resort)
    : session_(transport.script_command(watchdog_script(mark, last_resort))),
      beats_([this, end = end_.get_future()] {
        while (end.wait_for(kTimeBetweenBeats) == std::future_status::timeout && session_.write("\n")) {
        }
      }) {}

Watchdog::~Watchdog() {
  end_.set_value();
  beats_.join();
}

void Watchdog::await_start() {
  if (!std::exchange(has_started_, true)) session_.read_line(Shell::kPatience);
}

}  // namespace cppbench::device
