#include "recording/case_log.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "support/error.h"

namespace cppbench::recording {
namespace {

using format::cases::Entry;

[[noreturn]] void fail_as_damaged_log() {
  fail("the log of the cases is damaged; the program may have overwritten memory that is not its own");
}

format::cases::Batch batch_in(std::string_view text) {
  format::cases::Batch batch{};
  if (text.size() != sizeof batch) fail_as_damaged_log();
  std::memcpy(&batch, text.data(), sizeof batch);
  if (batch.asked == 0 || batch.iterations == 0) fail_as_damaged_log();
  return batch;
}

void add_log_entry(const format::cases::EntryHeader& header, std::string_view text, LoggedCase& logged) {
  switch (header.kind) {
    case Entry::name:
      logged.name = text;
      return;
    case Entry::scope:
      logged.scope = text;
      return;
    case Entry::family:
      logged.family = text;
      return;
    case Entry::argument:
      return logged.arguments.push_back({std::string(text), header.value});
    case Entry::threads:
      logged.has_threads = header.value > 1;
      return;
    case Entry::counter:
    case Entry::rate:
      return logged.counters.push_back({std::string(text), header.value, header.kind == Entry::rate});
    case Entry::skipped:
    case Entry::failed:
      logged.refusal = {header.kind == Entry::skipped, std::string(text)};
      return;
    case Entry::warm_up:
    case Entry::batch:
      logged.counters.clear();
      return (header.kind == Entry::batch ? logged.batches : logged.warm_ups).push_back(batch_in(text));
    case Entry::empty_loop:
      logged.empty_loop_ns = header.value;
      return;
  }
  fail_as_damaged_log();
}

void add_batches_of_rank(const std::vector<format::cases::Batch>& more,
                         std::vector<format::cases::Batch>& all) {
  all.resize(std::min(all.size(), more.size()));
  for (std::size_t index = 0; index < all.size(); ++index) {
    format::cases::Batch& batch = all[index];
    const format::cases::Batch& other = more[index];
    batch.time_ns = std::max(batch.time_ns, other.time_ns);
    batch.cpu_ns = batch.cpu_ns < 0 || other.cpu_ns < 0 ? -1 : batch.cpu_ns + other.cpu_ns;
    batch.loop_ns = std::max(batch.loop_ns, other.loop_ns);
    batch.whole_ns = std::max(batch.whole_ns, other.whole_ns);
    batch.was_starved |= other.was_starved;
  }
}

}  // namespace

std::vector<LoggedCase> read_case_log(std::string_view log) {
  std::vector<LoggedCase> cases;
  for (format::cases::EntryHeader header{}; log.size() >= sizeof header;
       log.remove_prefix(header.text_size)) {
    std::memcpy(&header, log.data(), sizeof header);
    log.remove_prefix(sizeof header);
    if (header.text_size > log.size()) break;
    if (cases.empty() || cases.back().id != header.id) cases.push_back({.id = header.id});
    add_log_entry(header, log.substr(0, header.text_size), cases.back());
  }
  return cases;
}

std::vector<LoggedCase> read_case_logs(std::span<const std::string_view> logs, bool only_whole) {
  std::vector<LoggedCase> cases;
  std::map<std::uint64_t, std::size_t> indices;
  std::map<std::uint64_t, std::size_t> ranks_that_reached;
  for (const std::string_view log : logs) {
    for (LoggedCase& logged : read_case_log(log)) {
      ++ranks_that_reached[logged.id];
      const auto [index, is_new] = indices.try_emplace(logged.id, cases.size());
      if (is_new) {
        cases.push_back(std::move(logged));
        continue;
      }
      LoggedCase& all = cases[index->second];
      add_batches_of_rank(logged.warm_ups, all.warm_ups);
      add_batches_of_rank(logged.batches, all.batches);
      if (!all.refusal) all.refusal = std::move(logged.refusal);
    }
  }
  std::erase_if(cases, [&](const LoggedCase& logged) {
    return only_whole && !logged.refusal && !logged.name && ranks_that_reached[logged.id] < logs.size();
  });
  return cases;
}

std::string encode_orders(std::vector<format::cases::Order> orders) {
  std::stable_sort(orders.begin(), orders.end(), [](auto& a, auto& b) { return a.id < b.id; });
  orders.erase(std::unique(orders.begin(), orders.end(), [](auto& a, auto& b) { return a.id == b.id; }),
               orders.end());
  return {reinterpret_cast<const char*>(orders.data()), orders.size() * sizeof(format::cases::Order)};
}

}  // namespace cppbench::recording
