#include "import/xperf/survey.h"

#include <strings.h>

#include <algorithm>

#include "import/xperf/rows.h"
#include "support/error.h"
#include "support/text.h"
#include "support/warnings/profile.h"

namespace cppbench::import {
namespace {

struct SampledProcess {
  std::int32_t pid = 0;
  std::string name;
  std::uint64_t samples = 0;
};

std::string describe_busiest(const std::vector<SampledProcess>& processes) {
  constexpr std::size_t kListed = 8;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < std::min(processes.size(), kListed); ++i)
    parts.push_back(fmt::format("{} ({})", processes[i].name, processes[i].pid));
  return join(parts, ", ");
}

std::int32_t choose_process(std::vector<SampledProcess> processes, const std::string& wanted,
                            XperfSurvey& survey) {
  std::stable_sort(processes.begin(), processes.end(),
                   [](auto& a, auto& b) { return a.samples > b.samples; });
  if (processes.empty()) fail("it has no samples of any process");
  if (wanted.empty()) {
    if (processes.size() > 1) {
      survey.notes.push_back(warnings::kBusiestProcess(processes.front().name, processes.front().pid,
                                                       describe_busiest(processes)));
    }
    return processes.front().pid;
  }
  std::vector<SampledProcess> matches;
  std::copy_if(processes.begin(), processes.end(), std::back_inserter(matches),
               [&](const SampledProcess& process) {
                 return wanted == std::to_string(process.pid) ||
                        strcasecmp(process.name.c_str(), wanted.c_str()) == 0 ||
                        strcasecmp(process.name.c_str(), (wanted + ".exe").c_str()) == 0;
               });
  if (matches.empty())
    fail("it has no samples of '{}'. The busiest are: {}", wanted, describe_busiest(processes));
  if (matches.size() > 1)
    fail("several processes are called '{}'. Give the id of one: {}", wanted, describe_busiest(matches));
  return matches.front().pid;
}

// The dump does not state its sampling interval. Gaps are counted by length, so that memory stays bounded.
class IntervalEstimate {
 public:
  void add(std::int32_t cpu, std::uint64_t time_ns, std::uint64_t samples) {
    constexpr std::uint64_t kLongestInterval = 1'000'000'000;
    const auto [last, first] = last_on_cpu_.try_emplace(cpu, time_ns);
    const std::uint64_t gap =
        (time_ns - std::exchange(last->second, time_ns)) / std::max<std::uint64_t>(samples, 1);
    if (first || gap == 0 || gap > kLongestInterval) return;
    ++gaps_[gap / 1000 * 1000];
    ++count_;
  }

  std::optional<std::uint64_t> median() const {
    std::uint64_t seen = 0;
    for (const auto& [gap, count] : gaps_) {
      seen += count;
      if (seen * 2 >= count_) return gap;
    }
    return std::nullopt;
  }

 private:
  std::map<std::int32_t, std::uint64_t> last_on_cpu_;
  std::map<std::uint64_t, std::uint64_t> gaps_;
  std::uint64_t count_ = 0;
};

}  // namespace

XperfSurvey survey_xperf_dump(std::istream& input, const std::string& wanted_process) {
  constexpr std::uint64_t kDefaultInterval = 1'000'000;
  XperfSurvey survey;
  std::map<std::int32_t, SampledProcess> by_pid;
  IntervalEstimate interval;
  std::pair<std::uint64_t, std::int32_t> last_switch{0, -1};
  XperfRows rows(input);
  while (rows.next()) {
    if (rows.kind() == "CSwitch") last_switch = {rows.time_ns(), rows.id("NewTID")};
    if (rows.kind() == "Stack")
      survey.has_switch_stacks |= last_switch == std::pair(rows.time_ns(), rows.id("ThreadID"));
    if (rows.kind() != "SampledProfile") continue;
    const std::uint64_t samples = rows.has("Count") ? rows.number("Count", kLargestXperfCount) : 1;
    interval.add(rows.has("CPU") ? rows.id("CPU") : rows.id("ThreadID"), rows.time_ns(), samples);
    const XperfProcess process = rows.process("ProcessName(PID)");
    if (process.pid == 0) continue;  // the idle loop
    by_pid.try_emplace(process.pid, SampledProcess{process.pid, std::string(process.name)})
        .first->second.samples += samples;
  }

  std::vector<SampledProcess> processes;
  processes.reserve(by_pid.size());
  for (auto& [pid, process] : by_pid) processes.push_back(std::move(process));
  survey.pid = choose_process(std::move(processes), wanted_process, survey);
  survey.interval_ns = interval.median().value_or(kDefaultInterval);
  survey.notes.push_back(warnings::kIntervalAssumed(
      format_duration(static_cast<double>(survey.interval_ns)),
      interval.median() ? "the median gap between samples on a CPU" : "xperf's default"));
  const auto [events, buffers] = rows.losses();
  survey.lost_events = events;
  if (events != 0 || buffers != 0)
    survey.notes.push_back(warnings::kDumpLostEvents(format_count(events), format_count(buffers)));
  return survey;
}

}  // namespace cppbench::import
