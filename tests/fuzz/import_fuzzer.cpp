#include <cstdint>
#include <sstream>

#include "import/import.h"
#include "import/jit/code_logs.h"
#include "support/error.h"

// Every parser of outside files gets every input. Each tells its own kind from the first bytes.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cppbench;
  const auto attempt = [&](auto parse) {
    std::istringstream input(std::string(reinterpret_cast<const char*>(data), size));
    try {
      parse(input);
    } catch (const Error&) {  // refusing is right; any other exception is a fault
    }
  };
  attempt([](std::istream& input) {
    recording::EventSink sink;
    import::read_recording(input, sink);
  });
  attempt([](std::istream& input) { import::without_times(import::read_perf_map(input)); });
  attempt([](std::istream& input) { import::without_times(import::read_jitdump(input)); });
  return 0;
}
