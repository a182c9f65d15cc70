#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include "probe/common/loaded_image.h"

/// The binaries of this process. They are listed as they are loaded, so a hook never asks the loader.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::hooks {

struct Module {
  Module* next;
  uintptr_t begin;
  uintptr_t end;
  uintptr_t bias;
  bool replaced;  // it was unloaded, and another took its addresses
  uint32_t cell;  // in the counts file, or 0
  size_t build_id_size;
  uint8_t build_id[LoadedImage::kLongestBuildId];
  const char* loader_name;  // the end of `path`
  char path[PATH_MAX];
};

/// Lists what was loaded since the last call. Returns whether that replaced a module. Not for a hook.
bool find_new_modules();

/// Null if no listed module holds the address.
const Module* module_at(uintptr_t address);

/// Where a function's code begins, given the address that the program knows it by.
uintptr_t code_address(uintptr_t function);

}  // namespace cppbench::probe::hooks
#pragma GCC visibility pop
