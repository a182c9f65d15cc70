#pragma once

#include <span>

#include "analysis/profile.h"
#include "analysis/sampled_stacks.h"
#include "report/folder_update.h"
#include "support/json_fwd.h"
#include "symbols/symbolizer.h"

namespace cppbench::report {

/// Stages code.json: the sampled functions' code, lines and source text, which is all that annotation needs.
void stage_code(symbols::Symbolizer& symbolizer, const analysis::Profile& profile,
                std::span<const analysis::SampledStack> stacks, FolderUpdate& update);

/// An object that holds the hottest functions' annotations, keyed by index into profile.json's functions.
/// It is empty if the folder keeps no code.
Json annotations_for_page(const FolderUpdate& update);

}  // namespace cppbench::report
