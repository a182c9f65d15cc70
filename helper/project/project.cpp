#include "project/project.h"

#include <algorithm>
#include <set>

#include "project/invocation.h"
#include "project/toolchain.h"
#include "project/variant_build.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

constexpr std::size_t kShortCommit = 7;

}  // namespace

struct Project::State {
  SettingFlags flags;
  UserTree user;
  Manifest manifest;
  std::vector<std::pair<std::string, Manifest>> declared;  // the keywords of each cppbench_add, by name
  Toolchain toolchain;
  std::map<std::string, Sources> baselines;  // by revision, so that it cannot move while we run

  explicit State(const ProjectRequest& request) : flags(request.flags), user(open_user_tree(request)) {
    reject_misspelt_cache(user.cache);
    if (user.declares_benchmarks()) {
      manifest = Manifest::of_project(user.build);
      for (const std::string& name : manifest.all("benchmark"))
        declared.emplace_back(
            name, Manifest::of_benchmark(user.build, user.multi_config() ? user.configuration : "", name));
    } else {
      // Without our lines the user's configure tells us nothing, but the variant's does.
      const FileLock lock = lock_build_tree(user.build);
      Wiring wanted = wiring({.target = request.target}, VariantKind::timed);
      if (request.target.empty())
        wanted.executables = VariantTree(user, candidate_sources(user), {}).wired_executables();
      const VariantTree tree(user, candidate_sources(user), std::move(wanted));
      tree.configure();
      tree.regenerate();
      manifest = tree.manifest();
    }
    toolchain = read_toolchain(manifest);
  }

  SettingSources setting_sources() const { return {flags, user.cache, manifest}; }

  /// Every benchmark that shares the tree is wired, so that going from one to the next configures nothing.
  Wiring wiring(const Benchmark& benchmark, VariantKind kind) const {
    const bool counted = kind == VariantKind::instrumented;
    std::set<std::string> executables{benchmark.target};
    for (const auto& [name, keywords] : declared) {
      if (keywords.first("APP") || (counted && read_exclusions(keywords) != benchmark.uncounted)) continue;
      for (const char* key : {"target", "COMPARE"}) executables.insert(keywords.first(key).value_or(""));
    }
    executables.erase("");
    return {kind, {executables.begin(), executables.end()}, counted ? benchmark.uncounted : Exclusions{}};
  }

  Sources sources(const Benchmark& benchmark, Side side) {
    const auto& revision = benchmark.gate.baseline_revision;
    if (side == Side::candidate || !revision) return candidate_sources(user);
    if (!baselines.contains(*revision)) baselines.emplace(*revision, baseline_sources(user, *revision));
    return baselines.at(*revision);
  }

  VariantTree configured_tree(const Benchmark& benchmark, Side side, VariantKind kind) {
    VariantTree tree(user, sources(benchmark, side), wiring(benchmark, kind));
    tree.configure(tree.sources().revision ? &manifest : nullptr);
    return tree;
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
  if (state_->manifest.has("executable", name)) return read_plain_executable(name, state_->setting_sources());

  if (names.empty()) names = state_->manifest.all("executable");
  fail("{} is neither a benchmark nor an executable of {}. {}", name, state_->user.source.string(),
       names.empty() ? "The project has no executable." : "It has " + join(names, ", ") + '.');
}

bool Project::declares_benchmarks() const { return !state_->declared.empty(); }

const Toolchain& Project::toolchain() const { return state_->toolchain; }

fs::path Project::workspace() const { return state_->user.workspace(); }

fs::path Project::report_folder(const Benchmark& benchmark) const {
  return workspace() / "reports" / benchmark.name;
}

FileLock Project::lock() const { return lock_build_tree(state_->user.build); }

std::optional<Baseline> Project::baseline(const Benchmark& benchmark) {
  const Gate& gate = benchmark.gate;
  if (!gate.baseline_revision)
    return gate.compare_target ? std::optional(Baseline{*gate.compare_target}) : std::nullopt;

  const Sources sources = state_->sources(benchmark, Side::baseline);
  Baseline baseline{
      fmt::format("{} ({})", *gate.baseline_revision, sources.revision->commit.substr(0, kShortCommit))};
  baseline.exists = fs::exists(sources.directory / "CMakeLists.txt") &&
                    state_->configured_tree(benchmark, Side::baseline, VariantKind::timed)
                        .manifest()
                        .has("executable", benchmark.target);
  return baseline;
}

Variant Project::build(const Benchmark& benchmark, Side side, VariantKind kind) {
  if (benchmark.app)
    fail("{} is a library of the app {}: it can be profiled, but not run", benchmark.target, *benchmark.app);
  const bool other_target = side == Side::baseline && !benchmark.gate.baseline_revision;
  const std::string target = other_target ? benchmark.gate.compare_target.value() : benchmark.target;
  const VariantTree tree = state_->configured_tree(benchmark, side, kind);
  auto [variant, model] = build_variant(tree, target, benchmark.used_targets, state_->toolchain);

  // Every variant reads the same generated input if it can.
  const VariantTree first(state_->user, candidate_sources(state_->user), {});
  if (tree.sources().revision && !benchmark.used_targets.empty()) {
    // The candidate's tools make the input of both sides, and stand in for what the baseline lacks.
    const CodeModel own = first.code_model();
    for (const std::string& name : benchmark.used_targets) {
      const auto found = own.targets.find(name);
      const bool is_tool = name != target && !benchmark.invocation.setup.empty() &&
                           benchmark.invocation.setup.front() == fmt::format("$<TARGET_FILE:{}>", name);
      if (found != own.targets.end() && (is_tool || !model.targets.contains(name)))
        model.targets[name] = found->second;
    }
  }
  variant.invocation =
      resolve_invocation(benchmark, {model, state_->user.build, {first.build_folder(), tree.build_folder()}});
  variant.kind = kind;
  variant.side = side;
  return std::move(variant);
}

fs::path Project::agent() {
  return state_->toolchain.cross_compiling ? build_cross_agent(state_->user) : installation::host_agent();
}

}  // namespace cppbench::project
