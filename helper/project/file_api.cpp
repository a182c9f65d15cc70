#include "project/file_api.h"

#include <algorithm>
#include <set>

#include "project/paths.h"
#include "support/error.h"
#include "support/json.h"

namespace cppbench::project {
namespace {

constexpr const char* kApiFolder = ".cmake/api/v1";
constexpr const char* kApiClient = "client-cppbench";

const Json& optional_member(const Json& object, const char* key) {
  static const Json nothing;
  return object.contains(key) ? object[key] : nothing;
}

Json newest_reply_index(const fs::path& replies) {
  fs::path newest;
  for (const auto& entry : fs::directory_iterator(replies)) {
    if (entry.path().filename().string().starts_with("index-")) newest = std::max(newest, entry.path());
  }
  if (newest.empty()) fail("CMake left no description of the build in {}", replies.string());
  return read_json(newest);
}

std::vector<std::string> fragment_words(const Json& fragments) {
  std::vector<std::string> words;
  for (const Json& fragment : fragments) {
    for (std::string& word : command_words(fragment.at("fragment").get<std::string>()))
      words.push_back(std::move(word));
  }
  return words;
}

Target read_target(const Json& json, const fs::path& source, const fs::path& build,
                   const std::map<std::string, std::string>& names_by_id) {
  Target target{.name = json.at("name"), .type = json.at("type")};
  if (json.contains("nameOnDisk"))
    target.artifact = tidy(build / json.at("artifacts").at(0).at("path").get<std::string>());
  for (const Json& dependency : optional_member(json, "dependencies")) {
    const auto name = names_by_id.find(dependency.at("id"));
    if (name != names_by_id.end()) target.dependencies.push_back(name->second);
  }
  for (const Json& file : optional_member(json, "sources"))
    target.sources.push_back(source / file.at("path").get<std::string>());
  for (const Json& group : optional_member(json, "compileGroups")) {
    target.compile_groups.push_back({group.at("language"),
                                     fragment_words(optional_member(group, "compileCommandFragments")),
                                     group.at("sourceIndexes").size()});
  }
  target.link_words = fragment_words(optional_member(optional_member(json, "link"), "commandFragments"));
  return target;
}

}  // namespace

std::vector<const Target*> CodeModel::closure(const std::vector<std::string>& names) const {
  std::vector<const Target*> found;
  std::set<std::string> seen;
  const auto add = [&](const std::vector<std::string>& more) {
    for (const std::string& name : more) {
      if (targets.contains(name) && seen.insert(name).second) found.push_back(&targets.at(name));
    }
  };
  add(names);
  for (std::size_t next = 0; next < found.size(); ++next) add(found[next]->dependencies);
  return found;
}

std::vector<std::string> names_of(const std::vector<const Target*>& targets) {
  std::vector<std::string> names;
  names.reserve(targets.size());
  for (const Target* target : targets) names.push_back(target->name);
  return names;
}

void request_code_model(const fs::path& build) {
  write_file_if_changed(build / kApiFolder / "query" / kApiClient / "codemodel-v2", "");
}

CodeModel read_code_model(const fs::path& build, const std::string& configuration) {
  const fs::path replies = build / kApiFolder / "reply";
  const auto follow = [&](const Json& reference) {
    return read_json(replies / reference.at("jsonFile").get<std::string>());
  };
  const Json index = newest_reply_index(replies);
  const Json code_model = follow(index.at("reply").at(kApiClient).at("codemodel-v2"));

  // A project may insist on a build type of its own.
  const Json* chosen = &code_model.at("configurations").at(0);
  for (const Json& candidate : code_model.at("configurations")) {
    if (candidate.at("name") == configuration) chosen = &candidate;
  }

  const fs::path source = code_model.at("paths").at("source").get<std::string>();
  CodeModel model{.configuration = chosen->at("name")};
  std::map<std::string, std::string> names_by_id;
  for (const Json& target : chosen->at("targets")) names_by_id[target.at("id")] = target.at("name");
  for (const Json& target : chosen->at("targets"))
    model.targets[target.at("name")] = read_target(follow(target), source, build, names_by_id);
  return model;
}

std::vector<std::string> command_words(std::string_view fragment) {
  std::vector<std::string> words;
  std::string word;
  bool quoted = false;
  for (std::size_t at = 0; at <= fragment.size(); ++at) {
    if (at == fragment.size() || (fragment[at] == ' ' && !quoted)) {
      if (!word.empty()) words.push_back(std::exchange(word, {}));
    } else if (fragment[at] == '"') {
      quoted = !quoted;
    } else {
      if (fragment[at] == '\\' && at + 1 < fragment.size()) ++at;
      word += fragment[at];
    }
  }
  return words;
}

}  // namespace cppbench::project
