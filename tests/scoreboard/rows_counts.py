"""What a counted call costs beside uftrace, and whether counting bends the profile."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from consumer import WORKLOADS, Consumer, function, run
from counts_recording import record
from row import Row

ROUNDS = 9
OUR_CALLS = 50_000_000
PEER_CALLS = 2_000_000  # uftrace writes 32 bytes for each
PEER_FLAGS = ("-pg", "-finstrument-functions")
PHASES = ("many_calls", "one_loop", "stl_sort")


def cost_ns(output: str) -> float:
    return float(re.findall(r"([\d.]+) ns/call", output)[0])


def count(program: Path, scratch: Path, *arguments: int) -> tuple[float, int]:
    """The cost of a call, and the bytes recorded."""
    shutil.rmtree(scratch / "recording", ignore_errors=True)
    result, recording = record([program, *arguments], scratch / "recording")
    assert sum(context[-1] for context in recording.contexts.values()) >= arguments[0]
    return cost_ns(result.stdout), len(recording.data)


def trace(program: Path, scratch: Path, *arguments: int) -> tuple[float, int]:
    """The same under uftrace."""
    folder = scratch / "uftrace.data"
    shutil.rmtree(folder, ignore_errors=True)
    result = run("uftrace", "record", "--no-libcall", "--no-event", "-d", folder, program, *arguments,
                 cwd=scratch)
    return cost_ns(result.stdout), sum(path.stat().st_size for path in folder.glob("*.dat"))


def peers(scratch: Path, name: str) -> list[Path]:
    programs = [scratch / f"{name}{flag}" for flag in PEER_FLAGS]
    for program, flag in zip(programs, PEER_FLAGS):
        if not program.exists():
            run("g++", "-O2", "-g", flag, WORKLOADS / f"{name}.cpp", "-o", program)
    return programs


def with_empty_hooks(scratch: Path, name: str) -> Path:
    program = scratch / f"{name}-empty"
    if not program.exists():
        run("gcc", "-O2", "-c", WORKLOADS / "empty_hooks.c", "-o", scratch / "hooks.o")
        run("g++", "-O2", "-finstrument-functions", WORKLOADS / f"{name}.cpp", scratch / "hooks.o", "-o", program)
    return program


def cost_row(measure: str, bar: int, program: Path, scratch: Path, *arguments: int) -> Row:
    """uftrace runs with whichever kind of hooks is cheaper for it."""
    rounds = [[count(program, scratch, OUR_CALLS, *arguments)[0],
               cost_ns(run(with_empty_hooks(scratch, program.name), OUR_CALLS, *arguments).stdout),
               *(trace(peer, scratch, PEER_CALLS, *arguments)[0] for peer in peers(scratch, program.name))]
              for _ in range(ROUNDS)]
    ours, empty, *theirs = (float(median(column)) for column in zip(*rounds))
    ratio = min(theirs) / ours
    return Row(measure, f"{ours:.1f} ns, {ratio:.1f} times below",
               f"uftrace {min(theirs):.0f} ns; empty hooks {empty:.1f} ns", f"at least {bar} times below", ratio >= bar)


def size_row(program: Path, scratch: Path) -> Row:
    calls = (PEER_CALLS // 10, PEER_CALLS)
    ours = [count(program, scratch, number)[1] for number in calls]
    theirs = [trace(peers(scratch, program.name)[0], scratch, number)[1] for number in calls]
    return Row("Recording size at ten times the calls", f"{ours[0]:,} and {ours[1]:,} bytes",
               f"uftrace {theirs[0]:,} and {theirs[1]:,} bytes", "unchanged", ours[0] == ours[1])


def shares_row(project: Consumer) -> Row:
    profile = project.profile("shares", PASSES="samples,counts", SAMPLES=20_000, MAX_TIME=10)
    project.make("shares")
    outputs = [run(project.build / "shares").stdout for _ in range(3 * ROUNDS)]
    totals = [function(profile, phase)["total_ns"] for phase in PHASES]
    truths = [median(float(re.findall(rf"{phase} ([\d.]+)%", text)[0]) for text in outputs)
              for phase in PHASES]
    error = max(abs(100 * total / sum(totals) - truth) for total, truth in zip(totals, truths))
    calls = function(profile, "tiny")["calls"]
    return Row("Share error on `shares.cpp` in the joined profile",
               f"{error:.1f} points, {calls:,} calls of `tiny`",
               "the program's own clock", "at most 2 points, and 10,000,000 calls",
               error <= 2 and calls == 10_000_000)


def rows(scratch: Path) -> Iterator[Row]:
    project = Consumer(scratch).lists(f"""
        foreach(name IN ITEMS calls callees shares)
          add_executable(${{name}} "{WORKLOADS}/${{name}}.cpp")
        endforeach()
        cppbench_add(calls ARGS 1000)
        cppbench_add(callees ARGS 1000 8)
        cppbench_add(shares)
        """)
    project.configure("-DCMAKE_BUILD_TYPE=RelWithDebInfo", "-DCMAKE_CXX_COMPILER=g++",
                      "-DCMAKE_CXX_STANDARD=17")
    project.profile("calls", PASSES="counts")
    calls = project.variant("calls", "instrumented")
    yield cost_row("Cost of a counted call on `calls.cpp`", 30, calls, scratch)
    size = size_row(calls, scratch)
    project.profile("callees", PASSES="counts")
    callees = project.variant("callees", "instrumented")
    yield cost_row("The same with 8 callees in turn", 25, callees, scratch, 8)
    yield cost_row("The same with 1,000 callees in turn, through one pointer", 10, callees, scratch, 1000)
    yield cost_row("The same with 1,000 callees in turn, called directly", 8, callees, scratch)
    yield size
    yield shares_row(project)
