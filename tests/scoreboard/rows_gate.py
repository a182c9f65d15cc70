"""The gate's false alarms and power, idle and under a bursty load.

What depends on the binaries, as placement does, is measured in real trials. What depends only on the machine's noise is
replayed: real pairs of two equal programs go through the stopping rule many times, with one side slowed by a factor.
SCOREBOARD_TRIALS is the number of real trials (50).

hyperfine gives no verdict, so its times go through a rank test at 1%.
"""

import contextlib
import json
import math
import multiprocessing
import os
import random
import subprocess
import time
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path

from consumer import HELPER, WORKLOADS, Consumer, cppbench, run
from row import Row

TRIALS = int(os.environ.get("SCOREBOARD_TRIALS", "50"))
REPLAYS = 1000
RECORDED_PAIRS = 2000
PADDINGS = (1, 17, 33, 49, 81)
Z_AT_ONE_PERCENT = 2.576


def build_project(scratch: Path) -> Consumer:
    """Both sides of a comparison get the same arguments, so each number of rounds is a program's default."""
    project = Consumer(scratch)
    source = (WORKLOADS / "rounds.cpp").read_text()
    assert ": 100;" in source
    lists = "add_executable(twin rounds100.cpp)\n"
    for rounds in (100, 101):
        project.write(f"rounds{rounds}.cpp", source.replace(": 100;", f": {rounds};"))
        lists += f"add_executable(rounds{rounds} rounds{rounds}.cpp)\ncppbench_add(rounds{rounds} COMPARE twin)\n"
    for pad in PADDINGS:
        lists += (f'add_executable(pad{pad} "{WORKLOADS}/layout.cpp")\n'
                  f"target_compile_definitions(pad{pad} PRIVATE PAD={pad})\n")
    for pad in PADDINGS[1:]:
        lists += f"cppbench_add(pad{pad} COMPARE pad1)\n"
    project.lists(lists).configure("-DCMAKE_BUILD_TYPE=RelWithDebInfo")
    project.make("all")
    return project


def make_bursts(core: int) -> None:
    os.sched_setaffinity(0, {core})
    block = bytes(16 << 20)
    while True:
        end = time.monotonic() + random.uniform(0.02, 0.5)
        while time.monotonic() < end:
            bytearray(block)
        time.sleep(random.uniform(0.02, 0.5))


@contextlib.contextmanager
def bursty_load() -> Iterator[None]:
    load = multiprocessing.Process(target=make_bursts, args=(max(os.sched_getaffinity(0)),), daemon=True)
    load.start()
    try:
        yield
    finally:
        load.terminate()
        load.join()


def rank_test(baseline: list[float], candidate: list[float]) -> str:
    ordered, count = sorted(baseline), len(baseline)
    wins = sum(bisect_left(ordered, seconds) for seconds in candidate)
    z = (wins - count**2 / 2) / math.sqrt(count**2 * (2 * count + 1) / 12)
    return "slower" if z > Z_AT_ONE_PERCENT else "faster" if z < -Z_AT_ONE_PERCENT else "same"


def both_verdicts(project: Consumer, candidate: str, baseline: str) -> tuple[str, str]:
    """Ours, and hyperfine's from 50 runs of each."""
    ours = subprocess.run([HELPER, "bench", "-B", project.build, candidate, "--json"], capture_output=True).stdout
    run("hyperfine", "-N", "--warmup", 2, "--runs", 50, "--export-json", "peer.json", f"./{baseline}",
        f"./{candidate}", cwd=project.build)
    before, after = json.loads((project.build / "peer.json").read_text())["results"]
    return json.loads(ours)["comparison"]["verdict"], rank_test(before["times"], after["times"])


def real_row(measure: str, trials: list[tuple[str, str]], verdicts: set[str], bar: str, least: int, most: int) -> Row:
    ours, peer = (sum(verdict in verdicts for verdict in column) for column in zip(*trials))
    return Row(measure, f"{ours} of {len(trials)}", f"hyperfine {peer} of {len(trials)}", bar,
               least * len(trials) <= 100 * ours <= most * len(trials))


def replayed_rows(project: Consumer, machine: str) -> Iterator[Row]:
    cppbench("bench", "-B", project.build, "rounds100", "--runs", RECORDED_PAIRS)
    run("cmake", "--build", HELPER.parents[1], "--target", "replay_pairs")

    def replay(factor: float, seconds: int) -> list[list[str]]:
        return [line.split() for line in run(HELPER.parents[1] / "tests" / "replay_pairs",
                project.report("rounds100") / "bench.json", factor, seconds, REPLAYS).stdout.splitlines()]

    def row(measure: str, count: int, bar: str, met: bool) -> Row:
        return Row(f"{measure}, {machine}, replayed", f"{count} of {REPLAYS}", "", bar, met)

    equal = replay(1, 10)
    failed = sum(trial[3] == "true" for trial in equal)
    yield row("Equal code fails the gate, on any metric", failed, "at most 1%", 100 * failed <= REPLAYS)
    for percent, seconds, bar in [(5, 10, 95), (2, 30, 80)]:
        trials = replay(1 + percent / 100, seconds)
        found = sum(trial[0] == "slower" for trial in trials)
        yield row(f"A {percent}% slowdown called slower within {seconds} s", found, f"at least {bar}%",
                  100 * found >= bar * REPLAYS)
    covered = sum(float(low) <= 1 <= float(high) for _, low, high, _ in equal)
    yield row("The interval covers the true ratio", covered, "at least 93%", 100 * covered >= 93 * REPLAYS)


def rows(scratch: Path) -> Iterator[Row]:
    project = build_project(scratch)
    moved = [both_verdicts(project, f"pad{PADDINGS[1 + trial % 4]}", "pad1") for trial in range(TRIALS)]
    yield real_row("layout.cpp against another padding, called slower or faster", moved, {"slower", "faster"},
                   "at most 2%", 0, 2)
    slowed = [both_verdicts(project, "rounds101", "twin") for _ in range(TRIALS * 2 // 5)]
    yield real_row("A 1% slowdown called slower within 10 s", slowed, {"slower"}, "at least 75%", 75, 100)
    yield from replayed_rows(project, "idle")
    with bursty_load():
        yield from replayed_rows(project, "bursty load")
