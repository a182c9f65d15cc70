#include "probe/common/loaded_image.h"

#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "probe/common/memory.h"
#include "probe/common/system_call.h"

namespace cppbench::probe {
namespace {

void find_build_id(LoadedImage& image, uintptr_t address, const ElfW(Phdr) & segment) {
  const uintptr_t padding = segment.p_align == 8 ? 7 : 3;
  for (const uintptr_t end = address + segment.p_memsz; address + sizeof(ElfW(Nhdr)) <= end;) {
    const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(address);
    const uintptr_t content = (address + sizeof *note + note->n_namesz + padding) & ~padding;
    if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == 4 && memcmp(note + 1, "GNU", 4) == 0 &&
        note->n_descsz <= LoadedImage::kLongestBuildId) {
      image.build_id = reinterpret_cast<const void*>(content);
      image.build_id_size = note->n_descsz;
    }
    address = (content + note->n_descsz + padding) & ~padding;
  }
}

int protection_of_page(const dl_phdr_info& loaded, uintptr_t page, uintptr_t page_size) {
  int protection = PROT_READ;
  for (int index = 0; index < loaded.dlpi_phnum; ++index) {
    const ElfW(Phdr)& segment = loaded.dlpi_phdr[index];
    const uintptr_t begin = loaded.dlpi_addr + segment.p_vaddr;
    const uintptr_t end = begin + segment.p_memsz;
    if (page + page_size <= begin || end <= page) continue;
    // The loader seals a page only if it ends within this segment.
    if (segment.p_type == PT_GNU_RELRO && page + page_size <= end) return PROT_READ;
    if (segment.p_type != PT_LOAD) continue;
    protection |=
        ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) | ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
  }
  return protection;
}

}  // namespace

LoadedImage::LoadedImage(const dl_phdr_info& binary) {
  // Older loaders hand over a shorter structure.
  loaded.dlpi_addr = binary.dlpi_addr;
  loaded.dlpi_name = binary.dlpi_name != nullptr ? binary.dlpi_name : "";
  loaded.dlpi_phdr = binary.dlpi_phdr;
  loaded.dlpi_phnum = binary.dlpi_phnum;
  for (int index = 0; index < loaded.dlpi_phnum; ++index) {
    const ElfW(Phdr)& header = loaded.dlpi_phdr[index];
    const uintptr_t address = loaded.dlpi_addr + header.p_vaddr;
    if (header.p_type == PT_NOTE) find_build_id(*this, address, header);
    if (header.p_type == PT_DYNAMIC) tags = reinterpret_cast<const ElfW(Dyn)*>(address);
    if (header.p_type != PT_LOAD) continue;
    if (address < begin) begin = address;
    if (address + header.p_memsz > end) end = address + header.p_memsz;
  }
}

bool LoadedImage::is_executable() const {
  const auto own_address = reinterpret_cast<uintptr_t>(&find_build_id);
  return begin <= own_address && own_address < end;
}

const ElfW(Phdr) * LoadedImage::segment(uint32_t type) const {
  for (int index = 0; index < loaded.dlpi_phnum; ++index) {
    if (loaded.dlpi_phdr[index].p_type == type) return &loaded.dlpi_phdr[index];
  }
  return nullptr;
}

uintptr_t LoadedImage::tag_value(int tag) const {
  for (const ElfW(Dyn)* entry = tags; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

// Glibc has added the binary's base to these, and bionic has not.
uintptr_t LoadedImage::tag_address(int tag) const {
  const uintptr_t value = tag_value(tag);
  return value == 0 || (begin <= value && value < end) ? value : value + loaded.dlpi_addr;
}

const char* LoadedImage::write_path(char (&path)[PATH_MAX]) const {
  if (is_executable()) {
    system_call(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", path, sizeof path - 1);
    return path;
  }
  const char* name = loaded.dlpi_name;
  const size_t name_size = strnlen(name, sizeof path - 1);
  size_t folder_size = 0;
  if (name[0] != '/') {
    const long result = system_call(SYS_getcwd, path, sizeof path - name_size - 1);
    if (result > 0) {
      folder_size = result;
      path[folder_size - 1] = '/';
    }
  }
  return static_cast<char*>(memcpy(path + folder_size, name, name_size));
}

bool LoadedImage::overwrite(uintptr_t address, const void* bytes, size_t size) const {
  const uintptr_t page_size = getauxval(AT_PAGESZ);
  for (size_t done = 0; done < size;) {
    const uintptr_t offset = (address + done) & (page_size - 1);
    const uintptr_t page = address + done - offset;
    const size_t part = size - done < page_size - offset ? size - done : page_size - offset;
    const int protection = protection_of_page(loaded, page, page_size);
    // SELinux lets no page of a file run once it was changed, so code makes way for a copy.
    const bool is_code = (protection & PROT_EXEC) != 0;
    char* target = static_cast<char*>(is_code ? map_memory(page_size) : reinterpret_cast<void*>(page));
    if (target == nullptr || failed(system_call(SYS_mprotect, target, page_size, PROT_READ | PROT_WRITE)))
      return false;
    if (is_code) memcpy(target, reinterpret_cast<void*>(page), page_size);
    memcpy(target + offset, static_cast<const char*>(bytes) + done, part);
    if (is_code) __builtin___clear_cache(target, target + page_size);
    if (failed(system_call(SYS_mprotect, target, page_size, protection))) return false;
    if (is_code &&
        failed(system_call(SYS_mremap, target, page_size, page_size, MREMAP_MAYMOVE | MREMAP_FIXED, page)))
      return false;
    done += part;
  }
  return true;
}

}  // namespace cppbench::probe
