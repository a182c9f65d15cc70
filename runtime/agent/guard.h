#pragma once

#include <sys/types.h>

#include <csignal>
#include <functional>

/// No program outlives the agent. Work happens in a child while its parent stands guard: whichever of the two
/// dies, even by SIGKILL, the other inherits the orphans and ends them.
namespace cppbench::agent {

/// SIGCHLD and the signals that end the agent. They stay blocked, and are read like input.
sigset_t awaited_signals();

/// Call it once, first.
void prepare_guard();

/// Does the work in a child, and returns its wait status after ending whatever it left behind.
/// Throws Hangup if a signal asked us to end meanwhile.
int run_guarded(const std::function<int()>& work);

/// A process group of ours, which end_descendants() ends too. An emulated agent inherits no orphans, and can
/// reach only those in such a group.
void remember_group(pid_t group);

/// Kills and reaps every process that we started, and every process that those started.
void end_descendants();

}  // namespace cppbench::agent
