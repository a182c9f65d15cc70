#include "report/summary.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "report/bench/hot_spots.h"
#include "report/bench/phrases.h"
#include "report/cases/cases_text.h"
#include "report/findings_text.h"
#include "report/heap/heap_grids.h"
#include "report/ranks.h"
#include "support/console.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"
#include "support/timestamps.h"
#include "support/warnings/profile.h"
#include "support/warnings/timing.h"

namespace cppbench::report {
namespace {

// GitHub drops a larger summary altogether.
constexpr std::size_t kStepSummaryLimit = 1 << 20;

constexpr std::string_view kCodeIndent = "    ";

std::string markdown_facts(const std::vector<LabelledFact>& facts) {
  std::string text;
  for (const LabelledFact& fact : facts)
    text += fmt::format("- **{}:** {}\n", markdown_text(fact.label), markdown_text(fact.text));
  return text;
}

std::string whole_markdown(const analysis::BenchResult& result) {
  return markdown_bullets(result.gate.findings) + grid_for_markdown(comparison_grid(result)) +
         markdown_bullets(bench_warnings(result)) + "<details><summary>Statistics</summary>\n\n" +
         markdown_facts(statistics_facts(result)) + markdown_facts(setting_facts(result)) +
         "\n</details>\n\n";
}

}  // namespace

std::string timing_markdown(const Outcome& outcome) {
  const Validity& validity = outcome.standing.timing;
  std::string text = validity.failure ? failure_markdown(outcome.label, *validity.failure) : "";
  if (!outcome.has_timing()) return text;
  const std::string headline = outcome.whole ? headline_phrase(*outcome.whole) : suite_phrase(*outcome.suite);
  text += fmt::format("### {}{}: {}{}\n\n", outcome.gate_failed() ? "❌ " : "", markdown_text(outcome.label),
                      validity.outdated ? "out of date, and was " : "", markdown_text(headline));
  text += validity.outdated
              ? markdown_bullets(notices_about({validity.outdated}, "timing", outcome.time()))
              : fmt::format("Measured {}.\n\n", markdown_text(readable_timestamp(outcome.time())));
  return text + (outcome.whole ? whole_markdown(*outcome.whole) : cases_for_markdown(*outcome.suite));
}

std::string profile_markdown(const analysis::Profile& profile, const Validity& validity, bool has_heading) {
  std::string text = has_heading ? "" : fmt::format("### {}\n\n", markdown_text(profile.name));
  text += fmt::format("#### Hot spots{}\n\n", validity.outdated ? " of an earlier build or input" : "");
  text += markdown_bullets(notices_about({validity.outdated}, "profile", profile.time));
  if (!validity.outdated && !profile.time.empty())
    text += fmt::format("Taken {}. ", markdown_text(readable_timestamp(profile.time)));
  const analysis::Quality& quality = profile.quality;
  text +=
      profile.sampler.empty()
          ? "Not sampled.\n\n"
          : fmt::format(
                "{} samples, {} lost, {} with a truncated stack. Library code counts towards its caller.\n\n",
                format_count(quality.samples), format_count(quality.lost_samples),
                format_count(quality.truncated_stacks));
  Warnings caveats = quality.warnings;
  for (const auto& [pass, outcome] : profile.passes) {
    if (outcome.status == analysis::PassOutcome::Status::failed)
      caveats.push_back(warnings::kPassFailed(pass, outcome.reason));
  }
  text += findings_for_markdown(profile) + grid_for_markdown(hot_spot_grid(profile)) +
          ranks_for_markdown(profile);
  if (profile.heap) text += fmt::format("Heap: {}.\n\n", markdown_text(heap_summary(profile)));
  return text + markdown_bullets(caveats);
}

std::string failure_markdown(std::string_view subject, const Failure& failure) {
  std::string text = fmt::format("### ❌ {}: could not run\n\n", markdown_text(subject));
  if (!failure.time.empty())
    text += fmt::format("At {}:\n\n", markdown_text(readable_timestamp(failure.time)));
  for (const std::string& line : split(printable_lines(failure.message), '\n'))
    text += fmt::format("{}{}\n", kCodeIndent, line);
  return text + "\n";
}

std::string message_of_failure_markdown(std::string_view markdown) {
  std::vector<std::string> lines;
  for (const std::string& line : split(markdown, '\n'))
    if (line.starts_with(kCodeIndent)) lines.push_back(line.substr(kCodeIndent.size()));
  return join(lines, "\n");
}

void append_step_summary(std::string_view markdown) {
  const auto path = environment_variable("GITHUB_STEP_SUMMARY");
  if (!path) return;
  try {
    const Descriptor file = open_file(*path, O_WRONLY | O_APPEND | O_CREAT);
    const off_t size = std::max<off_t>(lseek(file.get(), 0, SEEK_END), 0);
    const std::string text = fmt::format("{}{}", size > 0 ? "\n" : "", markdown);
    if (size + text.size() > kStepSummaryLimit) fail("it would pass GitHub's limit of 1 MiB");
    write_all(file, text, *path);
  } catch (const Error& error) {
    console::warning(warnings::kStepSummaryLeftOut(error.what()));
  }
}

}  // namespace cppbench::report
