#include "workflow/simulator.h"

#include "analysis/profile.h"
#include "format/control.h"
#include "project/copy/private_place.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::workflow {
namespace {

// The probe calls these two around what is measured.
constexpr char kSimulationBegins[] = "cppbench_simulation_begins";
constexpr char kSimulationEnds[] = "cppbench_simulation_ends";

// TIMEOUT is meant for a plain run.
constexpr double kSimulatorSlowdown = 100;

std::vector<std::string> callgrind_command(const fs::path& valgrind) {
  const auto cache = [](const char* name, int bytes, int ways) {
    return fmt::format("--{}={},{},64", name, bytes, ways);
  };
  // Beside the control file, so that each rank has its own.
  const std::string files = fmt::format("%q{{{}}}", format::kControlVariable);
  return {valgrind,
          "--command-line-only=yes",
          "--tool=callgrind",
          "--vgdb=no",
          "--cache-sim=yes",
          "--branch-sim=yes",
          cache("I1", analysis::kSimulatedL1Bytes, 8),
          cache("D1", analysis::kSimulatedL1Bytes, 8),
          cache("LL", analysis::kSimulatedLastLevelBytes, 16),
          "--dump-instr=yes",
          "--dump-line=no",
          "--collect-jumps=yes",
          "--compress-pos=no",
          "--compress-strings=no",
          "--skip-plt=no",
          "--combine-dumps=yes",
          "--fair-sched=try",
          fmt::format("--zero-before={}", kSimulationBegins),
          fmt::format("--dump-before={}", kSimulationEnds),
          "--callgrind-out-file=" + files + ".%p.out",
          "--log-file=" + files + ".%p.log"};
}

/// Valgrind gives up on debug information that is newer than it is, and needs none of it.
void stand_in_without_debug_info(device::Launch& launch, const fs::path& strip, const fs::path& folder) {
  for (const fs::path& file : launch.code_files) {
    const fs::path copy = folder / fingerprint(file.native());
    run_or_fail({.arguments = {strip, "--strip-debug", "-o", copy, file}}, "copy the program for Valgrind");
    backdate(copy);
    launch.stand_ins.push_back({file, copy});
  }
}

[[noreturn]] void fail_in_simulator(const std::string& failure, const fs::path& folder) {
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    if (file.path().extension() != ".log") continue;
    const std::vector<std::string> lines = split(read_file(file), '\n');
    for (std::size_t index = 0; index + 1 < lines.size(); ++index) {
      if (lines[index].find("Unrecognised instruction") == std::string::npos) continue;
      fail(
          "Valgrind cannot run an instruction of the program, as with AVX-512. Build without -march=native "
          "for this pass.\n{}",
          printable(trim(lines[index + 1].substr(lines[index + 1].rfind("==") + 2))));
    }
  }
  fail("under Valgrind, {}", failure);
}

/// Each child process has a file too, and only the timed one marks what is measured.
recording::Simulation simulation_in(const fs::path& folder) {
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    if (file.path().extension() != ".out") continue;
    recording::Simulation found = recording::read_callgrind_parts(MappedFile(file).bytes(), kSimulationEnds);
    if (found.parts != 0) return found;
  }
  fail("the program did not end its main() under Valgrind, as when it execs another");
}

}  // namespace

SimulatedProgram simulate(Workbench& workbench, project::Side side, device::Launch launch,
                          const std::optional<CaseFocus>& focus) {
  const project::Toolchain& toolchain = workbench.project().toolchain();

  if (workbench.device().is_remote() || !launch.emulator.empty())
    fail("Valgrind can only run a program that this machine runs by itself");
  if (!launch.invocation.load.empty())
    fail(
        "Valgrind learns what to count from the program itself, and a server does not know when its load "
        "begins");
  const std::optional<fs::path> valgrind = find_on_path("valgrind");
  if (!valgrind)
    fail("it needs Valgrind, which is not on PATH. On Debian or Ubuntu: sudo apt-get install valgrind");

  const ScratchFolder folder(
      project::notes_of(workbench.prepare(side, project::VariantKind::timed).first.mirror) / "simulation");
  if (focus) launch = focus->applied_to(launch);
  launch.emulator = callgrind_command(*valgrind);
  launch.invocation.timeout_s *= kSimulatorSlowdown;
  // Otherwise the first call of each library function would count the loader's search for it.
  launch.invocation.environment.emplace_back("LD_BIND_NOW=1");
  if (toolchain.strip) stand_in_without_debug_info(launch, *toolchain.strip, folder.path());

  const device::RecordRequest request{.pass = format::Pass::simulate};
  device::Recorded recorded = workbench.agent().record(workbench.agent().define(launch),
                                                       focus ? focus->applied_to(request) : request);
  SimulatedProgram simulated{.iterations = focus ? focus->settle(recorded.runs) : 1};
  if (const auto& failure = recorded.runs.back().failure) fail_in_simulator(*failure, recorded.folder);
  for (const device::RecordedPart& part : recorded.parts()) {
    simulated.simulation += simulation_in(part.folder);
    ++simulated.ranks;
  }
  return simulated;
}

}  // namespace cppbench::workflow
