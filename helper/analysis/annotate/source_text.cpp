#include "analysis/annotate/source_text.h"

#include <algorithm>

#include "support/error.h"

namespace cppbench::analysis {
namespace {

constexpr std::uint64_t kLargestSourceFile = 64 << 20;
constexpr std::size_t kLongestSourceLine = 500;

using LineRanges = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// The path comes from a binary or a report, so it may name anything.
std::optional<std::string> read_source(const std::string& path) {
  std::error_code error;
  if (!fs::is_regular_file(path, error) || fs::file_size(path, error) > kLargestSourceFile)
    return std::nullopt;
  try {
    return read_file(path);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::vector<LineRanges> needed_lines(const KeptCode& code, std::size_t file_count) {
  std::vector<LineRanges> needed(file_count);
  std::vector<std::uint32_t> last_lines(code.functions.size());
  const auto note = [&](std::uint32_t function, std::int32_t file, std::uint32_t line) {
    if (file == symbols::CodeBody::kNone) return;
    const KeptFunction& owner = code.functions[function];
    if (file == owner.source && line - owner.line < kLongestFunctionText) {
      last_lines[function] = std::max(last_lines[function], line);
    } else {
      needed[file].emplace_back(line, line);
    }
  };
  for (const KeptBody& body : code.bodies) {
    const auto& contexts = body.code.contexts;
    for (const auto& span : body.code.spans) note(contexts[span.context].function, span.file, span.line);
    for (const auto& context : contexts) {
      if (context.parent >= 0) note(contexts[context.parent].function, context.file, context.line);
    }
  }
  for (std::size_t index = 0; index < last_lines.size(); ++index) {
    const KeptFunction& function = code.functions[index];
    if (last_lines[index] != 0)
      needed[function.source].emplace_back(function.line, last_lines[index] + kClosingLines);
  }
  return needed;
}

std::map<std::uint32_t, std::string> cut_lines(std::string_view text, LineRanges ranges) {
  std::sort(ranges.begin(), ranges.end());
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::map<std::uint32_t, std::string> lines;
  std::uint32_t number = 1;
  for (const auto& [first, last] : ranges) {
    for (; number <= last && !text.empty(); ++number) {
      std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      if (line.ends_with('\r')) line.remove_suffix(1);
      if (number >= first) lines.emplace(number, line.substr(0, kLongestSourceLine));
    }
  }
  return lines;
}

}  // namespace

std::vector<KeptSource> keep_sources(const KeptCode& code,
                                     std::span<const symbols::CodeBodies::SourceFile> files) {
  std::vector<LineRanges> needed = needed_lines(code, files.size());
  std::vector<KeptSource> sources;
  for (std::size_t index = 0; index < files.size(); ++index) {
    KeptSource& source = sources.emplace_back(KeptSource{files[index].path});
    const std::optional<std::string> text =
        needed[index].empty() ? std::nullopt : read_source(files[index].text);
    if (!text) continue;
    std::error_code error;
    source.fingerprint = fingerprint(*text);
    source.is_newer_than_binary = fs::last_write_time(files[index].text, error) > files[index].built_at;
    source.lines = cut_lines(*text, std::move(needed[index]));
  }
  return sources;
}

bool differs_from_file(const KeptSource& source) {
  const std::optional<std::string> text = read_source(source.path);
  return text && fingerprint(*text) != source.fingerprint;
}

}  // namespace cppbench::analysis
