#include "report/summary.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "report/bench/bench_json.h"
#include "report/bench/diff_report.h"
#include "report/bench/hot_spots.h"
#include "report/bench/phrases.h"
#include "report/profile_json.h"
#include "support/console.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"
#include "support/warnings/profile.h"
#include "support/warnings/timing.h"

namespace cppbench::report {
namespace {

// GitHub drops a larger summary altogether.
constexpr std::size_t kStepSummaryLimit = 1 << 20;

bool gate_has_failed(const analysis::BenchResult& result) {
  return result.gate.status == analysis::GateStatus::failed;
}

std::string markdown_bullets(const Warnings& items) {
  std::string text;
  for (const Warning& item : items) text += fmt::format("- {}\n", markdown_text(item.text));
  return text.empty() ? text : text + "\n";
}

std::string markdown_facts(const std::vector<LabelledFact>& facts) {
  std::string text;
  for (const LabelledFact& fact : facts)
    text += fmt::format("- **{}:** {}\n", fact.label, markdown_text(fact.text));
  return text;
}

std::string bench_markdown(const analysis::BenchResult& result) {
  return fmt::format("### {}{}: {}\n\n", gate_has_failed(result) ? "❌ " : "", markdown_text(result.name),
                     markdown_text(headline_phrase(result))) +
         markdown_bullets(result.gate.findings) + grid_for_markdown(comparison_grid(result)) +
         markdown_bullets(bench_warnings(result)) + "<details><summary>Statistics</summary>\n\n" +
         markdown_facts(statistics_facts(result)) + markdown_facts(setting_facts(result)) +
         "\n</details>\n\n";
}

std::string profile_markdown(const fs::path& file, const std::optional<analysis::BenchResult>& bench) {
  const analysis::Profile profile = read_profile(file.parent_path());
  std::string text = bench ? "" : fmt::format("### {}\n\n", markdown_text(profile.name));
  const bool other_input =
      bench && !profile.invocation_id.empty() && profile.invocation_id != bench->invocation.id;
  const bool earlier = other_input || (bench && profile.build_id != bench->candidate.build.id);
  text += fmt::format("#### Hot spots{}\n\n", earlier ? " of an earlier build or input" : "");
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
  return text + grid_for_markdown(hot_spot_grid(profile)) + markdown_bullets(caveats);
}

// A damaged file of an earlier run must not cost the result of this one.
template <typename Draw>
std::string markdown_or_excuse(const std::optional<fs::path>& file, Draw draw) {
  try {
    return file ? draw(*file) : "";
  } catch (const Error& error) {
    return markdown_bullets({warnings::kRelayed(error.what())});
  }
}

std::string changes_markdown(const std::optional<fs::path>& file) {
  return markdown_or_excuse(file,
                            [](const fs::path& found) { return diff_for_markdown(read_diff_json(found)); });
}

std::vector<std::string> combined_row(const analysis::BenchResult& result) {
  const analysis::RunSummary& summary = result.candidate.summary;
  const auto& comparison = result.comparison;
  std::string verdict = result.gate.missing_baseline ? "no baseline" : summary.stable ? "" : "not stable";
  if (comparison) verdict = verdict_name(comparison->time.verdict);
  const bool gated = result.gate.status != analysis::GateStatus::none;
  return {result.name,
          machine_phrase(result.machine),
          result.candidate.build.compiler,
          result.candidate.build.commit.value_or("").substr(0, 10),
          median_phrase(summary),
          comparison ? change_phrase(comparison->time) : "",
          verdict,
          gate_has_failed(result) ? "❌ failed"
          : gated                 ? "passed"
                                  : ""};
}

}  // namespace

void stage_summary(const FolderUpdate& update) {
  std::optional<analysis::BenchResult> bench;
  std::string text = markdown_or_excuse(update.find("bench.json"), [&](const fs::path& file) {
    return bench_markdown(bench.emplace(read_bench_json(file)));
  });
  text += changes_markdown(update.find("diff.json"));
  text += markdown_or_excuse(update.find("profile.json"),
                             [&](const fs::path& file) { return profile_markdown(file, bench); });
  write_file(update.staging() / "summary.md", text);
}

std::string combined_summary(StoredOutcomes outcomes) {
  std::vector<StoredResult>& results = outcomes.results;
  const std::set<fs::path>& errors = outcomes.error_notes;
  // These are from before the error.
  std::erase_if(results,
                [&](const StoredResult& stored) { return errors.contains(error_note_of(stored.folder)); });
  Grid grid{.columns = {{"benchmark", Grid::Kind::code},
                        {"machine"},
                        {"compiler"},
                        {"commit"},
                        {"median", Grid::Kind::number},
                        {"change", Grid::Kind::number},
                        {"verdict"},
                        {"gate"}},
            .rows = {}};
  std::string details;
  for (const fs::path& note : errors) details += printable_lines(read_file(note));
  for (const auto& [folder, result] : results) {
    grid.rows.push_back(combined_row(result));
    const std::string notes =
        markdown_bullets(result.gate.findings) + markdown_bullets(bench_warnings(result));
    if (notes.empty()) continue;
    details += fmt::format("### {} on {}\n\n{}", markdown_text(result.name),
                           markdown_text(result.machine.name), notes);
    if (gate_has_failed(result) && fs::exists(folder / "diff.json"))
      details += changes_markdown(folder / "diff.json");
  }
  const auto failed = std::count_if(results.begin(), results.end(),
                                    [](const auto& stored) { return gate_has_failed(stored.result); });
  return fmt::format("## Benchmarks: {} of {} failed a gate\n\n{}{}", failed + errors.size(),
                     results.size() + errors.size(), grid_for_markdown(grid), details);
}

std::string error_summary(std::string_view name, std::string_view error) {
  std::string text = fmt::format("### ❌ {}: could not run\n\n", markdown_text(name));
  for (const std::string& line : split(printable_lines(error), '\n')) text += fmt::format("    {}\n", line);
  return text + "\n";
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
