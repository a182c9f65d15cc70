"""What a gate costs in builds, beside the project's own Release build. No compiler cache is used."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from consumer import Consumer, cppbench, run
from project_cases import commit
from row import Row

UNITS = 24

# A unit costs a compiler about as much as an ordinary source that uses the standard library.
UNIT = """
    #include <algorithm>
    #include <map>
    #include <memory>
    #include <sstream>
    #include <string>
    #include <unordered_map>
    #include <vector>
    namespace {
    struct Record { std::string name; std::vector<double> values; };
    }
    std::size_t unit_@(std::size_t count) {
      std::map<std::string, std::shared_ptr<Record>> by_name;
      std::unordered_map<std::size_t, std::vector<Record>> by_size;
      for (std::size_t index = 0; index < count; ++index) {
        std::ostringstream name;
        name << index * 7919 % (count + @);
        const Record record{name.str(), std::vector<double>(index % 5, @)};
        by_name[record.name] = std::make_shared<Record>(record);
        by_size[record.values.size()].push_back(record);
      }
      for (auto& entry : by_size) {
        std::stable_sort(entry.second.begin(), entry.second.end(), [](auto& a, auto& b) { return a.name < b.name; });
      }
      return by_name.size() + by_size.size();
    }
    """
CHANGING = """
    __attribute__((noinline)) void changing_part() {
      for (volatile int round = 0; round < ROUNDS; round = round + 1) {}
    }
    """


class Project(Consumer):
    """Its compiler launcher notes each source that a build tree compiles."""

    def __init__(self, folder: Path):
        super().__init__(folder)
        self.notes = folder / "notes"
        self.notes.mkdir()
        launcher = folder / "note.sh"
        launcher.write_text(f'for last do :; done\necho "$PWD $last" >>{self.notes}/compiled\nexec "$@"\n')
        for index in range(UNITS):
            self.write(f"unit_{index}.cpp", UNIT.replace("@", str(index)))
        calls = " + ".join(f"unit_{index}(10)" for index in range(UNITS))
        declarations = "".join(f"std::size_t unit_{index}(std::size_t);\n" for index in range(UNITS))
        self.write("main.cpp", f"#include <cstddef>\n{declarations}void changing_part();\n"
                               f"int main() {{ changing_part(); return {calls} == 0; }}\n")
        self.lists(f"""
            file(GLOB sources *.cpp)
            add_executable(foo ${{sources}})
            set_property(TARGET foo PROPERTY CXX_COMPILER_LAUNCHER sh {launcher})
            cppbench_add(foo WRITABLE {self.notes} RUNS 10 WARMUP 1)
            """)

    def commit_version(self, rounds: int) -> None:
        commit(self.write("changing.cpp", CHANGING.replace("ROUNDS", str(rounds))).source)

    def gate(self, revision: str, limit: int, status: int) -> tuple[float, int, str]:
        """The seconds that it took, the number of sources that it compiled, and its output."""
        (self.notes / "compiled").write_text("")
        start = time.perf_counter()
        output = cppbench("bench", "-B", self.build, "foo", "--baseline", revision, "--max-regression", limit,
                          status=status).stdout
        seconds = time.perf_counter() - start
        compiled = {line for line in (self.notes / "compiled").read_text().splitlines() if line.endswith(".cpp")}
        return seconds, len(compiled), output


def rows(scratch: Path) -> Iterator[Row]:
    project = Project(scratch)
    for rounds in (1_000_000, 1_000_001, 5_000_000):
        project.commit_version(rounds)
    sources = UNITS + 2
    start = time.perf_counter()
    project.configure("-DCMAKE_BUILD_TYPE=Release", compiler_cache=False)
    run("cmake", "--build", project.build, "--parallel", len(os.sched_getaffinity(0)))
    full = time.perf_counter() - start
    own = f"the project's configure and build {full:.1f} s"

    seconds, compiled, _ = project.gate("HEAD~1", limit=10_000, status=0)
    yield Row("The first gate on a one-file change, in full builds",
              f"{seconds / full:.2f}; {compiled} compiles for {sources} sources", own, "at most 1.3",
              seconds <= 1.3 * full)

    seconds, compiled, _ = project.gate("HEAD~2", limit=10_000, status=0)
    yield Row("Each later revision", f"{compiled} of {sources} sources, {seconds:.1f} s", own, "only what changed",
              compiled == 1)

    seconds, compiled, output = project.gate("HEAD~1", limit=5, status=1)
    before_the_build = output.split("instrumented variant")[0]
    is_told_first = "slower" in before_the_build and "changing_part" in before_the_build
    yield Row("Saying why a gate failed",
              f"{compiled} compiles for {sources} sources, {seconds:.1f} s; "
              f"the verdict and the function come {'first' if is_told_first else 'last'}",
              own, "one build and what differs; told first", compiled <= sources + 1 and is_told_first)
