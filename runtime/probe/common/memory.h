#pragma once

#include <stddef.h>
#include <stdint.h>

/// Memory without malloc. Like session.h, all of this is safe at any time and leaves errno alone.
#pragma GCC visibility push(hidden)
namespace cppbench::probe {

/// Offsets and sizes that are multiples of this suit every page size.
inline constexpr size_t kLargestPage = size_t{64} * 1024;

/// Builds a short name: FileName().add("counts.").add(process_id()). What does not fit is dropped.
class FileName {
 public:
  FileName() { text_[0] = '\0'; }

  FileName& add(const char* text);
  FileName& add(uint64_t number);
  FileName& add(uint32_t number) { return add(static_cast<uint64_t>(number)); }
  FileName& add(int number) { return add(static_cast<uint64_t>(number)); }

  const char* text() const { return text_; }

 private:
  char text_[64];
  size_t length_ = 0;
};

/// open(2) for a file in the recording folder; negative on failure. Close it at once: a descriptor that
/// stays open may be closed by the program, and its number reused.
long open_in_folder(const char* name, int flags);

/// Creates an empty file in the recording folder. False if the name is taken, as after an exec.
bool create_file(const char* name);

/// Maps a part of a file in the recording folder, shared and writable, so that it outlives a crash. The file
/// is created and grown as needed, with zeros, and its blocks are reserved: a full disk or a file size limit
/// gives null here and no signal later. No descriptor stays open.
void* map_file(const char* name, uint64_t offset, size_t size);

/// The same for a file that is open and large enough.
void* map_descriptor(long file, uint64_t offset, size_t size);

/// Private zeroed memory, or null.
void* map_memory(size_t size);

void unmap(void* memory, size_t size);

}  // namespace cppbench::probe
#pragma GCC visibility pop
