#include "import/xperf/rows.h"

#include <algorithm>
#include <limits>

namespace cppbench::import {
namespace {

bool is_row_that_we_read(std::string_view kind) {
  return kind == "SampledProfile" || kind == "Stack" || kind == "CSwitch" || kind == "ThreadName";
}

// The header pads names as it does values: "Process Name ( PID)".
std::string without_spaces(std::string_view text) {
  std::string result(text);
  std::erase(result, ' ');
  return result;
}

std::string_view spanning(std::string_view first, std::string_view last) {
  return {first.data(), static_cast<std::size_t>(last.data() + last.size() - first.data())};
}

/// The number behind a label such as "Events Lost:", or 0.
std::uint64_t labelled_number(std::string_view line, std::string_view label) {
  const std::size_t at = line.find(label);
  if (at == std::string_view::npos) return 0;
  line.remove_prefix(at + label.size());
  return parse_number<std::uint64_t>(trim(line.substr(0, line.find(',')))).value_or(0);
}

/// A spreadsheet pads and quotes cells and may change their separator. It also rounds long numbers and takes
/// function names apart at their commas, so what it has saved is not read.
bool is_spreadsheets_header(std::string_view line) {
  if (line.find("BeginHeader") != std::string_view::npos) return line != "BeginHeader";
  return line.find("TimeStamp") != std::string_view::npos &&
         (line.starts_with('"') || line.find(',') == std::string_view::npos);
}

}  // namespace

XperfRows::XperfRows(std::istream& input) : lines_(input) {
  while (const auto line = lines_.next()) {
    if (*line == "EndHeader") {
      if (!header_.contains("SampledProfile"))
        fail("its header lists no SampledProfile. Trace with the PROFILE flag.");
      return;
    }
    // A row whose kind or columns are misspelt would be passed over with no word.
    if (std::ranges::any_of(*line, [](unsigned char letter) { return letter == '\x1b' || letter > '~'; }))
      fail("line {} has a character that xperf's header never has, such as a no-break space or a colour code",
           lines_.number());
    if (is_spreadsheets_header(*line))
      fail(
          "line {} has a spreadsheet's quotes, separators or empty cells. Import the dump as xperf wrote it.",
          lines_.number());
    split_fields(*line);
    if (!is_row_that_we_read(kind())) continue;
    Columns& columns = header_[std::string(kind())] = {};
    for (std::size_t index = 0; index < fields_.size(); ++index) {
      if (!columns.emplace(without_spaces(fields_[index]), index).second)
        fail("line {} names the column '{}' twice", lines_.number(), fields_[index]);
    }
  }
  fail("it is truncated: its header has no EndHeader");
}

bool XperfRows::next() {
  while (const auto line = lines_.next()) {
    if (line->starts_with("OS Version:"))
      losses_ = {labelled_number(*line, "Events Lost:"), labelled_number(*line, "Buffers lost:")};
    const auto columns = header_.find(trim(line->substr(0, line->find(','))));
    if (columns == header_.end()) continue;
    columns_ = &columns->second;
    split_fields(*line);
    if (fields_.size() < columns_->size())
      fail("it is truncated: line {} has {} of its {} fields", lines_.number(), fields_.size(),
           columns_->size());
    rejoin_names();
    return true;
  }
  return false;
}

std::string_view XperfRows::text(std::string_view column) const {
  const auto found = columns_->find(column);
  if (found == columns_->end()) fail("its header gives {} no column {}", kind(), column);
  const std::string_view field = fields_[found->second];
  const bool quoted = field.size() >= 2 && field.starts_with('"') && field.ends_with('"');
  return quoted ? field.substr(1, field.size() - 2) : field;
}

std::uint64_t XperfRows::number(std::string_view column, std::uint64_t largest) const {
  const auto value = parse_number<std::uint64_t>(text(column));
  if (!value || *value > largest)
    fail("line {} has '{}' for {}, which is no number from 0 to {}", lines_.number(), text(column), column,
         largest);
  return *value;
}

std::int32_t XperfRows::id(std::string_view column) const {
  return text(column) == "-1"
             ? -1
             : static_cast<std::int32_t>(number(column, std::numeric_limits<std::uint32_t>::max()));
}

std::uint64_t XperfRows::time_ns() const {
  return 1000 * number("TimeStamp", std::numeric_limits<std::int64_t>::max() / 1000);
}

XperfProcess XperfRows::process(std::string_view column) const {
  const std::string_view field = text(column);
  const std::size_t open = field.rfind('(');
  std::optional<std::int32_t> pid;
  if (open != std::string_view::npos && field.ends_with(')'))
    pid = parse_number<std::int32_t>(trim(field.substr(open + 1, field.size() - open - 2)));
  if (!pid) fail("line {} has '{}' where a process's name and (id) belong", lines_.number(), field);
  return {trim(field.substr(0, open)), *pid};
}

void XperfRows::split_fields(std::string_view line) {
  fields_.clear();
  for (std::size_t start = 0; start <= line.size();) {
    const std::size_t end = std::min(line.find(',', start), line.size());
    const std::string_view field = trim(line.substr(start, end - start));
    fields_.push_back(field.empty() ? line.substr(start, 0) : field);
    start = end + 1;
  }
}

// Gives the surplus fields back to the names that they were cut from. A process's name runs up to its "(id)",
// a function's up to the next "image!", and the last name of a row takes all that is left over.
void XperfRows::rejoin_names() {
  if (fields_.size() == columns_->size()) return;
  std::vector<std::pair<std::size_t, std::string_view>> names;
  for (const auto& [name, index] : *columns_)
    if (index > 0 && (name.ends_with("Function") || name.ends_with("(PID)") || name == "ThreadName"))
      names.emplace_back(index, name);
  std::sort(names.begin(), names.end());

  for (const auto& [index, name] : names) {
    const std::size_t limit = index + fields_.size() - columns_->size();
    const auto is_cut = [&, name = name, index = index](std::size_t last) {
      if (name.ends_with("(PID)")) return !fields_[last].ends_with(')');
      return index == names.back().first || fields_[last + 1].find('!') == std::string_view::npos;
    };
    std::size_t last = index;
    while (last < limit && is_cut(last)) ++last;
    fields_[index] = spanning(fields_[index], fields_[last]);
    const auto next = fields_.begin() + static_cast<std::ptrdiff_t>(index) + 1;
    fields_.erase(next, next + static_cast<std::ptrdiff_t>(last - index));
  }
}

}  // namespace cppbench::import
