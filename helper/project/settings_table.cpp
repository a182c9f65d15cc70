#include "project/settings_table.h"

#include <regex.h>

#include <algorithm>
#include <charconv>
#include <type_traits>

#include "project/cmake_cache.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

constexpr std::string_view kListMark = ",...";
constexpr int kLargestCore = 4095;

/// Two slips of the hand would turn too many honest words into one of the shorter names.
constexpr std::size_t kShortestWithTwoSlips = 8;

/// What a kind of value must look like.
struct ValueRule {
  std::string pattern;
  std::string wanted;
  std::optional<std::pair<double, double>> range;
};

ValueRule number_rule(std::string_view unit, double least, double most, const char* wanted) {
  std::string pattern = "([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?";
  if (!unit.empty()) pattern += fmt::format(" ?({})", unit);
  return {pattern, wanted, {{least, most}}};
}

ValueRule choice_rule(std::string_view choices) {
  std::vector<std::string> words = split(choices, '|');
  const std::string last = words.back();
  words.pop_back();
  return {std::string(choices), join(words, ", ") + " or " + last};
}

ValueRule rule_for(std::string_view kind) {
#define NUMBER(name, ...) \
  if (kind == (name)) return number_rule(__VA_ARGS__);
#define TEXT(name, ...) \
  if (kind == (name)) return {__VA_ARGS__};
#include "format/settings.def"
  if (kind == "PASS") {
    std::string choices;
    for (const format::PassRow& row : format::kProfilePasses) choices += std::string(row.name) + '|';
    return choice_rule(choices + "all");
  }
  const std::size_t dots = kind.find("..");
  if (dots == std::string_view::npos) return choice_rule(kind);
  const std::string_view least = kind.substr(0, dots);
  const std::string_view most = kind.substr(dots + 2);
  return {"[0-9]+",
          fmt::format("a whole number from {} to {}", least, most),
          {{parse_number<double>(least).value(), parse_number<double>(most).value()}}};
}

bool matches_whole(const std::string& pattern, const std::string& text) {
  regex_t compiled;
  if (regcomp(&compiled, ("^(" + pattern + ")$").c_str(), REG_EXTENDED | REG_NOSUB) != 0)
    fail("settings.def has a bad pattern: {}", pattern);
  const bool matches = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return matches;
}

/// The number that the text starts with, and the unit behind it.
std::pair<double, std::string_view> number_and_unit(std::string_view text) {
  double number = -1;  // stays, and is then out of every range, if no double can hold it
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  return {number, trim(text.substr(end - text.data()))};
}

/// A value that has passed the rule of its kind.
struct CheckedValue {
  const GivenValue& given;
  std::string_view kind;
  ValueRule rule;
  std::vector<std::string> items;

  CheckedValue(const GivenValue& value, std::string_view accepts)
      : given(value), kind(accepts.substr(0, accepts.find(kListMark))), rule(rule_for(kind)) {
    if (kind == accepts || value.text.empty()) {
      items.push_back(value.text);
    } else {
      // Commas separate, and so do the semicolons of a CMake list.
      std::string text = value.text;
      std::replace(text.begin(), text.end(), ';', ',');
      for (const std::string& item : split(text, ',')) items.emplace_back(trim(item));
    }
    for (const std::string& item : items) {
      const double number = number_and_unit(item).first;
      if (!matches_whole(rule.pattern, item)) reject();
      if (rule.range && !(number >= rule.range->first && number <= rule.range->second)) reject();
    }
  }

  [[noreturn]] void reject() const { given.reject(rule.wanted); }

  // The member's type says how the text is read.

  void store(std::string& text) const { text = given.text; }
  void store(std::vector<std::string>& words) const { words = items; }
  void store(bool& on) const { on = is_true(given.text); }
  void store(int& number) const { number = parse_number<int>(given.text).value(); }

  /// A duration becomes nanoseconds.
  void store(double& amount) const {
    constexpr std::pair<std::string_view, double> kUnits[]{{"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
    const auto [number, unit] = number_and_unit(given.text);
    amount = number;
    for (const auto& [name, scale] : kUnits) {
      if (unit == name) amount *= scale;
    }
  }

  template <typename Choice>
    requires std::is_enum_v<Choice>
  void store(Choice& choice) const {
    const std::vector<std::string> words = split(kind, '|');
    choice = static_cast<Choice>(std::find(words.begin(), words.end(), given.text) - words.begin());
  }

  template <typename Value>
  void store(std::optional<Value>& value) const {
    store(value.emplace());
  }

  void store(PassSet& passes) const {
    passes.clear();
    for (const std::string& item : items) {
      for (const format::PassRow& row : format::kProfilePasses) {
        if (item == row.name || (item == "all" && row.in_all)) passes.insert(row.pass);
      }
    }
  }

  /// Ranges such as 4-7 are spelt out.
  void store(std::vector<int>& cores) const {
    std::set<int> chosen;
    for (const std::string& item : items) {
      const std::vector<std::string> ends = split(item, '-');
      const auto first = parse_number<int>(ends.front());
      const auto last = parse_number<int>(ends.back());
      if (!first || !last || *first > *last || *last > kLargestCore) reject();
      for (int core = *first; core <= *last; ++core) chosen.insert(core);
    }
    cores.assign(chosen.begin(), chosen.end());
  }

  /// A MAX_TIME that the user gives holds.
  void store(RunPlan& plan) const {
    store(plan.max_time_s);
    plan.overtime_s = 0;
  }

  void store(Shard& shard) const {
    const std::vector<std::string> parts = split(given.text, '/');
    const auto index = parse_number<int>(parts.front());
    const auto count = parse_number<int>(parts.back());
    if (!index || !count || *index > *count) reject();
    shard = {*index, *count};
  }
};

/// The most letters that must be left out of either word to make the two equal.
std::size_t slips_between(std::string_view first, std::string_view second) {
  // The length of their longest common subsequence, for each prefix of `second`.
  std::vector<std::size_t> shared(second.size() + 1);
  for (const char letter : first) {
    const std::vector<std::size_t> before = shared;
    for (std::size_t at = 0; at < second.size(); ++at)
      shared[at + 1] = letter == second[at] ? before[at] + 1 : std::max(before[at + 1], shared[at]);
  }
  return std::max(first.size(), second.size()) - shared.back();
}

}  // namespace

void GivenValue::reject(std::string_view wanted) const {
  fail("{} must be {}, not \"{}\"", origin, wanted, text);
}

void GivenValue::require(std::string_view kind) const { const CheckedValue checked(*this, kind); }

std::string Setting::variable() const { return fmt::format("{}{}", kSettingPrefix, name); }

std::string Setting::flag() const {
  std::string text = "--" + lower_case(std::string(name));
  std::replace(text.begin(), text.end(), '_', '-');
  return text;
}

const std::vector<Setting>& all_settings() {
  static const std::vector<Setting> settings = [] {
    std::vector<Setting> rows;
    std::string_view section;
#define SECTION(title) section = title;
#define SETTING(name, member, accepts, fallback, help)                                                    \
  rows.push_back({#name, section, accepts, fallback, help, [](const GivenValue& value, Benchmark& into) { \
                    CheckedValue(value, accepts).store(into.member);                                      \
                  }});
#include "format/settings.def"
    return rows;
  }();
  return settings;
}

const Setting& setting_named(std::string_view name) {
  for (const Setting& setting : all_settings()) {
    if (setting.name == name) return setting;
  }
  fail("settings.def has no setting {}", name);
}

bool is_setting_variable(std::string_view name) {
  return name.starts_with(kSettingPrefix) &&
         std::any_of(all_settings().begin(), all_settings().end(),
                     [&](const Setting& setting) { return setting.variable() == name; });
}

std::optional<std::string> misspelt_setting(const std::string& name) {
  const std::string capitals = upper_case(name);
  std::string_view word = capitals;
  for (const std::string_view part : {"CPP", "BENCH"}) {
    if (!word.starts_with(part)) return std::nullopt;
    word.remove_prefix(part.size());
    if (word.starts_with('_')) word.remove_prefix(1);
  }
  if (is_setting_variable(name)) return std::nullopt;
  for (const std::size_t slips : {0U, 1U, 2U}) {
    for (const Setting& setting : all_settings()) {
      const bool allowed = slips < 2 || setting.name.size() >= kShortestWithTwoSlips;
      if (allowed && slips_between(word, setting.name) == slips) return setting.variable();
    }
  }
  return std::nullopt;
}

}  // namespace cppbench::project
