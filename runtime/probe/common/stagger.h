#pragma once

#pragma GCC visibility push(hidden)
namespace cppbench::probe {

/// perf takes its first sample of a process or thread one whole period after it starts. A short program would
/// be hit at the same few places in every run, and a shorter thread never. This spins for a different part of
/// a period each time, which makes every moment after it equally likely to be hit. The agent drops the
/// samples that fall into the spin.
void stagger();

}  // namespace cppbench::probe
#pragma GCC visibility pop
