"""What a whole profile costs, and how that grows."""

import json
import time
from pathlib import Path
from typing import Iterator

from consumer import HELPER, ROOT, Consumer, run
from row import Row


def example_row(build: Path) -> Row:
    run("cmake", "-S", ROOT / "examples", "-B", build, "-G", "Ninja", f"-DCPPBENCH_HELPER={HELPER}")
    seconds = []
    for _ in range(2):
        began = time.monotonic()
        run("cmake", "--build", build, "--target", "profile_json")
        seconds.append(time.monotonic() - began)
    median_ms = json.loads((build / "cppbench/reports/json/profile.json").read_text())["median_ns"] / 1e6
    return Row("The whole `profile_json` of the examples", f"{seconds[1]:.1f} s; {seconds[0]:.0f} s the first time",
               f"a plain run {median_ms:.0f} ms", "none", True)


def helper_seconds(folder: Path, functions: int, samples: int) -> float:
    """The helper's own stages, without building and running the program."""
    bodies = "".join(f"__attribute__((noinline)) void f{n}(void) {{ for (int i = 0; i < 200; ++i) sink += {n}; }}\n"
                     for n in range(functions))
    calls = "".join(f"f{n}();" for n in range(functions))
    project = Consumer(folder).lists("add_executable(wide wide.c)\ncppbench_add(wide)", "C")
    project.write("wide.c", f"volatile long sink;\n{bodies}"
                            f"int main(void) {{ for (int i = 0; i < 50; ++i) {{ {calls} }} }}")
    project.configure()
    profile = project.profile("wide", SAMPLES=samples, MAX_TIME=60, PASSES="samples,counts")
    assert profile["quality"]["samples"] >= samples and len(profile["functions"]) > functions
    return float(sum(stage["seconds"] for stage in profile["stages"] if stage["name"] in ("symbols", "analysis")))


def whole_profile_rows(folder: Path) -> Iterator[Row]:
    """The program makes about as many calls as an automatic trace keeps, and notes each of its starts."""
    project = Consumer(folder).lists(f'add_executable(busy busy.c)\ncppbench_add(busy ARGS "{folder}/starts")', "C")
    project.write("busy.c", """
        #include <stdio.h>
        volatile long sink;
        __attribute__((noinline)) void step(long size) { for (long i = 0; i < size; ++i) sink = sink + i; }
        int main(int count, char** words) {
          fputc('x', fopen(words[count - 1], "a"));
          for (long call = 0; call < 490000; ++call) step(call * 7919 % 2000);
        }
        """).configure()
    project.make("profile_busy", MAX_TIME=0.05)
    starts = len((folder / "starts").read_text())
    yield Row("Starts of the program for a whole profile, when one run outlasts `MAX_TIME`", str(starts), "",
              "at most 6", starts <= 6)
    megabytes = sum(file.stat().st_size for file in project.report("busy").rglob("*")) / 1e6
    yield Row("The report folder of that program, with 490,000 traced calls", f"{megabytes:.1f} MB", "",
              "at most 10 MB", megabytes <= 10)


def rows(scratch: Path) -> Iterator[Row]:
    yield example_row(scratch / "examples")
    yield from whole_profile_rows(scratch / "whole")
    small, large = helper_seconds(scratch / "small", 500, 5_000), helper_seconds(scratch / "large", 5_000, 50_000)
    yield Row("Unwinding, naming and joining 5,000 functions and 50,000 samples", f"{large:.2f} s",
              f"a tenth of both {small:.2f} s", "at most 10 times as long", large <= 10 * small)
