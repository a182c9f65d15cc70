#include "report/exports/pprof.h"

#include <algorithm>
#include <protozero/pbf_writer.hpp>
#include <unordered_map>

#include "report/exports/profile_stacks.h"
#include "report/gzip.h"

namespace cppbench::report {
namespace {

/// Field numbers of pprof's profile.proto.
namespace pprof_field {
enum Profile : protozero::pbf_tag_type {
  kSampleType = 1,
  kSample = 2,
  kMapping = 3,
  kLocation = 4,
  kFunction = 5,
  kStringTable = 6,
  kComment = 13,
  kDefaultSampleType = 14,
};
enum ValueType : protozero::pbf_tag_type { kType = 1, kUnit = 2 };
enum Sample : protozero::pbf_tag_type { kLocationIds = 1, kValues = 2 };
enum Mapping : protozero::pbf_tag_type { kMappingId = 1, kMappedFile = 5, kHasFunctions = 7 };
enum Location : protozero::pbf_tag_type { kLocationId = 1, kInMapping = 2, kLine = 4 };
enum Line : protozero::pbf_tag_type { kInFunction = 1, kLineNumber = 2 };
enum Function : protozero::pbf_tag_type { kFunctionId = 1, kName = 2, kSourceFile = 4, kStartLine = 5 };
}  // namespace pprof_field

/// A function's id, and that of its one location, is its index plus one: pprof reserves 0.
class PprofEncoder {
 public:
  explicit PprofEncoder(const analysis::Profile& profile) : profile_(profile) {
    string_id("");
    add_sample_types();
    add_samples();
    add_mapping();
    add_functions();
  }

  const std::string& bytes() const { return bytes_; }

 private:
  static constexpr std::uint64_t kOnlyMapping = 1;

  /// Writes to the top-level message, so no nested one may be open.
  std::int64_t string_id(const std::string& text) {
    const auto [entry, is_new] = strings_.try_emplace(text, strings_.size());
    if (is_new) message_.add_string(pprof_field::kStringTable, text);
    return entry->second;
  }

  void add_sample_type(const std::string& type, const std::string& unit, std::vector<std::uint64_t> by_node) {
    const std::int64_t type_id = string_id(type);
    const std::int64_t unit_id = string_id(unit);
    protozero::pbf_writer value_type(message_, pprof_field::kSampleType);
    value_type.add_int64(pprof_field::kType, type_id);
    value_type.add_int64(pprof_field::kUnit, unit_id);
    values_.push_back(std::move(by_node));
  }

  void add_sample_types() {
    using analysis::Cost;
    std::string shown = analysis::kAllocatedBytes.pprof_name;
    if (profile_.quality.samples > 0) {
      shown = profile_.event_is_time ? "cpu" : profile_.event;
      add_sample_type("samples", "count", whole_node_weights(profile_, &Cost::samples));
      add_sample_type(shown, profile_.event_is_time ? "nanoseconds" : "count",
                      whole_node_weights(profile_, &Cost::weight));
    }
    if (profile_.has_waits)
      add_sample_type("wait", "nanoseconds", whole_node_weights(profile_, &Cost::wait_ns));
    for (const analysis::HeapFigure& figure : analysis::kHeapFigures) {
      if (profile_.heap)
        add_sample_type(figure.pprof_name, figure.is_bytes ? "bytes" : "count",
                        whole_node_weights(profile_, figure));
    }
    message_.add_int64(pprof_field::kDefaultSampleType, string_id(shown));
    message_.add_int64(pprof_field::kComment,
                       string_id(fmt::format("Samples are of all runs; other values are of one {}.",
                                             profile_.per_iteration ? "iteration" : "run")));
  }

  void add_samples() {
    std::vector<std::uint64_t> values(values_.size());
    for (std::uint32_t node = 0; node < profile_.tree.size(); ++node) {
      for (std::size_t type = 0; type < values.size(); ++type) values[type] = values_[type][node];
      if (std::all_of(values.begin(), values.end(), [](std::uint64_t value) { return value == 0; })) continue;
      auto locations = stack_of_node(profile_, node);
      for (std::uint32_t& location : locations) ++location;
      protozero::pbf_writer sample(message_, pprof_field::kSample);
      sample.add_packed_uint32(pprof_field::kLocationIds, locations.begin(), locations.end());
      sample.add_packed_uint64(pprof_field::kValues, values.begin(), values.end());
    }
  }

  /// It gives the profile its title, and tells pprof to look for no binary.
  void add_mapping() {
    const std::int64_t name = string_id(profile_.name);
    protozero::pbf_writer mapping(message_, pprof_field::kMapping);
    mapping.add_uint64(pprof_field::kMappingId, kOnlyMapping);
    mapping.add_int64(pprof_field::kMappedFile, name);
    mapping.add_bool(pprof_field::kHasFunctions, true);
  }

  void add_functions() {
    const std::vector<std::string> names = distinct_function_names(profile_);
    for (std::size_t index = 0; index < names.size(); ++index) {
      add_function(index + 1, names[index], profile_.functions[index].function);
      add_location(index + 1, profile_.functions[index].function.line);
    }
  }

  void add_function(std::uint64_t id, const std::string& name, const symbols::Function& source) {
    const std::int64_t name_id = string_id(name);
    const std::int64_t file_id = string_id(source.file);
    protozero::pbf_writer function(message_, pprof_field::kFunction);
    function.add_uint64(pprof_field::kFunctionId, id);
    function.add_int64(pprof_field::kName, name_id);
    function.add_int64(pprof_field::kSourceFile, file_id);
    function.add_int64(pprof_field::kStartLine, source.line);
  }

  void add_location(std::uint64_t id, std::uint32_t line_number) {
    protozero::pbf_writer location(message_, pprof_field::kLocation);
    location.add_uint64(pprof_field::kLocationId, id);
    location.add_uint64(pprof_field::kInMapping, kOnlyMapping);
    protozero::pbf_writer line(location, pprof_field::kLine);
    line.add_uint64(pprof_field::kInFunction, id);
    line.add_int64(pprof_field::kLineNumber, line_number);
  }

  const analysis::Profile& profile_;
  std::unordered_map<std::string, std::int64_t> strings_;
  std::vector<std::vector<std::uint64_t>> values_;  // by sample type and tree node
  std::string bytes_;
  protozero::pbf_writer message_{bytes_};
};

}  // namespace

std::string to_pprof(const analysis::Profile& profile) {
  if (!profile.heap) require_samples_for_export(profile);
  return gzipped(PprofEncoder(profile).bytes());
}

}  // namespace cppbench::report
