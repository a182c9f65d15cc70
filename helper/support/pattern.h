#pragma once

#include <regex.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace cppbench {

/// A regular expression that a user wrote: POSIX extended, with \d, \s and \w. `^` and `$` match at each
/// line.
class Pattern {
 public:
  /// Fails with `origin`, such as "CASES", and what is wrong.
  Pattern(const std::string& expression, const std::string& origin);

  std::size_t groups() const { return compiled_->re_nsub; }

  /// For regcomp() elsewhere.
  const std::string& posix() const { return posix_; }

  /// The first match, followed by its groups.
  std::optional<std::vector<std::string>> search(const std::string& text) const;

 private:
  std::string posix_;
  std::shared_ptr<regex_t> compiled_;
};

/// The expression that matches this text and no other.
std::string exact_pattern(const std::string& text);

}  // namespace cppbench
