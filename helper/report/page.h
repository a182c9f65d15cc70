#pragma once

#include <optional>
#include <string>

#include "report/outcome.h"

namespace cppbench::report {

/// The files that the profiling part of a page is drawn from. One that cannot be read costs the page only its
/// own part, and is named there.
struct ProfileFiles {
  std::optional<fs::path> profile;
  std::optional<fs::path> baseline;
  std::optional<fs::path> diff;
  std::optional<fs::path> code;
};

struct PageSources {
  const Outcome& outcome;
  std::optional<fs::path> history;
  ProfileFiles profiles;
  Warnings notices;       // what failed, what is out of date, and what could not be read
  fs::path earlier_page;  // what it holds of unchanged profiles is taken over
};

/// The page of a whole program, or of one case.
std::string report_page(const PageSources& sources);

/// A page that holds one profile against another. `diff` is the text of their diff.json.
std::string diff_page(const std::string& name, const ProfileFiles& files, std::string_view diff);

}  // namespace cppbench::report
