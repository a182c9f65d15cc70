#pragma once

#include <string>
#include <vector>

#include "agent/fresh_copies.h"
#include "agent/stand_ins.h"
#include "agent/system.h"
#include "format/message.h"

namespace cppbench::agent {

struct CommandLine {
  std::string path;  // the first argument, looked up on PATH
  std::vector<std::string> arguments;
};

/// What a `define` request describes.
struct Program {
  explicit Program(const format::Message& definition);

  bool is_server() const { return !load.arguments.empty(); }
  bool is_launcher() const { return !rank_definition.empty(); }

  std::string executable;
  bool emulated;              // the command starts an emulator, which runs the executable
  bool forbids_peak = false;  // see Control::omits_peak
  std::vector<std::string> environment;
  CommandLine command;
  CommandLine setup;  // no arguments: none
  CommandLine load;   // likewise
  std::string ready;
  std::string directory;
  std::string input_file;
  bool captures_output;
  bool is_throttled;
  std::vector<int> cores;
  int expected_exit;
  Nanoseconds timeout;
  std::vector<StandIn> stand_ins;
  FreshCopies copies;
  std::string rank_definition;  // of the program that a launcher is to start; see format/ranks.h
  std::string case_orders;      // of the run that comes next; see format/cases.h
};

}  // namespace cppbench::agent
