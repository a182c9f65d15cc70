#include "report/page/annotations.h"

#include <algorithm>
#include <array>

#include "report/annotate/annotation_json.h"
#include "report/json_room.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

constexpr std::size_t kPageAnnotationBytes = 3 << 20;
constexpr std::size_t kMostPageAnnotations = 200;

/// Where installed and fetched libraries lie. They may count as the user's code, but are not theirs to edit.
constexpr std::array kLibraryFolders{"/usr/include/", "/usr/local/include/", "/include/c++/",
                                     "/_deps/",       "/vcpkg_installed/",   "/.conan/",
                                     "/.conan2/",     "/third_party/"};

bool is_in_library(const analysis::KeptCode& code, std::uint32_t function) {
  const std::int32_t source = code.functions[function].source;
  return source != symbols::CodeBody::kNone &&
         std::any_of(kLibraryFolders.begin(), kLibraryFolders.end(), [&](const char* folder) {
           return code.sources[source].path.find(folder) != std::string::npos;
         });
}

/// The hottest first.
std::vector<std::uint32_t> functions_worth_annotating(const analysis::KeptCode& code) {
  std::vector<std::uint64_t> own(code.functions.size());
  for (const analysis::KeptBody& body : code.bodies) {
    for (const auto& [address, tally] : body.samples) {
      const auto& context = body.code.contexts[analysis::span_holding(body.code, address).context];
      own[context.function] += tally.samples;
      if (context.parent >= 0) own[body.code.contexts[0].function] += tally.samples;
    }
  }
  std::vector<std::uint32_t> order;
  for (std::uint32_t index = 0; index < code.functions.size(); ++index) {
    if (code.functions[index].total_samples > 0) order.push_back(index);
  }
  // What a function calls counts for a tenth, so that main() is not crowded out by the long tail.
  // A library counts for a tenth again, since its hot spots open on the user's lines that lead to them.
  std::vector<std::uint64_t> worth(code.functions.size());
  for (const std::uint32_t index : order)
    worth[index] =
        (10 * own[index] + code.functions[index].total_samples) * (is_in_library(code, index) ? 1 : 10);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return worth[a] > worth[b]; });
  order.resize(std::min(order.size(), kMostPageAnnotations));
  return order;
}

}  // namespace

Json annotations_for_page(const analysis::KeptCode& code) {
  analysis::DecodedCode decoded(code);
  std::size_t room = kPageAnnotationBytes;
  const auto functions = functions_worth_annotating(code);
  Json annotations = object_with_room(functions.size());
  for (const std::uint32_t function : functions) {
    constexpr std::size_t kLeastInstructionBytes = 160;
    const analysis::Annotation annotation = analysis::annotate(decoded, function);
    if (annotation.hosts.empty() || annotation.instructions.size() * kLeastInstructionBytes > room) continue;
    Json json = annotation_to_json(annotation, AnnotationDetail::indexed);
    json["in_library"] = is_in_library(code, function);
    const std::size_t size = dump_json(json, -1).size();
    if (size > room) continue;
    room -= size;
    annotations[std::to_string(function)] = std::move(json);
  }
  return annotations;
}

}  // namespace cppbench::report
