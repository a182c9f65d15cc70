"""What the build around a benchmark costs."""

import json
import os
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from consumer import ROOT, WORKLOADS, Consumer, run
from project_cases import commit
from row import Row

REPEATS = 11
FIRST_RELEASE = "d2f3fa7"


def project_with(folder: Path, workload: str) -> Consumer:
    consumer = Consumer(folder)
    consumer.write("main.cpp", (WORKLOADS / workload).read_text())
    consumer.lists("add_executable(foo main.cpp)\ncppbench_add(foo)")
    return consumer


def overhead(consumer: Consumer) -> float:
    consumer.bench("foo")
    overheads: list[float] = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        consumer.make("bench_foo", RUNS=1, WARMUP=0)
        elapsed = time.perf_counter() - start
        result = json.loads((consumer.report("foo") / "bench.json").read_text())
        overheads.append(elapsed - sum(result["samples_ns"]) / 1e9)
    return statistics.median(overheads)


def overhead_row(folder: Path, generator: str, other_files: int = 0) -> Row:
    consumer = project_with(folder, "rounds.cpp")
    for index in range(other_files):
        consumer.write(f"module_{index // 1000}/part_{index // 25}/header_{index}.h", f"int value_{index}();\n")
    commit(consumer.source)
    consumer.configure(generator=generator)
    seconds = overhead(consumer)
    tree = f", among {other_files:,} files" if other_files else ""
    return Row(f"`bench_foo` with nothing to rebuild, apart from the runs ({generator}{tree})",
               f"{seconds:.2f} s", "none", "at most 0.5 s", seconds <= 0.5)


def seconds_to_first_result(folder: Path, revision: str) -> float:
    consumer = project_with(folder, "rounds.cpp")
    lists = consumer.source / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace("include(CppBench)", f"""
        include(FetchContent)
        FetchContent_Declare(CppBench GIT_REPOSITORY {ROOT.as_uri()} GIT_TAG {revision})
        FetchContent_MakeAvailable(CppBench)
        include(CppBench)"""))
    two_cores = ["taskset", "--cpu-list", ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))]
    no_helper = {"CPPBENCH_HELPER": ""}
    start = time.perf_counter()
    run(*two_cores, "cmake", "-S", consumer.source, "-B", consumer.build, env=no_helper)
    run(*two_cores, "cmake", "--build", consumer.build, "--target", "bench_foo", env=no_helper, timeout=3600)
    return time.perf_counter() - start


def first_result_row(folder: Path) -> Row:
    """It fetches the last commit, so what is not committed does not count."""
    ours = seconds_to_first_result(folder / "ours", run("git", "-C", ROOT, "rev-parse", "HEAD").stdout.strip())
    released = seconds_to_first_result(folder / "released", FIRST_RELEASE)
    return Row("From a git URL to the first result on two cores, the helper's build included",
               f"{ours:.0f} s, {ours / released:.2f} of it", f"version 0.1 {released:.0f} s", "at most 0.7 of it",
               ours <= 0.7 * released)


def rows(scratch: Path) -> Iterator[Row]:
    yield overhead_row(scratch / "ninja", "Ninja")
    yield overhead_row(scratch / "make", "Unix Makefiles")
    yield overhead_row(scratch / "large", "Ninja", other_files=50_000)
    yield first_result_row(scratch / "first")
