#include "project/git.h"

#include <algorithm>

#include "project/paths.h"
#include "project/word_files.h"
#include "support/console.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"
#include "support/warnings/build.h"

namespace cppbench::project {
namespace {

Command git_command(const fs::path& directory, const std::vector<std::string>& arguments) {
  // A git hook that runs the benchmarks has these set, for its own repository.
  Command command{
      .arguments = {"git", "-C", directory, "--no-optional-locks"},
      .environment = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"},
      .own_session = true};
  command.environment.insert(command.environment.end(), kNoPrompts.begin(), kNoPrompts.end());
  // The repository of a submodule that was removed still names its work tree, and git would stop at that.
  if (!fs::exists(directory / ".git") && fs::exists(directory / "objects") && fs::exists(directory / "HEAD"))
    command.arguments.insert(command.arguments.end(), {"--git-dir=.", "--work-tree=."});
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

std::string without_line_end(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::optional<std::string> ask_git(const fs::path& directory, const std::vector<std::string>& arguments) {
  CommandResult result = run_command(git_command(directory, arguments));
  if (result.status != 0) return std::nullopt;
  return without_line_end(std::move(result.output));
}

std::string run_git(const fs::path& directory, const std::vector<std::string>& arguments) {
  return without_line_end(run_or_fail(git_command(directory, arguments), "check out the baseline"));
}

fs::path git_path(const fs::path& repository, const std::string& name) {
  return repository / run_git(repository, {"rev-parse", "--git-path", name});
}

std::optional<std::string> commit_named(const fs::path& repository, const std::string& name) {
  return ask_git(repository, {"rev-parse", "--verify", "--quiet", name + "^{commit}"});
}

std::string fetch_command(const fs::path& repository, const std::string& name) {
  const bool shallow = ask_git(repository, {"rev-parse", "--is-shallow-repository"}) == "true";
  const std::vector<std::string> remotes = split(ask_git(repository, {"remote"}).value_or(""), '\n');
  if (remotes.empty()) return "";
  const std::string tip = name.substr(0, name.find_first_of("~^"));
  const bool needs_history = tip != name;
  std::string fetch = "git fetch ";
  if (shallow) fetch += needs_history ? "--unshallow " : "--depth=1 ";

  std::string remote = remotes.front();
  for (const std::string& candidate : remotes) {
    if (candidate == "origin") remote = candidate;
    if (!tip.starts_with(candidate + '/')) continue;
    const std::string branch = tip.substr(candidate.size() + 1);
    return fetch + shell_join({candidate, fmt::format("+refs/heads/{}:refs/remotes/{}", branch, tip)});
  }
  if (commit_named(repository, tip)) return shallow ? fetch + shell_quote(remote) : "";
  const bool is_hash = tip.size() >= 7 && tip.find_first_not_of("0123456789abcdef") == std::string::npos;
  const bool is_version = tip.find_first_of("0123456789") <= (tip.starts_with('v') ? 1 : 0);
  if (!is_hash && is_version) return fetch + shell_join({remote, "tag", tip});
  if (!is_hash) return fetch + shell_join({remote, fmt::format("{0}:{0}", tip)});
  if (tip.size() >= 40) return fetch + shell_join({remote, tip});
  // A server hands out a commit by its whole hash only.
  return fmt::format("git fetch {}{}", shallow ? "--unshallow " : "",
                     shell_join({remote, fmt::format("+refs/heads/*:refs/remotes/{}/*", remote)}));
}

/// A repository that borrows the user's objects, so that `git describe` in the baseline's build sees the
/// baseline.
void create_borrowing_repository(const fs::path& repository, const std::string& commit,
                                 const fs::path& folder) {
  fs::create_directories(folder);
  std::vector<std::string> init{"init", "--quiet", "--template="};
  if (commit.size() > 40) init.emplace_back("--object-format=sha256");
  run_git(folder, init);
  write_file(folder / ".git/objects/info/alternates", git_path(repository, "objects").string() + '\n');
  write_file(folder / ".git/HEAD", commit + '\n');
  const std::string tags =
      run_git(repository, {"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"});
  if (!tags.empty()) write_file(folder / ".git/packed-refs", tags + '\n');
  if (const fs::path shallow = git_path(repository, "shallow"); fs::exists(shallow))
    write_file(folder / ".git/shallow", read_file(shallow));
}

/// The name under which .git/modules keeps the submodule at `path`.
std::string submodule_name(const fs::path& checkout, const std::string& path) {
  const auto entries =
      ask_git(checkout, {"config", "--file", ".gitmodules", "--null", "--get-regexp", "\\.path$"});
  for (const std::string& entry : split(entries.value_or(""), '\0')) {
    const std::size_t start = entry.find('.') + 1;
    if (entry.ends_with(".path\n" + path)) return entry.substr(start, entry.rfind(".path\n") - start);
  }
  return path;
}

void check_out_commit(const fs::path& repository, const std::string& commit, const fs::path& folder,
                      std::vector<fs::path>& lacking);

void check_out_submodule(const fs::path& parent, const fs::path& checkout, const std::string& path,
                         const std::string& commit, std::vector<fs::path>& lacking) {
  fs::path repository = parent / path;
  if (!fs::exists(repository / ".git"))
    repository = git_path(parent, "modules/" + submodule_name(checkout, path));
  if (!fs::exists(repository)) {
    // If it was only never initialised, the user builds without it too.
    if (!fs::exists(parent / path)) {
      console::warning(warnings::kSubmoduleMissing(path));
    }
    return lacking.push_back(repository);
  }
  if (!commit_named(repository, commit)) {
    fail(
        "the baseline needs commit {} of the submodule {}, which is not in this clone. Fetch it with:\n"
        "  git -C {} fetch origin {}",
        commit, path, shell_quote(repository.string()), commit);
  }
  check_out_commit(repository, commit, checkout / path, lacking);
}

void check_out_commit(const fs::path& repository, const std::string& commit, const fs::path& folder,
                      std::vector<fs::path>& lacking) {
  create_borrowing_repository(repository, commit, folder);
  // The user's repository does the work, because it knows its filters and where a partial clone's objects
  // are.
  Command read_tree =
      git_command(repository, {"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c",
                               "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "--work-tree",
                               folder, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit});
  read_tree.environment.push_back("GIT_INDEX_FILE=" + (folder / ".git/index").string());
  run_or_fail(read_tree, "check out the baseline");

  constexpr std::string_view kSubmodule = "160000 commit ";
  for (const std::string& entry : split(run_git(folder, {"ls-tree", "-r", "-z", commit}), '\0')) {
    if (!entry.starts_with(kSubmodule)) continue;
    const std::size_t tab = entry.find('\t');
    check_out_submodule(repository, folder, entry.substr(tab + 1),
                        entry.substr(kSubmodule.size(), tab - kSubmodule.size()), lacking);
  }
}

/// The paths that a command lists with -z, made absolute.
std::vector<std::string> listed_paths(const fs::path& repository, const std::vector<std::string>& arguments) {
  std::vector<std::string> paths =
      unpack_words(run_or_fail(git_command(repository, arguments), "read the repository"));
  for (std::string& path : paths) {
    if (path.ends_with('/')) path.pop_back();
    path.insert(0, repository.native() + '/');
  }
  return paths;
}

}  // namespace

std::optional<Repository> find_repository(const fs::path& source) {
  if (!find_on_path("git")) return std::nullopt;
  const std::vector<std::string> folders =
      split(ask_git(source, {"rev-parse", "--show-toplevel", "--git-common-dir"}).value_or(""), '\n');
  if (folders.size() != 2) return std::nullopt;
  Repository repository{real_path(folders[0]), real_path(source / folders[1])};
  // A project may merely lie below a repository, such as one for the files of a home folder.
  if (repository.top != source && !ask_git(source, {"ls-files", "--error-unmatch", "CMakeLists.txt"}))
    return std::nullopt;
  return repository;
}

bool TrackedFiles::holds(const std::string& path) const {
  if (path == top_ || !is_known_) return path == top_;
  if (!paths_) {
    paths_ = listed_paths(top_, {"ls-files", "-z", "--recurse-submodules"});
    std::ranges::sort(*paths_);
  }
  const auto below = std::ranges::lower_bound(*paths_, path + '/');
  return std::ranges::binary_search(*paths_, path) ||
         (below != paths_->end() && below->starts_with(path + '/'));
}

std::vector<std::string> untracked_paths(const fs::path& repository) {
  return listed_paths(repository, {"ls-files", "-z", "--others", "--directory"});
}

std::vector<std::string> differing_paths(const Revision& revision) {
  // `git diff` would write to the index. This also lists files that were only touched.
  return listed_paths(revision.repository, {"diff-index", "-z", "--name-only", revision.commit, "--"});
}

bool has_project(const Revision& revision) {
  const std::string file = revision.subfolder / "CMakeLists.txt";
  return !run_git(revision.repository, {"ls-tree", "--name-only", revision.commit, "--", file}).empty();
}

GitState git_state(const fs::path& source) {
  GitState state;
  if (!find_on_path("git")) return state;
  constexpr std::string_view kCommitLine = "# branch.oid ";
  const auto status =
      ask_git(source, {"status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--untracked-files=no"});
  for (const std::string& line : split(status.value_or(""), '\n')) {
    if (line.starts_with(kCommitLine) && !line.ends_with("(initial)"))
      state.commit = line.substr(kCommitLine.size());
    if (!line.starts_with('#')) state.uncommitted_changes = true;
  }
  return state;
}

Revision find_revision(const fs::path& source, const std::string& name) {
  const CommandResult top = run_command(git_command(source, {"rev-parse", "--show-toplevel"}));
  if (top.status != 0)
    fail("the baseline {} needs a git repository, and in {} git says:\n{}", name, source.string(),
         trim(top.errors));
  const fs::path repository = real_path(without_line_end(top.output));
  if (const auto commit = commit_named(repository, name))
    return {name, *commit, repository, run_git(source, {"rev-parse", "--show-prefix"})};

  const std::string fetch = fetch_command(repository, name);
  fail("the baseline {} is not a commit in {}{}", name, repository.string(),
       fetch.empty() ? "" : ". If the remote has it, fetch it with:\n  " + fetch);
}

std::string merge_base(const fs::path& repository, const std::string& one, const std::string& other) {
  return ask_git(repository, {"merge-base", one, other}).value_or("");
}

std::vector<std::string> bisection_points(const fs::path& repository, const std::string& bad,
                                          const std::vector<std::string>& good) {
  std::vector<std::string> arguments{"rev-list", "--bisect-all", bad, "--not"};
  arguments.insert(arguments.end(), good.begin(), good.end());
  std::vector<std::string> commits =
      split(without_line_end(run_or_fail(git_command(repository, arguments), "list the commits")), '\n');
  for (std::string& line : commits) line.resize(bad.size());
  return commits;
}

std::string commit_title(const fs::path& repository, const std::string& commit) {
  return ask_git(repository, {"log", "-1", "--no-show-signature", "--format=%h %s", commit}).value_or(commit);
}

std::vector<fs::path> check_out(const Revision& revision, const fs::path& folder) {
  std::vector<fs::path> lacking;
  check_out_commit(revision.repository, revision.commit, folder, lacking);
  return lacking;
}

}  // namespace cppbench::project
