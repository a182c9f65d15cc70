#include "device/ranks.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "device/agent_messages.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

Rank rank_from_message(const format::Message& reply) {
  Rank rank{.has_replied = !reply.verb().empty(),
            .host = reply.text("host"),
            .narrowed = reply.number("narrowed") != 0,
            .case_log = reply.text("case_log"),
            .clock = reply.text("clock")};
  for (const std::string& line : reply.texts("reading")) {
    const format::Message reading = format::Message::parse(line).value_or(format::Message(""));
    rank.readings.push_back({static_cast<std::uint64_t>(reading.number("own_ns")),
                             static_cast<std::uint64_t>(reading.number("common_ns"))});
    if (reading.has("round_trip_ns")) rank.readings.back().round_trip_ns = reading.number("round_trip_ns");
  }
  return rank;
}

void add_hardware_count(const std::optional<HardwareCount>& more, std::optional<HardwareCount>& sum) {
  if (sum && more) {
    sum = {sum->value + more->value, std::min(sum->coverage, more->coverage)};
  } else {
    sum.reset();
  }
}

void add_rank_to_job(const RunResult& rank, RunResult& job) {
  // If only some ranks call CPPBENCH_START, the others have nothing that is measured.
  if (std::pair(rank.narrowed, rank.measured_ns) > std::pair(job.narrowed, job.measured_ns)) {
    job.narrowed = rank.narrowed;
    job.measured_ns = rank.measured_ns;
    job.main_ns = rank.main_ns;
    job.process_ns = rank.process_ns;
  }
  for (const auto figure :
       {&RunResult::user_ns, &RunResult::system_ns, &RunResult::minor_faults, &RunResult::major_faults,
        &RunResult::voluntary_switches, &RunResult::involuntary_switches})
    job.*figure += rank.*figure;
  job.max_rss_bytes = std::max(job.max_rss_bytes, rank.max_rss_bytes);
  add_hardware_count(rank.cycles, job.cycles);
  add_hardware_count(rank.instructions, job.instructions);
  job.leftovers = {std::max(job.leftovers.outlived_ns, rank.leftovers.outlived_ns),
                   job.leftovers.has_others || rank.leftovers.has_others};
  if (!rank.output.empty()) job.output += '\n' + rank.output;
}

/// One failure brings others about: ranks give up on a lost connection, or wait until they are ended.
int likelihood_as_cause(const format::Message& reply) {
  const std::string ending = reply.text("ending");
  if (ending.empty()) return 0;
  if (ending == "stopped") return 1;
  if (ending == "timeout") return 2;
  return ending == "signal" ? 4 : 3;
}

bool failed_by_itself(const format::Message& reply) { return likelihood_as_cause(reply) > 1; }

template <typename Predicate>
std::string ranks_where(std::span<const format::Message> replies, const Predicate& holds) {
  constexpr std::size_t kMostNamed = 8;
  std::vector<std::string> numbers;
  for (std::size_t rank = 0; rank < replies.size(); ++rank)
    if (holds(replies[rank])) numbers.push_back(std::to_string(rank));
  const std::size_t count = numbers.size();
  if (count == 0) return "";
  numbers.resize(std::min(count, kMostNamed));
  return fmt::format("rank{} {}{}", count == 1 ? "" : "s", join(numbers, ", "),
                     count > kMostNamed ? fmt::format(" and {} more", count - kMostNamed) : "");
}

std::string failure_of_rank(std::span<const format::Message> replies, const format::Message& culprit) {
  std::string failure = run_from_message(culprit).failure.value_or("");
  if (replies.size() == 1) return failure;
  const std::string others = ranks_where(
      replies, [&](const format::Message& reply) { return &reply != &culprit && failed_by_itself(reply); });
  return fmt::format("in rank {} of {}, on {}{}, {}", &culprit - replies.data(), replies.size(),
                     printable(culprit.text("host")), others.empty() ? "" : " (" + others + " failed too)",
                     failure);
}

/// No rank's own end explains it, as after MPI_Abort or the loss of a host.
std::optional<std::string> failure_of_launcher(const format::Message& launch,
                                               std::span<const format::Message> replies) {
  std::vector<std::string> lines;
  if (const std::string silent = ranks_where(replies, [](auto& reply) { return reply.verb().empty(); });
      !silent.empty())
    lines.push_back(fmt::format("{} of {} did not start, or vanished.", silent, replies.size()));
  if (const std::optional<std::string> own = run_from_message(launch).failure) lines.push_back(*own);
  if (lines.empty() && replies.empty())
    return "the LAUNCHER command ended without starting the program, which it gets as its last arguments.";
  const auto is_stopped = [](const format::Message& reply) { return reply.has("ending"); };
  if (lines.empty() && std::ranges::any_of(replies, is_stopped))
    lines.push_back(fmt::format("the LAUNCHER command stopped {}.", ranks_where(replies, is_stopped)));
  if (lines.empty()) return std::nullopt;
  const auto last_words = std::ranges::max_element(
      replies, {}, [](const format::Message& reply) { return trim(reply.text("errors")).size(); });
  if (last_words != replies.end() && !trim(last_words->text("errors")).empty()) {
    lines.push_back(fmt::format("The end of the stderr of rank {}:\n{}", last_words - replies.begin(),
                                printable_lines(last_lines(trim(last_words->text("errors")), 20))));
  }
  return join(lines, "\n");
}

}  // namespace

format::Message define_launcher_message(const Launch& launch) {
  Launch rank = launch;
  const project::Invocation& invocation = launch.invocation;
  const std::vector<std::string>& words = invocation.launcher;
  const Launch launcher{.executable = words.front(),
                        .invocation = {.arguments = {words.begin() + 1, words.end()},
                                       .working_directory = invocation.working_directory,
                                       .environment = invocation.environment,
                                       .setup = std::exchange(rank.invocation.setup, {}),
                                       .timeout_s = invocation.timeout_s},
                        .cores = std::exchange(rank.cores, {}),
                        .code_files = launch.code_files,
                        .stand_ins = std::exchange(rank.stand_ins, {}),
                        .fresh_copies = std::exchange(rank.fresh_copies, false)};
  return define_message(launcher).add("rank_definition", define_message(rank).line());
}

RunResult run_from_launch(const format::Message& reply) {
  std::vector<format::Message> replies;
  for (const std::string& line : reply.texts("rank"))
    replies.push_back(format::Message::parse(line).value_or(format::Message("")));

  RunResult job = replies.empty() ? RunResult{} : run_from_message(replies.front());
  job.is_launched = true;
  for (const format::Message& rank : replies) {
    if (!job.ranks.empty()) add_rank_to_job(run_from_message(rank), job);
    job.ranks.push_back(rank_from_message(rank));
  }
  const auto culprit = std::ranges::max_element(replies, {}, likelihood_as_cause);
  if (culprit != replies.end()) job.open_case = run_from_message(*culprit).open_case;
  job.failure = culprit != replies.end() && failed_by_itself(*culprit) ? failure_of_rank(replies, *culprit)
                                                                       : failure_of_launcher(reply, replies);
  return job;
}

}  // namespace cppbench::device
