#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/cases.h"

/// The helper's side of format/cases.h.
namespace cppbench::recording {

struct CaseFigure {
  std::string name;
  double value = 0;
  bool is_rate = false;
};

/// A case would not run, and said so.
struct Refusal {
  bool is_skip = false;
  std::string message;
};

/// What one process logged of one case.
struct LoggedCase {
  std::uint64_t id = 0;

  // If it was listed:
  std::optional<std::string> name;
  std::string scope;
  std::string family;
  std::vector<CaseFigure> arguments;
  bool has_threads = false;

  std::vector<format::cases::Batch> warm_ups;
  std::vector<format::cases::Batch> batches;
  std::vector<CaseFigure> counters;  // of the last batch
  double empty_loop_ns = 0;          // if it was calibrated
  std::optional<Refusal> refusal;
};

/// In the order in which the cases ran. A process may have been killed at any point of its log.
std::vector<LoggedCase> read_case_log(std::string_view log);

/// The logs of a job's ranks as one. A batch lasts as long as in the slowest rank, its CPU time adds up, and
/// the counters are the first rank's. With `only_whole`, a case that was timed in only some ranks is left
/// out.
std::vector<LoggedCase> read_case_logs(std::span<const std::string_view> logs, bool only_whole);

/// Where two orders have one id, the earlier holds.
std::string encode_orders(std::vector<format::cases::Order> orders);

}  // namespace cppbench::recording
