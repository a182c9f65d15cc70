#include "report/bench/metric_members.h"

#include <cmath>

#include "analysis/bench/statistics.h"

namespace cppbench::report::fields {
namespace {

using analysis::MetricValues;
using analysis::SideResult;

struct NamedMember {
  const char* metric;
  const char* key;
  enum Form : std::uint8_t { kNumberAndRuns, kNumber, kCounter } form;
};

/// This list is closed: a new metric needs no member of its own.
constexpr std::array<NamedMember, 10> kNamedMembers{{
    {analysis::kProcessTime, "process_ns", NamedMember::kNumberAndRuns},
    {analysis::kUserTime, "user_ns", NamedMember::kNumberAndRuns},
    {analysis::kSystemTime, "system_ns", NamedMember::kNumberAndRuns},
    {analysis::kPeakMemory, "max_rss_bytes", NamedMember::kNumberAndRuns},
    {"minor_faults", "minor_faults", NamedMember::kNumber},
    {"major_faults", "major_faults", NamedMember::kNumber},
    {"voluntary_switches", "voluntary_switches", NamedMember::kNumber},
    {"involuntary_switches", "involuntary_switches", NamedMember::kNumber},
    {"cycles", "cycles", NamedMember::kCounter},
    {analysis::kInstructions, "instructions", NamedMember::kCounter},
}};

/// Where "runs" keeps the metric's values. Nothing for one of which only the typical value is stored.
std::optional<std::string> key_in_runs(const analysis::Metric& metric) {
  for (const NamedMember& member : kNamedMembers)
    if (metric.name == member.metric && member.form == NamedMember::kNumberAndRuns) return member.key;
  const bool has_own_values = metric.typical != analysis::Typical::tail;
  return metric.reach >= analysis::Reach::compared && has_own_values ? std::optional(metric.name)
                                                                     : std::nullopt;
}

}  // namespace

struct StoredCounter {
  double median = 0;
  double coverage = 1;
};

void list_fields(Fields& field, StoredCounter& counter) {
  field("median", counter.median);
  field("coverage", counter.coverage);
}

namespace {

void list_named_member(Fields& summary, const NamedMember& member, SideResult& side, bool lacks_list) {
  std::optional<StoredCounter> counter;
  std::optional<double> number;
  if (const MetricValues* entry = side.find(member.metric)) {
    counter = {entry->typical, entry->coverage};
    number = entry->metric.unit == analysis::Unit::bytes ? std::round(entry->typical) : entry->typical;
  }
  if (member.form == NamedMember::kCounter) {
    summary(member.key, counter);
  } else {
    summary(member.key, number);
    if (number) counter = {*number};
  }
  if (counter && lacks_list) {
    side.metrics.push_back({.metric = analysis::metric_named(member.metric),
                            .typical = counter->median,
                            .coverage = counter->coverage});
  }
}

void add_cpu_time(SideResult& side) {
  const MetricValues* user = side.find(analysis::kUserTime);
  const MetricValues* system = side.find(analysis::kSystemTime);
  if (user == nullptr || system == nullptr || user->values.empty() ||
      user->values.size() != system->values.size())
    return;
  MetricValues cpu{.metric = analysis::metric_named(analysis::kCpuTime), .values = user->values};
  for (std::size_t i = 0; i < cpu.values.size(); ++i) cpu.values[i] += system->values[i];
  cpu.typical = analysis::median_of(cpu.values);
  side.metrics.insert(side.metrics.begin() + (user - side.metrics.data()), std::move(cpu));
}

}  // namespace

void list_metric_members(Fields& field, SideResult& side) {
  const bool lacks_list = side.metrics.empty();
  if (lacks_list) {
    const analysis::RunSummary& time = side.summary;
    side.metrics.push_back(
        {analysis::metric_named(analysis::kTime), time.median_ns, time.ci_low_ns, time.ci_high_ns});
  }
  if (side.metrics.front().metric.name != analysis::kTime) fail("the time is not the first of its metrics");
  field.object("summary", [&](Fields& summary) {
    for (const NamedMember& member : kNamedMembers) list_named_member(summary, member, side, lacks_list);
  });
  field("samples_ns", side.metrics.front().values);
  field.object("runs", [&](Fields& runs) {
    for (MetricValues& entry : std::span(side.metrics).subspan(1))
      if (const auto key = key_in_runs(entry.metric)) runs.if_present(key->c_str(), entry.values);
  });
  if (lacks_list) add_cpu_time(side);
}

}  // namespace cppbench::report::fields
