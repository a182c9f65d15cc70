#include "analysis/annotate/hot_remarks.h"

#include <algorithm>
#include <set>

#include "analysis/annotate/loops.h"
#include "project/paths.h"
#include "project/steps/remarks.h"
#include "support/text.h"
#include "symbols/names/mangling.h"
#include "symbols/names/short_name.h"

namespace cppbench::analysis {
namespace {

using project::Remark;

constexpr double kShareWorthARemark = 0.01;

/// What the machine code of a hot line does. The remarks of a template's other instances have the same line.
struct HotLine {
  std::int32_t source = 0;
  std::set<Remark::Kind> loops;
  std::set<std::string> callees;  // their names, without scopes and parameters
};

using HotLines = std::map<std::pair<std::string, std::uint32_t>, HotLine>;

std::string last_word_of_name(std::string_view name) {
  name = name.substr(0, name.find_first_of("<("));
  return std::string(name.substr(name.rfind(':') + 1));
}

HotLines find_hot_lines(const Profile& profile, const KeptCode& code) {
  const double least = kShareWorthARemark * code.total;
  HotLines lines;
  HotLine nowhere;
  const auto line_at = [&](const KeptBody& body, const symbols::Instruction& instruction) -> HotLine& {
    const symbols::CodeBody::Span span = span_holding(body.code, instruction.address);
    if (span.file == symbols::CodeBody::kNone) return nowhere;
    return lines
        .try_emplace({project::real_path(code.sources[span.file].path), span.line}, HotLine{span.file})
        .first->second;
  };
  for (const KeptBody& body : code.bodies) {
    if (body.weight_with_calls() < least) continue;
    const DecodedBody decoded(body);
    for (const Loop loop : hot_inner_loops(decoded, least)) {
      const auto kind = uses_vectors(decoded, loop) ? Remark::Kind::vectorized : Remark::Kind::not_vectorized;
      for (std::size_t index = loop.first; index <= loop.last; ++index)
        line_at(body, decoded.instructions[index]).loops.insert(kind);
    }
    for (std::size_t index = 0; index < decoded.instructions.size(); ++index) {
      for (const auto& [callee, tally] : decoded.below[index]) {
        if (tally.weight >= least && callee < profile.functions.size() &&
            profile.functions[callee].category == Category::user)
          line_at(body, decoded.instructions[index])
              .callees.insert(last_word_of_name(code.functions[callee].name));
      }
    }
  }
  return lines;
}

/// Clang quotes functions by their symbols.
std::string with_names_demangled(const std::string& text) {
  std::vector<std::string> parts = split(text, '\'');
  for (std::string& part : parts)
    if (const auto name = part.starts_with("_Z") ? symbols::demangle(part) : std::nullopt)
      part = symbols::short_name(*name);
  return join(parts, "'");
}

bool bears_on(const Remark& remark, const HotLine& line) {
  if (remark.kind != Remark::Kind::not_inlined) return line.loops.contains(remark.kind);
  const std::string callee = remark.text.substr(0, remark.text.find(" inlined into "));
  return std::ranges::any_of(line.callees,
                             [&](const std::string& name) { return callee.find(name) != std::string::npos; });
}

}  // namespace

void keep_hot_remarks(std::span<const fs::path> remark_folders, const Profile& profile, KeptCode& code) {
  const HotLines lines = remark_folders.empty() ? HotLines() : find_hot_lines(profile, code);
  if (lines.empty()) return;
  // Of the remarks that say the same of one loop, such as for its last few iterations, the first is about its
  // body.
  std::set<std::pair<const HotLine*, std::string>> said;
  for (const fs::path& folder : remark_folders) {
    std::error_code none;
    for (const fs::directory_entry& file : fs::directory_iterator(folder, none)) {
      for (Remark& remark : project::read_remarks(file)) {
        const auto line = lines.find({remark.file, remark.line});
        if (line == lines.end()) continue;
        remark.text = with_names_demangled(remark.text);
        const std::string topic = remark.kind == Remark::Kind::not_inlined
                                      ? remark.text.substr(0, remark.text.find(" into "))
                                      : std::to_string(static_cast<int>(remark.kind));
        if (bears_on(remark, line->second) && said.emplace(&line->second, topic).second)
          code.sources[line->second.source].remarks.emplace(remark.line, remark.text);
      }
    }
  }
}

}  // namespace cppbench::analysis
