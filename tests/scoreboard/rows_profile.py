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


def rows(scratch: Path) -> Iterator[Row]:
    yield example_row(scratch / "examples")
    small, large = helper_seconds(scratch / "small", 500, 5_000), helper_seconds(scratch / "large", 5_000, 50_000)
    yield Row("Unwinding, naming and joining 5,000 functions and 50,000 samples", f"{large:.2f} s",
              f"a tenth of both {small:.2f} s", "at most 10 times as long", large <= 10 * small)
