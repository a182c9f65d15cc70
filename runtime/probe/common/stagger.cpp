#include "probe/common/stagger.h"

#include "probe/common/lifecycle.h"
#include "probe/common/ring_writer.h"
#include "probe/common/session.h"

namespace cppbench::probe {

void stagger() {
  format::Control& shared = control();
  if (shared.stagger_period_ns == 0) return;
  // Steps of the golden ratio cover the period evenly, however few there are.
  const uint32_t fraction = __atomic_add_fetch(&shared.staggers, 1, __ATOMIC_RELAXED) * 0x9e3779b9U;
  const uint64_t length = uint64_t{fraction} * shared.stagger_period_ns >> 32;
  RingEntry(0).send_from_thread(format::EntryKind::stagger_begins);
  for (const uint64_t start = now_ns(); now_ns() - start < length;) {
  }
  RingEntry(0).send_from_thread(format::EntryKind::stagger_ends);
}

}  // namespace cppbench::probe
