#pragma once

#include <optional>

#include "project/steps/compile_command.h"
#include "support/files.h"

/// How a variant's binary was linked, so that it can be linked again with its code at other addresses.
namespace cppbench::project {

struct LinkRecord {
  fs::path folder;  // holds the record and the layouts, until the binary is linked anew
  fs::path working_directory;
  ToolWords command;
  double seconds = 0;

  fs::path layout(std::size_t index) const { return folder / std::to_string(index); }
};

/// Call it where the link ran, once that has succeeded.
void record_link(const fs::path& mirror, ToolWords command, double seconds);

/// Nothing if a step after the link has changed the binary, since a layout would then be another program.
std::optional<LinkRecord> read_link_record(const fs::path& mirror, const fs::path& binary);

/// Makes those of the first `count` layouts of each binary that are missing. Returns an exit status.
int link_missing_layouts(const fs::path& mirror, std::size_t count, const std::vector<std::string>& binaries);

}  // namespace cppbench::project
