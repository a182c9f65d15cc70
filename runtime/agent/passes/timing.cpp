#include <list>

#include "agent/passes/passes.h"
#include "agent/perf/counter.h"
#include "agent/runner.h"

namespace cppbench::agent {

void time_programs(const Job& job) {
  const ControlFile control(job.folder(), format::Pass::timing, {}, RingSize::none);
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
    control.shared().omits_peak = program.forbids_peak ? 1 : 0;
    Run run = runner.run(program, control, watchers);
    // The program has confined itself, and the probe's question ran into its filter.
    if (run.probe.peak_kib == format::kAskingForPeak) {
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
