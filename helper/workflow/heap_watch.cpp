#include "workflow/heap_watch.h"

#include "support/error.h"

namespace cppbench::workflow {

device::RecordRequest HeapWatch::request() const {
  return {.pass = format::Pass::heap, .probe_settings = {interception_.probe_setting()}};
}

recording::Heap HeapWatch::read(const device::Recorded& recorded, const device::RecordedPart& part) const {
  recording::Heap heap = recording::read_heap(part.folder, recorded.runs.back().narrowed);
  if (interception_.unwatched_new && !heap.new_hands_on)
    fail("the program has an operator new of its own, and its calls cannot be counted: {}",
         *interception_.unwatched_new);
  return heap;
}

}  // namespace cppbench::workflow
