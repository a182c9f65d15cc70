#pragma once

#include <bitset>

#include "symbols/code/disassembler.h"

namespace cppbench::symbols {

/// One bit for each register, whatever part of it is named, and one for the flags.
using RegisterSet = std::bitset<72>;

struct DataFlow {
  RegisterSet reads;
  RegisterSet writes;
  RegisterSet loads;  // those of the writes that have to wait for memory
};

/// Told from the operation and the order of its operands. A call or an unknown instruction writes everything.
DataFlow data_flow(recording::Architecture architecture, const Instruction& instruction);

}  // namespace cppbench::symbols
