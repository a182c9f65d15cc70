#include "symbols/names/origin.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include "support/text.h"

namespace cppbench::symbols {
namespace {

using Marks = std::initializer_list<std::string_view>;

bool contains_any(std::string_view text, Marks marks) {
  return std::any_of(marks.begin(), marks.end(),
                     [&](std::string_view mark) { return text.find(mark) != std::string_view::npos; });
}

std::string_view last_component(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// Google Benchmark, Catch2 and their adapters. A user's code may well have a namespace `benchmark` too.
bool is_benchmark_library(const OriginClues& clues) {
  if (starts_with_any(last_component(clues.module_path), {"libbenchmark.so", "libCatch2.so"})) return true;
  if (starts_with_any(clues.name, {"benchmark::internal::", "benchmark::State::", "benchmark::RunSpecified",
                                   "Catch::Benchmark::"}))
    return true;
  if (starts_with_any(clues.name, {"benchmark::", "cppbench::"}))
    return contains_any(clues.file, {"/include/benchmark/", "runtime/harness/"});
  return clues.name.starts_with("Catch::") && !clues.in_source_roots;
}

bool is_harness(const OriginClues& clues) {
  const bool may_be_probe = clues.file.empty() || contains_any(clues.file, {"runtime/probe/"});
  return starts_with_any(clues.name, {"cppbench::probe::", "__cyg_profile_func_"}) ||
         (may_be_probe && starts_with_any(clues.name, {"cppbench_", "__wrap_"})) ||
         clues.file.ends_with("include/cppbench/cppbench.h") ||
         last_component(clues.module_path).starts_with("libcppbench-");
}

bool is_standard_library_module(std::string_view path) {
  return starts_with_any(last_component(path), {"libstdc++.", "libc++.", "libc++_shared.", "libc++abi."});
}

bool is_standard_library(const OriginClues& clues) {
  if (is_standard_library_module(clues.module_path)) return true;
  if (!clues.file.empty()) {
    return contains_any(clues.file,
                        {"/include/c++/", "/c++/v1/", "/libstdc++-v3/", "/libcxx/", "/libcxxabi/"}) ||
           (contains_any(clues.file, {"/c++/"}) && contains_any(clues.file, {"/bits/"}));
  }
  return starts_with_any(clues.name, {"std::", "__gnu_cxx::", "__cxxabiv1::", "operator new",
                                      "operator delete", "__gxx_personality", "__dynamic_cast", "__cxa_throw",
                                      "__cxa_rethrow", "_GLOBAL__sub_I_eh_alloc"});
}

bool is_windows_system_image(std::string_view path) {
  std::string name(path.substr(path.find_last_of("/\\") + 1));
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name.ends_with(".sys") ||
         starts_with_any(name, {"ntdll.", "ntoskrnl.", "ntkrnl", "hal.dll", "kernel32.", "kernelbase.",
                                "ucrtbase", "msvcrt.", "vcruntime", "user32.", "win32u.", "gdi32", "wow64"});
}

/// The compiler's intrinsics, and the inline functions of the C library.
bool is_platform_header(const OriginClues& clues) {
  if (contains_any(clues.file,
                   {"/lib/gcc/", "/lib/gcc-cross/", "/lib/clang/", "/lib64/clang/", "/libgcc/"})) {
    return true;
  }
  if (!contains_any(clues.file, {"/usr/include/", "-gnu/include/"})) return false;
  const Marks headers{"/include/stdlib.h",  "/include/stdio.h",   "/include/string.h",
                      "/include/strings.h", "/include/ctype.h",   "/include/math.h",
                      "/include/wchar.h",   "/include/pthread.h", "/include/inttypes.h"};
  return contains_any(clues.file, {"/bits/", "/sys/"}) ||
         std::any_of(headers.begin(), headers.end(),
                     [&](auto header) { return clues.file.ends_with(header); });
}

bool is_start_up_or_runtime(const OriginClues& clues) {
  if (!clues.file.empty() || contains_any(clues.name, {"(", "::"})) return false;
  if (starts_with_any(clues.name, {"_GLOBAL__", "__cxx_global_"})) return false;
  // These come from the static part of the C library, and from the start-up files.
  return clues.name == "atexit" || clues.name == "at_quick_exit" || clues.name == "pthread_atfork" ||
         clues.name == "_start" || clues.name == "_init" || clues.name == "_fini" || clues.name == "_exit" ||
         starts_with_any(clues.name, {"__", "_dl_", "_IO_", "_int_", "_nl_", "_Unwind_", "_start_",
                                      "frame_dummy", "register_tm_clones", "deregister_tm_clones"});
}

}  // namespace

bool is_platform_module(std::string_view path) {
  return starts_with_any(path,
                         {"[", "/system/", "/apex/", "/vendor/", "/lib/modules/", "/usr/lib/modules/"}) ||
         starts_with_any(
             last_component(path),
             {"libc.so",    "libc-2.",    "libm.so",  "libm-2.", "libmvec.",  "ld-linux",   "ld-2.",
              "ld-musl",    "libpthread", "libdl.",   "librt.",  "libgcc_s.", "libunwind.", "libatomic.",
              "libresolv.", "libnss_",    "libgomp.", "libomp.", "libhwloc.", "libnuma."}) ||
         is_standard_library_module(path) || is_windows_system_image(path);
}

bool is_mpi_module(std::string_view path) {
  return starts_with_any(
      last_component(path),
      {"libmpi.", "libmpi_", "libmpich", "libmpicxx.", "libmpifort.", "libopen-pal.", "libopen-rte.",
       "libpmix.", "libmca_", "mca_", "pmix_mca_", "libucp.", "libucs.", "libuct", "libucm.", "libfabric."});
}

Origin origin_of(const OriginClues& clues) {
  if (is_harness(clues) || is_benchmark_library(clues)) return Origin::harness;
  // Before the source roots, since a project may keep its toolchain among its sources.
  if (!clues.file.empty() && is_standard_library(clues)) return Origin::standard_library;
  if (is_platform_header(clues)) return Origin::system;
  if (clues.in_source_roots) return Origin::user;
  if (is_standard_library(clues)) return Origin::standard_library;
  if (is_mpi_module(clues.module_path)) return Origin::system;
  return is_platform_module(clues.module_path) || is_start_up_or_runtime(clues) ? Origin::system
                                                                                : Origin::user;
}

}  // namespace cppbench::symbols
