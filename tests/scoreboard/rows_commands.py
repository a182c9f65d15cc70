"""How long each command that reads a report takes, on a small profile and on a large one."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from consumer import WORKLOADS, Consumer, cppbench, run
from page_large import profile_large_program
from row import Row

REPEATS = 5
RECORDED_ROUNDS = (100, 10_000)


def seconds(*arguments: object) -> float:
    times = []
    for _ in range(REPEATS):
        began = time.perf_counter()
        cppbench(*arguments)
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def command_times(report: Path, function: str, output: Path) -> dict[str, float]:
    return {"diff": seconds("diff", report, report),
            "annotate": seconds("annotate", report, function),
            "callers": seconds("callers", report, function),
            "export --format pprof": seconds("export", report, "--format", "pprof", "-o", output),
            "export --format speedscope": seconds("export", report, "--format", "speedscope", "-o", output),
            "summary": seconds("summary", report),
            "index": seconds("index", "-B", report.parents[2])}


def record_row(program: Path, report: Path) -> Row:
    plain, recorded = [], []
    for rounds in RECORDED_ROUNDS:
        began = time.perf_counter()
        run(program, rounds)
        plain.append(time.perf_counter() - began)
        recorded.append(seconds("record", "-o", report, "--", program, rounds))
    text = "{:.2f} and {:.2f} s"
    return Row("`cppbench record` of a short and a long command", text.format(*recorded),
               "plain runs " + text.format(*plain), "none", True)


def rows(scratch: Path) -> Iterator[Row]:
    project = Consumer(scratch / "small").lists(f"""
        foreach(name IN ITEMS shares rounds)
          add_executable(${{name}} "{WORKLOADS}/${{name}}.cpp")
        endforeach()
        cppbench_add(shares)
        """)
    project.configure("-DCMAKE_BUILD_TYPE=RelWithDebInfo", "-DCMAKE_CXX_STANDARD=17")
    project.profile("shares")
    small = command_times(project.report("shares"), "one_loop", scratch / "exported")
    page, nodes = profile_large_program(scratch / "large", width=400, samples=100_000)
    large = command_times(page.parent, "main", scratch / "exported")
    for command in small:
        yield Row(f"`cppbench {command}` on `shares.cpp`, and on {nodes:,} tree nodes",
                  f"{small[command]:.3f} and {large[command]:.3f} s", "", "none", True)
    project.make("rounds")
    yield record_row(project.build / "rounds", scratch / "recorded")
