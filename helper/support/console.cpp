#include "support/console.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <optional>

#include "support/interrupt.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::console {
namespace {

constexpr std::size_t kLogWidth = 120;
constexpr std::chrono::seconds kLogProgressInterval{5};

int stdout_error = 0;
bool status_silenced = false;
bool progress_drawn = false;
std::optional<std::chrono::steady_clock::time_point> progress_logged;

bool is_terminal(int fd) { return isatty(fd) != 0 && environment_variable("TERM") != "dumb"; }

std::string styled_for(int fd, Style style, std::string_view text) {
  constexpr std::array kCodes{1, 2, 31, 32, 33, 36};
  if (!is_terminal(fd) || environment_variable("NO_COLOR")) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<std::size_t>(style)], text);
}

/// Returns the errno of a failure, or 0.
int emit(int fd, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(fd, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN && !interrupt_pending()) {  // some parents hand us a pipe that does not block
      pollfd room{fd, POLLOUT, 0};
      poll(&room, 1, -1);
    } else if (errno != EINTR || interrupt_pending()) {
      return errno;
    }
  }
  return 0;
}

void emit_labelled(Style style, std::string_view label, std::string_view text) {
  end_progress();
  emit(STDERR_FILENO, fmt::format("{} {}\n", styled_for(STDERR_FILENO, style, label), printable_lines(text)));
}

}  // namespace

void reserve_standard_streams() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // It gets the lowest free number. Being read-only, it still refuses what is printed.
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

std::string styled(Style style, std::string_view text) { return styled_for(STDOUT_FILENO, style, text); }

std::size_t width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kLogWidth;
}

void print(std::string_view text) {
  end_progress();
  if (stdout_error == 0) stdout_error = emit(STDOUT_FILENO, text);
}

int print_error() { return stdout_error; }

void status(std::string_view text) {
  if (!status_silenced) emit_labelled(Style::dim, "--", text);
}

void silence_status() { status_silenced = true; }

void progress(std::string_view text) {
  if (is_terminal(STDERR_FILENO)) {
    emit(STDERR_FILENO, fmt::format("\r{:.{}}\x1b[K", printable(text), width() - 1));
    progress_drawn = true;
    return;
  }
  const auto now = std::chrono::steady_clock::now();
  if (now - progress_logged.value_or(now) >= kLogProgressInterval) status(text);
  if (!progress_logged) progress_logged = now;
}

void end_progress() {
  if (progress_drawn) emit(STDERR_FILENO, "\r\x1b[K");
  progress_drawn = false;
  progress_logged.reset();
}

void warning(const Warning& warning) { emit_labelled(Style::yellow, "warning:", warning.text); }

void error(std::string_view text) { emit_labelled(Style::red, "cppbench: error:", text); }

}  // namespace cppbench::console
