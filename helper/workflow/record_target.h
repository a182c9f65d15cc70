#pragma once

#include <string>
#include <vector>

#include "store/update.h"
#include "workflow/record.h"

/// What the two recorders, our agent and simpleperf, share.
namespace cppbench::workflow {

/// "process 12", "the whole system", the command's name, and so on.
std::string target_name(const RecordOptions& options);

inline std::string report_name(const RecordOptions& options) {
  return options.name.empty() ? target_name(options) : options.name;
}

/// Says what is being recorded, and until when.
void announce_recording(const RecordOptions& options);

/// The processes that were found by name. Fails if there are none.
std::vector<int> require_processes(const std::string& name, std::vector<int> found);

/// "12,13"
std::string id_list(const std::vector<int>& ids);

void record_with_simpleperf(device::AndroidConnection& connection, const RecordOptions& options,
                            store::Update& update);

}  // namespace cppbench::workflow
