#include "project/copy/relocation.h"

#include <algorithm>

#include "project/copy/private_place.h"
#include "project/paths.h"
#include "project/word_files.h"

namespace cppbench::project {
namespace {

/// Whether a slash after this text begins a path, as in "-I/a" or "x=/a", and does not continue one, as in
/// "b/a" or "${b}/a".
bool precedes_a_path(std::string_view before) {
  const auto word = std::find_if_not(before.rbegin(), before.rend(), is_name_letter);
  const bool continues =
      word != before.rend() && std::string_view("/})*%").find(*word) != std::string_view::npos;
  return !continues && (word == before.rbegin() || *word.base() == '-');
}

/// The rest of a path, as far as it can be told without knowing how the text is quoted.
std::string_view rest_of_path(std::string_view text) {
  const auto end =
      std::ranges::find_if(text, [](char letter) { return letter != '/' && !is_name_letter(letter); });
  return text.substr(0, end - text.begin());
}

}  // namespace

void Relocation::move_folder(const fs::path& folder) { add(Reach::folder, folder); }
void Relocation::move_exactly(const fs::path& path) { add(Reach::exact, path); }
void Relocation::keep(const fs::path& folder) { add(Reach::kept, folder); }

void Relocation::add(Reach reach, const fs::path& path) {
  const fs::path real = real_path(path);
  for (const fs::path& spelling : {tidy(path), real}) {
    std::erase_if(rules_, [&](const Rule& rule) { return rule.spelling == spelling; });
    rules_.push_back({reach, spelling, real});
  }
}

const Relocation::Rule* Relocation::rule_at(std::string_view text) const {
  const Rule* longest = nullptr;
  for (const Rule& rule : rules_) {
    if (!text.starts_with(rule.spelling)) continue;
    const std::string_view rest = rest_of_path(text.substr(rule.spelling.size()));
    const bool fits = rest.empty() || (rule.reach == Reach::exact ? rest == "/" : rest.starts_with('/'));
    if (fits && (longest == nullptr || rule.spelling.size() > longest->spelling.size())) longest = &rule;
  }
  return longest;
}

std::string Relocation::relocated(std::string_view text, const Filter& moves) const {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find('/', at)) != std::string_view::npos; ++at) {
    const Rule* rule = at < done ? nullptr : rule_at(text.substr(at));
    if (rule == nullptr || rule->reach == Reach::kept || !precedes_a_path(text.substr(0, at))) continue;
    const std::size_t end = at + rule->spelling.size();
    if (!moves(*rule, rule->real + std::string(rest_of_path(text.substr(end))))) continue;
    result.append(text.substr(done, at - done)).append(mirror_.native()).append(rule->real);
    done = end;
  }
  return result.append(text.substr(done));
}

std::string Relocation::everywhere(std::string_view text) const {
  return relocated(text, [](const Rule&, const fs::path&) { return true; });
}

std::string Relocation::where(std::string_view text,
                              const std::function<bool(const fs::path&)>& moves) const {
  return relocated(text, [&](const Rule&, const fs::path& path) { return moves(tidy(path)); });
}

std::string Relocation::where_copied(std::string_view text) const {
  return relocated(text, [&](const Rule& rule, const fs::path& path) {
    // A path as short as "/src" is as likely to be a piece that the text joins to another.
    const bool is_distinct = path.parent_path().has_relative_path();
    std::error_code absent;
    return is_distinct && (rule.reach == Reach::exact || fs::exists(mirrored(mirror_, path), absent));
  });
}

std::vector<fs::path> Relocation::paths_in(std::string_view text) const {
  std::vector<fs::path> paths;
  where(text, [&](const fs::path& path) {
    paths.push_back(path);
    return true;
  });
  return paths;
}

void Relocation::save() const {
  std::vector<std::string> fields;
  for (const Rule& rule : rules_)
    fields.insert(fields.end(), {std::string(1, static_cast<char>(rule.reach)), rule.spelling, rule.real});
  write_words(notes_of(mirror_) / "relocation", fields);
}

Relocation Relocation::load(const fs::path& mirror) {
  Relocation relocation(mirror);
  const std::vector<std::string> fields = read_words(notes_of(mirror) / "relocation");
  for (std::size_t at = 0; at + 2 < fields.size(); at += 3)
    relocation.rules_.push_back({static_cast<Reach>(fields[at].front()), fields[at + 1], fields[at + 2]});
  return relocation;
}

}  // namespace cppbench::project
