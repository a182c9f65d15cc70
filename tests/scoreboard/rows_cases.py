"""A gate on a large Google Benchmark suite, a case's time beside its harness's, and the cost of a loop.

SCOREBOARD_CASES lists the sizes of the suite (200 2000). The larger takes a few minutes.
"""

import json
import os
import statistics
import time
import xml.etree.ElementTree as ElementTree
from collections.abc import Iterator
from pathlib import Path

from consumer import WORKLOADS, Consumer, cppbench, run
from row import Row

SIZES = [int(size) for size in os.environ.get("SCOREBOARD_CASES", "200 2000").split()]
PLAIN_SAMPLE = 10  # cases of a plain run that are timed; each takes as long as any other


def build_project(scratch: Path) -> Consumer:
    project = Consumer(scratch)
    project.lists(f"""
        find_package(benchmark REQUIRED)
        find_package(Catch2 2 REQUIRED)
        foreach(target base suite)
          add_executable(${{target}} "{WORKLOADS}/suite.cpp")
          target_link_libraries(${{target}} benchmark::benchmark)
        endforeach()
        target_compile_definitions(suite PRIVATE SLOWED_CASE=77)
        cppbench_add(suite COMPARE base)
        add_executable(google "{WORKLOADS}/harnessed.cpp")
        target_link_libraries(google benchmark::benchmark_main)
        add_executable(catch "{WORKLOADS}/harnessed.cpp")
        target_compile_definitions(catch PRIVATE WITH_CATCH)
        target_link_libraries(catch Catch2::Catch2)
        add_executable(loop "{WORKLOADS}/loop.cpp")
        foreach(target google catch loop)
          cppbench_add(${{target}})
        endforeach()
        """).configure("-DCMAKE_BUILD_TYPE=Release")
    project.make("all")
    return project


def bench(project: Consumer, name: str, status: int = 0, **variables: str) -> dict[str, Path]:
    """Each case's bench.json, by its name."""
    cppbench("bench", "-B", project.build, name, env=variables, status=status, timeout=3600)
    cases = json.loads((project.report(name) / "cases.json").read_text())["cases"]
    return {case["name"]: project.report(name) / case["folder"] / "bench.json" for case in cases}


def gate_rows(project: Consumer) -> Iterator[Row]:
    bench(project, "suite", status=1, SIZE="100", CPPBENCH_CASES="/77$")  # builds all four variants
    began = time.monotonic()
    run(project.build / "base", env={"SIZE": str(PLAIN_SAMPLE)})
    plain_seconds = (time.monotonic() - began) / PLAIN_SAMPLE

    first = None
    for size in SIZES:
        began = time.monotonic()
        results = bench(project, "suite", status=1, SIZE=str(size))
        seconds = time.monotonic() - began
        failed = [name for name, path in results.items()
                  if json.loads(path.read_text())["gate"]["status"] == "failed"]
        first = first or (size, seconds)
        bar, most = (("half of a plain run", plain_seconds * size / 2) if size == first[0] else
                     (f"{size // first[0]} times that of {first[0]}", first[1] * size / first[0]))
        yield Row(f"A gate on {size:,} cases of 2 µs, one of them 15% slower, with its profiles",
                  f"{seconds:.0f} s; {len(failed)} failed", f"one plain run: {plain_seconds * size:,.0f} s",
                  f"{bar}; just that one fails", seconds <= most and failed == ["work/77"])


def google_times(project: Consumer) -> dict[str, float]:
    run(project.build / "google", "--benchmark_min_time=0.2", "--benchmark_out=peer.json", cwd=project.build)
    cases = json.loads((project.build / "peer.json").read_text())["benchmarks"]
    return {case["name"]: case["real_time"] for case in cases}


def catch_times(project: Consumer) -> dict[str, float]:
    page = ElementTree.fromstring(run(project.build / "catch", "-r", "xml", "--benchmark-resamples", 10).stdout)
    return {case.attrib["name"]: float(mean.attrib["value"])
            for case in page.iter("BenchmarkResults") for mean in case.iter("mean")}


def median_times(results: dict[str, Path]) -> dict[str, float]:
    return {name: statistics.median(json.loads(path.read_text())["samples_ns"]) for name, path in results.items()}


def agreement_rows(project: Consumer) -> Iterator[Row]:
    """The machine's speed drifts, so the two take turns."""
    for name, title, theirs in [("google", "Google Benchmark", google_times), ("catch", "Catch2", catch_times)]:
        turns = [(median_times(bench(project, name, CPPBENCH_RUNS="10")), theirs(project)) for _ in range(5)]
        errors = {case: statistics.median(ours[case] / own[case] for ours, own in turns) - 1 for case in turns[0][1]}
        yield Row(f"A case's time beside {title}'s own",
                  ", ".join(f"{case} {error:+.1%}" for case, error in errors.items()),
                  "", "within 3%", all(abs(error) <= 0.03 for error in errors.values()))


def rows(scratch: Path) -> Iterator[Row]:
    project = build_project(scratch)
    yield from gate_rows(project)
    yield from agreement_rows(project)
    cost = median_times(bench(project, "loop", CPPBENCH_RUNS="20"))["nothing"]
    yield Row("An iteration of CPPBENCH_LOOP", f"{cost:.2f} ns", "", "under 1 ns", cost < 1)
