#include "project/companions.h"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "project/binary_facts.h"
#include "project/invocation.h"
#include "project/paths.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

constexpr std::uintmax_t kLargestScript = 1 << 16;

/// The file names that occur in some texts.
class Mentions {
 public:
  bool has(const fs::path& file) const { return names_.contains(file.filename()); }

  void add(std::string_view text) {
    for (auto start = text.begin();
         (start = std::find_if(start, text.end(), is_name_letter)) != text.end();) {
      const auto end = std::find_if_not(start, text.end(), is_name_letter);
      if (end == text.end() || *end != '/') names_.emplace(start, end);
      start = end;
    }
  }

  void add_invocation(const Invocation& invocation) {
    for (const auto* words : invocation.word_lists()) {
      for (const std::string& word : *words) add(word);
    }
    for (const fs::path& path : named_paths(invocation)) {
      add(path.native());
      std::error_code no_file;
      const bool may_be_script = fs::is_regular_file(path, no_file) && fs::file_size(path) <= kLargestScript;
      if (may_be_script && !is_elf_file(path)) add(read_file(path));
    }
  }

  /// A compiler may turn a short string into instructions, so the sources' literals count too.
  void add_code(const Target& target) {
    if (target.type == "EXECUTABLE" || target.is_loadable()) add(read_constants(target.artifact));
    for (const fs::path& source : target.sources) {
      if (!fs::is_regular_file(source)) continue;
      for (const std::string& line : split(read_file(source), '\n')) {
        const std::size_t first = line.find('"');
        if (first != std::string::npos) add(std::string_view(line).substr(first, line.rfind('"') - first));
      }
    }
  }

 private:
  std::unordered_set<std::string> names_;
};

class CompanionSearch {
 public:
  CompanionSearch(const VariantTree& tree, const std::vector<std::string>& names,
                  const Invocation& invocation)
      : tree_(tree), names_(names), built_(tree.model().closure(names)), invocation_(invocation) {
    for (const Target* target : running_binaries(tree.model(), names)) {
      const BinaryFacts facts = read_binary_facts(target->artifact);
      loads_ |= facts.calls_dlopen;
      starts_ |= facts.starts_programs;
    }
    by_invocation_.add_invocation(invocation);
  }

  std::vector<std::string> find() && {
    // Modules exist to be loaded, perhaps by a prebuilt framework. Other libraries need a call of dlopen.
    for (const std::string& name : tree_.manifest().all("plugin")) {
      if (type_of(name) == "MODULE_LIBRARY" || (loads_ && !is_built(name))) want(name);
    }
    for (const auto& [path, product] : tree_.products()) {
      if (is_new(product.target) && is_mentioned(path, product)) want(product.target);
    }
    add_routines();
    return std::move(wanted_);
  }

 private:
  std::string type_of(const std::string& name) const {
    const auto target = tree_.model().targets.find(name);
    return target == tree_.model().targets.end() ? "" : target->second.type;
  }

  bool is_built(const std::string& name) const {
    return std::ranges::find(built_, name, &Target::name) != built_.end();
  }

  bool is_new(const std::string& name) const {
    return !type_of(name).empty() && std::ranges::find(names_, name) == names_.end() &&
           std::ranges::find(wanted_, name) == wanted_.end();
  }

  void want(const std::string& name) {
    if (is_new(name)) wanted_.push_back(name);
  }

  bool is_mentioned(const fs::path& path, const Product& product) {
    const bool is_binary = tree_.model().targets.at(product.target).artifact == product.file;
    // A rule without a file of its own, as those of ExternalProject, is named after a stamp.
    if (is_for_building(path) || path.native().find("/CMakeFiles/") != std::string::npos) return false;
    if (!is_binary && is_built(product.target)) return false;
    if (by_invocation_.has(path)) return true;
    if (is_binary && !(type_of(product.target) == "EXECUTABLE" ? starts_ : loads_)) return false;
    if (!by_code_) {
      by_code_.emplace();
      for (const Target* target : built_) by_code_->add_code(*target);
    }
    return by_code_->has(path);
  }

  /// The custom targets of `all` need not say what they make. One that depends on the program may deploy it,
  /// and one that needs other binaries costs a build, which is spent only if the benchmark reads from the
  /// build tree.
  void add_routines() {
    const bool reads_build_tree = std::ranges::any_of(named_paths(invocation_), [&](const fs::path& path) {
      return is_inside(real_path(path), tree_.user().real_build);
    });
    for (const std::string& name : tree_.manifest().all("routine")) {
      const std::vector<const Target*> needed = tree_.model().closure({name});
      const bool compiles =
          std::ranges::any_of(needed, [](const Target* target) { return !target->artifact.empty(); });
      if (std::ranges::find(needed, names_.front(), &Target::name) == needed.end() &&
          (reads_build_tree || !compiles))
        want(name);
    }
  }

  const VariantTree& tree_;
  const std::vector<std::string>& names_;
  std::vector<const Target*> built_;
  const Invocation& invocation_;
  bool loads_ = false;
  bool starts_ = false;
  Mentions by_invocation_;
  std::optional<Mentions> by_code_;
  std::vector<std::string> wanted_;
};

}  // namespace

std::vector<const Target*> running_binaries(const CodeModel& model, const std::vector<std::string>& names) {
  std::vector<const Target*> targets = model.closure(names);
  std::erase_if(targets, [&](const Target* target) {
    return !target->is_loadable() &&
           (target->type != "EXECUTABLE" || std::ranges::find(names, target->name) == names.end());
  });
  return targets;
}

std::vector<std::string> find_companions(const VariantTree& tree, const std::vector<std::string>& names,
                                         const Invocation& invocation) {
  return CompanionSearch(tree, names, invocation).find();
}

void reject_fixed_paths(const std::vector<const Target*>& binaries,
                        const std::vector<std::string>& users_files) {
  if (users_files.empty()) return;
  Relocation finder;
  for (const std::string& file : users_files) finder.move_exactly(file);
  for (const Target* target : binaries) {
    const std::vector<fs::path> found = finder.paths_in(read_constants(target->artifact));
    if (found.empty()) continue;
    fail(
        "{} holds the fixed path {}, so it would use what your own build has put there, and not the "
        "variant's. Pass the path as an argument or a definition, with $<TARGET_FILE:...> or "
        "$<TARGET_FILE_DIR:...>.",
        target->name, found.front().string());
  }
}

}  // namespace cppbench::project
