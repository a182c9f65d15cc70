#pragma once

namespace cppbench {

/// Thrown after Ctrl-C, SIGTERM or SIGHUP. It is no std::exception, so that a pass that survives its own
/// failures cannot swallow it.
struct Interrupted {};

/// From here on those signals only set a flag, and make blocking calls return EINTR. Under nohup,
/// SIGHUP stays ignored.
void catch_interrupts();

bool interrupt_pending();
void throw_if_interrupted();

/// For a command that takes Ctrl-C to mean "stop recording and report".
void clear_interrupt();

}  // namespace cppbench
