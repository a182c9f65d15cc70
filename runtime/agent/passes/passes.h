#pragma once

#include <vector>

#include "agent/conversation.h"
#include "agent/perf/streams.h"
#include "agent/program.h"

/// One function for each kind of request. Each replies with the runs that it made.
namespace cppbench::agent {

struct Job {
  Conversation& conversation;
  const format::Message& request;
  std::vector<Program>& programs;

  Program& program(int id) const {
    if (id < 0 || static_cast<std::size_t>(id) >= programs.size())
      throw Failure("no such program was defined");
    return programs[id];
  }
  Program& program() const { return program(static_cast<int>(request.number("program"))); }
  std::string folder() const { return request.text("folder"); }
  /// For the programs that we go on to start.
  PerfTarget perf_target() const {
    return {{}, true, false, static_cast<int>(request.number("ranks_on_host"))};
  }
};

void time_programs(const Job& job);
void record_samples(const Job& job);
void record_system_calls(const Job& job);
void record_timeline(const Job& job);
/// Any other pass: the program, or what launches it, does all the work and writes its own file.
void record_by_probe(const Job& job);
void observe(const Job& job);

using Handler = void (*)(const Job&);
/// The one of those above that the request is for.
Handler handler_of(const format::Message& request);

/// Any pass of a program that has a launcher.
void record_ranks(const Job& job);

}  // namespace cppbench::agent
