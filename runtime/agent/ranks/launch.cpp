#include "agent/ranks/launch.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <climits>
#include <csignal>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "agent/ranks/clock.h"
#include "agent/ranks/identity.h"
#include "agent/runner.h"
#include "format/cases.h"
#include "format/ranks.h"

namespace cppbench::agent {
namespace {

/// Each rank has the program's timeout. The launcher has this much more, to start and to end them.
constexpr Nanoseconds kTimeForLauncher = 60 * kSecond;

/// Follows the replies that the ranks leave in the launch's folder.
class RankReplies final : public Watcher {
 public:
  explicit RankReplies(std::string folder) : folder_(std::move(folder)) {}

  void run_started(pid_t pid) override {
    launcher_ = pid;
    next_look_ = now_ns() + kTimeBetweenLooks;
  }

  /// Not every launcher ends the others when a rank fails, and they would wait for it until their timeout.
  Nanoseconds collect() override {
    if (launcher_ == 0 || now_ns() < next_look_) return next_look_;
    if (has_failure_) {
      kill(launcher_, SIGTERM);
      return next_look_ = kNever;
    }
    look();
    return next_look_ = now_ns() + kTimeBetweenLooks;
  }

  /// Ranks that the launcher has killed are still saving what they recorded.
  void task_changed(pid_t tid, int status) override {
    constexpr Nanoseconds kTimeToSave = 10 * kSecond;
    if (tid != launcher_ || WIFSTOPPED(status)) return;
    const Nanoseconds give_up = now_ns() + kTimeToSave;
    for (look(); replies_.size() < started_.size() && now_ns() < give_up; look()) usleep(10'000);
  }

  void run_ended() override { look(); }

  const std::map<int, format::Message>& by_rank() const { return replies_; }

  int count_of_ranks() const {
    std::int64_t count = started_.empty() ? 0 : *started_.rbegin() + 1;
    for (const auto& [rank, reply] : replies_) count = std::max(count, reply.number("ranks"));
    return static_cast<int>(count);
  }

 private:
  static constexpr Nanoseconds kTimeBetweenLooks = kSecond;

  void look() {
    for (const std::string& name : list_folder(folder_)) {
      if (std::isdigit(static_cast<unsigned char>(name.front())) == 0) continue;
      const auto rank = static_cast<int>(leading_number(name));
      started_.insert(rank);
      if (name != std::to_string(rank) + format::ranks::kReplySuffix || replies_.count(rank) != 0) continue;
      if (auto reply = format::Message::parse(read_text(folder_ + "/" + name))) {
        has_failure_ |= reply->verb() == "error" || reply->has("ending");
        replies_.emplace(rank, std::move(*reply));
      }
    }
  }

  std::string folder_;
  pid_t launcher_ = 0;
  Nanoseconds next_look_ = kNever;
  std::set<int> started_;
  std::map<int, format::Message> replies_;
  bool has_failure_ = false;
};

std::string own_executable() {
  std::array<char, PATH_MAX> path{};
  if (readlink("/proc/self/exe", path.data(), path.size() - 1) < 0)
    fail_errno("the agent cannot find itself");
  return path.data();
}

void write_job(const format::Message& job, const std::string& folder) {
  const std::string path = folder + "/" + format::ranks::kJobFile;
  if (!write_all(open_or_fail(path, O_WRONLY | O_CREAT | O_EXCL).get(), job.line()))
    fail_errno("cannot write " + path);
}

/// Each case that is ordered has the whole timeout, and so has each stage in the run of a server.
Nanoseconds timeout_of_launch(const Program& launcher, const format::Message& request) {
  constexpr double kYear = 3.2e16;
  const std::size_t cases = request.text("orders").size() / sizeof(format::cases::Order);
  const std::size_t stages = format::Message::parse(launcher.rank_definition).value().has("load") ? 4 : 1;
  const double for_ranks = static_cast<double>(launcher.timeout) * static_cast<double>(cases + stages);
  return kTimeForLauncher + static_cast<Nanoseconds>(std::min(for_ranks, kYear));
}

void add_replies(const RankReplies& replies, Launched& launched) {
  const int count = replies.count_of_ranks();
  for (int rank = 0; rank < count; ++rank) {
    const auto found = replies.by_rank().find(rank);
    if (found == replies.by_rank().end()) {
      launched.run.add("rank", "");
      launched.has_failed = true;
      continue;
    }
    const format::Message& reply = found->second;
    if (reply.verb() == "error")
      throw Failure("rank " + std::to_string(rank) + " on " + reply.text("host") + ": " + reply.text("text"));
    launched.run.add("rank", reply.line());
    launched.ranks.push_back(reply);
    launched.has_failed |= reply.has("ending");
  }
}

}  // namespace

Launched launch_ranks(const Job& job, const Program& launcher, const format::Message& request, int number) {
  const std::string folder = job.folder() + "/" + std::to_string(number);
  const ControlFile control(folder, format::Pass::none, {}, RingSize::none);
  RankReplies replies(folder);
  Watchers watchers{&replies};

  format::Message for_ranks("job");
  for_ranks.add("definition", launcher.rank_definition).add("request", request.line());
  std::optional<ClockServer> clock;
  if (request.text("pass") == format::pass_name(format::Pass::timeline)) {
    watchers.push_back(&clock.emplace());
    for_ranks.add("clock", clock->description().line());
  }
  write_job(for_ranks, folder);

  Program command = launcher;
  command.command.arguments.insert(command.command.arguments.end(),
                                   {own_executable(), format::ranks::kOption, folder});
  forget_own_rank(command.environment);
  command.case_orders.clear();
  command.timeout = timeout_of_launch(launcher, request);
  const Run run = Runner(job.conversation).run(command, control, watchers);

  Launched launched{run.failure.value_or(format::Message("run")), {}, run.failure.has_value()};
  if (run.failure && !run.failure->has("command")) launched.run.add("command", "launcher");
  launched.run.add("launched", 1);
  add_replies(replies, launched);
  launched.has_failed |= launched.ranks.empty();
  return launched;
}

}  // namespace cppbench::agent
