#include "agent/record/event_file.h"

#include <fcntl.h>

namespace cppbench::agent {

EventFile::EventFile(const std::string& folder)
    : path_(folder + "/" + format::kEventsFile),
      file_(open_or_fail(path_, O_WRONLY | O_CREAT | O_TRUNC)),
      slots_(format::kSnapshotSlots) {}

format::Encoder& EventFile::begin(format::EventKind kind, const Moment& at) {
  constexpr std::size_t kBufferSize = std::size_t{128} * 1024;
  buffer_.bytes.size() >= kBufferSize ? flush() : close_record();
  buffer_.bytes.append(sizeof(std::uint32_t), '\0');
  const Nanoseconds step = std::max<Nanoseconds>(at.time - last_time_, 0);
  last_time_ += step;
  return buffer_.number(static_cast<unsigned>(kind))
      .number(step)
      .number(static_cast<std::uint32_t>(at.task.pid))
      .number(static_cast<std::uint32_t>(at.task.tid))
      .number(at.cpu + 1);
}

void EventFile::add_stack(pid_t tid, const StackView& stack) {
  buffer_.number((stack.registers ? format::kHasRegisters : 0) | (stack.in_kernel ? format::kInKernel : 0))
      .text(stack.label)
      .number(stack.kernel_frames.size());
  for (const std::uint64_t address : stack.kernel_frames) buffer_.number(address);
  if (!stack.registers) return;
  format::SnapshotSlot& slot = slots_[static_cast<std::uint32_t>(tid) % format::kSnapshotSlots];
  slot.registers.encode(0, {reinterpret_cast<const char*>(&*stack.registers), sizeof *stack.registers},
                        buffer_);
  slot.memory.encode(stack.registers->sp(), stack.memory.substr(0, format::kDeepestStack), buffer_);
}

void EventFile::flush() {
  close_record();
  if (!write_all(file_.get(), buffer_.bytes)) fail_errno("cannot write " + path_);
  buffer_.bytes.clear();
  record_start_ = 0;
}

void EventFile::close_record() {
  if (record_size() == 0) return;
  const auto size = static_cast<std::uint32_t>(record_size() - sizeof(std::uint32_t));
  std::memcpy(&buffer_.bytes[record_start_], &size, sizeof size);
  record_start_ = buffer_.bytes.size();
}

}  // namespace cppbench::agent
