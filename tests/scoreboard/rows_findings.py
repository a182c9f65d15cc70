"""What following each finding gains, and what the compiler's remarks add to a build."""

import json
import resource
from collections.abc import Iterator
from pathlib import Path

from consumer import WORKLOADS, Consumer, cppbench, run
from row import Row

RULES = ("scalar-loop", "missing-load", "mispredicted-branch", "small-allocations", "small-system-calls",
         "contended-lock", "quadratic-calls")
REMARK_FLAGS = {
    "g++": ["-fopt-info-vec-inline-optimized-missed"],
    "clang++-16": ["-Rpass=loop-vectorize", "-Rpass-missed=loop-vectorize|inline", "-Rpass-analysis=loop-vectorize",
                   "-fno-caret-diagnostics"]}


def compile_seconds(compiler: str, flags: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(compiler, "-std=c++17", "-O3", "-g", "-c", WORKLOADS / "containers.cpp", "-o", "/dev/null", *flags)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def rows(scratch: Path) -> Iterator[Row]:
    project = Consumer(scratch).lists(f'add_executable(causes "{WORKLOADS}/causes.cpp")\ncppbench_add(causes)')
    project.configure("-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_STANDARD=17")

    def median_ns(rule: str, form: str) -> float:
        cppbench("bench", "-B", project.build, "causes", "--runs", 7, "--", rule, form)
        return float(json.loads((project.report("causes") / "bench.json").read_text())["summary"]["median_ns"])

    gains = {rule: median_ns(rule, "slow") / median_ns(rule, "mended") for rule in RULES}
    yield Row("Following a finding makes its program faster by",
              ", ".join(f"{rule} {gain:.1f} times" for rule, gain in gains.items()), "", "measurably",
              min(gains.values()) > 1.2)

    for compiler, flags in REMARK_FLAGS.items():
        turns = [(compile_seconds(compiler, []), compile_seconds(compiler, flags)) for _ in range(7)]
        plain, remarking = (min(column) for column in zip(*turns))
        yield Row(f"Remarks add to a compilation with {compiler}", f"{100 * (remarking / plain - 1):.1f}%",
                  f"{plain:.2f} s without", "5%", remarking <= 1.05 * plain)
