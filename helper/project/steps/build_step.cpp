#include "project/steps/build_step.h"

#include "project/confine/supervisor.h"
#include "project/steps/after_link.h"
#include "project/steps/compile.h"
#include "project/steps/flag_filter.h"
#include "project/steps/link_record.h"
#include "support/console.h"
#include "support/error.h"
#include "support/process.h"

namespace cppbench::project {

int run_build_step(const std::vector<std::string>& words) try {
  const auto from = [&](std::ptrdiff_t first) { return std::vector(words.begin() + first, words.end()); };
  const auto is = [&](std::string_view step, std::size_t least) {
    return words.size() >= least && words[0] == step;
  };
  if (is("confine", 2)) return supervise(Confinement::unpack(read_file("/dev/stdin")), from(1));
  if (is("compile", 3)) return compile_for_variant(words[1], from(2));
  if (is("link", 3)) return link_for_variant(words[1], from(2));
  if (is("layouts", 4)) return link_missing_layouts(words[1], std::stoul(words[2]), from(3));
  if (is("filter", 2)) replace_process(filtered_flags(from(1)));
  if (is("after-link", 5))
    return run_after_link({words[1], words[2], words[3], words[4] == "verbatim", from(5)});
  fail("{} is for the builds that cppbench starts", kBuildStepCommand);
} catch (const std::exception& error) {
  console::error(error.what());
  return 2;
}

}  // namespace cppbench::project
