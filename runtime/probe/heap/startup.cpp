// The heap pass runs the very executable that is timed. In any other pass, this file's one test is all that
// runs of the folder.
#include <string.h>

#include "probe/common/lifecycle.h"
#include "probe/common/session.h"
#include "probe/heap/hooks.h"
#include "probe/heap/recorder.h"
#include "probe/heap/redirect.h"
#include "probe/heap/trials.h"

extern "C" int __cxa_atexit(void (*handler)(void*), void* argument, void* module);

namespace cppbench::probe {
namespace heap {
namespace {

uintptr_t inlined_new;

void read_plan(file::Plan& plan) {
  const auto digit = [](char letter) { return letter <= '9' ? letter - '0' : letter - 'a' + 10; };
  const char* text = setting(file::kPlanSetting);
  auto* bytes = reinterpret_cast<uint8_t*>(&plan);
  for (size_t index = 0; text != nullptr && index < sizeof plan && text[2 * index] != '\0'; ++index)
    bytes[index] = digit(text[2 * index]) << 4 | digit(text[2 * index + 1]);
}

LoadedImage executable_image() {
  dl_phdr_info executable{};
  const auto keep = [](dl_phdr_info* loaded, size_t /*size*/, void* kept) {
    const LoadedImage image(*loaded);
    if (image.is_executable()) *static_cast<dl_phdr_info*>(kept) = image.loaded;
    return image.is_executable() ? 1 : 0;
  };
  dl_iterate_phdr(keep, &executable);
  return LoadedImage(executable);
}

[[gnu::noinline]] void start_pass() {
  file::Plan plan{};
  read_plan(plan);
  const LoadedImage executable = executable_image();
  const size_t id_size =
      executable.build_id_size < sizeof plan.build_id ? executable.build_id_size : sizeof plan.build_id;
  if (memcmp(plan.build_id, executable.build_id, id_size) != 0 || !open_file()) return;

  // As the first to be registered, ours run first in the child of a fork, and last at the exit.
  pthread_atfork(nullptr, nullptr, start_recording);
  __cxa_atexit([](void* /*unused*/) { find_runtime_blocks(); }, nullptr, nullptr);
  if (plan.inlined_new != 0) inlined_new = executable.loaded.dlpi_addr + plan.inlined_new;
  scan_code();
  if (!redirect_libraries(plan.skips_operators == 0) || !redirect_executable(executable, plan))
    return report(file::Problem::sealed_code);
  if (in_library[0].real == 0 && in_executable[0].real == 0) return report(file::Problem::no_allocator);
  start_recording();
}

// Only glibc hands over the environment this early.
void start_if_asked(int /*argc*/, char** /*argv*/, [[maybe_unused]] char** environment) {
#ifdef __GLIBC__
  attach(environment);
#endif
  if (pass() == Pass::heap) start_pass();
}

// Earlier than the constructors of any library.
[[gnu::used, gnu::section(".preinit_array")]] void (*start_before_constructors)(int, char**,
                                                                                char**) = start_if_asked;

}  // namespace
}  // namespace heap

// A replaced operator new may need the program's constructors.
void on_main_begins() {
  if (heap::inlined_new != 0) heap::try_operator_new(heap::inlined_new);
}

void on_thread_pauses(bool paused) {
  if (pass() != Pass::heap || !heap::process.is_recording) return;
  if (heap::Thread* thread = heap::this_thread()) thread->is_paused = paused;
}

}  // namespace cppbench::probe
