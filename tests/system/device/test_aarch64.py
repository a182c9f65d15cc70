"""The hard cases on both kinds of AArch64 device, and what only the guest's own kernel can do."""

import json
import re
from pathlib import Path

import pytest

from consumer import HELPER, ROOT, function, run
from device_rig import DeviceConsumer, Rig, read_report
from heap_checks import check_habits
from processes import wait_until

COUNTS = {
    "exception": {"thrower": 1, "next": 1, "inlined_next": 1},
    "jumps": {"jumper": 2, "inlined_jumper": 3, "next": 2},
    "jump_from_handler": {"jumping_handler": 1, "next": 1},
    "deep_recursion": {"ping": 50_001, "pong": 50_000},
    "plugins": {"plugin_a": 5, "plugin_b": 2},
    "forked": {"step": 600_010},
    "executed": {"step": 16},
    "busy_threads": {"step": 1_600_000},
    "coroutines": {"resumer": 10, "leaf": 10, "recover": 10},
    "twins": {"Root::Root": 3, "Root::~Root": 3, "Mixed::act": 1},
    "hostile_housekeeping": {"both<0>": 2 ** 11},
    "regions": {"step": 14},
}


@pytest.fixture(scope="module")
def folder_rig(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("rig")) as rig:
        yield rig


@pytest.fixture(scope="module")
def guest_rig(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("guest"), VM=1) as rig:
        yield rig


@pytest.fixture(scope="module")
def tree(folder_rig, tmp_path_factory):
    return DeviceConsumer(folder_rig, tmp_path_factory.mktemp("cases"), f"-DCPPBENCH_ROOT={ROOT}")


@pytest.fixture
def either(request, tree):
    tree.rig = request.getfixturevalue(request.param)
    return tree


def on_devices(cases, also_in_guest):
    """The guest is slow, so it gets only the cases in which the kernel plays a part."""
    pairs = [("folder_rig", case) for case in cases] + [("guest_rig", case) for case in also_in_guest]
    return pytest.mark.parametrize("either, case", pairs, indirect=["either"])


@pytest.fixture
def guest(guest_rig, tree):
    tree.rig = guest_rig
    return tree


@pytest.fixture(scope="module")
def spinner(guest_rig, tmp_path_factory):
    """The folder with the symbols of a stripped program on the guest."""
    folder = tmp_path_factory.mktemp("spinner")
    run("aarch64-linux-gnu-g++", "-O2", "-g", "-pthread", Path(__file__).parents[1] / "record/spinner.cpp",
        "-o", folder / "unstripped")
    run("aarch64-linux-gnu-strip", "-o", folder / "spinner", folder / "unstripped")
    guest_rig.adb("push", folder / "spinner", "/data/local/tmp/")
    return folder


@on_devices(COUNTS, also_in_guest=["exception", "jump_from_handler", "executed"])
def test_counts(either, case):
    profile = either.profile(case, PASSES="counts")
    calls = {re.sub(r"^(void )?app::|\(.*", "", f["name"]): f["calls"] for f in profile["functions"]}
    assert {name: calls.get(name) for name in COUNTS[case]} == COUNTS[case]


@on_devices(["signals", "fibers", "arguments_and_errno"], also_in_guest=["signals"])
def test_programs_that_check_themselves_pass_under_the_hooks(either, case):
    passes = either.profile(case, PASSES="counts,timeline")["passes"]
    assert (passes["counts"]["status"], passes["timeline"]["status"]) == ("done", "done"), passes


@on_devices(["habits"], also_in_guest=["habits"])
def test_the_heap(either, case):
    check_habits(either.profile(case, PASSES="heap"))


@on_devices(["ends_by_abort"], also_in_guest=[])
def test_a_crash_is_named(either, case):
    assert "SIGABRT" in either.make(f"bench_{case}", status=1).stdout


@on_devices(["deep"], also_in_guest=["deep"])
def test_stacks_reach_main_under_large_frames(either, case):
    profile = either.profile(case, PASSES="samples", SAMPLES=30)
    assert function(profile, "main")["total_ns"] >= function(profile, "user_work")["total_ns"] > 0


def test_the_timer_sampler_does_not_disturb(guest):
    profile = guest.profile("calm", PASSES="samples", SAMPLER="timer", SAMPLES=1)
    assert profile["sampler"] == "timer" and profile["quality"]["samples"] > 0
    assert not profile["quality"]["partial"]


def test_every_pass(guest):
    profile = guest.profile("work", SAMPLES=200, SAMPLER="perf")
    assert [name for name, entry in profile["passes"].items() if entry["status"] != "done"] == []
    assert profile["sampler"] == "perf" and function(profile, "mix")["calls"] == 100
    assert function(profile, "compute")["total_ns"] >= 0.9 * function(profile, "mix")["total_ns"] > 0
    assert function(profile, "report")["syscalls"] == {"write": 5}
    assert b"computing" in (guest.report("work") / "trace.pftrace").read_bytes()
    annotation = json.loads(run(HELPER, "annotate", guest.report("work"), "mix", "--json").stdout)
    assert annotation["total_samples"] == function(profile, "mix")["self_samples"]


def test_system_calls_and_waits(guest):
    assert function(guest.profile("system_calls", PASSES="syscalls"), "writes")["syscalls"] == {"write": 123}
    assert function(guest.profile("waits", PASSES="samples,syscalls", SAMPLES=10), "sleeps")["wait_ns"] > 50e6


def test_a_timeout_also_ends_a_child_in_its_own_session(guest):
    assert "timed out" in guest.make("bench_detached", status=1).stdout
    wait_until(lambda: not guest.rig.running())


def check_spinner(folder):
    profile = read_report(folder, "profile")
    assert function(profile, "spin_left")["self_samples"] > 0
    assert function(profile, "spin_right")["self_samples"] > 0


def test_recording_a_command_with_an_agent_from_the_ndk(guest_rig, spinner, tmp_path):
    record = [HELPER, "record", "--adb", "--lib-dir", spinner, "-o", tmp_path,
              "--", "/data/local/tmp/spinner", 1500]
    assert "ANDROID_NDK_HOME" in guest_rig.run(*record, status=2).stdout
    guest_rig.run(*record, env={"ANDROID_NDK_HOME": guest_rig.ndk})
    check_spinner(tmp_path)


def test_recording_by_name_and_the_whole_guest(guest, spinner, tmp_path):
    rig = guest.rig
    record = [HELPER, "record", "--adb", "-B", guest.build, "--lib-dir", spinner, "--duration", 1, "-o"]
    process = rig.start(rig.real_adb, "shell", "exec /data/local/tmp/spinner 600000")
    try:
        process.stdout.readline()
        rig.run(*record, tmp_path / "name", "--name", "spinner")
        assert "perf_event_paranoid" in rig.run(*record, tmp_path / "all", "--system-wide", status=2).stdout
        rig.shell("echo 0 >/dev/perf_event_paranoid")
        wait_until(lambda: rig.shell("cat /proc/sys/kernel/perf_event_paranoid") == "0")
        rig.run(*record, tmp_path / "all", "--system-wide")
        assert process.poll() is None
    finally:
        process.terminate()
        process.communicate()
    check_spinner(tmp_path / "name")
    check_spinner(tmp_path / "all")
