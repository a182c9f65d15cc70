#pragma once

#include <stddef.h>
#include <stdint.h>

#include "format/trace.h"

/// What all threads and processes of a traced run share.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::trace {

/// Maps the index at the first call. If that fails, it is a private one and nothing is recorded.
format::trace::IndexHeader& run_index();

/// Takes bytes from the run's size limit. False once that is used up.
bool claim_bytes(uint64_t size);

struct Bytes {
  const void* data;
  size_t size;
};

/// Appends in one piece to a file in the recording folder. False if not all of it was written.
bool append_to_file(const char* name, const Bytes* parts, int count);

bool is_left_out(const char* module_path, uint64_t elf_address);

/// These two write a definition and return its id, or kUnnamed.
uint32_t add_function(const char* module_path, Bytes build_id, uint64_t elf_address);
uint32_t add_name(const char* name, uint64_t hash);

/// Whether this process has added a name with this text_hash(), or has no room for more.
bool find_name(uint64_t hash, uint32_t& id);

}  // namespace cppbench::probe::trace
#pragma GCC visibility pop
