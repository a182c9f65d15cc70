#include "agent/perf/records.h"

namespace cppbench::agent {
namespace {

// The general registers and the program counter, which come in the order of the mask's bits.
#if defined(__x86_64__)
constexpr std::uint64_t kPerfRegisterMask = 0xff01ff;
#elif defined(__i386__)
constexpr std::uint64_t kPerfRegisterMask = 0x1ff;
#elif defined(__aarch64__)
constexpr std::uint64_t kPerfRegisterMask = 0x1ffffffff;
#else
constexpr std::uint64_t kPerfRegisterMask = 0xffff;
#endif

#if defined(__x86_64__) || defined(__i386__)
constexpr format::RegisterOrder kPerfOrder64{
    16, 7, 8, false, {0, 3, 2, 1, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16}};
constexpr format::RegisterOrder kPerfOrder32{8, 4, 8, false, {0, 2, 3, 1, 7, 6, 4, 5}};
#else
constexpr format::RegisterOrder kPerfOrder64 = format::kAarch64Order;
constexpr format::RegisterOrder kPerfOrder32 = format::kArmOrder;
#endif

std::optional<format::Registers> take_perf_registers(PerfFields& fields) {
  const auto abi = fields.take<std::uint64_t>();
  if (abi == PERF_SAMPLE_REGS_ABI_NONE) return std::nullopt;
  std::uint64_t words[33] = {};
  const std::string_view bytes = fields.take_bytes(__builtin_popcountll(kPerfRegisterMask) * sizeof words[0]);
  std::memcpy(words, bytes.data(), bytes.size());
  if (abi == PERF_SAMPLE_REGS_ABI_32) return format::gather_registers(words, kPerfOrder32);
  // A 32-bit agent could not ask for all the registers of a 64-bit program.
  if (sizeof(void*) == 4) return std::nullopt;
  return format::gather_registers(words, kPerfOrder64);
}

}  // namespace

void ask_for_user_stacks(perf_event_attr& attributes) {
  attributes.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  attributes.sample_regs_user = kPerfRegisterMask;
  attributes.sample_stack_user = kPerfStackSize;
}

PerfSample parse_perf_sample(const PerfRecord& record, std::uint64_t sample_type) {
  PerfFields fields(record.body);
  PerfSample sample;
  if ((sample_type & PERF_SAMPLE_PERIOD) != 0) sample.period = fields.take<std::uint64_t>();
  if ((sample_type & PERF_SAMPLE_CALLCHAIN) != 0) {
    for (auto frames = fields.take<std::uint64_t>(); frames > 0; --frames) {
      const auto address = fields.take<std::uint64_t>();
      if (address < static_cast<std::uint64_t>(PERF_CONTEXT_MAX))
        sample.stack.kernel_frames.push_back(address);
    }
  }
  sample.stack.in_kernel = (record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
  sample.stack.registers = take_perf_registers(fields);
  const std::string_view reserved = fields.take_bytes(fields.take<std::uint64_t>());
  sample.stack.memory = reserved.substr(0, fields.take<std::uint64_t>());
  return sample;
}

}  // namespace cppbench::agent
