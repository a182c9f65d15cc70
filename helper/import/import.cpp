#include "import/import.h"

#include <fstream>

#include "import/perf/perf_data.h"
#include "import/xperf/xperf_dump.h"
#include "recording/forwarding_sink.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::import {
namespace {

class OneProcess final : public recording::ForwardingSink {
 public:
  OneProcess(recording::EventSink& next, std::int32_t pid) : ForwardingSink(next), pid_(pid) {}

  void sample(const recording::Sample& sample) override {
    if (sample.at.pid != pid_) return;
    sampled_ = true;
    ForwardingSink::sample(sample);
  }
  void wait(const recording::Wait& wait) override {
    if (wait.at.pid == pid_) ForwardingSink::wait(wait);
  }
  void thread_switched(const recording::Moment& at, recording::ThreadState state) override {
    if (at.pid == pid_) ForwardingSink::thread_switched(at, state);
  }

  bool sampled() const { return sampled_; }

 private:
  std::int32_t pid_;
  bool sampled_ = false;
};

void read_perf_process(std::istream& input, recording::EventSink& sink, const std::string& process) {
  if (process.empty()) return read_perf_data(input, sink);
  const auto pid = parse_number<std::int32_t>(process);
  if (!pid) fail("a process of a perf.data is chosen by its id, and '{}' is no number", process);
  OneProcess filter(sink, *pid);
  read_perf_data(input, filter);
  if (!filter.sampled()) fail("it has no samples of process {}", *pid);
}

}  // namespace

void read_recording(const fs::path& file, recording::EventSink& sink, const ImportOptions& options) {
  if (fs::is_directory(file))
    fail("{} is a folder. If it is from `perf record --threads`, record without that option.", file.string());
  std::ifstream input(file, std::ios::binary);
  if (!input) fail_errno("cannot read {}", file.string());
  try {
    read_recording(input, sink, options);
  } catch (const Error& error) {
    fail("cannot import {}: {}", file.string(), error.what());
  }
}

void read_recording(std::istream& input, recording::EventSink& sink, const ImportOptions& options) {
  std::string head(4096, '\0');
  head.resize(input.read(head.data(), static_cast<std::streamsize>(head.size())).gcount());
  input.clear();
  input.seekg(0);

  if (head.empty()) fail("it is empty");
  if (head.starts_with("PERFILE2")) return read_perf_process(input, sink, options.process);
  if (head.starts_with("2ELIFREP"))
    fail("it is a perf.data from a big-endian machine, which is not supported");
  if (head.starts_with("PERFFILE") || (head.starts_with("PERFILE") && head.size() > 7))
    fail("it is a perf.data of version {}, and this CppBench reads PERFILE2", printable(head.substr(0, 8)));
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff"))
    fail("it is UTF-16 text. Have xperf write the dump with -o, or save it as UTF-8.");
  if (head.starts_with("PK\3\4"))
    fail("it is an archive or a spreadsheet's workbook. Import the recording as it was written.");
  if (head.find("BeginHeader") != std::string::npos) return read_xperf_dump(input, sink, options.process);
  if (head.find("SampledProfile") != std::string::npos)
    fail("it has rows of an xperf dump, but not the header that names their columns, from BeginHeader on");
  fail("it is neither a perf.data of perf or simpleperf nor the text of `xperf -a dumper`");
}

}  // namespace cppbench::import
