#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "symbols/binary/range_index.h"
#include "symbols/symbolizer.h"

namespace cppbench::symbols {

class Module;

/// One compiled function, with its cold parts and all that says where its instructions came from.
struct CodeBody {
  static constexpr std::int32_t kNone = -1;

  struct Part {
    std::uint64_t address = 0;
    std::string bytes;
  };
  /// The function itself comes first; each of the others was inlined into an earlier one.
  struct Context {
    FunctionId function = 0;
    std::int32_t parent = kNone;
    std::int32_t file = kNone;  // with the line, where the parent calls it
    std::uint32_t line = 0;
  };
  /// The instructions from this address to the next span.
  struct Span {
    std::uint64_t address = 0;
    std::int32_t context = 0;
    std::int32_t file = kNone;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
  };

  std::string module;
  recording::Architecture architecture = recording::Architecture::unknown;
  std::vector<Part> parts;  // this and the spans are in address order
  std::vector<Context> contexts;
  std::vector<Span> spans;
  std::map<std::uint64_t, FunctionId> targets;  // of the direct calls and jumps that lead elsewhere
};

/// Finds the compiled functions that locations lie in.
class CodeBodies {
 public:
  struct Place {
    std::size_t body = 0;  // dense
    std::uint64_t address = 0;
  };
  struct SourceFile {
    std::string path;
    fs::file_time_type built_at;  // the oldest binary that was made from it
    fs::path text;                // where it is read, which for a variant is not the user's file
  };

  explicit CodeBodies(Symbolizer& symbolizer) : catalog_(symbolizer.catalog()) {}

  /// Nothing for code that we have no copy of, or whose function has no known bounds.
  std::optional<Place> place_of(LocationId location);
  std::uint64_t size_of(std::size_t body) const;
  CodeBody read(std::size_t body);

  /// What the bodies' file numbers mean.
  const std::vector<SourceFile>& files() const { return files_; }
  std::int32_t number_file(const std::string& path);

 private:
  struct Extent {
    Module* module = nullptr;
    std::vector<AddressRange> parts;
  };

  std::int32_t number_compiled_file(const std::string& spelling);
  void add_spans(const Extent& extent, CodeBody& body);
  void add_targets(const Extent& extent, CodeBody& body);

  Catalog& catalog_;
  std::vector<Extent> extents_;
  std::unordered_map<const void*, std::size_t> by_description_;  // by inline tree or symbol
  std::map<std::pair<const Module*, std::uint64_t>, std::size_t> by_start_;
  std::vector<SourceFile> files_;
  std::unordered_map<std::string, std::int32_t> file_numbers_;
  fs::file_time_type built_at_;  // of the body that is being read
};

/// The addresses at which an instruction is known to begin, because a span does.
std::vector<std::uint64_t> span_starts(const CodeBody& body);

}  // namespace cppbench::symbols
