#pragma once

#include <cstdint>

#include "support/warning.h"

/// What is doubtful about samples and counts.
namespace cppbench::warnings {

inline constexpr WarningKind<std::uint64_t> kFewSamples{
    "few-samples", "Only {} samples were taken, so the shares are rough."};
inline constexpr WarningKind<std::string, double> kSamplesLost{
    "samples-lost", "{} samples ({:.1f}%) were lost, and their time is missing."};
inline constexpr WarningKind<double> kStacksCutShort{
    "stacks-cut-short",
    "{:.1f}% of the stacks were cut short, so their outer callers' totals may be too low."};
inline constexpr WarningKind<std::uint64_t> kUnbalanced{
    "unbalanced", "The profile does not balance in {} places. This is a bug in CppBench."};
inline constexpr WarningKind<double, std::string> kSampledButNotCounted{
    "sampled-not-counted",
    "{:.1f}% of the profile is in functions that have no count of calls, though others in their files have: "
    "{}. Unless they are kept free of hooks, or did not run in the counted run, this is a bug in CppBench."};
inline constexpr WarningKind<std::string> kPartialProfile{
    "partial-profile", "This profile is partial. It shows a run up to its failure: {}"};
inline constexpr WarningKind<std::string, std::string> kPassFailed{"pass-failed", "The {} pass failed: {}"};
/// What another program said, in its own words.
inline constexpr WarningKind<std::string> kRelayed{"relayed", "{}"};
inline constexpr WarningKind<std::string> kTimerSamplerUsed{"timer-sampler-used",
                                                            "The timer sampler was used: {}."};
inline constexpr WarningKind<std::string> kShortTasksMissed{
    "short-tasks-missed",
    "The program starts many short threads or processes. perf may have missed up to {} of the CPU time, at "
    "their beginnings and ends."};
inline constexpr WarningKind<> kCoarseTicks{
    "coarse-ticks",
    "The program often ran between two of the kernel's ticks, as happens on a busy machine, so the timer "
    "sampler's shares are coarser than usual."};
inline constexpr WarningKind<std::string> kTimeNotSampled{
    "time-not-sampled",
    "About {} of the process's CPU time drew no samples; in a whole run it is shown as [not sampled]. It was "
    "spent in other programs, in a part of the kernel that the sampler cannot see, or in threads that could "
    "not be sampled."};
inline constexpr WarningKind<> kSamplingThrottled{
    "sampling-throttled", "The kernel throttled the sampling, so some samples are missing."};
inline constexpr WarningKind<std::string> kImpreciseAddresses{
    "imprecise-addresses",
    "The processor granted precision {} of 3 for this event, so a sample may land some instructions after "
    "the one that caused it."};
inline constexpr WarningKind<> kKernelNotSampled{
    "kernel-not-sampled",
    "This user may not sample the kernel, so time in system calls and page faults is shown as [kernel] and "
    "not under its callers. The timer sampler, or kernel.perf_event_paranoid=1, charges it to them."};
inline constexpr WarningKind<std::string> kDeepCalls{
    "deep-calls",
    "Calls were nested more than {} deep, so the stack may have overflowed: hooks make frames larger and "
    "prevent tail calls. Raise the limit with `ulimit -s`, or exclude the recursive code from counting."};
inline constexpr WarningKind<std::string> kContextLimit{
    "context-limit",
    "The run has more than {} calling contexts. Calls in the others are counted by function alone; "
    "CPPBENCH_MAX_CONTEXTS raises the limit."};
inline constexpr WarningKind<std::string> kCallsLost{
    "calls-lost", "{} calls were not counted, for want of memory or disk space."};
inline constexpr WarningKind<> kNothingCounted{
    "nothing-counted",
    "No calls were counted: the program ended before start-up, or could not write to the recording folder."};
inline constexpr WarningKind<std::string, std::int64_t, std::string> kBusiestProcess{
    "busiest-process", "This is the busiest process in the dump, {} ({}). --process chooses among: {}."};
inline constexpr WarningKind<std::string, std::string> kDumpLostEvents{
    "dump-lost-events",
    "The trace lost {} events and {} whole buffers. They may be of any kind and process, so times may be too "
    "low. Record with larger or more buffers."};
inline constexpr WarningKind<std::string, std::string> kIntervalAssumed{
    "interval-assumed", "The dump does not state its sampling interval. Times take a sample as {}, {}."};

}  // namespace cppbench::warnings
