#include <list>

#include "agent/passes/passes.h"
#include "agent/perf/counter.h"
#include "agent/ranks/launch.h"
#include "agent/runner.h"

namespace cppbench::agent {

void time_programs(const Job& job) {
  const ControlFile control(job.folder(), format::Pass::timing, job.request.texts("setting"), RingSize::none);
  Runner runner(job.conversation);
  std::list<RunCounter> counters;
  Watchers watchers;
  for (const std::string& event : job.request.texts("count"))
    watchers.push_back(&counters.emplace_back(event));

  const std::vector<int> ids = job.request.numbers("program");
  std::vector<std::string> orders = job.request.texts("orders");
  orders.resize(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) {
    Program& program = job.program(ids[index]);
    program.case_orders = std::move(orders[index]);
    program.copies.renew();
    if (program.is_launcher()) {
      format::Message request = job.request;
      const Launched launched = launch_ranks(job, program, request.set("orders", program.case_orders), 0);
      job.conversation.reply(launched.run);
      if (launched.has_failed) return;
      continue;
    }
    control.shared().omits_peak = program.forbids_peak ? 1 : 0;
    Run run = runner.run(program, control, watchers);
    // The program has confined itself, and the probe's question ran into its filter. A rank cannot run
    // again without the others.
    if (run.probe.peak_kib == format::kAskingForPeak && !job.request.has("rank")) {
      program.forbids_peak = true;
      control.shared().omits_peak = 1;
      run = runner.run(program, control, watchers);
    }
    format::Message reply = run.to_message();
    for (const RunCounter& counter : counters) {
      // The counters take in every process that we start, a server's client too.
      if (!program.emulated && !program.is_server()) counter.add_to(reply);
    }
    job.conversation.reply(reply);
    if (run.failure) return;
  }
}

}  // namespace cppbench::agent
