// Records a program that has a launcher. Each run is a launch, in which every rank serves the request.
#include <algorithm>
#include <string>
#include <vector>

#include "agent/passes/passes.h"
#include "agent/passes/sampling_plan.h"
#include "agent/ranks/launch.h"

namespace cppbench::agent {
namespace {

bool is_short_first_run(const Launched& launched, const format::Message& request) {
  return std::all_of(launched.ranks.begin(), launched.ranks.end(), [&](const format::Message& rank) {
    return rank.number("process_ns") < request.number("least_run_ns");
  });
}

std::string plan_that_a_rank_prefers(const Launched& launched) {
  for (const format::Message& rank : launched.ranks) {
    if (rank.has("better_plan")) return rank.text("better_plan");
  }
  return "";
}

/// As record_samples(), but the ranks must agree on when to run again, so that is decided here.
void sample_ranks(const Job& job) {
  format::Message request = job.request;
  Nanoseconds began = 0;
  Launched launched;
  for (int tried = 1;; ++tried) {
    began = now_ns();
    launched = launch_ranks(job, job.program(), request, 0);
    if (is_short_first_run(launched, request)) return job.conversation.reply(launched.run);
    const std::string better = plan_that_a_rank_prefers(launched);
    if (better.empty() || tried == kMostSamplingPlans) break;
    request.set("plan", better);
  }
  std::int64_t samples = 0;
  for (int number = 1;; ++number) {
    job.conversation.reply(launched.run);
    for (const format::Message& rank : launched.ranks) samples += rank.number("samples");
    if (launched.has_failed || samples >= request.number("samples") ||
        now_ns() - began >= request.number("max_time_ns"))
      return;
    launched = launch_ranks(job, job.program(), request, number);
  }
}

}  // namespace

void record_ranks(const Job& job) {
  make_empty_folder(job.folder());
  if (job.request.text("pass") == format::pass_name(format::Pass::samples)) return sample_ranks(job);
  job.conversation.reply(launch_ranks(job, job.program(), job.request, 0).run);
}

}  // namespace cppbench::agent
