#include "symbols/names/short_name.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>
#include <vector>

#include "support/text.h"
#include "symbols/names/known_templates.h"

namespace cppbench::symbols {
namespace {

bool is_word_letter(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) || letter == '_' || letter == '$' || byte >= 0x80;
}

bool is_inline_namespace(std::string_view word) {
  constexpr std::array<std::string_view, 7> kNames{"__cxx11", "__1", "__2",    "__ndk1",
                                                   "__fs",    "_V2", "__n4861"};
  return std::find(kNames.begin(), kNames.end(), word) != kNames.end() || word.starts_with("json_abi_");
}

/// GCC's DWARF has its own words for the integer types, and C libraries have theirs for FILE.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kTypeSpellings{{
    {"long long unsigned int", "unsigned long long"},
    {"long long int", "long long"},
    {"long unsigned int", "unsigned long"},
    {"long int", "long"},
    {"short unsigned int", "unsigned short"},
    {"short int", "short"},
    {"__int128 unsigned", "unsigned __int128"},
    {"decltype(nullptr)", "std::nullptr_t"},
    {"_IO_FILE", "FILE"},
    {"__sFILE", "FILE"},
}};

/// Rewrites a name in one pass. An item is the whole name, a template argument or a parameter.
class NameRewriter {
 public:
  explicit NameRewriter(std::string_view text) : rest_(text) {}

  std::optional<std::string> rewrite() {
    Item name = read_item('\0');
    if (failed_ || !rest_.empty()) return std::nullopt;
    // Only the instances of templates show a return type.
    if (name.text.find(">(", name.after_return_type) != std::string::npos) {
      name.text.erase(0, name.after_return_type);
    }
    return std::move(name.text);
  }

 private:
  static constexpr int kDeepest = 200;

  struct Item {
    std::string text;
    std::size_t name_start = 0;  // of the qualified name that is being read
    std::size_t after_return_type = 0;
    std::string_view leading_qualifier;  // moves behind its type, where the demangler puts it
    bool in_operator = false;

    void place_qualifier() { text += std::exchange(leading_qualifier, {}); }
  };

  bool skip(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  Item read_item(char closer) {
    Item item;
    skip(" ");
    if (closer && skip("const ")) item.leading_qualifier = " const";
    while (!rest_.empty() && !failed_ && !(closer && (rest_[0] == closer || rest_[0] == ',')))
      read_token(item);
    if (item.text.ends_with(' ')) item.text.pop_back();
    item.place_qualifier();
    return item;
  }

  std::vector<std::string> read_list(char closer) {
    std::vector<std::string> items;
    failed_ |= ++depth_ > kDeepest;
    do {
      // An empty pack leaves a comma behind.
      if (std::string text = read_item(closer).text; !text.empty()) items.push_back(std::move(text));
    } while (!failed_ && skip(","));
    failed_ |= !skip({&closer, 1});
    --depth_;
    return items;
  }

  void read_token(Item& item) {
    if (skip("(anonymous namespace)::") || skip("{anonymous}::") || read_respelt_type(item)) return;
    if (is_word_letter(rest_[0])) {
      read_word(item);
    } else if (skip("[abi:")) {
      take(rest_.find(']') + 1);
    } else if (skip("(lambda at ")) {
      read_clang_lambda(item);
    } else if (skip("<lambda(")) {
      read_list(')');
      failed_ |= !skip(">");
      item.text += "{lambda}";
    } else if (opens_arguments(item) && skip("<")) {
      read_arguments(item);
    } else if (skip("(")) {
      item.place_qualifier();
      item.text += '(' + join(read_list(')'), ", ") + ')';
      item.in_operator = false;
    } else if (skip(" ")) {
      read_space(item);
    } else if (rest_[0] == '*' || rest_[0] == '&') {
      item.place_qualifier();
      item.text += take(1);
      if (rest_.starts_with("const")) item.text += ' ';
    } else {
      item.text += take(rest_.starts_with("->") ? 2 : 1);
    }
  }

  bool read_respelt_type(Item& item) {
    for (const auto& [spelling, usual] : kTypeSpellings) {
      if (!rest_.starts_with(spelling)) continue;
      if (rest_.size() > spelling.size() && is_word_letter(rest_[spelling.size()])) continue;
      take(spelling.size());
      item.text += usual;
      return true;
    }
    return false;
  }

  void read_word(Item& item) {
    std::string_view word =
        take(std::find_if_not(rest_.begin(), rest_.end(), is_word_letter) - rest_.begin());
    const bool is_nested = item.text.ends_with("::");
    if (is_nested && is_inline_namespace(word) && skip("::")) return;
    if (!is_nested) item.name_start = item.text.size();
    const std::size_t digits = word.find_first_not_of("0123456789");
    // 3ul is 3 in DWARF.
    if (digits != 0 && digits == word.find_last_not_of("ulUL") + 1) word = word.substr(0, digits);
    item.text += word;
    if (word == "operator") read_operator(item);
  }

  void read_operator(Item& item) {
    constexpr std::array<std::string_view, 16> kAwkward{
        "()", "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "<", ">", ",", "&&", "&", "*"};
    item.in_operator = true;
    for (const std::string_view symbol : kAwkward) {
      if (!skip(symbol)) continue;
      item.text += symbol;
      if (rest_.starts_with(" <")) take(1);
      return;
    }
  }

  /// In an expression, the demangler puts a bracket before a less-than sign.
  static bool opens_arguments(const Item& item) { return item.in_operator || !item.text.ends_with(')'); }

  void read_arguments(Item& item) {
    std::vector<std::string> arguments = read_list('>');
    const std::string name = item.text.substr(item.name_start);
    item.text.resize(item.name_start);
    item.text += spell_instance(name, std::move(arguments));
  }

  /// "(lambda at file:line:column)"
  void read_clang_lambda(Item& item) {
    std::size_t end = rest_.find(')');
    while (end != std::string_view::npos && end > 0 &&
           !std::isdigit(static_cast<unsigned char>(rest_[end - 1]))) {
      end = rest_.find(')', end + 1);
    }
    const std::vector<std::string> parts = split(take(end), ':');
    failed_ |= !skip(")") || parts.size() < 3;
    if (!failed_) item.text += "{lambda@" + parts[parts.size() - 2] + '}';
  }

  void read_space(Item& item) {
    const bool after_parameters = item.text.ends_with(')') || item.text.ends_with(") const") ||
                                  item.text.ends_with(" volatile") || item.text.ends_with('&');
    const bool before_qualifier = rest_.starts_with("const") || rest_.starts_with("volatile") ||
                                  rest_.starts_with('&') || rest_.starts_with("[clone");
    if (!after_parameters && (rest_.starts_with('*') || rest_.starts_with('&'))) return;
    if (rest_.starts_with('(')) item.place_qualifier();
    item.text += ' ';
    const bool is_word = rest_.starts_with("const") && rest_.size() > 5 && is_word_letter(rest_[5]);
    if (!item.in_operator && !(after_parameters && before_qualifier && !is_word)) {
      item.after_return_type = item.text.size();
    }
  }

  std::string_view rest_;
  int depth_ = 0;
  bool failed_ = false;
};

}  // namespace

std::string short_name(std::string_view full_name) {
  return NameRewriter(full_name).rewrite().value_or(std::string(full_name));
}

}  // namespace cppbench::symbols
