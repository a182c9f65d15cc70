#include "agent/conversation.h"

#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>

#include "agent/guard.h"

namespace cppbench::agent {

Conversation::Conversation(Partner partner) : partner_(partner) {
  const sigset_t signals = awaited_signals();
  signals_ = Descriptor(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!signals_) fail_errno("cannot wait for signals");
}

format::Message Conversation::next_request() {
  std::vector<pollfd> nothing_else;
  std::size_t end = 0;
  while ((end = input_.find('\n')) == std::string::npos) wait(nothing_else, kNever);
  auto request = format::Message::parse(std::string_view(input_).substr(0, end));
  input_.erase(0, end + 1);
  if (!request) throw Failure("the agent received a malformed request");
  return std::move(*request);
}

void Conversation::reply(const format::Message& message) { replies_.push_back(message); }

void Conversation::flush() {
  std::string lines;
  for (const format::Message& reply : take_replies()) lines += format::kReplyMark + reply.line();
  if (!write_all(STDOUT_FILENO, lines)) throw Hangup{};
}

void Conversation::wait(std::vector<pollfd>& descriptors, Nanoseconds deadline) {
  const std::size_t ours = descriptors.size();
  descriptors.push_back({signals_.get(), POLLIN, 0});
  descriptors.push_back({partner_ == Partner::helper ? STDIN_FILENO : -1, POLLIN, 0});
  const Nanoseconds left = std::clamp<Nanoseconds>(deadline - now_ns(), 0, 3600 * kSecond);
  const timespec timeout{static_cast<time_t>(left / kSecond), static_cast<long>(left % kSecond)};
  ppoll(descriptors.data(), descriptors.size(), &timeout, nullptr);
  if (descriptors[ours].revents != 0) read_signals();
  if (descriptors[ours + 1].revents != 0) read_input();
  descriptors.resize(ours);
}

bool Conversation::stop_requested() const { return input_.rfind("stop", 0) == 0; }

void Conversation::read_signals() {
  signalfd_siginfo signal{};
  if (read(signals_.get(), &signal, sizeof signal) <= 0 || signal.ssi_signo == SIGCHLD) return;
  if (partner_ == Partner::helper) throw Hangup{};
  input_ = "stop";
}

void Conversation::read_input() {
  char block[4096];
  const ssize_t size = read(STDIN_FILENO, block, sizeof block);
  if (size <= 0) throw Hangup{};
  input_.append(block, size);
}

}  // namespace cppbench::agent
