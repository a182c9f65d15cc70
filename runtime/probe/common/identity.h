#pragma once

/// Which process and thread this is, without a system call: once main has begun, the program may have
/// installed a seccomp filter that kills it for one.
#pragma GCC visibility push(hidden)
namespace cppbench::probe {

/// At start-up.
void remember_process();

/// The child of a vfork gets its parent's, since the two share their memory.
int remembered_process_id();

/// For a process that is about to exit, as the child of a vfork may be. It asks the kernel if the executable
/// can make such a child.
int exiting_process_id();

/// From the C library's record of the thread.
int remembered_thread_id();

}  // namespace cppbench::probe
#pragma GCC visibility pop
