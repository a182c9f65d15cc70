#include "project/instrument/launchers.h"

#include <algorithm>
#include <cstdio>
#include <optional>

#include "project/instrument/clang_ir.h"
#include "project/instrument/naked_functions.h"
#include "project/instrument/object_symbols.h"
#include "project/steps/compile_command.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

/// Nothing for a command that makes no code from C or C++.
std::optional<CompileStep> hooked_compile_step(const ToolWords& command) {
  std::optional<CompileStep> step = parse_compile_step(command);
  if (step && (step->precompiles_header || step->assembles())) return std::nullopt;
  return step;
}

/// A compiler cache would neither bring our side files back nor keep the paths as they are spelled.
CommandResult try_compiler_step(const ToolWords& command, bool may_be_cached = false) {
  return run_command({.arguments = command,
                      .environment = may_be_cached ? ToolWords{} : ToolWords{"CCACHE_DISABLE=1"},
                      .merge_errors = true});
}

void require_success(const CommandResult& result) {
  std::fwrite(result.output.data(), 1, result.output.size(), stderr);
  if (result.status != 0) fail("the compiler ended with status {}", result.status);
}

void run_compiler_step(const ToolWords& command) { require_success(try_compiler_step(command)); }

/// Compiles, and does so again with more flags where GCC's hooks break the code. Returns those flags.
ToolWords compile_around_gcc_faults(const ToolWords& command, const CompileStep& step, bool may_be_cached) {
  ToolWords remedies;
  CommandResult result = try_compiler_step(command, may_be_cached);
  // A coroutine resumes another by a tail call, and GCC 12 crashes when a hook is to follow that. Other files
  // do without the flag, since excluded code must keep its tail calls.
  if (result.status != 0 && result.output.find("internal compiler error") != std::string::npos) {
    remedies = {"-fno-optimize-sibling-calls"};
    result = try_compiler_step(command + remedies, may_be_cached);
  }
  require_success(result);

  const ToolWords naked = definitions_for_naked_functions(step);
  if (naked.empty()) return remedies;
  if (try_compiler_step(command + remedies + naked, may_be_cached).status == 0) return remedies + naked;
  // The word was a name and no attribute. The failure has removed the object.
  require_success(try_compiler_step(command + remedies, may_be_cached));
  return remedies;
}

std::string gcc_exclusion(std::string_view text) {
  return "-finstrument-functions-exclude-file-list=" + join(split(text, ','), "\\,");
}

/// GCC looks for a text in a file's name as it was included, so we ask the preprocessor for those names.
/// Returns whether there are exclusions.
bool translate_exclusions_for_gcc(ToolWords& command) {
  const ExcludedPaths excluded(command);
  const std::optional<CompileStep> step = hooked_compile_step(command);
  if (excluded.paths().empty() || !step) return false;

  std::set<std::string> files{step->source};
  const Command listing{.arguments = step->compiler + ToolWords{"-E", "-H", "-o", "/dev/null", step->source}};
  for (const std::string& line : split(run_command(listing).errors, '\n')) {
    if (line.starts_with('.')) files.insert(line.substr(line.find(' ') + 1));
  }
  std::vector<std::string> left_out, kept;
  for (const std::string& file : files) (excluded.holds(file) ? left_out : kept).push_back(file);
  std::set<std::string> options;
  for (const std::string& file : left_out) {
    // A folder stands for many files, unless a counted one is spelled through it with "..".
    const auto folder = std::ranges::find_if(excluded.paths(), [&](const fs::path& path) {
      const std::string text = path.native() + '/';
      return file.starts_with(text) &&
             std::ranges::none_of(kept, [&](const std::string& other) { return other.starts_with(text); });
    });
    options.insert(gcc_exclusion(folder != excluded.paths().end() ? folder->native() + '/' : file));
  }
  command.insert(command.end() - 2, options.begin(), options.end());
  return true;
}

/// Those of `names` that GCC's -aux-info lists with a body, in lines like "/* a.c:5:NF */ extern int f
/// (int);".
std::set<std::string> functions_with_bodies(std::string_view listing, const std::set<std::string>& names) {
  std::set<std::string> found;
  for (const std::string& line : split(listing, '\n')) {
    const std::size_t declaration = line.find("F */ extern ");
    if (declaration == line.npos) continue;
    for (std::size_t end = declaration; (end = line.find(" (", end + 1)) != line.npos;) {
      const std::size_t begin = line.find_last_of(" *(", end - 1) + 1;
      if (std::string name = line.substr(begin, end - begin); names.contains(name))
        found.insert(std::move(name));
    }
  }
  return found;
}

}  // namespace

void compile_with_clang(std::vector<std::string> command) {
  const ExcludedPaths excluded(command);
  const std::optional<CompileStep> step = hooked_compile_step(command);
  if (!step) return run_compiler_step(command);

  const ScratchFolder scratch(step->object + ".hooks");
  const std::string ir = scratch.path() / "unit.ll";
  // With aliases, an empty destructor would be replaced by that of its base class, and never counted.
  run_compiler_step(step->compiler + step->dependency_flags +
                    ToolWords{"-Xclang", "-disable-llvm-passes", "-Xclang", "-mno-constructor-aliases", "-S",
                              "-emit-llvm", "-o", ir, step->source});
  write_file(ir, prepare_ir_for_hooks(MappedFile(ir).bytes(), excluded));
  run_compiler_step(step->compiler +
                    ToolWords{"-Qunused-arguments", "-o", step->object, "-c", "-x", "ir", ir});
}

void compile_cxx_with_gcc(std::vector<std::string> command) {
  const bool may_be_cached = !translate_exclusions_for_gcc(command);
  const std::optional<CompileStep> step = hooked_compile_step(command);
  if (!step) return run_compiler_step(command);
  compile_around_gcc_faults(command, *step, may_be_cached);
}

void compile_c_with_gcc(std::vector<std::string> command) {
  translate_exclusions_for_gcc(command);
  const std::optional<CompileStep> step = hooked_compile_step(command);
  if (!step) return run_compiler_step(command);

  const ScratchFolder scratch(step->object + ".hooks");
  const std::string listing = scratch.path() / "functions";
  const ToolWords remedies =
      compile_around_gcc_faults(command + ToolWords{"-aux-info", listing}, *step, false);
  if (!fs::exists(listing)) return;  // a remote compiler keeps it
  const std::set<std::string> inline_only =
      functions_with_bodies(read_file(listing), undefined_symbols(step->object));
  if (inline_only.empty()) return;

  // One declaration with `extern` turns an inline definition into an external one.
  std::string declarations;
  for (const std::string& name : inline_only)
    declarations += fmt::format("#undef {0}\nextern __typeof__({0}) {0};\n", name);
  const std::string tail = scratch.path() / fs::path(step->source).filename();
  write_file(tail, declarations);
  run_compiler_step(step->compiler + remedies +
                    ToolWords{"-include", step->source, "-o", step->object, "-c", tail});
  weaken_definitions(step->object, inline_only);
}

}  // namespace cppbench::project
