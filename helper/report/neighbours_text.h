#pragma once

#include <string>

#include "analysis/neighbours.h"
#include "support/json_fwd.h"

namespace cppbench::report {

std::string neighbours_for_terminal(const analysis::Profile& profile, std::uint32_t function,
                                    const analysis::Neighbours& neighbours);
Json neighbours_to_json(const analysis::Profile& profile, std::uint32_t function,
                        const analysis::Neighbours& neighbours);

}  // namespace cppbench::report
