#pragma once

#include "device/device.h"
#include "device/remote/sync.h"

namespace cppbench::device {

/// Where one variant and its files go on a device. Files that the program reads keep their host paths under
/// `data_folder`, so that each relative path leads where it does on the host.
struct Placement {
  fs::path code_folder;
  fs::path data_folder;
  Tree code;
  Tree data;
  Launch launch;
};

/// `folder` is the benchmark's on the device, and `library_path` the LD_LIBRARY_PATH that programs inherit
/// there. The launch is not pinned to any cores.
Placement plan_placement(const project::Variant& variant, const std::optional<fs::path>& shared_stl,
                         const fs::path& folder, const std::string& library_path = "");

}  // namespace cppbench::device
