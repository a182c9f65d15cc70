#include "project/build_tool.h"

#include <sched.h>

#include <algorithm>
#include <array>

#include "project/copy/relocation.h"
#include "project/steps/build_step.h"
#include "support/console.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/process.h"
#include "support/secrets.h"
#include "support/text.h"
#include "support/user_paths.h"

namespace cppbench::project {
namespace {

constexpr std::ptrdiff_t kExcerptLines = 40;
constexpr std::ptrdiff_t kLinesBeforeError = 4;
constexpr std::size_t kExcerptWidth = 400;

/// "[3/8] Building ..." or "[ 37%] Building ..."
bool is_progress_line(const std::string& line) {
  const std::size_t end = line.find_first_not_of("0123456789/% ", 1);
  return line.starts_with('[') && end != std::string::npos && line[end] == ']';
}

bool shows_work(const std::string& line) {
  return is_progress_line(line) && line.find("] Built target") == std::string::npos &&
         line.find("] Re-checking") == std::string::npos && line.find("] Re-running") == std::string::npos;
}

bool names_an_error(const std::string& line) {
  constexpr std::array kSigns{"error:", "CMake Error", "undefined reference", "FAILED:", "***"};
  return std::any_of(kSigns.begin(), kSigns.end(),
                     [&](const char* sign) { return line.find(sign) != std::string::npos; });
}

std::vector<std::string> follow_progress(Process& tool, const std::string& subject) {
  std::vector<std::string> lines;
  bool announced = false;
  while (auto line = tool.read_line()) {
    if (shows_work(*line)) {
      if (!std::exchange(announced, true)) console::status("Building " + subject);
      console::progress(with_users_paths(*line));
    }
    lines.push_back(std::move(*line));
  }
  console::end_progress();
  return lines;
}

/// A build tool repeats the command that failed, which begins with us and the mirror.
std::string without_our_launcher(std::string line) {
  for (const char* step : {"compile", "link"}) {
    const std::string words =
        fmt::format("{} {} {} ", installation::helper().string(), kBuildStepCommand, step);
    if (const std::size_t at = line.find(words); at != std::string::npos)
      line.erase(at, line.find(' ', at + words.size()) + 1 - at);
  }
  return line;
}

/// Whole lines, or nothing if the confinement seems not to be why the tool failed.
std::string confinement_as_cause(const std::vector<std::string>& refused, const Confinement& confinement,
                                 const std::string& output) {
  if (!refused.empty()) {
    return fmt::format(
        "It tried to write to {}, and a variant may change none of your files. Let the project write below "
        "its source or build folder. If that is a tool's cache, name its folder in CPPBENCH_WRITABLE.\n",
        refused.front());
  }
  Relocation unreadable;
  for (const std::string& path : confinement.unreadable) unreadable.move_folder(path);
  const std::vector<fs::path> named = unreadable.paths_in(output);
  if (named.empty()) return "";
  return fmt::format(
      "It tried to read your own {}, where it needs a version of its own. Name the file by a path that "
      "starts at a variable such as CMAKE_SOURCE_DIR.\n",
      named.front().string());
}

/// The part of a tool's output that explains its failure.
std::string failure_excerpt(const std::vector<std::string>& lines) {
  std::vector<std::string> words;
  for (const std::string& line : lines) {
    if (is_progress_line(line) || line.starts_with("-- ") || line.starts_with("ninja: Entering")) continue;
    words.push_back(line.size() > kExcerptWidth ? line.substr(0, kExcerptWidth) + " ..." : line);
  }
  // The first error is the cause, and the later ones follow from it.
  const std::ptrdiff_t error = std::find_if(words.begin(), words.end(), names_an_error) - words.begin();
  const std::ptrdiff_t size = std::ssize(words);
  const std::ptrdiff_t first =
      std::max<std::ptrdiff_t>(0, std::min(error - kLinesBeforeError, size - kExcerptLines));
  return join({words.begin() + first, words.begin() + std::min(size, first + kExcerptLines)}, "\n");
}

}  // namespace

void run_build_tool(const BuildRun& run, const Confinement& confinement) {
  const std::size_t earlier_refusals = read_refusals(confinement.refusal_log).size();
  std::vector<std::string> arguments{installation::helper(), std::string(kBuildStepCommand), "confine"};
  arguments.insert(arguments.end(), run.arguments.begin(), run.arguments.end());
  Process tool({.arguments = std::move(arguments), .merge_errors = true, .own_session = true});
  tool.write(confinement.pack());
  tool.close_input();
  std::vector<std::string> lines = follow_progress(tool, run.subject);
  const int status = tool.wait();
  if (status == 0) return;
  if (!tool.output().empty()) lines.push_back(tool.output());

  const std::vector<std::string> refused = refused_writes(confinement.refusal_log, earlier_refusals);
  const std::string output = join(lines, "\n") + '\n';
  for (std::string& line : lines) line = without_secrets(with_users_paths(without_our_launcher(line)));
  std::string whole_log = "The whole log is in " + run.log.string();
  try {
    write_file(run.log, join(lines, "\n") + '\n');
  } catch (const std::exception& error) {
    whole_log = error.what();  // a full disk must not hide the tool's own words
  }
  throw BuildFailure(fmt::format("cannot {} {}:\n{}\n{}{}", run.verb, run.subject, failure_excerpt(lines),
                                 confinement_as_cause(refused, confinement, output), whole_log),
                     /*was_killed=*/status >= 128, /*was_refused=*/!refused.empty());
}

int parallel_jobs() {
  const auto given = parse_number<int>(environment_variable("CMAKE_BUILD_PARALLEL_LEVEL").value_or(""));
  if (given > 0) return *given;
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace cppbench::project
