"""Benchmarks on two AArch64 devices that have neither ptrace nor perf events, through real adb and adbd."""

import json
import shutil
import signal

import pytest

from consumer import HELPER, function, run
from device_rig import FIRST, SECOND, DeviceConsumer, Rig, read_report
from processes import wait_until

LOG = "/data/local/tmp/sleeper.log"
TREES = "/data/local/tmp/cppbench"


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("rig"), DEVICES=2) as running:
        yield running


@pytest.fixture(scope="module")
def project(rig, tmp_path_factory):
    return DeviceConsumer(rig, tmp_path_factory.mktemp("a project for phones"))


@pytest.fixture(scope="module")
def profile(project):
    return project.profile("work", SAMPLES=300)


def pushes(calls):
    return [call for call in calls if call.startswith("push")]


def start_sleeping(project, serial=FIRST, **env):
    project.rig.shell(f"rm -f {LOG}", serial=serial)
    bench = project.start_bench("forever", ANDROID_SERIAL=serial, **env)
    wait_until(lambda: bench.poll() is not None
               or project.rig.shell(f"cat {LOG}", serial=serial, status=None) == "begin", seconds=600)
    assert bench.poll() is None, bench.stdout.read()
    return bench


def test_the_devices_are_confined(rig):
    links = json.loads(rig.run("ip", "-json", "link", "show", "up").stdout)
    assert [link["ifname"] for link in links if link] == ["lo"]
    assert rig.shell("id -u; grep Seccomp: /proc/self/status").split() == ["2000", "Seccomp:", "2"]


def test_devices_are_listed(rig):
    lines = rig.run(HELPER, "devices").stdout.splitlines()
    assert sorted(lines) == [f"{serial}  rig, Android 14 (API 34), arm64-v8a" for serial in (FIRST, SECOND)]


def test_arguments_files_and_setup_arrive(project):
    machine = project.bench("checker")["machine"]
    assert (machine["runner"], machine["name"], machine["system"]) == ("adb", "rig", "Android 14")
    assert machine["architecture"] == "aarch64"
    assert not (project.source / "made-by-setup").exists()


def test_only_changes_are_pushed_and_stale_files_go(rig, project):
    extra = project.source / "assets" / "extra.txt"
    extra.write_text("one")
    project.bench("checker")
    assert pushes(rig.calls_during(lambda: project.bench("checker"))) == []

    extra.write_text("two")
    assert len(pushes(rig.calls_during(lambda: project.bench("checker")))) == 1
    assert rig.shell(f"find {TREES} -name extra.txt -exec cat {{}} +") == "two"

    extra.unlink()
    rig.shell(f"find {TREES} -name input.txt -exec truncate -s 2 {{}} +")
    project.bench("checker")
    assert rig.shell(f"find {TREES} -name extra.txt") == ""


def test_calls_of_adb_do_not_grow_with_the_runs(rig, project):
    project.bench("pair")
    few = rig.calls_during(lambda: project.bench("pair", RUNS=2))
    many = rig.calls_during(lambda: project.bench("pair", RUNS=20))
    assert few == many and pushes(many) == []
    assert not any(call.startswith("root") for call in many)
    report = read_report(project.report("pair"), "bench")
    assert len(report["samples_ns"]) == 20 and report["comparison"]["ratio"] > 0


def test_samples_and_counts(profile):
    assert profile["sampler"] == "timer"
    assert function(profile, "mix")["calls"] == 100
    assert function(profile, "mix")["self_samples"] >= 0.7 * function(profile, "compute")["total_samples"] > 0
    assert function(profile, "mix")["file"].endswith("engine.cpp")
    assert function(profile, "compute")["total_ns"] >= function(profile, "mix")["total_ns"] * 0.9


def test_each_loop_has_its_time_and_its_profile(project):
    project.make("profile_loops", RUNS=3, WARMUP=0, SAMPLES=50, MAX_TIME=1, PASSES="samples,counts")
    report = project.report("loops")
    profiles = {case["name"]: read_report(report / case["folder"], "profile")
                for case in read_report(report, "cases")["cases"]}
    assert {name: function(profile, "mix")["calls"] for name, profile in profiles.items()} == {"once": 1, "twice": 2}
    assert all(profile["median_ns"] > 0 and function(profile, "mix")["self_samples"] > 0
               for profile in profiles.values())


def test_timeline(project, profile):
    assert b"computing" in (project.report("work") / "trace.pftrace").read_bytes()


def test_aarch64_code_is_annotated(project, profile):
    annotation = json.loads(run(HELPER, "annotate", project.report("work"), "mix", "--json").stdout)
    assert {"madd", "mul"} & {instruction["mnemonic"] for instruction in annotation["instructions"]}
    assert sum(instruction["samples"] for instruction in annotation["instructions"]) > 0


def test_the_device_gets_stripped_copies(rig, profile):
    found = rig.shell(f"find {TREES} -type f -name 'libengine.so*' -exec readelf -S {{}} +")
    assert ".text" in found and ".debug_info" not in found


def test_system_libraries_are_pulled_once(rig, project, profile):
    assert list(rig.cache.glob("cppbench/libraries/*/libc.so.6"))
    calls = rig.calls_during(lambda: project.profile("work", SAMPLES=100, PASSES="samples"))
    assert not [call for call in calls if "libc.so" in call or call.startswith("push")]


def test_cores_heat_and_settings(rig, project):
    rig.install_scripts("dumpsys")
    rig.shell("rm -f /dev/props/.log")
    core = project.bench("pair")["machine"]["cores"][-1]["number"]
    assert rig.shell("cat /dev/props/.log", status=None).endswith("No such file or directory")

    machine = project.bench("pair", CORES=core, ALLOW_PERF="ON")["machine"]
    rig.shell("rm /data/local/tmp/bin/dumpsys")
    assert [entry["number"] for entry in machine["cores"]] == [core]
    assert machine["throttled"] and machine["temperature_celsius"] == 71.5
    assert rig.shell("cat /dev/props/.log").split() == ["security.perf_harden=0", "security.perf_harden=1"]
    assert "cannot pin the runs to core 999" in project.make("bench_pair", status=1, CORES=999).stdout


@pytest.mark.parametrize("name, value, remedy", [
    ("ro.product.cpu.abilist", "x86_64,x86", "-DANDROID_ABI=x86_64"),
    ("ro.build.version.sdk", "22", "-DANDROID_PLATFORM=android-22")])
def test_a_device_that_does_not_fit(rig, project, name, value, remedy):
    before = rig.shell(f"getprop {name}; setprop {name} {value}")
    result = rig.run(HELPER, "bench", "-B", project.build, "pair", status=None)
    rig.shell(f"setprop {name} {before}")
    assert result.returncode == 2 and remedy in result.stdout


def test_several_devices_need_a_choice(rig, project):
    output = rig.run(HELPER, "bench", "-B", project.build, "pair", env={"ANDROID_SERIAL": ""},
                     status=2).stdout
    assert FIRST in output and SECOND in output and "ANDROID_SERIAL=" in output


def test_a_setup_command_of_the_host_is_explained(project):
    assert "SETUP runs on the device" in project.make("bench_host_setup", status=1).stdout


def test_ctest_spreads_the_benchmarks(rig, project, tmp_path):
    for serial in (FIRST, SECOND):
        rig.shell(f"rm -f {LOG}", serial=serial)
    rig.run(HELPER, "devices", "--resource-spec-file", tmp_path / "devices.json")
    rig.run("ctest", "--test-dir", project.build, "-L", "spread", "-j", 2, "--output-on-failure",
            "--resource-spec-file", tmp_path / "devices.json", env={"ANDROID_SERIAL": ""})
    for serial in (FIRST, SECOND):
        assert rig.shell(f"cat {LOG}", serial=serial).split() == ["begin", "end"] * 3


def test_a_plain_project_finds_the_ndk_and_waits_for_another_build(rig, project, consumer):
    consumer.write("CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.22)
        project(plain CXX)
        add_executable(sleeper sleeper.cpp)""")
    shutil.copy(project.source / "sleeper.cpp", consumer.source)
    command = [HELPER, "bench", "--adb", "-S", consumer.source, "-B", consumer.build, "sleeper", "--", 1]
    assert "ANDROID_NDK_HOME" in rig.run(*command, status=2).stdout

    first = start_sleeping(project)
    second = rig.start(*command, env={"ANDROID_HOME": rig.ndk.parents[1],
                                      "CPPBENCH_RUNS": 1, "CPPBENCH_WARMUP": 0})
    assert any("Waiting for another build" in line for line in second.stdout)
    assert rig.shell(f"cat {LOG}") == "begin"
    first.terminate()
    first.communicate()
    output = second.communicate()[0]
    assert second.returncode == 0, output
    assert read_report(consumer.report("sleeper"), "bench")["machine"]["architecture"] == "aarch64"


def test_a_timeout_leaves_nothing_running(rig, project):
    assert "timed out" in project.make("bench_forever", status=1, TIMEOUT=1).stdout
    wait_until(lambda: not rig.running())


@pytest.mark.parametrize("ending, status", [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_an_ended_helper_leaves_nothing_behind(rig, project, ending, status):
    bench = start_sleeping(project, CPPBENCH_ALLOW_PERF="ON")
    assert rig.running() and rig.shell("getprop security.perf_harden") == "0"
    bench.send_signal(ending)
    bench.communicate()
    assert bench.returncode == status
    wait_until(lambda: not rig.running() and "scratch" not in rig.shell(f"ls {TREES}"))
    assert rig.shell("getprop security.perf_harden") == "1"


def test_a_device_that_drops_is_no_success(rig, project):
    bench = start_sleeping(project, SECOND)
    rig.adb("disconnect", SECOND)
    output = bench.communicate()[0]
    rig.adb("connect", SECOND)
    rig.adb("wait-for-device", serial=SECOND)
    assert bench.returncode == 2 and f"{SECOND} was disconnected" in output
    assert not (project.report("forever") / "bench.json").exists()
    wait_until(lambda: not rig.running(SECOND))
