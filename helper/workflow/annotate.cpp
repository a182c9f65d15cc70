#include "workflow/annotate.h"

#include "report/annotate/annotation_json.h"
#include "report/annotate/annotation_text.h"
#include "store/report_folder.h"
#include "support/console.h"
#include "support/error.h"
#include "support/json.h"
#include "support/text.h"
#include "workflow/choose_function.h"

namespace cppbench::workflow {
namespace {

report::AnnotationView annotation_view(const std::string& name) {
  if (name == "mixed") return report::AnnotationView::mixed;
  if (name == "instructions") return report::AnnotationView::instructions;
  if (name == "source") return report::AnnotationView::source;
  fail("there is no view '{}'. Use mixed, instructions or source.", name);
}

[[noreturn]] void explain_missing_code(const analysis::KeptCode& code,
                                       const analysis::KeptFunction& function) {
  if (function.total_samples == 0 && !code.is_simulated) {
    fail(
        "no sample fell in {} or below it, so the report keeps none of its code. More samples "
        "(CPPBENCH_SAMPLES) may catch it.",
        printable(function.name));
  }
  fail(
      "the report keeps no code for {}. That needs an x86-64 or AArch64 binary with symbols and the recorded "
      "build id, which kernel and generated code never have{}.",
      printable(function.name), code.is_complete ? "" : "; and only the hottest 2 MiB of code are kept");
}

}  // namespace

void annotate_function(const AnnotateRequest& request) {
  const report::AnnotationView view = annotation_view(request.view);
  const store::ReportFolder folder(request.folder);
  const analysis::KeptCode code = folder.code();
  for (const Warning& notice : folder.profile_notices()) console::warning(notice);
  const std::uint32_t function = choose_function(code, request.function, request.pick);
  analysis::DecodedCode decoded(code);
  const analysis::Annotation annotation = analysis::annotate(decoded, function);
  if (annotation.hosts.empty()) explain_missing_code(code, code.functions[function]);
  if (request.json) {
    console::print(dump_json(report::annotation_to_json(annotation, report::AnnotationDetail::spelled_out)) +
                   '\n');
    return;
  }
  console::print(report::annotation_to_text(annotation, view, request.whole, console::width()));
  for (const Warning& warning : annotation.warnings) console::warning(warning);
}

}  // namespace cppbench::workflow
