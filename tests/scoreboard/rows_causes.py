"""Whether the gate sees each kind of regression, names its cause, and finds its commit.

SCOREBOARD_TRIALS (50) scales the numbers of trials.
"""

import json
import os
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from bench_checks import PROGRAMS
from consumer import HELPER, WORKLOADS, Consumer, cppbench, run
from row import Row

TRIALS = int(os.environ.get("SCOREBOARD_TRIALS", "50"))
KINDS = {"threads": "time", "startup": "startup", "cpu": "cpu", "memory": "memory", "tail": "tail"}
CULPRITS = {1: "compress", 2: "index_block", 3: "flush"}
COMMITS = 64


def build_project(scratch: Path) -> Consumer:
    lists = ""
    for worse in (0, 1):
        lists += (f'add_executable(side{worse} "{PROGRAMS}/regressions.c")\n'
                  f"target_compile_definitions(side{worse} PRIVATE WORSE={worse})\n")
    for kind in KINDS:
        lists += f"cppbench_add(side1 NAME {kind} COMPARE side0 ENVIRONMENT KIND={kind})\n"
    for slower in (0, *CULPRITS):
        lists += (f'add_executable(pipeline{slower} "{WORKLOADS}/pipeline.cpp")\n'
                  f"target_compile_definitions(pipeline{slower} PRIVATE SLOWER={slower})\n")
    for slower in CULPRITS:
        lists += f"cppbench_add(pipeline{slower} COMPARE pipeline0)\n"
    project = Consumer(scratch)
    project.lists(lists, languages="C CXX").configure("-DCMAKE_BUILD_TYPE=RelWithDebInfo")
    return project


def fails_on(project: Consumer, kind: str) -> bool:
    """The command is ended once it has given its verdict, since the explanation is not asked for here."""
    with subprocess.Popen([HELPER, "bench", "--ctest", "-B", project.build, kind], stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL, text=True) as command:
        assert command.stdout is not None
        headline = command.stdout.readline().strip()
        command.terminate()
    return "gate FAILED" in headline and KINDS[kind] in (headline.partition("FAILED on ")[2] or "time").split(", ")


def blames_culprit(project: Consumer, slower: int) -> bool:
    if cppbench("bench", "-B", project.build, f"pipeline{slower}", status=None).returncode != 1:
        return False
    diff = json.loads((project.report(f"pipeline{slower}") / "diff.json").read_text())
    firsts = [((change["after"] or {}).get(cost, 0) - (change["before"] or {}).get(cost, 0), change["name"])
              for table, cost in (("time", "own"), ("waits", "wait_ns")) for change in diff[table][:1]]
    return bool(firsts) and CULPRITS[slower] in max(firsts)[1]


def bisect(scratch: Path, seed: int) -> tuple[bool, int]:
    """Each commit also moves the code, and one of them adds a tenth to the work."""
    project = Consumer(scratch / f"history{seed}")
    project.lists("add_executable(rounds pad.cpp rounds.cpp)\ncppbench_add(rounds)")
    source = (WORKLOADS / "rounds.cpp").read_text()
    identity = {f"GIT_{who}_{what}": "t@example.org" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    culprit = random.Random(seed).randint(1, COMMITS)
    run("git", "init", cwd=project.source)
    for number in range(COMMITS + 1):
        project.write("pad.cpp", f'void pad() {{ asm(".skip {16 * number + 1}"); }}')
        project.write("rounds.cpp", source.replace(": 100;", ": 110;" if number >= culprit else ": 100;"))
        run("git", "add", ".", cwd=project.source)
        run("git", "commit", "-m", number, cwd=project.source, env=identity)
    project.configure("-DCMAKE_BUILD_TYPE=RelWithDebInfo")
    command = [HELPER, "bisect", "-B", project.build, f"HEAD~{COMMITS}..HEAD", "rounds", "--json"]
    found = json.loads(subprocess.run(list(map(str, command)), capture_output=True).stdout)
    expected = run("git", "rev-parse", f"HEAD~{COMMITS - culprit}", cwd=project.source).stdout.strip()
    return found["first_bad"] == expected, found["comparisons"]


def rows(scratch: Path) -> Iterator[Row]:
    project = build_project(scratch)
    trials = TRIALS * 2 // 5
    failed = {metric: sum(fails_on(project, kind) for _ in range(trials)) for kind, metric in KINDS.items()}
    yield Row("Each kind of regression fails, at the defaults",
              ", ".join(f"{metric} {count}" for metric, count in failed.items()) + f"; each of {trials}", "",
              "at least 95%", 100 * min(failed.values()) >= 95 * trials)

    blamed = sum(blames_culprit(project, 1 + trial % len(CULPRITS)) for trial in range(trials))
    yield Row("The injected function is ranked first, with threads and I/O", f"{blamed} of {trials}", "",
              "at least 90%", 100 * blamed >= 90 * trials)

    searches = [bisect(scratch, seed) for seed in range(trials)]
    right, most = sum(is_right for is_right, _ in searches), max(count for _, count in searches)
    yield Row(f"Bisecting a 10% step among {COMMITS} commits",
              f"{right} of {trials} right, in at most {most} comparisons", "", "95%, in at most 8",
              100 * right >= 95 * trials and most <= 8)
