"""What the build around a benchmark costs."""

import json
import os
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from consumer import ROOT, WORKLOADS, Consumer, run
from row import Row

REPEATS = 11


def project_with(folder: Path, workload: str) -> Consumer:
    consumer = Consumer(folder)
    consumer.write("main.cpp", (WORKLOADS / workload).read_text())
    consumer.lists("add_executable(foo main.cpp)\ncppbench_add(foo)")
    return consumer


def overhead_row(folder: Path, generator: str) -> Row:
    consumer = project_with(folder, "rounds.cpp")
    consumer.configure(generator=generator)
    consumer.bench("foo")
    overheads = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        consumer.make("bench_foo", RUNS=1, WARMUP=0)
        elapsed = time.perf_counter() - start
        result = json.loads((consumer.report("foo") / "bench.json").read_text())
        overheads.append(elapsed - sum(result["samples_ns"]) / 1e9)
    seconds = statistics.median(overheads)
    return Row(f"`bench_foo` with nothing to rebuild, apart from the runs ({generator})",
               f"{seconds:.2f} s", "none", "at most 0.5 s", seconds <= 0.5)


def first_result_row(folder: Path) -> Row:
    consumer = project_with(folder, "rounds.cpp")
    two_cores = ["taskset", "--cpu-list", ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))]
    no_helper = {"CPPBENCH_HELPER": ""}
    start = time.perf_counter()
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    run("cmake", "-S", consumer.source, "-B", consumer.build, f"-DCMAKE_MODULE_PATH={folder}/clone/cmake",
        env=no_helper)
    run(*two_cores, "cmake", "--build", consumer.build, "--target", "bench_foo", env=no_helper, timeout=3600)
    seconds = time.perf_counter() - start
    return Row("From clone to first result on two cores, the helper's build included",
               f"{seconds:.0f} s", "none", "at most 240 s", seconds <= 240)


def rows(scratch: Path) -> Iterator[Row]:
    yield overhead_row(scratch / "ninja", "Ninja")
    yield overhead_row(scratch / "make", "Unix Makefiles")
    yield first_result_row(scratch / "first")
