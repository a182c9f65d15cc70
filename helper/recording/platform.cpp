#include "recording/platform.h"

#include <link.h>
#include <sys/auxv.h>

#include <algorithm>
#include <array>

namespace cppbench::recording {

Architecture architecture_of_machine(std::int64_t machine) {
  switch (machine) {
    case EM_X86_64:
      return Architecture::x86_64;
    case EM_AARCH64:
      return Architecture::aarch64;
    case EM_386:
      return Architecture::x86;
    case EM_ARM:
      return Architecture::arm;
    default:
      return Architecture::unknown;
  }
}

bool is_anonymous_memory(std::string_view path) {
  constexpr std::array<std::string_view, 9> kPrefixes{"//anon",    "[anon",   "[heap]",
                                                      "[stack",    "/memfd:", "/dev/ashmem",
                                                      "/dev/zero", "/SYSV",   "/anon_hugepage"};
  return path.empty() || std::any_of(kPrefixes.begin(), kPrefixes.end(),
                                     [&](std::string_view prefix) { return path.starts_with(prefix); });
}

std::string_view running_vdso() {
  const auto* elf = reinterpret_cast<const ElfW(Ehdr)*>(getauxval(AT_SYSINFO_EHDR));
  if (elf == nullptr) return {};
  return {reinterpret_cast<const char*>(elf), elf->e_shoff + std::size_t{elf->e_shnum} * elf->e_shentsize};
}

}  // namespace cppbench::recording
