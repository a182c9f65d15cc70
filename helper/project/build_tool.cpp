#include "project/build_tool.h"

#include <sched.h>

#include <algorithm>
#include <array>

#include "support/console.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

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

}  // namespace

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

void run_build_tool(std::vector<std::string> arguments, const std::string& verb, const std::string& subject,
                    const fs::path& log) {
  // An outer make's jobserver is closed to us, and its options, such as -n or -B, are not meant for us.
  Process tool(
      {.arguments = std::move(arguments),
       .environment = {"MAKEFLAGS", "MFLAGS", "MAKELEVEL", "VERBOSE", "NINJA_STATUS", "CLICOLOR_FORCE"},
       .merge_errors = true});
  tool.close_input();
  std::vector<std::string> lines;
  bool announced = false;
  while (auto line = tool.read_line()) {
    if (shows_work(*line)) {
      if (!std::exchange(announced, true)) console::status("Building " + subject);
      console::progress(*line);
    }
    lines.push_back(std::move(*line));
  }
  console::end_progress();
  if (tool.wait() == 0) return;
  if (!tool.output().empty()) lines.push_back(tool.output());

  std::string whole_log = "The whole log is in " + log.string();
  try {
    write_file(log, without_secrets(join(lines, "\n")) + '\n');
  } catch (const std::exception& error) {
    whole_log = error.what();  // a full disk must not hide the tool's own words
  }
  fail("cannot {} {}:\n{}\n{}", verb, subject, failure_excerpt(lines), whole_log);
}

int parallel_jobs() {
  const auto given = parse_number<int>(environment_variable("CMAKE_BUILD_PARALLEL_LEVEL").value_or(""));
  if (given > 0) return *given;
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace cppbench::project
