#include "probe/common/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "probe/common/session.h"
#include "probe/common/system_call.h"

namespace cppbench::probe {
namespace {

void* map_pages(size_t size, int flags, long file, uint64_t offset) {
#ifdef SYS_mmap2
  const long result = system_call(SYS_mmap2, 0, size, PROT_READ | PROT_WRITE, flags, file, offset >> 12);
#else
  const long result = system_call(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, flags, file, offset);
#endif
  return failed(result) ? nullptr : reinterpret_cast<void*>(result);
}

/// Growing a file past the limit would raise SIGXFSZ.
bool within_size_limit(uint64_t size) {
  uint64_t limits[2] = {~uint64_t{0}, 0};
  system_call(SYS_prlimit64, 0, RLIMIT_FSIZE, nullptr, limits);
  return size <= limits[0];
}

bool reserve_blocks(long file, uint64_t offset, size_t size) {
  if (!within_size_limit(offset + size)) return false;
  long result = 0;
  do {
    result = sizeof(long) == 8 ? system_call(SYS_fallocate, file, 0, offset, size)
                               : system_call(SYS_fallocate, file, 0, offset, offset >> 32, size, 0);
  } while (result == -EINTR);
  if (result != -EOPNOTSUPP && result != -ENOSYS) return result == 0;

  // A file system that cannot reserve blocks still has to grow the file.
  const long last = static_cast<long>(offset + size - 1);
  if (system_call(SYS_lseek, file, 0, SEEK_END) > last) return true;
  return system_call(SYS_lseek, file, last, SEEK_SET) == last && system_call(SYS_write, file, "", 1) == 1;
}

}  // namespace

FileName& FileName::add(const char* text) {
  while (*text != '\0' && length_ + 1 < sizeof text_) text_[length_++] = *text++;
  text_[length_] = '\0';
  return *this;
}

FileName& FileName::add(uint64_t number) {
  char digits[21];
  char* first = digits + sizeof digits;
  *--first = '\0';
  do {
    *--first = static_cast<char>('0' + number % 10);
    number /= 10;
  } while (number != 0);
  return add(first);
}

long open_in_folder(const char* name, int flags) {
  const long folder = system_call(SYS_openat, AT_FDCWD, recording_folder(), O_PATH | O_CLOEXEC);
  if (failed(folder)) return folder;
  const long file = system_call(SYS_openat, folder, name, flags | O_CLOEXEC | O_LARGEFILE, 0644);
  system_call(SYS_close, folder);
  return file;
}

bool create_file(const char* name) {
  const long file = open_in_folder(name, O_WRONLY | O_CREAT | O_EXCL);
  return !failed(file) && system_call(SYS_close, file) == 0;
}

void* map_file(const char* name, uint64_t offset, size_t size) {
  const long file = open_in_folder(name, O_RDWR | O_CREAT);
  if (failed(file)) return nullptr;
  void* memory = reserve_blocks(file, offset, size) ? map_descriptor(file, offset, size) : nullptr;
  system_call(SYS_close, file);
  return memory;
}

void* map_descriptor(long file, uint64_t offset, size_t size) {
  return map_pages(size, MAP_SHARED, file, offset);
}

void* map_memory(size_t size) { return map_pages(size, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0); }

void unmap(void* memory, size_t size) { system_call(SYS_munmap, memory, size); }

}  // namespace cppbench::probe
