#pragma once

#include <map>
#include <string>
#include <vector>

#include "import/text_lines.h"

namespace cppbench::import {

struct XperfProcess {
  std::string_view name;
  std::int32_t pid = 0;
};

/// What the trace could not keep, of all kinds of event and all processes.
struct XperfLosses {
  std::uint64_t events = 0;
  std::uint64_t buffers = 0;
};

/// The rows of a dump, with their fields named by its header. It is not real CSV: function names hold bare
/// commas.
class XperfRows {
 public:
  /// Reads the header.
  explicit XperfRows(std::istream& input);

  /// Moves to the next row that is a sample, a stack frame, a context switch or a thread's name.
  bool next();

  std::string_view kind() const { return fields_.front(); }
  bool has(std::string_view column) const { return columns_->contains(column); }
  std::string_view text(std::string_view column) const;
  /// At most `largest`.
  std::uint64_t number(std::string_view column, std::uint64_t largest) const;
  std::int32_t id(std::string_view column) const;
  std::uint64_t time_ns() const;
  XperfProcess process(std::string_view column) const;

  /// As far as the rows have been read.
  const XperfLosses& losses() const { return losses_; }

 private:
  using Columns = std::map<std::string, std::size_t, std::less<>>;

  void split_fields(std::string_view line);
  void rejoin_names();

  TextLines lines_;
  XperfLosses losses_;
  std::map<std::string, Columns, std::less<>> header_;
  const Columns* columns_ = nullptr;
  std::vector<std::string_view> fields_;
};

}  // namespace cppbench::import
