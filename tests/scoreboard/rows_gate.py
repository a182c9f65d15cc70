"""The gate's false alarms, power and coverage on rounds.cpp, idle and under a bursty load.

The defaults take about six hours. These variables shorten that:

  SCOREBOARD_TRIALS           trials for false alarms (200)
  SCOREBOARD_SECONDS          MAX_TIME for each of those (10)
  SCOREBOARD_SLOWDOWN_TRIALS  trials for each slowdown (100)

hyperfine gets the same two programs and as many runs as CppBench took. It gives no verdict, so its times go
through a rank test at 1%; its interval is the ± that it prints.
"""

import contextlib
import json
import math
import multiprocessing
import os
import random
import statistics
import time
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from consumer import WORKLOADS, Consumer, cppbench, run
from row import Row

TRIALS = int(os.environ.get("SCOREBOARD_TRIALS", "200"))
SECONDS = int(os.environ.get("SCOREBOARD_SECONDS", "10"))
SLOWDOWN_TRIALS = int(os.environ.get("SCOREBOARD_SLOWDOWN_TRIALS", "100"))
BASE_ROUNDS = 100
Z_AT_ONE_PERCENT = 2.576


@dataclass
class Outcome:
    verdict: str
    low: float
    high: float
    true_ratio: float


Trials = list[tuple[Outcome, Outcome]]  # ours, hyperfine's


def build_project(scratch: Path) -> Consumer:
    """Both sides of a comparison get the same arguments, so each number of rounds is a program's default."""
    project = Consumer(scratch)
    source = (WORKLOADS / "rounds.cpp").read_text()
    assert f": {BASE_ROUNDS};" in source
    lists = f"add_executable(base rounds{BASE_ROUNDS}.cpp)\n"
    for rounds in (BASE_ROUNDS, 102, 105):
        project.write(f"rounds{rounds}.cpp", source.replace(f": {BASE_ROUNDS};", f": {rounds};"))
        # The rows are about verdicts. A failed gate would only add the time of two profiles.
        lists += (f"add_executable(rounds{rounds} rounds{rounds}.cpp)\n"
                  f"cppbench_add(rounds{rounds} COMPARE base MAX_REGRESSION 50)\n")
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


def hyperfine_trial(project: Consumer, rounds: int, runs: int) -> Outcome:
    run("hyperfine", "-N", "--warmup", 2, "--runs", runs, "--export-json", "peer.json", "./base",
        f"./rounds{rounds}", cwd=project.build)
    baseline, candidate = json.loads((project.build / "peer.json").read_text())["results"]
    ratio = candidate["mean"] / baseline["mean"]
    spread = ratio * math.hypot(*(side["stddev"] / side["mean"] for side in (baseline, candidate)))
    verdict = rank_test(baseline["times"], candidate["times"])
    return Outcome(verdict, ratio - spread, ratio + spread, rounds / BASE_ROUNDS)


def run_trials(project: Consumer, rounds: int, seconds: int, count: int) -> Trials:
    trials = []
    for _ in range(count):
        cppbench("bench", "-B", project.build, f"rounds{rounds}", env={"CPPBENCH_MAX_TIME": str(seconds)})
        result = json.loads((project.report(f"rounds{rounds}") / "bench.json").read_text())
        found = result["comparison"]
        ours = Outcome(found["verdict"], found["ci_low"], found["ci_high"], rounds / BASE_ROUNDS)
        trials.append((ours, hyperfine_trial(project, rounds, len(result["samples_ns"]))))
    return trials


def verdict_counts(trials: Trials, *verdicts: str) -> tuple[int, int]:
    return (sum(ours.verdict in verdicts for ours, _ in trials),
            sum(peer.verdict in verdicts for _, peer in trials))


def coverage(outcomes: list[Outcome]) -> tuple[int, str]:
    covered = sum(outcome.low <= outcome.true_ratio <= outcome.high for outcome in outcomes)
    radius = statistics.median(50 * (outcome.high - outcome.low) for outcome in outcomes)
    return covered, f"{covered} of {len(outcomes)}, typically ±{radius:.1f}%"


def rows_on(project: Consumer, machine: str) -> Iterator[Row]:
    every = run_trials(project, BASE_ROUNDS, SECONDS, TRIALS)
    ours, peer = verdict_counts(every, "slower", "faster")
    yield Row(f"Two builds of one source called slower or faster, {machine}", f"{ours} of {TRIALS}",
              f"hyperfine {peer} of {TRIALS}", "at most 1%", 100 * ours <= TRIALS)

    for rounds, seconds, bar in [(105, 10, 95), (102, 30, 80)]:
        trials = run_trials(project, rounds, seconds, SLOWDOWN_TRIALS)
        every += trials
        ours, peer = verdict_counts(trials, "slower")
        yield Row(f"A {rounds - BASE_ROUNDS}% slowdown called slower within {seconds} s, {machine}",
                  f"{ours} of {len(trials)}", f"hyperfine {peer} of {len(trials)}", f"at least {bar}%",
                  100 * ours >= bar * len(trials))

    covered, text = coverage([trial[0] for trial in every])
    yield Row(f"The interval covers the true ratio, {machine}", text,
              f"hyperfine {coverage([trial[1] for trial in every])[1]}", "at least 93%",
              100 * covered >= 93 * len(every))


def rows(scratch: Path) -> Iterator[Row]:
    project = build_project(scratch)
    yield from rows_on(project, "idle")
    with bursty_load():
        yield from rows_on(project, "bursty load")
