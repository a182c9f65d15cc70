#include "probe/common/stagger.h"

#include "format/spread.h"
#include "probe/common/lifecycle.h"
#include "probe/common/ring_writer.h"
#include "probe/common/session.h"

namespace cppbench::probe {

void stagger() {
  format::Control& shared = control();
  if (shared.stagger_period_ns == 0) return;
  const uint64_t length = format::spread_over(shared.stagger_period_ns,
                                              __atomic_add_fetch(&shared.staggers, 1, __ATOMIC_RELAXED));
  RingEntry(0).send_from_thread(format::EntryKind::stagger_begins);
  for (const uint64_t start = now_ns(); now_ns() - start < length;) {
  }
  RingEntry(0).send_from_thread(format::EntryKind::stagger_ends);
}

}  // namespace cppbench::probe
