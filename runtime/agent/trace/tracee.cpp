#include "agent/trace/tracee.h"

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace cppbench::agent {
namespace {

/// Where things are in the kernel's set of general registers.
struct RegisterSet {
  format::RegisterOrder order;
  std::size_t words;
  std::size_t call_number;
  std::size_t third_argument;
  std::size_t result;
};

#if defined(__x86_64__) || defined(__i386__)
constexpr bool kRestartIsDecidedAfterStop = true;
constexpr RegisterSet kRegisterSet64{
    {16, 7, 16, false, {10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0}}, 27, 15, 12, 10};
constexpr RegisterSet kRegisterSet32{{8, 4, 12, false, {6, 1, 2, 0, 15, 5, 3, 4}}, 17, 11, 2, 6};
#else
constexpr bool kRestartIsDecidedAfterStop = false;
constexpr RegisterSet kRegisterSet64{format::kAarch64Order, 34, 8, 2, 0};
constexpr RegisterSet kRegisterSet32{format::kArmOrder, 18, 7, 2, 0};
#endif

constexpr std::size_t kMostRegisters = 34;

/// The kernel says by the size which of the two sets the thread has.
struct RawRegisters {
  std::uint64_t bytes[kMostRegisters];
  iovec extent{bytes, sizeof bytes};

  bool transfer(int request, pid_t tid) {
    return syscall(SYS_ptrace, request, tid, NT_PRSTATUS, &extent) == 0;
  }
  bool is_64_bit() const { return extent.iov_len == kRegisterSet64.words * sizeof(std::uint64_t); }
};

template <typename Word>
TraceeState interpret_registers(const RawRegisters& raw, const RegisterSet& set) {
  Word words[kMostRegisters];
  std::memcpy(words, raw.bytes, sizeof words);
  using Signed = std::make_signed_t<Word>;
  return {format::gather_registers(words, set.order), sizeof(Word) == sizeof(void*),
          static_cast<Signed>(words[set.call_number]), words[set.third_argument],
          static_cast<Signed>(words[set.result])};
}

TraceeState interpret_registers(const RawRegisters& raw) {
  return raw.is_64_bit() ? interpret_registers<std::uint64_t>(raw, kRegisterSet64)
                         : interpret_registers<std::uint32_t>(raw, kRegisterSet32);
}

}  // namespace

bool ptrace_request(int request, pid_t tid, std::uintptr_t data) {
  return syscall(SYS_ptrace, request, tid, nullptr, data) == 0;
}

std::optional<std::string> ptrace_refusal() {
  Pipe gate;
  const pid_t child = fork();
  if (child < 0) fail_errno("the agent cannot start a process");
  if (child == 0) {
    gate.writer = {};
    char nothing = 0;
    _exit(static_cast<int>(read(gate.reader.get(), &nothing, 1)));
  }
  const int error = ptrace_request(PTRACE_SEIZE, child) ? 0 : errno;
  gate.writer = {};
  waitpid(child, nullptr, 0);
  if (error == 0) return std::nullopt;
  return std::string("ptrace was refused (") + std::strerror(error) + ")" +
         (error == ENOSYS
              ? ": this kernel or emulator does not offer it"
              : ". A container needs `--cap-add SYS_PTRACE`, kernel.yama.ptrace_scope must be below "
                "2, and no debugger may be tracing CppBench itself");
}

std::optional<TraceeState> read_tracee(pid_t tid) {
  RawRegisters raw{};
  if (!raw.transfer(PTRACE_GETREGSET, tid)) return std::nullopt;
  return interpret_registers(raw);
}

void resume_interrupted_call(pid_t tid) {
  RawRegisters raw{};
  if (!kRestartIsDecidedAfterStop || !raw.transfer(PTRACE_GETREGSET, tid)) return;
  const TraceeState state = interpret_registers(raw);
  // Closing a descriptor twice could close another's.
  if (state.call_number < 0 || state.call_number == SYS_close || state.result != -EINTR) return;
  // The kernel's ERESTARTNOHAND: start again, unless a handler of the program runs.
  const std::int64_t restart = -514;
  const std::size_t word = raw.is_64_bit() ? 8 : 4;
  const RegisterSet& set = raw.is_64_bit() ? kRegisterSet64 : kRegisterSet32;
  std::memcpy(reinterpret_cast<char*>(raw.bytes) + set.result * word, &restart, word);
  raw.transfer(PTRACE_SETREGSET, tid);
}

std::size_t read_memory(pid_t tid, std::uint64_t address, char* into, std::size_t size) {
  const iovec here{into, size};
  const iovec there{reinterpret_cast<void*>(static_cast<std::uintptr_t>(address)), size};
  const ssize_t copied = process_vm_readv(tid, &here, 1, &there, 1, 0);
  return copied > 0 ? copied : 0;
}

void copy_stack(pid_t tid, std::uint64_t top, StackCopy& stack) {
  constexpr std::uint64_t kUnknownDepth = std::uint64_t{128} * 1024;
  const std::uint64_t sp = stack.registers->sp();
  stack.memory.resize(top - sp <= format::kDeepestStack ? top - sp : kUnknownDepth);
  stack.memory.resize(read_memory(tid, sp, stack.memory.data(), stack.memory.size()));
}

}  // namespace cppbench::agent
