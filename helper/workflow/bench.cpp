#include "workflow/bench.h"

#include "report/bench/bench_json.h"
#include "report/bench/terminal.h"
#include "report/cases/case_tables.h"
#include "report/cases/cases_json.h"
#include "report/cases/cases_text.h"
#include "report/summary.h"
#include "support/console.h"
#include "support/json.h"
#include "support/text.h"
#include "workflow/explain.h"

namespace cppbench::workflow {
namespace {

/// As the stored file, and for cases with each one's result in it.
Json outcome_to_json(const report::Outcome& outcome) {
  if (outcome.whole) return report::bench_to_json(*outcome.whole);
  Json json = report::cases_to_json(*outcome.suite);
  for (std::size_t i = 0; i < outcome.suite->cases.size(); ++i) {
    const auto& result = outcome.suite->cases[i].result;
    json["cases"][i]["result"] = result ? report::bench_to_json(*result) : Json();
  }
  return json;
}

}  // namespace

void report_timing(Workbench& workbench, Timing& timing, const Presentation& presentation) {
  const report::Outcome& outcome = timing.outcome();
  presentation.say(outcome.whole ? report::bench_for_terminal(*outcome.whole)
                                 : report::cases_for_terminal(*outcome.suite));
  {
    store::Update update(workbench.destination());
    timing.put_into(update, store::CommandKind::timing);
    update.commit();
  }

  for (const Warning& warning :
       outcome.whole ? report::bench_warnings(*outcome.whole) : report::case_warnings(*outcome.suite))
    console::warning(warning);

  if (outcome.gate_failed()) explain_failed_gate(workbench, timing, presentation);
  const store::ReportFolder folder(workbench.destination().folder);
  presentation.say(fmt::format("Report: {}\n", printable(folder.page().string())));
  if (presentation.ctest)
    presentation.say((outcome.whole ? report::bench_for_ctest(*outcome.whole) : "") +
                     report::gate_for_ctest(outcome.gate()) +
                     report::attachments_for_ctest(folder.attachments()));
  report::append_step_summary(folder.summary());
}

bool bench_benchmark(project::Project& project, const project::Benchmark& benchmark,
                     const Presentation& presentation) {
  Workbench workbench(project, benchmark);
  workbench.stages().begin("build");
  Timing timing(workbench);
  timing.measure(project.baseline(benchmark));
  report_timing(workbench, timing, presentation);
  if (presentation.json) console::print(dump_json(outcome_to_json(timing.outcome())) + '\n');
  timing.require_all_cases();
  return !timing.outcome().gate_failed();
}

}  // namespace cppbench::workflow
