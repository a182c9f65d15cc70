#include "project/steps/link_record.h"

#include <algorithm>
#include <chrono>
#include <list>

#include "project/build_tool.h"
#include "project/copy/private_place.h"
#include "project/paths.h"
#include "project/word_files.h"
#include "support/console.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

// Four steps take a function through each position in a cache line, and sixteen across a page.
constexpr std::size_t kLayoutStepBytes = 256 + 16;

fs::path record_folder(const fs::path& mirror, const fs::path& binary) {
  return notes_of(mirror) / "links" / fingerprint(real_path(binary).native());
}

std::string stamp_of_binary(const fs::path& binary) {
  return fmt::format("{} {}", fs::file_size(binary), fs::last_write_time(binary).time_since_epoch().count());
}

/// GNU ld puts this section before all other code, and other linkers do so with the first input.
std::string padding_source(std::size_t bytes) {
  return fmt::format(
      ".section .text.unlikely,\"ax\",%progbits\n.globl cppbench_padding\n.hidden cppbench_padding\n"
      "cppbench_padding:\n.skip {}\n.section .note.GNU-stack,\"\",%progbits\n",
      bytes);
}

ToolWords layout_command(ToolWords words, const fs::path& padding, const fs::path& output) {
  *std::next(std::ranges::find(words, "-o")) = output;
  // The build tool's own list must go on naming the real binary.
  if (std::ranges::any_of(words, [](auto& word) { return word.find("--dependency-file") != word.npos; }))
    words = words + ToolWords{"-Xlinker", "--dependency-file=" + output.native() + ".d"};
  const auto first_input = std::ranges::find_if(words, [](const std::string& word) {
    return word == "-o" || word.ends_with(".o") || word.starts_with('@');
  });
  words.insert(first_input, padding);
  return words + ToolWords{"-w", "-Wl,-u,cppbench_padding,--strip-debug"};
}

class LayoutLink {
 public:
  LayoutLink(const LinkRecord& record, std::size_t index) : layout_(record.layout(index)) {
    const fs::path padding = layout_.native() + ".s";
    write_file(padding, padding_source((index + 1) * kLayoutStepBytes));
    fs::current_path(record.working_directory);
    linker_.emplace(
        Command{.arguments = layout_command(record.command, padding, partial()), .merge_errors = true});
  }

  void finish() {
    if (linker_->wait() != 0) fail("{}", linker_->output());
    backdate(partial());
    fs::rename(partial(), layout_);
  }

 private:
  fs::path partial() const { return layout_.native() + ".partial"; }

  fs::path layout_;
  std::optional<Process> linker_;
};

}  // namespace

void record_link(const fs::path& mirror, ToolWords command, double seconds) {
  const auto option = std::ranges::find(command, "-o");
  if (command.end() - option < 2 || !fs::is_regular_file(option[1])) return;
  const fs::path folder = record_folder(mirror, option[1]);
  const ToolWords facts{stamp_of_binary(option[1]), fmt::format("{}", seconds), fs::current_path()};
  fs::remove_all(folder);
  for (std::string& word : command) {
    // Ninja removes a response file after the link.
    if (!word.starts_with('@') || !fs::is_regular_file(word.substr(1))) continue;
    const fs::path copy = folder / (fingerprint(word) + ".rsp");
    write_file(copy, read_file(word.substr(1)));
    word = '@' + copy.native();
  }
  write_words(folder / "command", facts + command);
}

std::optional<LinkRecord> read_link_record(const fs::path& mirror, const fs::path& binary) {
  const fs::path folder = record_folder(mirror, binary);
  const ToolWords words = read_words(folder / "command");
  if (words.size() < 4 || words[0] != stamp_of_binary(binary)) return std::nullopt;
  return LinkRecord{
      folder, words[2], {words.begin() + 3, words.end()}, parse_number<double>(words[1]).value()};
}

int link_missing_layouts(const fs::path& mirror, std::size_t count,
                         const std::vector<std::string>& binaries) {
  std::list<LayoutLink> running;
  for (std::size_t index = 0; index < count; ++index) {
    console::print(fmt::format("[{}/{}] Linking\n", index + 1, count));
    for (const std::string& binary : binaries) {
      const LinkRecord record = read_link_record(mirror, binary).value();
      if (fs::exists(record.layout(index))) continue;
      if (std::ssize(running) == parallel_jobs()) {
        running.front().finish();
        running.pop_front();
      }
      running.emplace_back(record, index);
    }
  }
  for (LayoutLink& link : running) link.finish();
  return 0;
}

}  // namespace cppbench::project
