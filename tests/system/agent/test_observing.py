"""Programs without the probe, where perf is refused."""

import json
import platform
import subprocess

import pytest

from agent_cases import MS, PROGRAMS
from consumer import HELPER, function, run
from machine import perf_opens, require_tracing_of_strangers


@pytest.fixture(scope="module")
def unprobed(tmp_path_factory):
    path = tmp_path_factory.mktemp("unprobed") / "unprobed"
    run("cc", "-O2", "-g", PROGRAMS / "unprobed.c", "-o", path)
    return path


def record(cases, refused, folder, *arguments, status=0):
    return run(*cases.refusing(refused), HELPER, "record", "-o", folder, *arguments, status=status).stdout


def test_a_command_is_sampled_through_ptrace(cases, unprobed, tmp_path):
    record(cases, "perf", tmp_path, "--", "sh", "-c", f"{unprobed}; " * 8 + "true")
    profile = json.loads((tmp_path / "profile.json").read_text())
    assert profile["sampler"] == "timer"
    assert function(profile, "unprobed_work")["total_ns"] == pytest.approx(800 * MS, rel=0.3)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="a stop can interrupt epoll_wait on Arm")
@pytest.mark.parametrize("refused", [None, "perf"])
def test_a_running_process_carries_on(cases, unprobed, tmp_path, refused):
    if refused or not perf_opens(with_kernel=False):
        require_tracing_of_strangers()
    with subprocess.Popen([unprobed, "endless"], stdin=subprocess.PIPE) as process:
        record(cases, refused, tmp_path, "--pid", process.pid, "--duration", 1.5)
        assert process.poll() is None
    assert process.returncode == 0
    profile = json.loads((tmp_path / "profile.json").read_text())
    assert function(profile, "unprobed_work")["total_ns"] >= 0.6 * profile["total_ns"]


def test_both_refusals_are_named(cases, unprobed, tmp_path):
    output = record(cases, "both", tmp_path, "--", unprobed, status=2)
    assert "perf_event_open was refused" in output and "ptrace was refused" in output
