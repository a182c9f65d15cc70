#include "project/instrument/clang_ir.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <span>
#include <unordered_map>

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

using IrLines = std::span<const std::string_view>;

bool ir_has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

/// What follows the first `opening`, up to one of the `ends`. Empty if there is no `opening`.
std::string_view ir_field(std::string_view text, std::string_view opening, std::string_view ends) {
  const std::size_t found = text.find(opening);
  if (found == text.npos) return {};
  text.remove_prefix(found + opening.size());
  return text.substr(0, text.find_first_of(ends));
}

/// The first global that a line names. LLVM quotes a name that holds a `$`, as those with a lambda do.
std::string_view ir_global(std::string_view line) {
  const std::string_view name = ir_field(line, " @", "(");
  return name.starts_with('"') ? ir_field(name, "\"", "\"") : name;
}

std::string ir_string(std::string_view escaped) {
  std::string text;
  for (std::size_t index = 0; index < escaped.size(); ++index) {
    if (escaped[index] != '\\') {
      text += escaped[index];
    } else if (const auto byte = parse_number<unsigned>(escaped.substr(index + 1, 2), 16)) {
      text += static_cast<char>(*byte);
      index += 2;
    } else {
      text += escaped[index++];
    }
  }
  return text;
}

void erase_first(std::string& text, std::string_view part) {
  if (const std::size_t found = text.find(part); found != text.npos) text.erase(found, part.size());
}

/// Whether `callee` is a later variant of the same constructor or destructor: D0, D1, D2 or C1, C2.
bool is_later_twin(std::string_view name, std::string_view callee) {
  if (name.size() != callee.size() || name >= callee) return false;
  const std::size_t differs = std::ranges::mismatch(name, callee).in1 - name.begin();
  if (name.substr(differs + 1) != callee.substr(differs + 1)) return false;
  const auto demangle = [](std::string_view symbol) {
    const std::unique_ptr<char, decltype(&std::free)> text(
        abi::__cxa_demangle(std::string(symbol).c_str(), nullptr, nullptr, nullptr), &std::free);
    return text ? std::string(text.get()) : std::string();
  };
  const std::string readable = demangle(name);
  if (!readable.empty()) return readable == demangle(callee);
  // The C++ library does not know every new mangling, and such a name is hardly a plain one that ends in C1.
  return name.starts_with("_Z") && (name[differs - 1] == 'C' || name[differs - 1] == 'D') &&
         callee[differs] <= '2';
}

/// A function's lines, from `define` to the closing brace.
class IrFunction {
 public:
  explicit IrFunction(IrLines lines) : lines_(lines) {}

  std::string_view head() const { return lines_.front(); }
  IrLines body() const { return lines_.subspan(1); }
  std::string_view name() const { return ir_global(head()); }
  std::string_view debug_node() const { return ir_field(head(), " !dbg !", " "); }
  bool is_only_for_inlining() const { return head().starts_with("define available_externally "); }

  std::string_view attribute_group() const {
    const std::size_t found = head().rfind(" #");
    return found == std::string_view::npos ? "" : ir_field(head().substr(found), "#", " ");
  }

  bool mentions(std::string_view text) const {
    return std::ranges::any_of(body(), [&](std::string_view line) { return ir_has(line, text); });
  }

  bool hands_over_to_twin() const {
    const std::string_view own_name = name();
    return std::ranges::any_of(
        body(), [&](std::string_view line) { return is_later_twin(own_name, ir_global(line)); });
  }

 private:
  IrLines lines_;
};

class IrEditor {
 public:
  IrEditor(std::string_view ir, const ExcludedPaths& excluded) : excluded_(excluded) {
    edited_.reserve(ir.size() + ir.size() / 16);
    while (!ir.empty()) {
      const std::string_view line = lines_.emplace_back(ir.substr(0, ir.find('\n')));
      ir.remove_prefix(std::min(ir.size(), line.size() + 1));
      if (line.starts_with("attributes #")) groups_[ir_field(line, "#", " ")] = line;
      if (!excluded.paths().empty() && line.starts_with('!')) metadata_[ir_field(line, "!", " ")] = line;
    }
  }

  std::string edit() {
    for (auto line = lines_.cbegin(); line != lines_.cend(); ++line) {
      if (!line->starts_with("define ")) {
        write(*line);
        continue;
      }
      const auto last = std::find(line, lines_.cend(), "}");
      if (last == lines_.cend()) fail("a function in Clang's IR has no end: {}", printable(*line));
      const IrFunction function({line, last + 1});
      write(edited_head(function));
      write_body(function);
      line = last;
    }
    if (calls_shim_) {
      write("declare dso_local i32 @cppbench_shim_call_depth() nounwind");
      write("declare dso_local void @cppbench_shim_unwound_to(i32) nounwind");
    }
    for (const auto& [group, copy] : groups_without_hooks_) write_group_without_hooks(groups_[group], copy);
    return std::move(edited_);
  }

 private:
  void write(std::string_view line) { edited_.append(line).push_back('\n'); }

  bool is_excluded(const IrFunction& function) {
    if (excluded_.paths().empty() || function.debug_node().empty()) return false;
    const std::string_view file = metadata_[ir_field(metadata_[function.debug_node()], " file: !", ",)")];
    const auto [known, is_new] = excluded_files_.try_emplace(file);
    if (is_new) {
      known->second = excluded_.holds(fs::path(ir_string(ir_field(file, "directory: \"", "\""))) /
                                      ir_string(ir_field(file, "filename: \"", "\"")));
    }
    return known->second;
  }

  bool must_lose_hooks(const IrFunction& function, std::string_view attributes) {
    // These stand for an instruction, or for a checked call of the C library.
    const bool is_c_wrapper = !function.name().starts_with("_Z") &&
                              (function.is_only_for_inlining() || function.name().ends_with(".inline"));
    if (ir_has(attributes, " alwaysinline ") && (function.debug_node().empty() || is_c_wrapper)) return true;
    return ir_has(attributes, " naked ") || is_excluded(function) || function.hands_over_to_twin();
  }

  std::string edited_head(const IrFunction& function) {
    std::string head(function.head());
    const std::string_view group = function.attribute_group();
    const auto attributes = groups_.find(group);
    if (attributes == groups_.end() || !ir_has(attributes->second, "\"instrument-function-entry\""))
      return head;

    if (must_lose_hooks(function, attributes->second)) {
      const std::size_t unused_number = groups_.size() + groups_without_hooks_.size();
      const std::size_t copy = groups_without_hooks_.try_emplace(group, unused_number).first->second;
      return head.replace(group.data() - function.head().data(), group.size(), std::to_string(copy));
    }
    if (!function.is_only_for_inlining()) return head;

    // A private copy of an extern template's member gets all our calls, where the library's has no hooks. A
    // C function keeps its one address, which programs do compare.
    constexpr std::string_view kLinkage = "define available_externally ";
    head.erase(0, kLinkage.size());
    if (!function.name().starts_with("_Z")) return "define linkonce_odr " + head;
    for (const std::string_view word : {"dso_local ", "hidden ", "protected "}) {
      if (head.starts_with(word)) head.erase(0, word.size());
    }
    return "define internal " + head;
  }

  void write_group_without_hooks(std::string_view group, std::size_t number) {
    std::string attributes(group.substr(group.find(" = ")));
    erase_first(attributes, R"( "instrument-function-entry"="__cyg_profile_func_enter")");
    erase_first(attributes, R"( "instrument-function-exit"="__cyg_profile_func_exit")");
    write(fmt::format("attributes #{}{}", number, attributes));
  }

  void write_body(const IrFunction& function) {
    const auto is_pad = [](std::string_view line) { return ir_has(line, " = landingpad {"); };
    const IrLines body = function.body();
    if (const auto pad = std::ranges::find_if(body, is_pad); pad != body.end()) {
      write_body_with_pads(function, ir_has(*pad, "{ ptr") ? "ptr" : "i32*");
    } else {
      for (const std::string_view line : body) write(line);
    }
  }

  /// The function notes the depth of its own call, and each landing pad goes back to it.
  void write_body_with_pads(const IrFunction& function, std::string_view pointer) {
    calls_shim_ = true;
    std::size_t values = 0;
    const auto note_depth = [&] {
      write(
          fmt::format("  %cppbench.{0} = call i32 @cppbench_shim_call_depth()\n"
                      "  store i32 %cppbench.{0}, {1} %cppbench.depth",
                      values++, pointer));
    };
    const auto return_to_depth = [&] {
      write(
          fmt::format("  %cppbench.{0} = load i32, {1} %cppbench.depth\n"
                      "  call void @cppbench_shim_unwound_to(i32 %cppbench.{0})",
                      values++, pointer));
    };

    IrLines body = function.body();
    if (!body.front().starts_with(' ')) {
      write(body.front());  // the entry block's label
      body = body.subspan(1);
    }
    write("  %cppbench.depth = alloca i32");
    // A coroutine is resumed at any depth.
    const bool is_coroutine = function.mentions("@llvm.coro.begin");
    if (!is_coroutine) note_depth();
    bool in_pad = false;
    for (const std::string_view line : body) {
      const bool is_clause = line.starts_with("    ");
      if (in_pad && !is_clause) return_to_depth();
      in_pad = in_pad ? is_clause : ir_has(line, " = landingpad {");
      if (is_coroutine && (line.starts_with("  invoke ") || ir_has(line, " = invoke "))) note_depth();
      write(line);
    }
  }

  const ExcludedPaths& excluded_;
  std::vector<std::string_view> lines_;
  std::unordered_map<std::string_view, std::string_view> groups_;    // lines, by number
  std::unordered_map<std::string_view, std::string_view> metadata_;  // likewise
  std::map<std::string_view, std::size_t> groups_without_hooks_;     // the number of each one's copy
  std::unordered_map<std::string_view, bool> excluded_files_;
  bool calls_shim_ = false;
  std::string edited_;
};

}  // namespace

std::string prepare_ir_for_hooks(std::string_view ir, const ExcludedPaths& excluded) {
  return IrEditor(ir, excluded).edit();
}

}  // namespace cppbench::project
