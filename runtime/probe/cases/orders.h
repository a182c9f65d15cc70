#pragma once

#include <stddef.h>

#include "format/cases.h"

/// The probe's side of format/cases.h. Only the thread that has a case open calls these.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::cases {

/// The order for the case that has now been reached, with the case's id. The id follows from the key, and
/// from how often that was reached before.
format::cases::Order order_for(const char* key);

void append_to_log(const format::cases::EntryHeader& header, const void* text);

}  // namespace cppbench::probe::cases
#pragma GCC visibility pop
