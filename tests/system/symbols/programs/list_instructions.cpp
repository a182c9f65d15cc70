// Disassembles raw code from stdin, as the helper does, with whichever Capstone it is built against.
// Arguments: x86_64 or aarch64, and the code's address. Without them it runs the unit tests linked into it.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <string>

#include "symbols/code/disassembler.h"

int main(int count, char** arguments) {
  using cppbench::recording::Architecture;
  if (count != 3) {
    testing::InitGoogleTest(&count, arguments);
    return RUN_ALL_TESTS();
  }
  std::string code;
  for (int byte = std::getchar(); byte != EOF; byte = std::getchar()) code += static_cast<char>(byte);
  const auto architecture =
      std::string_view(arguments[1]) == "aarch64" ? Architecture::aarch64 : Architecture::x86_64;
  for (const auto& one : cppbench::symbols::disassemble(architecture, code, std::stoull(arguments[2]))) {
    fmt::print("{} {} {}\n", one.address, one.mnemonic, one.operands);
  }
}
