#include "project/invocation.h"

#include "project/paths.h"
#include "support/error.h"

namespace cppbench::project {
namespace {

void replace_reference(std::string& text, const std::string& reference, const std::string& path) {
  for (std::size_t at = 0; (at = text.find(reference, at)) != std::string::npos; at += path.size())
    text.replace(at, reference.size(), path);
}

std::string with_target_files(std::string text, const Benchmark& benchmark, const CodeModel& model) {
  for (const std::string& name : benchmark.used_targets) {
    const auto target = model.targets.find(name);
    if (target == model.targets.end() || target->second.artifact.empty())
      fail("the benchmark {} names the file of {}, which this build does not make", benchmark.name, name);
    const fs::path& file = target->second.artifact;
    replace_reference(text, fmt::format("$<TARGET_FILE:{}>", name), file);
    replace_reference(text, fmt::format("$<TARGET_FILE_DIR:{}>", name), file.parent_path());
  }
  return text;
}

/// The path may be the whole word, or follow an "=" as in an option or an environment variable.
std::string with_generated_file(const std::string& word, const VariantFiles& files) {
  const std::size_t start = word.starts_with('/') ? 0 : word.find('=') + 1;
  const fs::path path = word.substr(start);
  std::error_code too_long;
  if (!is_inside(path, files.user_build) || fs::exists(path, too_long)) return word;
  for (const fs::path& build : files.variant_builds) {
    const fs::path generated = *moved(path, files.user_build, build);
    if (fs::exists(generated, too_long)) return word.substr(0, start) + generated.string();
  }
  return word;
}

void require_input(const Benchmark& benchmark, const char* keyword, const fs::path& path) {
  if (!fs::exists(path)) fail("the {} of {}, {}, does not exist", keyword, benchmark.name, path.string());
}

}  // namespace

Invocation resolve_invocation(const Benchmark& benchmark, const VariantFiles& files) {
  const auto resolved = [&](const std::string& word) {
    return with_generated_file(with_target_files(word, benchmark, files.model), files);
  };
  Invocation invocation = benchmark.invocation;
  for (auto* words : {&invocation.arguments, &invocation.environment, &invocation.setup}) {
    for (std::string& word : *words) word = resolved(word);
  }
  invocation.working_directory = resolved(invocation.working_directory);
  for (fs::path& path : invocation.data) path = resolved(path);
  if (invocation.input_file) invocation.input_file = resolved(*invocation.input_file);

  require_input(benchmark, "WORKING_DIRECTORY", invocation.working_directory);
  if (invocation.setup.empty()) {  // otherwise it may be what makes them
    for (const fs::path& path : invocation.data) require_input(benchmark, "DATA", path);
    if (invocation.input_file) require_input(benchmark, "INPUT_FILE", *invocation.input_file);
  }
  return invocation;
}

}  // namespace cppbench::project
