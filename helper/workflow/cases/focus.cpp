#include "workflow/cases/focus.h"

#include <algorithm>

#include "workflow/cases/listing.h"

namespace cppbench::workflow {
namespace {

// The longest that a batch may take in a pass that slows it. This is hundreds of timed batches, so that the
// pass can usually make as many iterations as the timing did.
constexpr std::uint64_t kLongestSlowedBatchNs = 3'000'000'000;

constexpr double kShortestSampledProcessNs = 200e6;
constexpr double kMostSampledBatches = 1000;

}  // namespace

device::Launch CaseFocus::applied_to(device::Launch launch) const {
  std::vector<std::string>& arguments = launch.invocation.arguments;
  arguments.insert(arguments.end(), added_arguments_.begin(), added_arguments_.end());
  return launch;
}

device::RecordRequest CaseFocus::applied_to(device::RecordRequest request) const {
  format::cases::Order order = part_.order;
  if (request.pass == format::Pass::samples) {
    const double wanted_ns =
        std::min(std::max(kShortestSampledProcessNs, 5 * program_.overhead_ns), 1e9 * request.max_time_s);
    order.batches = static_cast<std::uint32_t>(
        std::clamp(wanted_ns / std::max(part_.cost_ns, 1.0), 1.0, kMostSampledBatches));
  } else if (request.most_iterations) {
    order.iterations = std::min(order.iterations, *request.most_iterations);
  } else {
    order.wanted_ns = kLongestSlowedBatchNs;
  }
  // What a body does only the first time is no part of an iteration.
  order.warmup_iterations = std::clamp<std::uint64_t>(order.warmup_iterations, 1, order.iterations);
  request.case_orders = orders_despite(program_.refusals, {order});
  return request;
}

double CaseFocus::settle(std::vector<device::RunResult>& runs) const {
  double iterations = 0;
  for (device::RunResult& run : runs) {
    std::optional<std::string> trouble = run.failure.value_or("the run did not reach the case.");
    for (const recording::LoggedCase& logged : logged_cases(run)) {
      if (logged.id != part_.order.id) continue;
      for (const format::cases::Batch& batch : logged.batches)
        iterations += static_cast<double>(batch.iterations);
      if (logged.refusal) {
        trouble = logged.refusal->message;
      } else if (program_.failure || !run.failure) {
        trouble.reset();
      }
    }
    run.failure = std::move(trouble);
  }
  return iterations;
}

}  // namespace cppbench::workflow
