"""The cost of a run, the samplers' error and slowdown, and the cost of a traced system call."""

import json
import re
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from agent_cases import Conversation
from consumer import WORKLOADS, Consumer, cppbench, function, run
from row import Row

SAMPLERS = ["perf", "timer"]
FEW_RUNS, MANY_RUNS = 100, 2000
FEW_WRITES, MANY_WRITES = 1, 20_001


def make_project(scratch: Path) -> Consumer:
    project = Consumer(scratch)
    project.write("empty.cpp", "int main() {}\n")
    project.lists(f"""
        add_executable(empty empty.cpp)
        add_executable(shares "{WORKLOADS}/shares.cpp")
        add_executable(writes "{WORKLOADS}/writes.cpp")
        cppbench_add(empty)
        cppbench_add(shares)
        cppbench_add(writes NAME writes_{FEW_WRITES} ARGS {FEW_WRITES})
        cppbench_add(writes NAME writes_{MANY_WRITES} ARGS {MANY_WRITES})
        """)
    project.configure("-DCMAKE_BUILD_TYPE=RelWithDebInfo")
    project.make("all")
    return project


def seconds(work: Callable[[int], object], count: int) -> float:
    start = time.perf_counter()
    work(count)
    return time.perf_counter() - start


def marginal_microseconds(tools: list[Callable[[int], object]], few: int, many: int,
                          rounds: int) -> list[float]:
    """What one more of something costs with each tool, from whole commands that take turns."""
    for tool in tools:
        tool(few)
    costs = [[seconds(tool, many) - seconds(tool, few) for tool in tools] for _ in range(rounds)]
    return [statistics.median(column) / (many - few) * 1e6 for column in zip(*costs)]


def run_cost(project: Consumer) -> Row:
    def bench(runs: int) -> object:
        return cppbench("bench", "-B", project.build, "empty", env={"CPPBENCH_RUNS": str(runs)})

    def hyperfine(runs: int) -> object:
        return run("hyperfine", "-N", "--style", "none", "--runs", runs, project.build / "empty")

    ours, peer = marginal_microseconds([bench, hyperfine], FEW_RUNS, MANY_RUNS, rounds=7)
    return Row("One more run of an empty program", f"{ours:.0f} µs", f"`hyperfine -N` {peer:.0f} µs",
               "no more", ours <= peer)


def true_shares(project: Consumer) -> dict[str, float]:
    runs = [dict(re.findall(r"(\w+) ([\d.]+)%", run(project.build / "shares").stdout)) for _ in range(9)]
    return {phase: statistics.mean(float(shares[phase]) for shares in runs) for phase in runs[0]}


def share_error(project: Consumer, sampler: str) -> Row:
    truth = true_shares(project)
    cppbench("profile", "-B", project.build, "shares",
             env={"CPPBENCH_PASSES": "samples", "CPPBENCH_SAMPLER": sampler, "CPPBENCH_RUNS": "3"})
    profile = json.loads((project.report("shares") / "profile.json").read_text())
    error = max(abs(100 * function(profile, phase)["total_ns"] / profile["total_ns"] - share)
                for phase, share in truth.items())
    return Row(f"Largest error in a share of `shares.cpp`, {sampler} sampler", f"{error:.1f} points",
               "the program's own clock", "at most 2 points", error <= 2)


def slowdown(project: Consumer, sampler: str, folder: Path) -> Row:
    variant = project.variant("shares")
    ratios = []
    with Conversation() as agent:
        agent.define(variant)
        for _ in range(21):
            (plain,) = agent.ask("time", folder=folder, program=0)
            (sampled,) = agent.ask("record", folder=folder, program=0, sampler=sampler, **{"pass": "samples"})
            ratios.append(int(sampled["measured_ns"]) / int(plain["measured_ns"]))
    percent = 100 * (statistics.median(ratios) - 1)
    return Row(f"Slowdown of `shares.cpp`, {sampler} sampler", f"{percent:.1f}%", "a run without sampling",
               "at most 5%", percent <= 5)


def system_call_cost(project: Consumer, table: Path) -> Row:
    def profile(count: int) -> object:
        return cppbench("profile", "-B", project.build, f"writes_{count}",
                        env={"CPPBENCH_PASSES": "syscalls", "CPPBENCH_RUNS": "1"})

    def strace(count: int) -> object:
        return run("strace", "-f", "-k", "-o", "/dev/null", project.build / "writes", count)

    ours, peer = marginal_microseconds([profile, strace], FEW_WRITES, MANY_WRITES, rounds=3)
    run("strace", "-f", "-c", "-U", "name,calls", "-o", table, project.build / "writes", MANY_WRITES)
    theirs = {name: int(count) for name, count in map(str.split, table.read_text().splitlines()[2:-2])}
    calls = json.loads((project.report(f"writes_{MANY_WRITES}") / "profile.json").read_text())["syscalls"]
    counts: dict[str, int] = {}
    for call in calls["by_call"] + calls["startup"]:
        counts[call["name"]] = counts.get(call["name"], 0) + call["count"]
    agreement = "equal" if counts == theirs else "differ"
    return Row("A system call with its stack, on `writes.cpp`",
               f"{ours:.1f} µs, {peer / ours:.0f} times cheaper; counts {agreement}",
               f"`strace -f -k` {peer:.0f} µs", "10 times cheaper, with the counts of `strace -c`",
               peer >= 10 * ours and counts == theirs)


def rows(scratch: Path) -> Iterator[Row]:
    project = make_project(scratch)
    yield run_cost(project)
    for sampler in SAMPLERS:
        yield share_error(project, sampler)
        yield slowdown(project, sampler, scratch / "recording")
    yield system_call_cost(project, scratch / "table")
