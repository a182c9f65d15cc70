#include "support/secrets.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <mutex>
#include <set>

#include "support/text.h"

namespace cppbench {
namespace {

constexpr std::string_view kHidden = "***";
// A shorter value would match innocent text.
constexpr std::size_t kShortestKnownSecret = 6;
constexpr std::size_t kShortestToken = 20;

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
}

/// "apiKey", "API_KEY" and "--api-key" all have the words API and KEY.
std::vector<std::string> words_of_name(std::string_view name) {
  std::string spaced;
  unsigned char previous = 0;
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) == 0 || (std::islower(previous) != 0 && std::isupper(letter) != 0))
      spaced += ' ';
    if (std::isalpha(letter) != 0) spaced += static_cast<char>(std::toupper(letter));
    previous = letter;
  }
  std::vector<std::string> words = split(spaced, ' ');
  std::erase(words, "");
  return words;
}

bool names_a_credential(std::string_view name) {
  constexpr std::array kEndings{"TOKEN",      "SECRET",     "SECRETS",     "PASSWORD", "PASSWD",
                                "PASSPHRASE", "CREDENTIAL", "CREDENTIALS", "APIKEY",   "AUTHORIZATION"};
  // These are common in other senses, as in KEY_SIZE, so they count only as the last word.
  constexpr std::array kLastWords{"KEY", "AUTH", "PASS", "PAT", "PWD", "COOKIE", "SIG"};
  const std::vector<std::string> words = words_of_name(name);
  const auto has_ending = [&](const std::string& word) {
    return std::any_of(kEndings.begin(), kEndings.end(), [&](auto ending) { return word.ends_with(ending); });
  };
  return std::any_of(words.begin(), words.end(), has_ending) ||
         (!words.empty() &&
          std::find(kLastWords.begin(), kLastWords.end(), words.back()) != kLastWords.end());
}

/// A switch or a size, as in USE_AUTH=1 or MAX_TOKEN=256, says what was measured and is no secret.
bool may_be_secret(std::string_view value) {
  constexpr std::array kSwitches{"", "ON", "OFF", "TRUE", "FALSE", "on", "off", "true", "false"};
  return std::find(kSwitches.begin(), kSwitches.end(), value) == kSwitches.end() &&
         (value.size() > 3 || !parse_number<int>(value));
}

class KnownSecrets {
 public:
  KnownSecrets() {
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view variable = *entry;
      learn(variable.substr(0, variable.find('=')), variable.substr(variable.find('=') + 1));
    }
  }

  void learn(std::string_view name, std::string_view value) {
    const bool is_place = value.starts_with('/') && access(std::string(value).c_str(), F_OK) == 0;
    if (value.size() < kShortestKnownSecret || is_place || !names_a_credential(name)) return;
    const std::scoped_lock lock(mutex_);
    values_.emplace(value);
  }

  void hide_in(std::string& text) {
    const std::scoped_lock lock(mutex_);
    // A value that begins with another goes first, or its end would be left.
    for (auto value = values_.rbegin(); value != values_.rend(); ++value)
      text = replaced(text, *value, kHidden);
  }

 private:
  std::mutex mutex_;
  std::set<std::string> values_;
};

KnownSecrets& known_secrets() {
  static KnownSecrets secrets;
  return secrets;
}

/// Where the value that begins at `start` ends. It may be quoted, and a build tool may have escaped its
/// quotes.
std::size_t end_of_value(std::string_view text, std::size_t start) {
  const std::size_t inside = std::min(text.find_first_not_of("\\\"'", start), text.size());
  if (inside == start) return std::min(text.find_first_of(" \t\r\n\"'", start), text.size());
  const std::size_t closing = text.find_first_of("\"'\n", inside);
  return std::min(text.find_first_not_of("\\\"'", std::min(closing, text.size())), text.size());
}

struct SecretSpan {
  std::size_t start = 0;
  std::size_t end = 0;
};

/// `start` is where "user:password@host" would begin.
SecretSpan password_in_url(std::string_view text, std::size_t start) {
  const std::string_view authority = text.substr(start, text.find_first_of("/ \t\r\n", start) - start);
  const std::size_t at = authority.rfind('@');
  if (at == std::string_view::npos) return {};
  if (const std::size_t colon = authority.find(':'); colon < at) return {start + colon + 1, start + at};
  return at >= kShortestToken ? SecretSpan{start, start + at} : SecretSpan{};
}

/// The secret that the name from `start` to `end` is, or announces.
SecretSpan secret_at_name(std::string_view text, std::size_t start, std::size_t end) {
  const std::string_view name = text.substr(start, end - start);
  const std::string_view rest = text.substr(end);
  if (rest.starts_with("://")) return password_in_url(text, end + 3);
  if (name.size() >= kShortestToken && starts_with_any(name, {"ghp_", "gho_", "ghs_", "ghu_", "github_pat_",
                                                              "glpat-", "xoxb-", "xoxp-", "AKIA"}))
    return {start, end};

  std::size_t value = 0;
  for (const std::string_view link : {"=", ":STRING=", ":UNINITIALIZED=", ":INTERNAL="})
    if (rest.starts_with(link) && !rest.starts_with("==")) value = end + link.size();
  if (rest.starts_with(' ') && !rest.starts_with(" -") && (name.starts_with("--") || name == "Bearer"))
    value = end + 1;
  // The D of a compiler's -DKEY is no part of the name.
  if (value == 0 || !(name == "Bearer" || names_a_credential(name.substr(name.starts_with("-D") ? 2 : 0))))
    return {};
  const std::size_t last = end_of_value(text, value);
  return may_be_secret(text.substr(value, last - value)) ? SecretSpan{value, last} : SecretSpan{};
}

}  // namespace

std::string without_secrets(std::string_view text) {
  std::string clean;
  std::size_t copied = 0;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::find_if_not(text.begin() + start, text.end(), is_name_letter) - text.begin();
    const SecretSpan secret = end > start ? secret_at_name(text, start, end) : SecretSpan{};
    if (secret.end > secret.start) {
      clean.append(text.substr(copied, secret.start - copied)).append(kHidden);
      copied = secret.end;
    }
    start = std::max({start + 1, end, copied});
  }
  clean.append(text.substr(copied));
  known_secrets().hide_in(clean);
  return clean;
}

std::vector<std::string> without_secrets(std::vector<std::string> words) {
  bool follows_option = false;
  for (std::string& word : words) {
    const std::size_t name_end = std::find_if_not(word.begin(), word.end(), is_name_letter) - word.begin();
    const bool announces =
        names_a_credential(word.substr(0, name_end).substr(word.starts_with("-D") ? 2 : 0));
    const bool is_option = announces && word.starts_with('-') && name_end == word.size();
    if (follows_option && !word.starts_with('-') && may_be_secret(word)) {
      word = kHidden;
    } else if (announces && word[name_end] == '=' && may_be_secret(word.substr(name_end + 1))) {
      word = word.substr(0, name_end + 1).append(kHidden);
    } else {
      word = without_secrets(word);
    }
    follows_option = is_option;
  }
  return words;
}

void learn_variable(std::string_view name, std::string_view value) { known_secrets().learn(name, value); }

}  // namespace cppbench
