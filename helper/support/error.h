#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "support/secrets.h"
#include "support/user_paths.h"

namespace cppbench {

/// A failure that the user can understand. The text names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  explicit Error(std::string_view text) : std::runtime_error(without_secrets(with_users_paths(text))) {}
};

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

/// Fails with the text of `errno` appended.
template <typename... Args>
[[noreturn]] void fail_errno(fmt::format_string<Args...> format, Args&&... args) {
  const int cause = errno;
  fail("{}: {}", fmt::format(format, std::forward<Args>(args)...), std::strerror(cause));
}

}  // namespace cppbench
