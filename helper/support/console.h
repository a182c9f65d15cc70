#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/warning.h"

/// Results go to stdout; progress, warnings and errors go to stderr.
namespace cppbench::console {

enum class Style : std::uint8_t { bold, dim, red, green, yellow, cyan };

/// Fills the place of a standard stream that our parent has closed. Otherwise the next file to be opened
/// would take its number, and receive what is printed.
void reserve_standard_streams();

/// Colours the text if stdout is a terminal and NO_COLOR is not set.
std::string styled(Style style, std::string_view text);

/// The terminal's columns, or a width that suits a log.
std::size_t width();

/// Writes finished text. Whoever composes it passes users' text through printable().
void print(std::string_view text);
/// The errno of the first print() that failed, or 0. A failure stops no command, whose report is still worth
/// writing, so the exit status must tell of it.
int print_error();

/// A line that says what is happening, such as "Building the timed variant".
void status(std::string_view text);
/// Holds status lines back from a log, for a test whose first line must carry its result.
void silence_status();

/// One line that a terminal redraws. A log gets a plain line at most every few seconds.
void progress(std::string_view text);
void end_progress();

void warning(const Warning& warning);
void error(std::string_view text);

}  // namespace cppbench::console
