"""The syscalls pass, and waits from each of their sources."""

import platform
import shutil

import pytest

from agent_cases import MS
from consumer import function, program, run


def test_calls_are_charged_by_stack_over_threads_and_children(cases):
    profile = cases.sampled("system_calls", PASSES="syscalls")
    assert function(profile, "writes")["syscalls"] == {"write": 123}
    assert list(function(profile, "fails_to_access")["syscalls"].values()) == [7]
    # CPPBENCH_START and CPPBENCH_STOP call these.
    assert not {"getpid", "clock_gettime"} & {call["name"] for call in profile["syscalls"]["by_call"]}


def test_counts_and_errors_equal_those_of_strace(cases, tmp_path):
    profile = cases.sampled("plugins", PASSES="syscalls")
    cases.make("sampled")
    run(program("strace"), "-f", "-c", "-U", "name,calls,errors", "-o", tmp_path / "table",
        cases.build / "sampled", env={"CASE": "plugins"})
    rows = [line.split() + ["0"] for line in (tmp_path / "table").read_text().splitlines()[2:-2]]
    theirs = {row[0]: (int(row[1]), int(row[2])) for row in rows}
    ours = {}
    for call in profile["syscalls"]["by_call"] + profile["syscalls"]["startup"]:
        count, errors = ours.get(call["name"], (0, 0))
        ours[call["name"]] = (count + call["count"], errors + call["errors"])
    # The program reads its clock until it has used its time.
    assert ours.pop("clock_gettime") and theirs.pop("clock_gettime")
    assert ours == theirs


def test_tracing_does_not_disturb_the_program(cases):
    assert cases.sampled("calm", PASSES="syscalls")["passes"]["syscalls"]["status"] == "done"


def test_where_ptrace_is_refused_the_rest_stands(cases):
    shutil.rmtree(cases.report("sampled"), ignore_errors=True)  # a profile with system calls would be kept
    profile = cases.sampled("exec_work", refuse="ptrace", PASSES="samples,syscalls", SAMPLES=10)
    assert "ptrace was refused" in profile["passes"]["syscalls"]["reason"]
    assert function(profile, "exec_work")["total_ns"] > 0


@pytest.mark.parametrize("passes, refused", [
    ("samples,syscalls", None), ("samples,syscalls", "perf"), ("samples", None), ("samples", "perf"),
    ("samples,syscalls", "both")])
def test_a_sleep_and_a_mutex_are_waits(cases, passes, refused, tmp_path, monkeypatch):
    if platform.machine() != "x86_64" and (passes == "samples" or refused == "both"):
        pytest.skip("/proc gives too few registers on this architecture")
    monkeypatch.setenv("ELAPSED_LOG", str(tmp_path / "elapsed"))
    profile = cases.sampled("waits", PASSES=passes, refuse=refused, SAMPLES=20)
    # Halfway to a wait that is counted twice.
    too_long = 1.5 * max(map(int, (tmp_path / "elapsed").read_text().split()))
    assert 70 * MS <= function(profile, "sleeps")["wait_ns"] < too_long
    assert 40 * MS <= function(profile, "waits_for_mutex")["wait_ns"] < too_long
    assert (function(profile, "sleeps")["total_ns"] or 0) < 10 * MS
    assert function(profile, "exec_work")["wait_ns"] < 10 * MS
