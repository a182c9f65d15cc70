#include "project/copy/harness_headers.h"

#include <utility>
#include <vector>

#include "support/installation.h"
#include "support/text.h"

namespace cppbench::project {

fs::path adapters_folder() { return installation::resource("runtime/harness"); }

std::string adapter_lines_for(const fs::path& file) {
  static const std::vector<std::pair<std::string, std::vector<std::string>>> headers_by_harness{
#define HARNESS(member, name, title, headers, ...) {name, split(headers, ' ')},
#include "harness/harnesses.def"
#undef HARNESS
  };
  for (const auto& [name, headers] : headers_by_harness) {
    for (const std::string& header : headers) {
      if (file.native().ends_with('/' + header))
        return fmt::format("\n#pragma GCC system_header\n#include \"{}/{}.h\"\n", adapters_folder().string(),
                           name);
    }
  }
  return "";
}

}  // namespace cppbench::project
