#include "symbols/names/mangling.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace cppbench::symbols {
namespace {

constexpr std::string_view kDigits = "0123456789";

std::string_view without_clone_suffixes(std::string_view symbol) {
  constexpr std::array<std::string_view, 11> kSuffixes{"isra",   "constprop",   "part",       "cold",
                                                       "llvm",   "lto_priv",    "localalias", "__uniq",
                                                       "__part", "specialized", "argprom"};
  // These end the names of Java methods too.
  constexpr std::array<std::string_view, 3> kCoroutineParts{"resume", "destroy", "cleanup"};
  std::string_view stem = symbol;
  for (std::string_view rest = symbol; rest.rfind('.') != std::string_view::npos;) {
    const std::string_view suffix = rest.substr(rest.rfind('.') + 1);
    rest.remove_suffix(suffix.size() + 1);
    const bool is_clone =
        std::count(kSuffixes.begin(), kSuffixes.end(), suffix) != 0 ||
        (symbol.starts_with("_Z") && std::count(kCoroutineParts.begin(), kCoroutineParts.end(), suffix) != 0);
    // Another word, as in ._omp_fn.0, names a function of its own.
    if (!is_clone && suffix.find_first_not_of(kDigits) != std::string_view::npos) return stem;
    // LLVM numbers the statics whose names clash in a link.
    if (is_clone || rest.find('.') == std::string_view::npos) stem = rest;
  }
  return stem.empty() ? symbol : stem;
}

bool is_thunk(std::string_view symbol) {
  return symbol.starts_with("_ZTh") || symbol.starts_with("_ZTv") || symbol.starts_with("_ZTc");
}

/// Skips "h<offset>_" or "v<offset>_<offset>_".
std::string_view after_call_offset(std::string_view text) {
  for (int numbers = text.starts_with('v') ? 2 : 1; numbers > 0; --numbers)
    text.remove_prefix(text.find('_') + 1);
  return text;
}

/// GCC's symbol for a coroutine's body holds that of the coroutine, in its frame's type:
/// "...13_Z3pubi.Frame.actor".
std::optional<std::string_view> coroutine_of_body(std::string_view symbol) {
  constexpr std::string_view kFrame = ".Frame";
  const std::size_t frame = symbol.rfind(kFrame);
  if (frame == std::string_view::npos) return std::nullopt;
  for (std::size_t start = frame; start-- > 0;) {
    if (symbol.substr(0, start).ends_with(std::to_string(frame + kFrame.size() - start))) {
      return symbol.substr(start, frame - start);
    }
  }
  return std::nullopt;
}

}  // namespace

bool stands_for_another(std::string_view symbol) { return is_thunk(symbol) || coroutine_of_body(symbol); }

std::string source_symbol(std::string_view symbol) {
  // The dots of a Java method, or of a name that arrived demangled, are no suffixes.
  if (symbol.find_first_of(" (") != std::string_view::npos) return std::string(symbol);
  if (symbol.starts_with("__dl_")) symbol.remove_prefix(5);  // Android's loader prefixes all its symbols
  symbol = without_clone_suffixes(coroutine_of_body(symbol).value_or(symbol));
  if (!is_thunk(symbol)) return std::string(symbol);
  const bool covariant = symbol[3] == 'c';
  return "_Z" +
         std::string(after_call_offset(covariant ? after_call_offset(symbol.substr(4)) : symbol.substr(3)));
}

std::optional<std::string> demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return std::nullopt;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? std::optional<std::string>(text.get()) : std::nullopt;
}

std::string readable_symbol(const std::string& symbol) { return demangle(symbol).value_or(symbol); }

}  // namespace cppbench::symbols
