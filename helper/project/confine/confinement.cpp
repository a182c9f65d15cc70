#include "project/confine/confinement.h"

#include <set>

#include "project/word_files.h"
#include "support/text.h"

namespace cppbench::project {

// No item is empty, so an empty word ends each list.
std::string Confinement::pack() const {
  return pack_words({refusal_log}) + pack_words(environment) + '\0' + pack_words(writable) + '\0' +
         pack_words(unreadable) + '\0';
}

Confinement Confinement::unpack(std::string_view text) {
  const std::vector<std::string> words = unpack_words(text);
  Confinement confinement{.refusal_log = words.at(0)};
  std::size_t at = 1;
  for (auto* list : {&confinement.environment, &confinement.writable, &confinement.unreadable}) {
    for (; !words.at(at).empty(); ++at) list->push_back(words[at]);
    ++at;
  }
  return confinement;
}

std::string pack_refusal(const Refusal& refusal) {
  return pack_words({std::to_string(refusal.step), refusal.path});
}

std::vector<Refusal> read_refusals(const fs::path& log) {
  const std::vector<std::string> words = read_words(log);
  std::vector<Refusal> refusals;
  for (std::size_t at = 0; at + 1 < words.size(); at += 2)
    refusals.push_back({parse_number<pid_t>(words[at]).value_or(0), words[at + 1]});
  return refusals;
}

std::vector<std::string> refused_writes(const fs::path& log, std::size_t first) {
  const std::vector<Refusal> refusals = read_refusals(log);
  std::vector<std::string> paths;
  std::set<std::string> seen;
  for (; first < refusals.size(); ++first) {
    if (refusals[first].step == 0 && seen.insert(refusals[first].path).second)
      paths.push_back(refusals[first].path);
  }
  return paths;
}

}  // namespace cppbench::project
