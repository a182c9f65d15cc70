"""What watching an allocation costs beside heaptrack, and what grows with the allocations."""

import re
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from consumer import WORKLOADS, Consumer, run
from counts_recording import HEAP_PASS, run_with_probe
from row import Row

ROUNDS = 7
OUR_ALLOCATIONS = 10_000_000
PEER_ALLOCATIONS = 1_000_000


def cost_ns(output: str) -> float:
    return float(re.findall(r"([\d.]+) ns for an allocation", output)[0])


def watch(program: Path, scratch: Path, *arguments: int) -> tuple[float, int]:
    """The cost of an allocation under the heap pass, and the bytes recorded."""
    folder = scratch / "recording"
    shutil.rmtree(folder, ignore_errors=True)
    build_id = re.findall(r"Build ID: (\w+)", run("readelf", "--notes", program).stdout)[0]
    result = run_with_probe([program, *arguments], folder, HEAP_PASS, [f"HEAP_PLAN={build_id}"])
    return cost_ns(result.stdout), (folder / "heap").stat().st_size


def track(program: Path, scratch: Path, *arguments: int) -> tuple[float, Path]:
    """The cost under heaptrack, and its recording."""
    output = run("heaptrack", "--output", scratch / "tracked", program, *arguments).stdout
    return cost_ns(output), next(scratch.glob("tracked.*"))


def added_ns(program: Path, scratch: Path, threads: int) -> tuple[float, float]:
    """By us, and by heaptrack."""
    rounds = [(cost_ns(run(program, OUR_ALLOCATIONS, threads).stdout),
               watch(program, scratch, OUR_ALLOCATIONS, threads)[0],
               track(program, scratch, PEER_ALLOCATIONS, threads)[0]) for _ in range(ROUNDS)]
    plain, ours, theirs = (median(column) for column in zip(*rounds))
    return ours - plain, theirs - plain


def growth_row(project: Consumer, program: Path, scratch: Path) -> Row:
    sizes, seconds, peer_sizes, peer_seconds = [], [], [], []
    for name, count in (("fewer", PEER_ALLOCATIONS), ("more", 10 * PEER_ALLOCATIONS)):
        profile = project.profile(name, PASSES="heap")
        assert profile["heap"]["allocations"] > count
        seconds.append(sum(stage["seconds"] for stage in profile["stages"] if stage["name"] in ("symbols", "analysis")))
        sizes.append(watch(program, scratch, count)[1])
        recording = track(program, scratch, count)[1]
        peer_sizes.append(recording.stat().st_size)
        began = time.monotonic()
        run("heaptrack_print", recording)
        peer_seconds.append(time.monotonic() - began)
    text = "{:,} and {:,} bytes; {:.2f} and {:.2f} s"
    return Row("Heap recording and its analysis at ten times the allocations", text.format(*sizes, *seconds),
               "heaptrack " + text.format(*peer_sizes, *peer_seconds), "no growth",
               sizes[0] == sizes[1] and seconds[1] < 2 * seconds[0])


def rows(scratch: Path) -> Iterator[Row]:
    project = Consumer(scratch).lists(f"""
        add_executable(allocs "{WORKLOADS}/allocs.cpp")
        target_link_libraries(allocs PRIVATE pthread)
        cppbench_add(allocs NAME fewer ARGS {PEER_ALLOCATIONS})
        cppbench_add(allocs NAME more ARGS {10 * PEER_ALLOCATIONS})
        """)
    project.configure("-DCMAKE_BUILD_TYPE=RelWithDebInfo", "-DCMAKE_CXX_COMPILER=g++")
    project.bench("fewer", RUNS=1)
    program = project.variant("allocs")
    one, peer = added_ns(program, scratch, 1)
    yield Row("Time added to an allocation and its release on `allocs.cpp`",
              f"{one:.0f} ns, {peer / one:.1f} times below", f"heaptrack {peer:.0f} ns", "at least 5 times below",
              peer / one >= 5)
    two, peer = added_ns(program, scratch, 2)
    yield Row("The same on two threads", f"{two:.0f} ns, {two / one:.2f} times one thread's",
              f"heaptrack {peer:.0f} ns", "at most 1.3 times", two / one <= 1.3)
    yield growth_row(project, program, scratch)
