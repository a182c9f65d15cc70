#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Reports and logs get published, so nothing that looks like a credential may reach them. Errors and
/// warnings pass through here by themselves.
namespace cppbench {

/// The text with *** in place of a password in a URL, the value of a definition or option that is named like
/// a credential, a token of a well-known shape, and the value of any such variable that is known.
std::string without_secrets(std::string_view text);

/// The same for a command's words, where a value may hold spaces or be the word after its option.
std::vector<std::string> without_secrets(std::vector<std::string> words);

/// Makes a variable known, so that its value is hidden wherever it turns up, if its name is that of a
/// credential. Those of our own environment are known from the start.
void learn_variable(std::string_view name, std::string_view value);

}  // namespace cppbench
