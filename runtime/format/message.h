#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// The conversation between the helper and the agent: one message a line, `verb key=value key=value`.
/// A key is repeated for a list. Values are escaped down to visible ASCII, so any bytes survive adb and a
/// terminal.
///
///   agent                        helper
///   @hello version=
///                                define ...          no reply; programs are numbered from 0
///                                time | record | observe ...
///                                stop                ends an observation
///   @run ...   for each run
///   @error text=                 if the request failed
///   @end
///
/// The helper ignores lines without "@", such as a loader's warnings. Closing stdin ends the agent.
namespace cppbench::format {

inline constexpr int kConversationVersion = 1;
inline constexpr char kReplyMark = '@';

class Message {
 public:
  explicit Message(std::string verb) : verb_(std::move(verb)) {}

  /// Nothing if the line is malformed.
  static std::optional<Message> parse(std::string_view line) {
    while (!line.empty() && (line.back() == '\r' || line.back() == '\n')) line.remove_suffix(1);
    Message message{std::string(take_until(' ', line))};
    while (!line.empty()) {
      std::string_view field = take_until(' ', line);
      if (field.find('=') == std::string_view::npos) return std::nullopt;
      const std::string_view key = take_until('=', field);
      std::optional<std::string> value = unescape(field);
      if (!value) return std::nullopt;
      message.fields_.emplace_back(key, std::move(*value));
    }
    return message;
  }

  /// With its line end.
  std::string line() const {
    std::string text = verb_;
    for (const auto& [key, value] : fields_) {
      text.append(" ").append(key).append("=");
      append_escaped(value, text);
    }
    return text += '\n';
  }

  Message& add(std::string_view key, std::string_view value) {
    fields_.emplace_back(key, value);
    return *this;
  }
  Message& add(std::string_view key, std::int64_t value) { return add(key, std::to_string(value)); }
  template <typename List>
  Message& add_each(std::string_view key, const List& values) {
    for (const auto& value : values) add(key, value);
    return *this;
  }

  /// Replaces every value that the key has.
  template <typename Value>
  Message& set(std::string_view key, const Value& value) {
    const auto has_key = [&](const auto& field) { return field.first == key; };
    fields_.erase(std::remove_if(fields_.begin(), fields_.end(), has_key), fields_.end());
    return add(key, value);
  }

  const std::string& verb() const { return verb_; }
  bool has(std::string_view key) const { return find(key) != nullptr; }

  /// An absent key reads as empty, or as 0.
  std::string text(std::string_view key) const { return has(key) ? *find(key) : std::string(); }
  std::int64_t number(std::string_view key) const { return to_number(text(key)); }
  /// The message whose line() is the value.
  Message nested(std::string_view key) const { return parse(text(key)).value_or(Message("")); }

  std::vector<std::string> texts(std::string_view key) const {
    std::vector<std::string> values;
    for (const auto& [name, value] : fields_) {
      if (name == key) values.push_back(value);
    }
    return values;
  }
  std::vector<int> numbers(std::string_view key) const {
    std::vector<int> values;
    for (const std::string& value : texts(key)) values.push_back(static_cast<int>(to_number(value)));
    return values;
  }

 private:
  const std::string* find(std::string_view key) const {
    for (const auto& [name, value] : fields_) {
      if (name == key) return &value;
    }
    return nullptr;
  }

  static std::int64_t to_number(std::string_view text) {
    std::int64_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
  }

  static std::string_view take_until(char separator, std::string_view& text) {
    const std::string_view head = text.substr(0, text.find(separator));
    text.remove_prefix(head.size() < text.size() ? head.size() + 1 : head.size());
    return head;
  }

  static void append_escaped(std::string_view value, std::string& text) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    for (const unsigned char byte : value) {
      if (byte > ' ' && byte < '~' && byte != '%') {
        text += static_cast<char>(byte);
      } else {
        text += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
      }
    }
  }

  static std::optional<std::string> unescape(std::string_view text) {
    std::string value;
    for (std::size_t index = 0; index < text.size(); ++index) {
      auto byte = static_cast<unsigned char>(text[index]);
      if (byte == '%') {
        const char* digits = text.data() + index + 1;
        index += 2;
        if (index >= text.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2)
          return std::nullopt;
      }
      value += static_cast<char>(byte);
    }
    return value;
  }

  std::string verb_;
  std::vector<std::pair<std::string, std::string>> fields_;
};

}  // namespace cppbench::format
