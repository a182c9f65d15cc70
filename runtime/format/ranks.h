#pragma once

/// How a program runs under a launcher, such as mpiexec. The agent starts `<launcher> cppbench-agent --rank
/// <launch folder>`, so that every rank has an agent of its own, on its own host, which makes one run of the
/// pass as it would without a launcher. The hosts share the recording folder:
///
///   <launch>/job          from the first agent: the rank's definition, its request, and the clock to use
///   <launch>/<rank>/      the rank's recording
///   <launch>/<rank>.run   its reply, written last
///
/// Launches and ranks are numbered from 0. The helper gets one run for each launch, with a field `rank` for
/// each rank. That holds the rank's reply, or is empty if it left none.
namespace cppbench::format::ranks {

inline constexpr char kOption[] = "--rank";
inline constexpr char kJobFile[] = "job";
inline constexpr char kReplySuffix[] = ".run";

/// The probe has this setting in a job of several ranks. They wait for each other, so none may choose for
/// itself how often a case's body runs.
inline constexpr char kInStepSetting[] = "IN_STEP";

}  // namespace cppbench::format::ranks
