#include "project/build_facts.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "project/binary_facts.h"
#include "project/steps/flag_filter.h"
#include "support/secrets.h"
#include "support/text.h"
#include "support/user_paths.h"
#include "support/warnings/build.h"

namespace cppbench::project {
namespace {

std::vector<std::string> dropped_instrumentation(const std::vector<const Target*>& targets) {
  std::set<std::string> flags;
  const auto add = [&](const std::vector<std::string>& words) {
    std::ranges::copy_if(words, std::inserter(flags, flags.end()), is_instrumentation_flag);
  };
  for (const Target* target : targets) {
    add(target->link_words);
    for (const CompileGroup& group : target->compile_groups) add(group.flags);
  }
  return {flags.begin(), flags.end()};
}

bool is_unoptimised(const CompileGroup& group) {
  const auto level = std::find_if(group.flags.rbegin(), group.flags.rend(),
                                  [](const std::string& flag) { return flag.starts_with("-O"); });
  const bool is_c_family = group.language == "C" || group.language == "CXX";
  return is_c_family && (level == group.flags.rend() || *level == "-O0" || *level == "-Og");
}

Warnings flag_warnings(const std::vector<const Target*>& targets) {
  Warnings warnings;
  if (const auto dropped = dropped_instrumentation(targets); !dropped.empty()) {
    warnings.push_back(warnings::kInstrumentationDropped(join(dropped, " ")));
  }
  std::vector<std::string> unoptimised;
  for (const Target* target : targets) {
    if (std::any_of(target->compile_groups.begin(), target->compile_groups.end(), is_unoptimised))
      unoptimised.push_back(target->name);
  }
  if (!unoptimised.empty()) {
    warnings.push_back(warnings::kUnoptimised(join(unoptimised, ", ")));
  }
  return warnings;
}

/// The executable's largest group of sources; a library's if it has none of its own.
const CompileGroup* main_compile_group(const std::vector<const Target*>& targets) {
  for (const Target* target : targets) {
    const auto& groups = target->compile_groups;
    if (!groups.empty())
      return &*std::max_element(groups.begin(), groups.end(),
                                [](auto& a, auto& b) { return a.sources < b.sources; });
  }
  return nullptr;
}

}  // namespace

BuildFacts describe_build(const VariantTree& tree, const std::vector<const Target*>& running) {
  const CodeModel& model = tree.model();
  const std::vector<const Target*> targets = model.closure(names_of(running));
  BuildFacts facts{.target = targets.front()->name,
                   .configuration = model.configuration,
                   .warnings = flag_warnings(targets)};
  if (const CompileGroup* group = main_compile_group(targets)) {
    facts.compiler = tree.manifest().first(group->language + "_compiler").value_or(group->language);
    std::vector<std::string> flags = filtered_flags(group->flags);
    std::erase_if(flags, [](const std::string& flag) {
      return flag == "-w" ||
             starts_with_any(flag, {"-fmacro-prefix-map", "-fno-var-tracking", "-funwind-tables"});
    });
    for (std::string& flag : flags) flag = with_users_paths(flag);
    facts.flags = join(without_secrets(std::move(flags)), " ");
  }
  if (tree.configuration().borrows_release_flags) {
    facts.configuration += " with Release flags";
    facts.warnings.push_back(warnings::kDebugPackages());
  } else if (upper_case(model.configuration) == "DEBUG") {
    facts.configuration += ", optimised";
    facts.warnings.push_back(warnings::kForcedDebug());
  }

  std::string identities;
  for (const Target* target : running) {
    const BinaryFacts binary = read_binary_facts(target->artifact);
    identities += binary.identity;
    if (binary.has_sanitizer) facts.warnings.push_back(warnings::kSanitizerLeft(target->name));
  }
  facts.id = fingerprint(identities);
  return facts;
}

}  // namespace cppbench::project
