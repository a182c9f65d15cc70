#pragma once

#include <cstring>

#include "agent/perf/ring.h"
#include "agent/record/event_file.h"

namespace cppbench::agent {

/// Reads a record's fields in order.
class PerfFields {
 public:
  explicit PerfFields(std::string_view body) : rest_(body) {}

  template <typename Field>
  Field take() {
    Field field{};
    const std::string_view bytes = take_bytes(sizeof field);
    std::memcpy(&field, bytes.data(), bytes.size());
    return field;
  }
  std::string_view take_bytes(std::size_t size) {
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(bytes.size());
    return bytes;
  }
  /// The text that ends a record.
  std::string_view text() const { return rest_.substr(0, rest_.find('\0')); }

 private:
  std::string_view rest_;
};

/// The kernel fits a sample into 64 KiB, whatever is asked for.
inline constexpr std::uint32_t kPerfStackSize = 65528;

/// Makes the event's samples carry what DWARF unwinding needs.
void ask_for_user_stacks(perf_event_attr& attributes);

struct PerfSample {
  std::uint64_t period = 0;  // if it was asked for
  StackView stack;
};
PerfSample parse_perf_sample(const PerfRecord& record, std::uint64_t sample_type);

}  // namespace cppbench::agent
