#include "probe/heap/code_map.h"

#include <string.h>
#include <sys/auxv.h>

#include "probe/common/loaded_image.h"
#include "probe/common/system_call.h"
#include "probe/heap/storage.h"

namespace cppbench::probe::heap {

uint32_t unloads;

namespace {

#ifdef __arm__
constexpr uint32_t kUnwindIndexSegment = PT_ARM_EXIDX;
#else
constexpr uint32_t kUnwindIndexSegment = PT_GNU_EH_FRAME;
#endif

// These change only under the loader's lock, which dl_iterate_phdr holds.
Code* listed;
uint32_t scans;
Arena arena;
int arena_owner;
char path[PATH_MAX];

Code* listed_at(uintptr_t address) {
  for (Code* code = __atomic_load_n(&listed, __ATOMIC_ACQUIRE); code != nullptr; code = code->next) {
    if (code->begin <= address && address < code->end &&
        !__atomic_load_n(&code->is_unloaded, __ATOMIC_RELAXED))
      return code;
  }
  return nullptr;
}

uint32_t write_module(const LoadedImage& image, const ElfW(Phdr) & segment) {
  memset(path, 0, sizeof path);
  image.write_path(path);
  const size_t path_size = strlen(path);
  auto* module = arena.make_record<file::Module>(path_size + image.build_id_size);
  if (module == nullptr) return 0;
  module->number = next_number();
  module->path_size = path_size;
  module->build_id_size = image.build_id_size;
  module->file_offset = segment.p_offset;
  module->size = segment.p_memsz;
  char* text = static_cast<char*>(memcpy(module + 1, path, path_size));
  memcpy(text + path_size, image.build_id, image.build_id_size);
  publish(module->head, file::Kind::module);
  return module->number;
}

void list_segment(const dl_phdr_info& loaded, const ElfW(Phdr) & segment, uint32_t scan) {
  // After a fork, the parent goes on writing where the arena points.
  if (const int process = process_id(); process != arena_owner) {
    arena_owner = process;
    arena = {};
  }
  const LoadedImage image(loaded);
  Code* code = arena.make<Code>();
  if (code == nullptr) return;
  code->next = listed;
  code->begin = loaded.dlpi_addr + segment.p_vaddr;
  code->end = code->begin + segment.p_memsz;
  if (const ElfW(Phdr)* index = image.segment(kUnwindIndexSegment)) {
    code->unwind_index = loaded.dlpi_addr + index->p_vaddr;
    code->unwind_index_size = index->p_memsz;
  }
  code->number = write_module(image, segment);
  code->last_scan = scan;
  code->is_loader = loaded.dlpi_addr != 0 && loaded.dlpi_addr == getauxval(AT_BASE);
  __atomic_store_n(&listed, code, __ATOMIC_RELEASE);
}

int scan_binary(dl_phdr_info* loaded, size_t /*size*/, void* scan_number) {
  uint32_t& scan = *static_cast<uint32_t*>(scan_number);
  if (scan == 0) scan = ++scans;
  for (int index = 0; index < loaded->dlpi_phnum; ++index) {
    const ElfW(Phdr)& segment = loaded->dlpi_phdr[index];
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0 || segment.p_memsz == 0) continue;
    const uintptr_t begin = loaded->dlpi_addr + segment.p_vaddr;
    Code* known = listed_at(begin);
    if (known != nullptr && known->begin == begin && known->end == begin + segment.p_memsz) {
      __atomic_store_n(&known->last_scan, scan, __ATOMIC_RELAXED);
    } else {
      list_segment(*loaded, segment, scan);
    }
  }
  return 0;
}

}  // namespace

uint64_t Code::place_of(uintptr_t address) const {
  return uint64_t{number} << file::kOffsetBits | (address - begin);
}

const Code* code_at(uintptr_t address) {
  if (const Code* code = listed_at(address)) return code;
  scan_code();
  return listed_at(address);
}

void scan_code() {
  uint32_t scan = 0;
  dl_iterate_phdr(scan_binary, &scan);
  for (Code* code = __atomic_load_n(&listed, __ATOMIC_ACQUIRE); code != nullptr; code = code->next) {
    if (__atomic_load_n(&code->last_scan, __ATOMIC_RELAXED) < scan &&
        !__atomic_exchange_n(&code->is_unloaded, true, __ATOMIC_RELAXED)) {
      __atomic_fetch_add(&unloads, 1, __ATOMIC_RELEASE);
    }
  }
}

}  // namespace cppbench::probe::heap
