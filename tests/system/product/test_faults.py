"""Whatever stops a command, earlier reports stay whole and the next run recovers by itself."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from consumer import HELPER, Consumer, cppbench, run
from project_cases import EMPTY_MAIN, commit, result

SETTINGS = {"CPPBENCH_RUNS": "5", "CPPBENCH_SAMPLES": "200"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Consumer(tmp_path_factory.mktemp("faults")).lists("add_executable(spin spin.c)\ncppbench_add(spin)", "C")
    project.write("spin.c", "int main(void) { for (volatile int i = 0; i < 3000000; ++i) {} }").configure()
    cppbench("bench", "-B", project.build, "spin", env=SETTINGS)
    cppbench("profile", "-B", project.build, "spin", env=SETTINGS)
    return project


def start(project, command, **options):
    return subprocess.Popen([HELPER, command, "-B", project.build, "spin"], env={**os.environ, **SETTINGS},
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)


def files(project):
    return {path for path in (project.build / "cppbench").rglob("*") if path.is_file()}


def stored(project):
    return {path: path.read_bytes() for path in project.report("spin").iterdir() if path.is_file()}


def history_length(project):
    return len(json.loads((project.report("spin") / "history.json").read_text())["entries"])


def assert_whole(project):
    report = project.report("spin")
    for name in ("bench.json", "profile.json", "history.json", "code.json"):
        assert json.loads((report / name).read_text())["format"] == 1
    assert (report / "report.html").read_text().rstrip().endswith("</html>")


def processes_of(project, session):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, its_session = stat.read_text().rpartition(")")[2].split()[:4]
            command = (stat.parent / "cmdline").read_bytes()
        except OSError:
            continue
        if state != "Z" and (int(its_session) == session or command.startswith(bytes(project.build))):
            found.append(stat.parent.name)
    return found


def assert_no_process_is_left(project, session):
    deadline = time.monotonic() + 20
    while processes_of(project, session) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert processes_of(project, session) == []


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT], ids=["kill", "interrupt"])
@pytest.mark.parametrize("command", ["bench", "profile"])
def test_a_signal_at_a_random_moment(project, command, ending):
    began = time.monotonic()
    assert start(project, command).wait() == 0
    duration, before, history = time.monotonic() - began, files(project), history_length(project)
    moments = random.Random(7)
    for _ in range(8):
        helper = start(project, command, start_new_session=True)
        time.sleep(moments.uniform(0, duration))
        helper.send_signal(ending)
        assert helper.wait() in (0, 130, -ending)
        assert_no_process_is_left(project, helper.pid)
        assert_whole(project)
    assert start(project, command).wait() == 0
    assert files(project) == before and history_length(project) >= history


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_kill_while_checking_out_configuring_or_compiling(consumer, monkeypatch, generator):
    consumer.lists("add_executable(spin spin.c)\ncppbench_add(spin)", "C").write("spin.c", EMPTY_MAIN)
    consumer.configure(generator=generator)
    monkeypatch.setenv("CPPBENCH_BASELINE", commit(consumer.source))
    began = time.monotonic()
    assert start(consumer, "bench").wait() == 0
    duration, moments = time.monotonic() - began, random.Random(7)
    for _ in range(3):
        shutil.rmtree(consumer.build / "cppbench" / "variants")
        helper = start(consumer, "bench", start_new_session=True)
        time.sleep(moments.uniform(0, duration))
        helper.kill()
        helper.wait()
        assert_no_process_is_left(consumer, helper.pid)
        cppbench("bench", "-B", consumer.build, "spin", env=SETTINGS)
        assert result(consumer, "spin")["comparison"] is not None


def test_two_commands_at_once_both_finish(project):
    history = history_length(project)
    helpers = [start(project, command) for command in ("bench", "profile", "bench")]
    assert [helper.wait() for helper in helpers] == [0, 0, 0]
    assert_whole(project)
    assert history_length(project) >= history + 2


def test_a_file_size_limit_is_named_and_loses_nothing(project):
    before = stored(project)
    helper = start(project, "bench", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)))
    assert "File too large" in helper.communicate()[0] and helper.returncode == 2
    assert {path: content for path, content in stored(project).items() if path.name != "history.json"} == {
        path: content for path, content in before.items() if path.name != "history.json"}
    assert_whole(project)


def in_private_mounts(script, *arguments):
    unshare = ["unshare", "--map-root-user", "--mount"]
    if run(*unshare, "true", status=None).returncode != 0:
        pytest.skip("this machine has no user namespaces")
    return run(*unshare, "sh", "-ec", script, "sh", *arguments, env=SETTINGS, status=None)


def test_a_read_only_build_tree_is_named(project):
    before = stored(project)
    outcome = in_private_mounts('mount --bind "$1" "$1"; mount -o remount,bind,ro "$1"; "$2" bench -B "$1" spin',
                                project.build, HELPER)
    assert outcome.returncode == 2 and "Read-only file system" in outcome.stdout
    assert stored(project) == before


@pytest.mark.parametrize("free_kib", [0, 40, 300])
def test_a_full_disk_loses_nothing_and_the_next_run_recovers(project, tmp_path, free_kib):
    outcome = in_private_mounts("""
        workspace=$1/cppbench
        cp -a "$workspace" "$3/copy"; mount -t tmpfs -o size=200m none "$workspace"; cp -a "$3/copy/." "$workspace"
        cat /dev/zero >"$workspace/filler" 2>/dev/null || truncate -s "-$4K" "$workspace/filler"
        "$2" profile -B "$1" spin >"$3/full.log" 2>&1 || cp -a "$workspace/reports/spin" "$3/after"
        rm "$workspace/filler"
        "$2" profile -B "$1" spin""", project.build, HELPER, tmp_path, free_kib)
    assert outcome.returncode == 0 and "pass failed" not in outcome.stdout, outcome.stdout
    assert "No space left on device" in (tmp_path / "full.log").read_text()
    if (tmp_path / "after").exists():
        for name in ("bench.json", "profile.json", "code.json", "trace.pftrace"):
            assert (tmp_path / "after" / name).read_bytes() == (project.report("spin") / name).read_bytes()
