#include "report/page/data_block.h"

#include "report/gzip.h"
#include "support/error.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

/// Up to here a block stays plain, so that an ordinary page can be searched with grep.
constexpr std::size_t kLargestPlainBlock = 2 << 20;
constexpr std::string_view kBlockEnd = "</script>";

std::string block_opening(std::string_view id, std::string_view stamp) {
  return fmt::format(R"(<script id="{}" data-stamp="{}" )", id, stamp);
}

/// In JSON a `<` can only be inside a string, where it has another spelling.
std::string without_less_than(std::string_view json) {
  std::string safe;
  for (std::size_t at = json.find('<'); at != std::string_view::npos; at = json.find('<')) {
    safe.append(json.substr(0, at)).append("\\u003c");
    json.remove_prefix(at + 1);
  }
  safe.append(json);
  return safe;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve(bytes.size() / 3 * 4 + 4);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0);
    for (std::size_t i = 0; i < 4; ++i) text += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

}  // namespace

std::string data_block(std::string_view id, const Json& data, std::string_view stamp) {
  const std::string json = dump_json(data, -1);
  const bool plain = json.size() <= kLargestPlainBlock;
  return fmt::format(R"({}type="{}">{}{})", block_opening(id, stamp),
                     plain ? "application/json" : "text/plain",
                     plain ? without_less_than(json) : base64(gzipped(json)), kBlockEnd);
}

std::optional<std::string> find_data_block(const fs::path& page, std::string_view id,
                                           std::string_view stamp) {
  if (!fs::is_regular_file(page)) return std::nullopt;
  const std::string text = read_file(page);
  const std::size_t begin = text.find(block_opening(id, stamp));
  const std::size_t end = text.find(kBlockEnd, begin);
  if (end == std::string::npos) return std::nullopt;
  return text.substr(begin, end + kBlockEnd.size() - begin);
}

}  // namespace cppbench::report
