#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace cppbench::project {

/// Leads absolute paths to the user's files into a mirror, wherever they stand in a text: in an option, the
/// environment, a script or a compiler's command. The rule for the longest path wins.
class Relocation {
 public:
  explicit Relocation(fs::path mirror = {}) : mirror_(std::move(mirror)) {}

  const fs::path& mirror() const { return mirror_; }

  /// The folder and all in it, as it is spelled and with links resolved.
  void move_folder(const fs::path& folder);
  /// This path, and nothing below it.
  void move_exactly(const fs::path& path);
  void keep(const fs::path& folder);

  std::string everywhere(std::string_view text) const;
  /// For text that we do not understand. Of the paths in a folder, only those move that the mirror has.
  std::string where_copied(std::string_view text) const;
  std::string where(std::string_view text, const std::function<bool(const fs::path&)>& moves) const;
  /// The user's paths that `everywhere` would move.
  std::vector<fs::path> paths_in(std::string_view text) const;

  /// For the steps of a build, which are other processes.
  void save() const;
  static Relocation load(const fs::path& mirror);

 private:
  enum class Reach : char { folder = 'f', exact = 'x', kept = 'k' };
  struct Rule {
    Reach reach;
    std::string spelling;
    std::string real;
  };
  using Filter = std::function<bool(const Rule&, const fs::path& users_path)>;

  void add(Reach reach, const fs::path& path);
  const Rule* rule_at(std::string_view text) const;
  std::string relocated(std::string_view text, const Filter& moves) const;

  fs::path mirror_;
  std::vector<Rule> rules_;
};

}  // namespace cppbench::project
