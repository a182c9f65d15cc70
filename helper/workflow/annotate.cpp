#include "workflow/annotate.h"

#include "analysis/annotate/function_search.h"
#include "report/annotate/annotation_json.h"
#include "report/annotate/annotation_text.h"
#include "report/fit_name.h"
#include "store/report_folder.h"
#include "support/console.h"
#include "support/error.h"
#include "support/json.h"
#include "support/text.h"

namespace cppbench::workflow {
namespace {

report::AnnotationView annotation_view(const std::string& name) {
  if (name == "mixed") return report::AnnotationView::mixed;
  if (name == "instructions") return report::AnnotationView::instructions;
  if (name == "source") return report::AnnotationView::source;
  fail("there is no view '{}'. Use mixed, instructions or source.", name);
}

std::string list_matches(const analysis::KeptCode& code, const std::vector<std::uint32_t>& matches) {
  constexpr std::size_t kMostListed = 30;
  constexpr std::size_t kNameColumns = 160;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < std::min(matches.size(), kMostListed); ++index)
    names.push_back(printable(code.functions[matches[index]].name));
  std::string list;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const analysis::KeptFunction& function = code.functions[matches[index]];
    list += fmt::format("\n{:4}  {:>9} samples  {}", index + 1, format_count(function.total_samples),
                        report::fit_name_among(names[index], names, kNameColumns));
    if (function.source >= 0)
      list += fmt::format("  {}:{}", printable(code.sources[function.source].path), function.line);
  }
  if (matches.size() > kMostListed) list += fmt::format("\n      and {} more", matches.size() - kMostListed);
  return list;
}

std::uint32_t choose_function(const analysis::KeptCode& code, const AnnotateRequest& request) {
  const std::vector<std::uint32_t> matches = analysis::find_functions(code.functions, request.function);
  if (matches.empty()) {
    std::vector<std::uint32_t> hottest = analysis::find_functions(code.functions, "");
    hottest.resize(std::min<std::size_t>(hottest.size(), 10));
    fail("no function in the profile matches '{}'.{}{}", printable(request.function),
         hottest.empty() ? "" : " These have the most samples:", list_matches(code, hottest));
  }
  if (request.pick == 0 && matches.size() == 1) return matches[0];
  if (request.pick >= 1 && request.pick <= std::ssize(matches)) return matches[request.pick - 1];
  fail("{} {} '{}'. Give more of the name, or choose with --pick and a number from this list:{}",
       matches.size(), matches.size() == 1 ? "function matches" : "functions match",
       printable(request.function), list_matches(code, matches));
}

[[noreturn]] void explain_missing_code(const analysis::KeptCode& code,
                                       const analysis::KeptFunction& function) {
  if (function.total_samples == 0) {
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
  const std::uint32_t function = choose_function(code, request);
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
