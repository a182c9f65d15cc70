// What the macros of <cppbench/cppbench.h> call, and the moments of the program's life.

#include <sys/mman.h>

#include "probe/common/lifecycle.h"
#include "probe/common/memory.h"
#include "probe/common/session.h"
#include "probe/common/system_call.h"
#include "probe/hooks/tracing.h"
#include "probe/trace/calibration.h"
#include "probe/trace/index.h"
#include "probe/trace/pause.h"
#include "probe/trace/writer.h"

namespace cppbench::probe::trace {
namespace {

constexpr uint64_t kMicrosecondsBetweenAnchors = 5000;

uint32_t name_id(Writer& writer, const char* name) {
  if (name == nullptr) return format::trace::kUnnamed;
  const uint64_t hash = format::trace::text_hash(name);
  if (uint32_t id = 0; find_name(hash, id)) return id;
  const Pause pause(writer);
  return add_name(name, hash);
}

/// The kernel tells every recorder of a new executable mapping, with its name and the time on that recorder's
/// clock. So this needs no privilege and no option of the recorder's.
void show_anchor(Writer& writer) {
#ifdef SYS_mmap2
  constexpr long kMapCall = SYS_mmap2;
#else
  constexpr long kMapCall = SYS_mmap;
#endif
  constexpr unsigned kCloseOnExec = 1;
  const format::trace::Clock clock = run_index().clock;
  uint64_t before = 0;
  uint64_t took = 0;
  const uint32_t number = __atomic_add_fetch(&run_index().anchors, 1, __ATOMIC_RELAXED);
  {
    const Pause pause(writer);
    writer.anchored_ticks = pause.began();
    FileName name;
    name.add(format::trace::kAnchorPrefix).add(run_index().run).add("-").add(number);
    const long file = system_call(SYS_memfd_create, name.text(), kCloseOnExec);
    if (failed(file)) return;
    before = read_ticks(clock);
    const long mapping = system_call(kMapCall, 0, 1, PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0);
    took = read_ticks(clock) - before;
    system_call(SYS_close, file);
    if (failed(mapping)) return;
    unmap(reinterpret_cast<void*>(mapping), 1);
  }
  record(writer, Kind::anchor_width, static_cast<uint32_t>(took < UINT32_MAX ? took : UINT32_MAX));
  record(writer, Kind::anchor, number, before);
}

void record_moment(Kind kind, const char* name) {
  Writer* writer = current_writer();
  if (writer == nullptr) return;
  record(*writer, kind, name_id(*writer, name));
  const uint64_t spacing = kMicrosecondsBetweenAnchors * ticks_per_microsecond(run_index().clock);
  if (!writer->stopped && writer->last_ticks > writer->anchored_ticks + spacing) show_anchor(*writer);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

uint32_t cppbench_zone_begin(const char* name) {
  Writer* writer = current_writer();
  if (writer == nullptr) return format::trace::kUnnamed;
  const uint32_t zone = name_id(*writer, name);
  record_short(*writer, Kind::zone_begin, zone);
  return zone;
}

void cppbench_zone_close(uint32_t zone) {
  if (Writer* writer = current_writer()) record_short(*writer, Kind::zone_end, zone);
}

void cppbench_zone_end(const char* name) {
  if (Writer* writer = current_writer()) record_short(*writer, Kind::zone_end, name_id(*writer, name));
}

void cppbench_mark(const char* name) { record_moment(Kind::mark, name); }

void cppbench_frame(const char* kind) { record_moment(Kind::frame, kind); }

void cppbench_counter(const char* name, double value, int never_decreases) {
  Writer* writer = current_writer();
  if (writer == nullptr) return;
  uint64_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  record(*writer, never_decreases != 0 ? Kind::monotonic_counter : Kind::counter, name_id(*writer, name),
         bits);
}

void cppbench_reset() {
  if (Writer* writer = current_writer()) record(*writer, Kind::reset, 0);
}
}
#pragma GCC visibility pop

}  // namespace cppbench::probe::trace

namespace cppbench::probe {

void on_main_begins() {
  trace::Writer* writer = current_writer();
  if (writer == nullptr) return;
  trace::trust_c_library();
  trace::calibrate(*writer);
  trace::show_anchor(*writer);
}

void on_main_ends() {
  trace::Writer* writer = current_writer();
  if (writer == nullptr) return;
  trace::show_anchor(*writer);
  trace::refresh_now(*writer);
  if (process_id() == control().run.owner) trace::run_index().finished = 1;
}

void on_region_changes(bool inside) {
  if (trace::Writer* writer = current_writer()) trace::record(*writer, trace::Kind::region, inside ? 1 : 0);
}

}  // namespace cppbench::probe
