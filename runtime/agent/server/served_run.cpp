#include "agent/server/served_run.h"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "agent/server/sockets.h"

namespace cppbench::agent {
namespace {

/// After READY, a server gets the timeout divided by this to finish its start-up and wait for requests.
constexpr int kTimeoutsPerTimeToSettle = 12;
/// One that was busy for all of that time polls, and its later runs wait only this long.
constexpr Nanoseconds kTimeForPollerToSettle = 200 * kMillisecond;

/// A client may tell its server to quit, and then ends soon after it.
constexpr Nanoseconds kLongestFarewell = 250 * kMillisecond;

constexpr Nanoseconds kLeastTimeToShutDown = 10 * kSecond;
constexpr Nanoseconds kTimeForWorkersToEnd = kSecond;
constexpr Nanoseconds kIdleCheckInterval = 200 * kMicrosecond;

/// Where this agent's servers have listened, to explain a later one that cannot start.
std::set<std::string> known_addresses;

std::set<std::vector<std::string>> commands_that_poll;

void add_numbers_in(const CommandLine& command, std::set<std::string>& numbers) {
  constexpr char kDigits[] = "0123456789";
  constexpr std::uint64_t kFirstUsersPort = 1024;
  for (std::size_t index = 1; index < command.arguments.size(); ++index) {
    const std::string& word = command.arguments[index];
    for (std::size_t at = word.find_first_of(kDigits); at != std::string::npos;
         at = word.find_first_of(kDigits, word.find_first_not_of(kDigits, at))) {
      const std::uint64_t number = leading_number(std::string_view(word).substr(at));
      if (number >= kFirstUsersPort) numbers.insert(std::to_string(number));
    }
  }
}

bool exited_with(const ProcessEnd& end, int code) {
  return WIFEXITED(end.status) && WEXITSTATUS(end.status) == code;
}

}  // namespace

ServedRun::ServedRun(const Parts& parts, pid_t server, std::vector<pid_t> strangers)
    : parts_(parts), program_(parts.request.program), server_(server), strangers_(std::move(strangers)) {
  for (OutputPipe* pipe : {&client_output_, &client_errors_})
    pipe->keep(kCapturedBytesAtEachEnd, kCapturedBytesAtEachEnd);
}

Run ServedRun::run() && {
  run_.load = {server_};
  run_.began = now_ns();
  run_.failure = become_ready();
  run_.end.time = now_ns();
  if (!run_.failure) run_.failure = bear_load();
  if (!run_.failure) run_.failure = shut_down();

  const std::string of_client = client_output_.take() + '\n' + client_errors_.take();
  if (run_.failure) {
    const bool is_clients = run_.failure->has("command");
    if (!is_clients) run_.failure->add("command", "server");
    run_.failure->add("errors",
                      end_of_errors(is_clients ? of_client : parts_.output.take() + parts_.errors.take()));
  }
  if (program_.captures_output) run_.output = of_client;
  return std::move(run_);
}

ServedRun::Verdict ServedRun::become_ready() {
  const bool is_ready = await_readiness();
  if (server_end_) {
    format::Message failure = early_end("starting");
    // A server that cannot bind exits, or aborts on an exception. Any other signal has another cause.
    if (!WIFSIGNALED(server_end_->status) || WTERMSIG(server_end_->status) == SIGABRT)
      name_taken_port(failure);
    return failure;
  }
  if (!is_ready) {
    const char* unmet = !program_.ready.empty()                 ? "never_ready"
                        : listening_addresses(family()).empty() ? "never_listens"
                                                                : "never_rests";
    return failed_run(unmet).add("timeout_ns", program_.timeout);
  }
  if (parts_.control.shared().run.main_began_ns == 0) return failed_run("no_main");
  if (const auto port = port_shared_with_stranger(family()))
    return failed_run("shared_port").add("address", *port);
  if (known_addresses.empty()) {
    for (std::string& address : listening_addresses(family())) known_addresses.insert(std::move(address));
  }
  return std::nullopt;
}

bool ServedRun::await_readiness() {
  const Nanoseconds deadline = now_ns() + program_.timeout;
  if (program_.ready.empty()) {
    // Many a server opens its socket first and loads its data then, while connections would queue.
    ever_rests_ = true;
    return wait_until(deadline, 2 * kMillisecond, [&] {
      return server_end_ ||
             (is_idle(family()) && !listening_addresses(family()).empty() && is_idle(family()));
    });
  }
  const ReadyLine line(program_.ready, parts_.output, parts_.errors);
  if (!wait_until(deadline, kMillisecond, [&] { return server_end_ || line.was_seen(); })) return false;
  const std::vector<std::string>& command = program_.command.arguments;
  const Nanoseconds patience = commands_that_poll.count(command) != 0
                                   ? kTimeForPollerToSettle
                                   : program_.timeout / kTimeoutsPerTimeToSettle;
  ever_rests_ = wait_until(now_ns() + patience, kIdleCheckInterval, [&] { return is_idle(family()); });
  if (!ever_rests_) commands_that_poll.insert(command);
  return true;
}

ServedRun::Verdict ServedRun::bear_load() {
  forget_peaks(family());
  const FamilyUsage before = FamilyUsage::of(family());
  Spawner::Request request{
      program_, program_.load, nullptr, -1, client_output_.writer(), client_errors_.writer(), {}};
  request.is_pinned = false;
  set_load(true, run_.began = now_ns());
  client_ = parts_.spawner.start(request).pid;
  strangers_.push_back(client_);
  for (Watcher* watcher : parts_.watchers) watcher->stranger_started(client_);

  const Nanoseconds deadline = run_.began + program_.timeout;
  wait_until(deadline, kSecond, [&] { return client_end_ || server_end_; });
  if (server_end_ && exited_with(*server_end_, program_.expected_exit))
    wait_until(now_ns() + kLongestFarewell, kSecond, [&] { return client_end_.has_value(); });
  run_.end.time = client_end_ ? client_end_->time : now_ns();
  // A client need not wait for answers, and what it has asked for is still the server's work.
  const bool has_finished =
      !client_end_ || !ever_rests_ || is_idle(family()) || wait_until(deadline, kIdleCheckInterval, [&] {
        run_.end.time = now_ns();
        return is_idle(family());
      });
  set_load(false, run_.end.time);

  Verdict of_client = judge_end(parts_.spawner, request, client_end_, 0, program_.timeout);
  // A client may notice a crash before we do, and the crash is then the cause.
  if (of_client) wait_until(now_ns() + kLongestFarewell, kSecond, [&] { return server_end_.has_value(); });
  if (server_end_ && (of_client || !exited_with(*server_end_, program_.expected_exit)))
    return early_end("serving");
  if (of_client) return of_client->add("command", "client");
  if (!has_finished) return failed_run("still_busy").add("timeout_ns", program_.timeout);
  account(before, *client_end_);
  return std::nullopt;
}

void ServedRun::set_load(bool is_on, Nanoseconds time) {
  __atomic_store_n(&parts_.control.shared().run.open_regions, is_on ? 1 : 0, __ATOMIC_RELAXED);
  for (Watcher* watcher : parts_.watchers) watcher->load_changed(is_on, time);
}

void ServedRun::account(const FamilyUsage& before, const ProcessEnd& client) {
  const FamilyUsage after = server_end_ ? FamilyUsage::of(server_end_->usage) : FamilyUsage::of(family());
  run_.end.usage = after.since(before);
  peak_is_incomplete_ = after.peak_kib == 0 || after.faults_of_reaped > before.faults_of_reaped;

  // The client's own CPU time is none of the server's, except as far as the server worked meanwhile.
  const Nanoseconds elapsed = run_.end.time - run_.began;
  const Nanoseconds left_by_client = elapsed - FamilyUsage::of(client.usage).cpu;
  parts_.control.shared().run.region_ns = std::max(left_by_client, std::min(run_.cpu_time(), elapsed));
}

ServedRun::Verdict ServedRun::shut_down() {
  kill(-server_, SIGTERM);
  const Nanoseconds grace = std::clamp(kLeastTimeToShutDown, program_.timeout / 6, program_.timeout);
  if (!wait_until(now_ns() + grace, kSecond, [&] { return server_end_.has_value(); }))
    return failed_run("ignores_term").add("timeout_ns", grace);
  const ProcessEnd& end = *server_end_;
  run_.load->was_killed = WIFSIGNALED(end.status) && WTERMSIG(end.status) == SIGTERM;
  if (!run_.load->was_killed && !exited_with(end, program_.expected_exit) && !exited_with(end, 128 + SIGTERM))
    return early_end("ending");
  // Only the kernel's final account knows of processes that have ended.
  if (peak_is_incomplete_) run_.end.usage.ru_maxrss = std::max(run_.end.usage.ru_maxrss, end.usage.ru_maxrss);

  if (!wait_until(now_ns() + kTimeForWorkersToEnd, kMillisecond, [&] { return family().empty(); })) {
    const std::vector<std::string> held = listening_addresses(family());
    if (!held.empty()) return failed_run("left_listener").add("address", held.front());
    run_.leftovers.has_others = true;
  }
  // Being ended by us is this program's orderly end, and what it recorded is whole.
  parts_.control.shared().run.main_ended_ns = run_.end.time;
  return std::nullopt;
}

format::Message ServedRun::early_end(std::string_view stage) const {
  constexpr int kNoCode = -1;
  return judge_end(parts_.spawner, parts_.request, server_end_, kNoCode, 0)->add("stage", stage);
}

void ServedRun::name_taken_port(format::Message& failure) const {
  std::set<std::string> suspects = known_addresses;
  add_numbers_in(program_.command, suspects);
  add_numbers_in(program_.load, suspects);
  const std::vector<std::string> own = listening_addresses(family());
  if (!own.empty()) return;
  std::optional<Socket> holder;
  for (const Socket& socket : all_sockets()) {
    if (suspects.count(socket.address) != 0 && (!holder || socket.state < holder->state)) holder = socket;
  }
  if (holder)
    failure.add("address", holder->address)
        .add("is_closing", holder->state == Socket::State::closing ? 1 : 0);
}

bool ServedRun::wait_until(Nanoseconds deadline, Nanoseconds interval,
                           const std::function<bool()>& condition) {
  Watchers all = parts_.watchers;
  all.insert(all.end(), {&parts_.output, &parts_.errors, &client_output_, &client_errors_});
  std::vector<pollfd> descriptors;
  while (!condition()) {
    if (now_ns() >= deadline) return false;
    descriptors.clear();
    collect_and_wait(parts_.conversation, all, descriptors, std::min(deadline, now_ns() + interval));
    while (const std::optional<ProcessEnd> end = report_changes(parts_.watchers, {server_, client_}))
      (end->pid == server_ ? server_end_ : client_end_) = end;
  }
  return true;
}

}  // namespace cppbench::agent
