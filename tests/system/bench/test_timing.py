"""One program, timed alone."""

import os
import pty
import shutil
import signal
import statistics
import subprocess
import time

import pytest

from bench_checks import PROGRAMS, STORED_REPORT, load_valid
from consumer import HELPER, Consumer, cppbench
from processes import is_running, wait_until


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Consumer(tmp_path_factory.mktemp("timing"))
    project.lists(f"""
        add_executable(actor "{PROGRAMS}/actor.c")
        cppbench_add(actor NAME empty ENVIRONMENT TOKEN=keyword-secret)
        cppbench_add(actor NAME nap ARGS sleep 20)
        cppbench_add(actor NAME drift ARGS drift drift.count)
        cppbench_add(actor NAME crash ARGS crash-on-third crash.count)
        cppbench_add(actor NAME hang ARGS hang-if-set)
        cppbench_add(actor NAME kept)
        """, languages="C").configure()
    project.bench("empty")
    return project


def start_bench(project, name, env, **options):
    environment = {**os.environ, "CPPBENCH_WARMUP": "0", "CPPBENCH_RUNS": "3", **env}
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
    return subprocess.Popen([HELPER, "bench", "-B", project.build, name], env=environment, **options)


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_statistics_are_those_of_the_samples(project):
    output = project.make("bench_nap", RUNS=12, WARMUP=1).stdout
    result = load_valid(project.report("nap") / "bench.json")
    samples, summary = result["samples_ns"], result["summary"]
    assert len(samples) == 12 and len(result["warmups_ns"]) == 1 and min(samples) >= 20e6
    assert summary["median_ns"] == statistics.median(samples)
    assert summary["stddev_ns"] == pytest.approx(statistics.stdev(samples))
    assert summary["p90_ns"] == pytest.approx(statistics.quantiles(samples, n=10, method="inclusive")[-1])
    assert [summary["ci_low_ns"], summary["ci_high_ns"]] == [sorted(samples)[2], sorted(samples)[9]]
    assert summary["process_ns"] > summary["median_ns"] and summary["voluntary_switches"] >= 1
    assert result["comparison"] is None and result["gate"]["status"] == "none"
    assert {"build", "warm-up", "measure"} <= {stage["name"] for stage in result["stages"]}
    for word in ["95% interval", "p99", "outlier", "drift", "peak", "Release", "report.html"]:
        assert word in output
    assert "\x1b" not in output and "\r" not in output


def test_an_adaptive_run_stops_once_it_is_precise(project):
    project.make("bench_nap", PRECISION=90, MIN_RUNS=10, MAX_TIME=60)
    result = load_valid(project.report("nap") / "bench.json")
    assert result["summary"]["stable"] and result["stopped_by"] == "precision"
    assert len(result["samples_ns"]) >= 10


def test_a_drifting_program_is_not_stable_and_says_why(project):
    output = project.make("bench_drift", MAX_RUNS=20, WARMUP=0, MAX_TIME=60).stdout
    assert "not stable" in output and "MAX_RUNS" in output
    summary = load_valid(project.report("drift") / "bench.json")["summary"]
    assert not summary["stable"] and summary["drift"] > 0


def test_the_time_limit_leaves_an_interval(project):
    project.make("bench_nap", MAX_TIME=0.01, WARMUP=0)
    summary = load_valid(project.report("nap") / "bench.json")["summary"]
    assert summary["runs"] == 6 and summary["ci_confidence"] == 0.95 and not summary["stable"]


def test_one_run_claims_no_spread(project):
    project.make("bench_empty", RUNS=1)
    summary = load_valid(project.report("empty") / "bench.json")["summary"]
    assert summary["ci_low_ns"] is None and summary["stddev_ns"] is None and not summary["stable"]


def test_no_variable_is_recorded(project):
    output = cppbench("bench", "-B", project.build, "empty",
                      env={"CPPBENCH_RUNS": "2", "KEY": "ambient-secret"})
    for content in [output.stdout.encode(), *files_of(project.report("empty")).values()]:
        assert b"ambient-secret" not in content and b"keyword-secret" not in content


def test_a_crash_is_no_sample_and_is_not_silent(project, tmp_path):
    steps = tmp_path / "steps.md"
    output = cppbench("bench", "-B", project.build, "crash", status=2,
                      env={"CPPBENCH_WARMUP": "0", "GITHUB_STEP_SUMMARY": str(steps)}).stdout
    assert "run 3 failed" in output and "the last words" in output
    assert "could not run" in steps.read_text()
    assert not (project.report("crash") / "bench.json").exists()


def test_ctrl_c_ends_the_process_group_and_keeps_the_report(project, tmp_path):
    project.bench("hang")
    before = files_of(project.report("hang"))
    pids = tmp_path / "pids"
    helper = start_bench(project, "hang", {"HANG_FILE": str(pids)})
    wait_until(lambda: pids.exists() and pids.read_text())
    helper.send_signal(signal.SIGINT)
    assert helper.wait(60) == 130
    wait_until(lambda: not any(is_running(pid) for pid in pids.read_text().split()))
    assert files_of(project.report("hang")) == before


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_progress_and_colour(project, no_color):
    terminal, other_end = pty.openpty()
    helper = start_bench(project, "nap", {"TERM": "xterm", "NO_COLOR": no_color},
                         stdout=other_end, stderr=other_end)
    os.close(other_end)
    shown = b""
    with pytest.raises(OSError):  # how a terminal ends
        while True:
            shown += os.read(terminal, 4096)
    os.close(terminal)
    assert helper.wait() == 0 and b"s left" in shown
    assert (b"\x1b[0m" in shown) == (not no_color)


def test_history_keeps_every_result_of_writers_at_once(project):
    history = project.report("kept") / "history.json"
    history.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(STORED_REPORT / "history.json", history)
    stored = load_valid(history)["entries"]
    writers = [start_bench(project, "kept", {"CPPBENCH_RUNS": str(runs)}) for runs in (1, 2, 3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    entries = load_valid(history)["entries"]
    assert entries[:-3] == stored and sorted(entry["runs"] for entry in entries[-3:]) == [1, 2, 3]


def test_history_survives_a_kill_at_any_moment(project):
    started = time.monotonic()
    assert start_bench(project, "empty", {}).wait() == 0
    duration = time.monotonic() - started
    history = project.report("empty") / "history.json"
    for step in range(1, 11):
        before = load_valid(history)["entries"]
        helper = start_bench(project, "empty", {})
        time.sleep(duration * step / 10)
        helper.kill()
        helper.wait()
        assert load_valid(history)["entries"][:len(before)] == before
        load_valid(project.report("empty") / "bench.json")
    project.bench("empty")
    left = sorted(files_of(project.report("empty")))
    assert left == ["bench.json", "history.json", "report.html", "state.json", "summary.md"]


@pytest.mark.parametrize("content", ['{"format": 1, "entr', '{"format": 99, "entries": []}',
                                     '{"format": 1, "entries": [null]}'])
def test_a_history_that_cannot_be_read_is_kept_aside(project, content):
    project.bench("kept")
    (project.report("kept") / "history.json").write_text(content)
    assert "A new history was begun" in project.make("bench_kept", RUNS=1).stdout
    assert len(load_valid(project.report("kept") / "history.json")["entries"]) == 1
    assert content in [path.read_text() for path in project.report("kept").glob("history-*.json")]


def test_a_profile_reuses_a_current_timing_only(project):
    bench = project.report("nap") / "bench.json"
    measured = project.bench("nap")
    brief = {"CPPBENCH_PASSES": "samples", "CPPBENCH_MAX_TIME": "0.1", "CPPBENCH_RUNS": "2"}
    cppbench("profile", "-B", project.build, "nap", env=brief)
    assert load_valid(bench) == measured
    cppbench("profile", "-B", project.build, "nap", "--", "sleep", "1", env=brief)
    assert len(load_valid(bench)["samples_ns"]) == 2
