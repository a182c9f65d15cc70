#include "workflow/record_target.h"

#include <fmt/ranges.h>

#include "support/console.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::workflow {

std::string target_name(const RecordOptions& options) {
  if (!options.command.empty()) return fs::path(options.command.front()).filename();
  if (!options.pids.empty())
    return (options.pids.size() == 1 ? "process " : "processes ") + id_list(options.pids);
  if (!options.tids.empty())
    return (options.tids.size() == 1 ? "thread " : "threads ") + id_list(options.tids);
  if (options.system_wide) return "the whole system";
  return options.app.package.empty() ? options.process_name : options.app.package;
}

void announce_recording(const RecordOptions& options) {
  const std::string end = options.duration_s ? fmt::format("for {} s", *options.duration_s) : "until it ends";
  console::status(options.system_wide && !options.duration_s
                      ? "Recording the whole system; Ctrl-C stops and reports"
                      : fmt::format("Recording {} {}; Ctrl-C stops and reports", target_name(options), end));
}

std::vector<int> require_processes(const std::string& name, std::vector<int> found) {
  if (found.empty())
    fail("no running process is named `{}`. Start it first, or give its id with --pid.", name);
  if (found.size() > 1)
    console::status(fmt::format("{} processes are named {}: {}", found.size(), name, id_list(found)));
  return found;
}

std::string id_list(const std::vector<int>& ids) { return fmt::to_string(fmt::join(ids, ",")); }

}  // namespace cppbench::workflow
