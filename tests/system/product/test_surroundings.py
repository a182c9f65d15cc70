"""Whatever signals and streams the parent process leaves us, the result and the exit status stay true."""

import os
import signal
import subprocess
import time

import pytest

from consumer import HELPER, Consumer, cppbench, run
from project_cases import result

PROGRAM = """
    #include <stdio.h>
    #include <unistd.h>
    int main(int count, char** words) {
      if (count > 1 && fopen(words[1], "w")) usleep(100000);
      return 0;
    }
    """


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    consumer = Consumer(tmp_path_factory.mktemp("surroundings")).write("main.c", PROGRAM)
    consumer.lists("add_executable(foo main.c)\ncppbench_add(foo RUNS 3 WARMUP 0)", languages="C")
    consumer.configure()
    consumer.bench("foo")
    return consumer


@pytest.mark.parametrize("redirection, cause", [(">/dev/full", "No space left"), (">&-", "Bad file")])
@pytest.mark.parametrize("command", ["--help", "--version", "bench --help", "list", "bench foo",
                                     "summary cppbench/reports"])
def test_output_that_cannot_be_written_fails_the_command(project, command, redirection, cause):
    output = run("sh", "-c", f'"$0" {command} {redirection}', HELPER, cwd=project.build, status=2).stdout
    assert f"cannot write to standard output: {cause}" in output


def test_a_failed_build_is_seen_with_sigchld_ignored(project):
    def ignore():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    project.write("main.c", "no program")
    try:
        assert "no program" in cppbench("bench", "foo", cwd=project.build, preexec_fn=ignore, status=2).stdout
    finally:
        project.write("main.c", PROGRAM)
    cppbench("bench", "foo", cwd=project.build, preexec_fn=ignore)


@pytest.mark.parametrize("prepare, sent, status", [
    (lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN), signal.SIGHUP, 0),
    (lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL), signal.SIGHUP, 130),
    (lambda: signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM]), signal.SIGTERM, 130),
], ids=["nohup", "hangup", "blocked"])
def test_a_signal_ends_the_runs_except_under_nohup(project, tmp_path, prepare, sent, status):
    started = tmp_path / "started"
    with subprocess.Popen([HELPER, "bench", "foo", "--runs", "15", "--", started], cwd=project.build,
                          preexec_fn=prepare, start_new_session=True) as process:
        while not started.exists():
            assert process.poll() is None
            time.sleep(0.01)
        os.killpg(process.pid, sent)
    assert process.returncode == status
    if status == 0:
        assert len(result(project, "foo")["samples_ns"]) == 15
