#pragma once

#include <stddef.h>
#include <stdint.h>

/// The functions that the heap pass intercepts. One that another of them calls is part of that call, so a
/// `new` that calls `malloc` is one allocation.
namespace cppbench::format::heap {

enum class Action : uint8_t {
  allocate,       // returns the block
  allocate_into,  // stores it where the first argument points, and returns 0
  duplicate,      // returns a copy of a string
  resize,         // replaces the block in the first argument
  release,
  map,
  remap,
  unmap,
  unload,  // dlclose, after which another library may take the same addresses
};

inline constexpr int8_t kNoArgument = -1;

struct Function {
  const char* symbol;  // '?' stands for the letter of size_t in a mangled name
  Action action;
  int8_t size = kNoArgument;   // which argument gives the bytes
  int8_t count = kNoArgument;  // and which one multiplies them

  constexpr bool is_operator() const { return symbol[0] == '_' && symbol[1] == 'Z'; }
};

/// Where an allocator gives one function several of these names, the first holds.
inline constexpr Function kFunctions[] = {
    {"malloc", Action::allocate, 0},
    {"free", Action::release},
    {"calloc", Action::allocate, 1, 0},
    {"realloc", Action::resize, 1},
    {"reallocarray", Action::resize, 2, 1},
    {"aligned_alloc", Action::allocate, 1},
    {"memalign", Action::allocate, 1},
    {"posix_memalign", Action::allocate_into, 2},
    {"valloc", Action::allocate, 0},
    {"pvalloc", Action::allocate, 0},
    {"strdup", Action::duplicate},
    {"strndup", Action::duplicate},
    {"free_sized", Action::release},
    {"free_aligned_sized", Action::release},

    {"_Znw?", Action::allocate, 0},
    {"_Zna?", Action::allocate, 0},
    {"_Znw?RKSt9nothrow_t", Action::allocate, 0},
    {"_Zna?RKSt9nothrow_t", Action::allocate, 0},
    {"_Znw?St11align_val_t", Action::allocate, 0},
    {"_Zna?St11align_val_t", Action::allocate, 0},
    {"_Znw?St11align_val_tRKSt9nothrow_t", Action::allocate, 0},
    {"_Zna?St11align_val_tRKSt9nothrow_t", Action::allocate, 0},
    {"_ZdlPv", Action::release},
    {"_ZdaPv", Action::release},
    {"_ZdlPv?", Action::release},
    {"_ZdaPv?", Action::release},
    {"_ZdlPvRKSt9nothrow_t", Action::release},
    {"_ZdaPvRKSt9nothrow_t", Action::release},
    {"_ZdlPvSt11align_val_t", Action::release},
    {"_ZdaPvSt11align_val_t", Action::release},
    {"_ZdlPv?St11align_val_t", Action::release},
    {"_ZdaPv?St11align_val_t", Action::release},
    {"_ZdlPvSt11align_val_tRKSt9nothrow_t", Action::release},
    {"_ZdaPvSt11align_val_tRKSt9nothrow_t", Action::release},

    // jemalloc's and mimalloc's own names, which programs mix with the standard ones.
    {"mallocx", Action::allocate, 0},
    {"rallocx", Action::resize, 1},
    {"dallocx", Action::release},
    {"sdallocx", Action::release},
    {"mi_malloc", Action::allocate, 0},
    {"mi_zalloc", Action::allocate, 0},
    {"mi_calloc", Action::allocate, 1, 0},
    {"mi_malloc_aligned", Action::allocate, 0},
    {"mi_realloc", Action::resize, 1},
    {"mi_strdup", Action::duplicate},
    {"mi_new", Action::allocate, 0},
    {"mi_new_n", Action::allocate, 1, 0},
    {"mi_new_nothrow", Action::allocate, 0},
    {"mi_new_aligned", Action::allocate, 0},
    {"mi_new_aligned_nothrow", Action::allocate, 0},
    {"mi_free", Action::release},
    {"mi_free_size", Action::release},
    {"mi_free_aligned", Action::release},
    {"mi_free_size_aligned", Action::release},

    {"mmap", Action::map, 1},
    {"mmap64", Action::map, 1},
    {"mremap", Action::remap, 2},
    {"munmap", Action::unmap, 1},
    {"dlclose", Action::unload},
};

inline constexpr size_t kFunctionCount = sizeof kFunctions / sizeof kFunctions[0];

/// A function's symbol as the linker knows it, on a machine with pointers of `word_size` bytes.
struct SymbolName {
  constexpr SymbolName(const Function& function, size_t word_size) {
    for (size_t index = 0; function.symbol[index] != '\0'; ++index)
      text[index] = function.symbol[index] != '?' ? function.symbol[index] : word_size == 8 ? 'm' : 'j';
  }

  char text[40] = {};
};

}  // namespace cppbench::format::heap
