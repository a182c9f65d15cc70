#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/warning.h"

/// The one stream that live and imported recordings both become.
namespace cppbench::recording {

enum class Architecture : std::uint8_t { unknown, x86_64, aarch64, x86, arm };

/// Something that can weigh a profile.
struct EventType {
  std::string name;      // "cpu-clock", "page-faults"
  bool is_time = false;  // weights are nanoseconds of CPU time
};

struct RecordingFacts {
  Architecture architecture = Architecture::unknown;
  std::string sampler;  // perf, timer, simpleperf or xperf; empty if nothing was sampled
  std::vector<EventType> events;
  bool samples_kernel = true;  // false: time in the kernel drew no samples
  bool has_waits = false;
  bool monotonic_clock = true;  // times are CLOCK_MONOTONIC
  Warnings notes;               // for the report, such as why the fallback sampler took over
};

struct Moment {
  std::uint64_t time_ns = 0;
  std::int32_t pid = 0;
  std::int32_t tid = 0;
  std::int32_t cpu = -1;
};

/// The pid of the kernel's mappings, which every process shares.
inline constexpr std::int32_t kKernelPid = -1;

/// Executable memory. It replaces whatever the process had in that range.
struct Mapping {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t file_offset = 0;
  std::string path;      // on the recorded machine; "[vdso]" and the like, or empty for anonymous memory
  std::string build_id;  // hex; empty if not known
};

/// User-mode registers, by DWARF number.
struct Registers {
  std::array<std::uint64_t, 32> values{};
  std::uint32_t known = 0;  // one bit for each
  std::uint64_t pc = 0;
};

/// A frame that the recorder had already named.
struct NamedFrame {
  std::string_view module;
  std::string_view function;
};

/// A stack in whichever forms it was recorded. Frames go leaf first; the spans last for one call.
struct Stack {
  /// The leaf's address, then return addresses. With `registers`, only the frames in the kernel.
  std::span<const std::uint64_t> addresses;
  const Registers* registers = nullptr;
  std::string_view memory;  // from the stack pointer upwards
  std::span<const NamedFrame> named;
  bool in_kernel = false;
};

/// When an event fell, in a program that has the probe. All else is `measured`.
enum class Phase : std::uint8_t {
  measured,
  before_main,
  after_main,
  excluded,  // the program uses CPPBENCH_START, and this lies outside
};

struct Sample {
  Moment at;
  Stack stack;
  std::uint32_t event = 0;  // index into RecordingFacts::events
  std::uint64_t weight = 0;
  Phase phase = Phase::measured;
};

struct SystemCall {
  Moment at;
  Stack stack;
  std::string_view name;
  std::uint64_t duration_ns = 0;
  bool failed = false;
  Phase phase = Phase::measured;
};

/// Time for which a thread was blocked, and where.
struct Wait {
  Moment at;
  Stack stack;
  std::uint64_t duration_ns = 0;
  Phase phase = Phase::measured;
};

enum class ThreadState : std::uint8_t { running, runnable, blocked };

struct GeneratedCode {
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  std::string name;
  std::string domain;
  std::optional<std::uint64_t> guest_address;
};

/// Symbols that came with the recording, for a file that we may not have.
struct EmbeddedSymbols {
  struct Symbol {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::string name;
  };
  std::string path;
  /// A file offset and the address that it is loaded at. Without the offset, a mapping starts at the address.
  std::optional<std::uint64_t> text_offset;
  std::uint64_t text_address = 0;
  bool absolute = false;  // addresses are run-time ones, as the kernel's are
  std::vector<Symbol> symbols;
};

/// Receives facts() first, then everything else in time order.
class EventSink {
 public:
  virtual ~EventSink() = default;

  virtual void facts(const RecordingFacts& /*facts*/) {}
  virtual void symbols(const EmbeddedSymbols& /*symbols*/) {}
  /// The bytes of a mapping that has no file, such as "[vdso]".
  virtual void image(std::string_view /*path*/, std::string_view /*bytes*/) {}

  /// A fresh run of the program: every earlier process is gone.
  virtual void run_started() {}
  /// A new thread or, if the pids differ, a new process with a copy of the parent's mappings.
  virtual void forked(const Moment& /*child*/, std::int32_t /*parent_pid*/, std::int32_t /*parent_tid*/) {}
  virtual void executed(const Moment& /*at*/) {}
  virtual void thread_named(const Moment& /*at*/, std::string_view /*name*/) {}
  virtual void thread_switched(const Moment& /*at*/, ThreadState /*state*/) {}
  virtual void thread_ended(const Moment& /*at*/) {}

  virtual void mapped(const Moment& /*at*/, const Mapping& /*mapping*/) {}
  virtual void code_loaded(const Moment& /*at*/, const GeneratedCode& /*code*/) {}
  virtual void code_unloaded(const Moment& /*at*/, std::uint64_t /*start*/, std::uint64_t /*size*/) {}

  virtual void sample(const Sample& /*sample*/) {}
  virtual void system_call(const SystemCall& /*call*/) {}
  virtual void wait(const Wait& /*wait*/) {}
  virtual void lost(std::uint64_t /*samples*/) {}
  /// Like RecordingFacts::notes, for what only turns up on the way.
  virtual void note(const Warning& /*warning*/) {}
};

}  // namespace cppbench::recording
