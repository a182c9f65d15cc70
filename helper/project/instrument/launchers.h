#pragma once

#include <string>
#include <vector>

/// CMake puts these before the compiler in the instrumented variant. Each runs the command
/// that it is given, and mends what -finstrument-functions alone would get wrong.
namespace cppbench::project {

/// Compiles through textual IR; see clang_ir.h.
void compile_with_clang(std::vector<std::string> command);

/// Names the excluded files to GCC, keeps hooks out of naked functions, and gets coroutines compiled.
void compile_cxx_with_gcc(std::vector<std::string> command);

/// The same, and gives a weak body to each C99 inline function that the hooks would leave undefined.
void compile_c_with_gcc(std::vector<std::string> command);

}  // namespace cppbench::project
