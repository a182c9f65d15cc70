#include "project/steps/remarks.h"

#include <algorithm>
#include <map>
#include <set>

#include "project/copy/private_place.h"
#include "project/paths.h"
#include "project/word_files.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

constexpr std::string_view kRemarksOption = "--remarks=";

/// "file:line:column: label: text" as a remark of no kind yet, and the label.
std::optional<std::pair<Remark, std::string_view>> split_diagnostic(std::string_view line) {
  for (const std::string_view label : {": missed: ", ": optimized: ", ": remark: "}) {
    const std::size_t end = line.find(label);
    if (end == std::string_view::npos) continue;
    const std::string_view place = line.substr(0, line.rfind(':', end - 1));
    const std::size_t colon = place.rfind(':');
    const auto number = parse_number<std::uint32_t>(place.substr(colon + 1));
    if (!number || colon == std::string_view::npos) break;
    const std::string_view text = trim(line.substr(end + label.size()));
    return {
        {{.file = std::string(place.substr(0, colon)), .line = *number, .text = std::string(text)}, label}};
  }
  return std::nullopt;
}

/// GCC says "not inlinable: CALLER/12 -> CALLEE/34, REASON", and the line tells the caller.
std::string without_caller(const std::string& text) {
  const std::size_t arrow = text.find(" -> ");
  const std::size_t number = text.rfind('/');
  if (arrow == std::string::npos || number == std::string::npos || number < arrow) return text;
  return "not inlinable: " + text.substr(arrow + 4, number - arrow - 4) +
         text.substr(std::min(text.find(',', number), text.size()));
}

std::optional<Remark::Kind> kind_of_clangs(std::string& text) {
  const std::size_t option = text.rfind(" [-Rpass");
  if (option == std::string::npos) return std::nullopt;
  const bool is_about_inlining = text.ends_with("=inline]");
  text.resize(option);
  if (is_about_inlining) return Remark::Kind::not_inlined;
  if (text.starts_with("vectorized loop")) return Remark::Kind::vectorized;
  const bool has_reason = text.starts_with("loop not vectorized: ") ||
                          text.find("vectorization is not beneficial") != std::string::npos;
  return has_reason ? std::optional(Remark::Kind::not_vectorized) : std::nullopt;
}

/// The remarks in a compiler's output, each once and in their order.
std::vector<Remark> parse_remarks(std::string_view output) {
  std::set<Remark> seen;
  std::vector<Remark> remarks;
  std::optional<Remark> scalar_loop;  // GCC gives its reason in the next line, at another place
  for (const std::string& line : split(output, '\n')) {
    auto diagnostic = split_diagnostic(line);
    if (!diagnostic) continue;
    Remark& remark = diagnostic->first;
    std::optional<Remark::Kind> kind;
    const std::optional<Remark> loop = std::exchange(scalar_loop, std::nullopt);
    if (diagnostic->second == ": remark: ") {
      kind = kind_of_clangs(remark.text);
    } else if (remark.text == "couldn't vectorize loop") {
      scalar_loop = remark;
    } else if (remark.text.starts_with("loop vectorized")) {
      kind = Remark::Kind::vectorized;
    } else if (remark.text.starts_with("not inlinable: ")) {
      kind = Remark::Kind::not_inlined;
      remark.text = without_caller(remark.text);
    } else if (loop) {
      kind = Remark::Kind::not_vectorized;
      remark = {*kind, loop->file, loop->line,
                (remark.text.starts_with("not vec") ? "" : loop->text + ": ") + remark.text};
    }
    if (!kind) continue;
    remark.kind = *kind;
    if (seen.insert(remark).second) remarks.push_back(remark);
  }
  return remarks;
}

}  // namespace

fs::path remark_folder(const fs::path& mirror, const std::string& target) {
  return notes_of(mirror) / "remarks" / target;
}

std::vector<Remark> read_remarks(const fs::path& file) {
  const std::vector<std::string> words = read_words(file);
  std::vector<Remark> remarks;
  for (std::size_t at = 0; at + 4 <= words.size(); at += 4) {
    remarks.push_back({static_cast<Remark::Kind>(std::stoi(words[at])), words[at + 1],
                       static_cast<std::uint32_t>(std::stoul(words[at + 2])), words[at + 3]});
  }
  return remarks;
}

RemarkRequest::RemarkRequest(const fs::path& mirror, ToolWords& command) : mirror_(mirror) {
  if (!command.front().starts_with(kRemarksOption)) return;
  const std::vector<std::string> parts = split(command.front().substr(kRemarksOption.size()), '/');
  command.erase(command.begin());
  if (parts.front() == "GNU") flags_ = {"-fopt-info-vec-inline-optimized-missed"};
  if (parts.front() == "Clang") {
    flags_ = {"-Rpass=loop-vectorize", "-Rpass-missed=loop-vectorize|inline",
              "-Rpass-analysis=loop-vectorize", "-fno-caret-diagnostics", "-fno-color-diagnostics"};
  }
  if (!flags_.empty()) folder_ = remark_folder(mirror, parts.back());
}

fs::path RemarkRequest::file_for(const fs::path& output) const {
  return folder_.empty() ? fs::path() : folder_ / fingerprint(fs::absolute(output).native());
}

int RemarkRequest::run(const ToolWords& command, const fs::path& output) const {
  if (folder_.empty()) return run_in_foreground(command);
  // A launcher may take the last word for the source.
  ToolWords asking = command;
  asking.insert(std::ranges::find(asking, "-o"), flags_.begin(), flags_.end());
  const CommandResult result = run_command({.arguments = asking, .merge_errors = true});
  // An error is shown as the user knows it, with no remarks around it.
  if (result.status != 0) return run_in_foreground(command);

  std::map<std::string, fs::path> real_paths;
  std::vector<std::string> words;
  for (const Remark& remark : parse_remarks(result.output)) {
    const auto [entry, is_new] = real_paths.try_emplace(remark.file);
    if (is_new) entry->second = real_path(remark.file);
    const std::string file = moved(entry->second, mirror_, "/").value_or(entry->second);
    // The calls inside the system's headers are very many, and no user can change them.
    if (remark.kind == Remark::Kind::not_inlined && file.find("/include/c++/") != std::string::npos) continue;
    words.insert(words.end(), {std::to_string(static_cast<int>(remark.kind)), file,
                               std::to_string(remark.line), remark.text});
  }
  write_words(file_for(output), words);
  return 0;
}

}  // namespace cppbench::project
