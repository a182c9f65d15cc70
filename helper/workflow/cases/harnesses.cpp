#include "workflow/cases/harnesses.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "format/cases.h"
#include "support/error.h"
#include "support/text.h"
#include "symbols/binary/elf_file.h"

namespace cppbench::workflow {
namespace {

struct HarnessRow {
  project::Harness harness;
  const char* name;
  const char* title;
  const char* headers;
  const char* symbol;
  const char* arguments;
};

constexpr HarnessRow kHarnessRows[] = {
#define HARNESS(member, name, title, headers, own_source, symbol, arguments) \
  {project::Harness::member, name, title, headers, symbol, arguments},
#include "harness/harnesses.def"
#undef HARNESS
};

class ProgramFiles {
 public:
  explicit ProgramFiles(const project::Variant& variant) {
    add(variant.executable);
    for (const fs::path& library : variant.libraries) add(library);
  }

  /// The adapters leave their marks among the constants; see cppbench_cases_are_wanted.
  bool has_mark(const std::string& name) const { return holds(".rodata", CPPBENCH_CASES_MARK + name + '\0'); }
  bool has_symbol(const std::string& part) const { return holds(".strtab", part); }

 private:
  void add(const fs::path& path) {
    if (auto file = symbols::ElfFile::open(path)) files_.push_back(std::move(file));
  }

  bool holds(std::string_view section, const std::string& text) const {
    return std::any_of(files_.begin(), files_.end(), [&](const auto& file) {
      const std::string_view bytes = symbols::ElfFile::contents(file->section(section));
      return !bytes.empty() && memmem(bytes.data(), bytes.size(), text.data(), text.size()) != nullptr;
    });
  }

  std::vector<std::unique_ptr<symbols::ElfFile>> files_;
};

}  // namespace

std::optional<CaseSource> find_case_source(const project::Variant& variant, project::Harness wanted) {
  if (wanted == project::Harness::none || !variant.invocation.load.empty()) return std::nullopt;
  const ProgramFiles files(variant);
  for (const HarnessRow& row : kHarnessRows) {
    if (wanted != project::Harness::automatic && wanted != row.harness) continue;
    if (files.has_mark(row.name)) return CaseSource{row.title, split(row.arguments, ' ')};
    if (files.has_symbol(row.symbol)) {
      fail(
          "{} has benchmarks of {}, but they cannot be measured one by one: they must be compiled by this "
          "project, "
          "and include <{}>. HARNESS none times the whole process instead.",
          variant.facts.target, row.title, replaced(row.headers, " ", "> or <"));
    }
    if (wanted == row.harness && variant.side == project::Side::candidate)
      fail("HARNESS is {}, and {} has no benchmarks of {}", row.name, variant.facts.target, row.title);
  }
  if (files.has_mark("loops")) return CaseSource{.title = "CPPBENCH_LOOP", .is_optional = true};
  return std::nullopt;
}

TimingTraits timing_traits(const project::Variant& variant) {
  const ProgramFiles files(variant);
  TimingTraits traits;
  for (const HarnessRow& row : kHarnessRows) {
    if (files.has_mark(row.name) || files.has_symbol(row.symbol)) traits.harness = row.title;
  }
  for (const char* clock : {"_clock3nowEv", "gettimeofday", "timespec_get", "omp_get_wtime"})
    traits.reads_clock = traits.reads_clock || files.has_symbol(clock);
  return traits;
}

}  // namespace cppbench::workflow
