#include "project/project.h"

#include <algorithm>
#include <future>
#include <map>
#include <set>

#include "project/build_tool.h"
#include "project/invocation.h"
#include "project/link_layouts.h"
#include "project/neighbours.h"
#include "project/own_files.h"
#include "project/paths.h"
#include "project/recipes.h"
#include "project/toolchain.h"
#include "project/variant_build.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

constexpr std::size_t kShortCommit = 7;

/// A benchmark is the same one under the same name, whatever a revision calls its target.
std::string target_in(const Manifest& revision, const Benchmark& benchmark) {
  if (!benchmark.declared_name) return benchmark.target;
  return revision.first("target of " + *benchmark.declared_name).value_or(benchmark.target);
}

/// What the other tree has built or generated takes the place of this tree's.
Benchmark benchmark_in_other_tree(Benchmark benchmark, const fs::path& build, const fs::path& other_build) {
  const auto translated = [&](const std::string& word) {
    const std::size_t start = std::min(word.find(build.native()), word.size());
    const std::optional<fs::path> path = moved(word.substr(start), build, other_build);
    return path && fs::exists(*path) ? word.substr(0, start) + path->native() : word;
  };
  Invocation& invocation = benchmark.invocation;
  for (auto* words : invocation.word_lists()) std::ranges::transform(*words, words->begin(), translated);
  std::ranges::transform(invocation.data, invocation.data.begin(), translated);
  if (invocation.input_file) invocation.input_file = translated(*invocation.input_file);
  invocation.working_directory = translated(invocation.working_directory);
  benchmark.gate = {};
  return benchmark;
}

}  // namespace

struct Project::State {
  SettingFlags flags;
  UserTree user;
  Manifest users_manifest;  // what the user's own configure last wrote, if anything
  Manifest manifest;
  std::vector<std::pair<std::string, Manifest>> declared;  // the keywords of each cppbench_add, by name
  Toolchain toolchain;
  std::map<std::string, Sources> baselines;  // by revision, so that it cannot move while we run
  std::map<fs::path, VariantTree> trees;
  /// Git looks at every file, and so does the copy of the sources, so they do it at the same time.
  std::shared_future<GitState> working_tree;
  std::unique_ptr<Project> other;  // see ProjectRequest::against
  std::string other_label;

  explicit State(const ProjectRequest& request) : flags(request.flags), user(open_user_tree(request)) {
    reject_misspelt_cache(user.cache);
    if (user.declares_benchmarks) manifest = users_manifest = Manifest::of_project(user.build);
    if (user.declares_benchmarks && user.is_current) {
      read_declarations(user.build, user.configuration);
    } else {
      ask_the_variant(request.target);
    }
    toolchain = read_toolchain(manifest);
    if (request.against) open_other_tree(request);
  }

  void open_other_tree(const ProjectRequest& request) {
    other_label = *request.against;
    if (request.flags.contains("BASELINE")) fail("--against and --baseline contradict each other");
    if (!fs::exists(*request.against / "CMakeCache.txt"))
      fail("--against takes a configured build tree, and {} is none", other_label);
    if (real_path(*request.against) == user.real_build)
      fail("--against takes another build tree, and {} is the one that is measured", other_label);
    other = std::make_unique<Project>(ProjectRequest{
        .build = *request.against, .configuration = request.configuration, .target = request.target});
    const Toolchain& its = other->toolchain();
    if (its.cross_compiling != toolchain.cross_compiling || its.processor != toolchain.processor)
      fail("{} builds for another machine than {}, so their programs cannot run in turns", other_label,
           request.build.string());
  }

  Benchmark in_other_tree(const Benchmark& benchmark) const {
    return benchmark_in_other_tree(benchmark, user.build, other->state_->user.build);
  }

  void read_declarations(const fs::path& build, const std::string& configuration) {
    for (const std::string& name : manifest.all("benchmark"))
      declared.emplace_back(name,
                            Manifest::of_benchmark(build, user.multi_config() ? configuration : "", name));
  }

  /// The user's tree has no manifest that is up to date, but the configure of a variant writes one.
  void ask_the_variant(const std::string& target) {
    const FileLock lock = lock_build_tree(user.build);
    VariantTree& tree = tree_of(candidate_sources(user), {});
    Wiring wanted = tree.last_wiring();
    if (!target.empty() && wanted.benchmarks.empty()) wanted.executables = {target};
    prepare_candidate(tree, wanted, users_manifest);
    manifest = tree.manifest();
    read_declarations(tree.build_folder(), tree.configuration().name);
  }

  SettingSources setting_sources() const { return {flags, user.cache, manifest}; }

  /// Every benchmark that shares the tree is wired, so that going from one to the next configures nothing.
  Wiring wiring(const Benchmark& benchmark, VariantKind kind) const {
    const bool counted = kind == VariantKind::instrumented;
    Wiring wiring{.kind = kind, .uncounted = counted ? benchmark.uncounted : Exclusions{}};
    std::set<std::string> executables{benchmark.target};
    for (const auto& [name, keywords] : declared) {
      if (keywords.first("APP") || (counted && read_exclusions(keywords) != benchmark.uncounted)) continue;
      wiring.benchmarks.push_back(name);
      for (const char* key : {"target", "COMPARE"}) executables.insert(keywords.first(key).value_or(""));
    }
    executables.erase("");
    wiring.executables.assign(executables.begin(), executables.end());
    return wiring;
  }

  Sources sources(const Benchmark& benchmark, Side side) {
    const Gate& gate = benchmark.gate;
    const auto& revision = side == Side::baseline ? gate.baseline_revision : gate.candidate_revision;
    if (!revision) return candidate_sources(user);
    if (!baselines.contains(*revision)) baselines.emplace(*revision, baseline_sources(user, *revision));
    return baselines.at(*revision);
  }

  VariantTree& tree_of(const Sources& sources, const Wiring& wiring, Side side = Side::candidate) {
    if (!working_tree.valid()) working_tree = std::async(std::launch::async, git_state, user.real_source);
    const std::string name = wiring.folder_name();
    const std::string subject =
        fmt::format("the {}{} variant", sources.revision && side == Side::baseline ? "baseline's " : "",
                    kind_name(wiring.kind));
    const fs::path key = sources.folder / name / (sources.revision ? sources.revision->commit : "");
    return trees.try_emplace(key, user, sources, name, subject).first->second;
  }

  VariantTree& prepared_tree(const Benchmark& benchmark, Side side, VariantKind kind) {
    user.writable = benchmark.writable;
    const Wiring wanted = wiring(benchmark, kind);
    VariantTree& tree = tree_of(sources(benchmark, side), wanted, side);
    if (tree.is_prepared(wanted)) return tree;
    if (tree.mirror().sources().revision) {
      prepare_baseline(tree, wanted, manifest);
    } else {
      prepare_candidate(tree, wanted, users_manifest);
    }
    return tree;
  }

  /// Its files stand in for the tools and inputs that a revision is too old to have.
  void build_working_tree(Benchmark benchmark, std::optional<OwnFiles>& files) {
    benchmark.gate.candidate_revision.reset();
    VariantTree& tree = prepared_tree(benchmark, Side::candidate, VariantKind::timed);
    files.emplace(tree, build_variant(tree, benchmark.target, benchmark, toolchain).companions);
  }
};

Project::Project(const ProjectRequest& request) : state_(std::make_unique<State>(request)) {}

Project::~Project() = default;

std::vector<Benchmark> Project::benchmarks() const {
  std::vector<Benchmark> all;
  all.reserve(state_->declared.size());
  for (const auto& [name, keywords] : state_->declared)
    all.push_back(read_benchmark(name, keywords, state_->setting_sources()));
  if (!all.empty()) return all;
  for (const std::string& target : state_->manifest.all("executable"))
    all.push_back(read_plain_executable(target, state_->setting_sources()));
  return all;
}

Benchmark Project::benchmark(const std::string& name) const {
  std::vector<std::string> names;
  std::vector<std::string> of_target;
  for (const auto& [declared, keywords] : state_->declared) {
    if (declared == name) return read_benchmark(name, keywords, state_->setting_sources());
    names.push_back(declared);
    if (keywords.has("target", name)) of_target.push_back(declared);
  }
  if (of_target.size() == 1) return benchmark(of_target.front());
  if (has_executable(name)) return read_plain_executable(name, state_->setting_sources());

  if (names.empty()) names = state_->manifest.all("executable");
  fail("{} is neither a benchmark nor an executable of {}. {}", name, state_->user.source.string(),
       names.empty() ? "The project has no executable." : "It has " + join(names, ", ") + '.');
}

bool Project::declares_benchmarks() const { return !state_->declared.empty(); }

bool Project::has_executable(const std::string& target) const {
  return state_->manifest.has("executable", target);
}

const Toolchain& Project::toolchain() const { return state_->toolchain; }

fs::path Project::source() const { return state_->user.real_source; }

bool Project::tracks(const fs::path& path) const { return state_->user.tracked.holds(real_path(path)); }

fs::path Project::workspace() const { return state_->user.workspace(); }

std::vector<FileLock> Project::lock() const {
  // In one order, or two commands that compare the same two trees could wait for each other.
  std::set<fs::path> builds{state_->user.real_build};
  if (state_->other) builds.insert(state_->other->state_->user.real_build);
  std::vector<FileLock> locks;
  locks.reserve(builds.size());
  for (const fs::path& build : builds) locks.push_back(lock_build_tree(build));
  return locks;
}

std::optional<Baseline> Project::baseline(const Benchmark& benchmark) {
  if (state_->other) return Baseline{state_->other_label};
  const Gate& gate = benchmark.gate;
  if (!gate.baseline_revision)
    return gate.compare_target ? std::optional(Baseline{*gate.compare_target}) : std::nullopt;

  const Revision revision = *state_->sources(benchmark, Side::baseline).revision;
  const std::string commit = revision.commit.substr(0, kShortCommit);
  Baseline baseline{revision.name == revision.commit ? commit : fmt::format("{} ({})", revision.name, commit),
                    has_project(revision)};
  if (baseline.exists) {
    const Manifest& manifest =
        state_->prepared_tree(benchmark, Side::baseline, VariantKind::timed).manifest();
    baseline.exists = manifest.has("executable", target_in(manifest, benchmark));
  }
  return baseline;
}

Variant Project::build(const Benchmark& benchmark, Side side, VariantKind kind) {
  if (benchmark.app)
    fail("{} is a library of the app {}: it can be profiled, but not run", benchmark.target, *benchmark.app);
  if (state_->other && side == Side::baseline) {
    Variant variant = state_->other->build(state_->in_other_tree(benchmark), Side::candidate, kind);
    variant.side = side;
    return variant;
  }
  VariantTree& tree = state_->prepared_tree(benchmark, side, kind);
  const std::optional<Revision>& revision = tree.mirror().sources().revision;
  const std::string own_target = revision ? target_in(tree.manifest(), benchmark) : benchmark.target;
  const std::string executable =
      side == Side::baseline && !revision ? benchmark.gate.compare_target.value() : own_target;
  auto [variant, companions] = build_variant(tree, executable, benchmark, state_->toolchain);
  variant.kind = kind;
  variant.side = side;
  const GitState state = revision ? GitState{revision->commit} : state_->working_tree.get();
  variant.facts.commit = state.commit;
  variant.facts.uncommitted_changes = state.uncommitted_changes;

  std::optional<OwnFiles> candidate;
  try {
    if (revision) state_->build_working_tree(benchmark, candidate);
  } catch (const BuildFailure& failure) {
    // A bisection compares two revisions, whatever state the user's own work is in.
    if (!benchmark.gate.candidate_revision || failure.was_killed()) throw;
  }
  link_neighbours(tree, named_paths(benchmark.invocation));
  variant.invocation = resolve_invocation(benchmark, own_target, OwnFiles(tree, companions),
                                          candidate ? &*candidate : nullptr, variant.facts.warnings);
  return std::move(variant);
}

LinkLayouts Project::layouts(const Benchmark& benchmark, const Variant& variant) {
  const bool is_other = state_->other && variant.side == Side::baseline;
  VariantTree& tree = is_other ? state_->other->state_->prepared_tree(state_->in_other_tree(benchmark),
                                                                      Side::candidate, variant.kind)
                               : state_->prepared_tree(benchmark, variant.side, variant.kind);
  return {tree.mirror(), variant};
}

fs::path Project::agent() {
  return state_->toolchain.cross_compiling ? build_cross_agent(state_->user) : installation::host_agent();
}

}  // namespace cppbench::project
