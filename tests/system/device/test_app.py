"""`--app`, against scripted simpleperf, am, pm and cmd behind real adb. No app can run on the test device."""

import re
import shutil
import signal
import struct

import pytest

from consumer import HELPER, Consumer, function, run
from device_rig import PROJECT, Rig, read_report
from processes import wait_until

APP = "com.example.game"
LOG = "/data/local/tmp/commands.log"
RECORD = f"simpleperf record -o /data/local/tmp/cppbench/scratch/perf.data --app {APP}"
SAMPLES = 25


def recording_of(library):
    """A perf.data whose samples all lie in mix(), in an installed copy of the library."""
    build_id = bytes.fromhex(re.search(r"Build ID: (\w+)", run("readelf", "-n", library).stdout)[1])
    address = int(re.search(r"(\w+) T _Z3mixm", run("nm", library).stdout)[1], 16)
    base, pid, user_mode, has_build_id = 0x7000000000, 42, 2, 1 << 14

    def record(kind, flags, body):
        return struct.pack("<IHH", kind, user_mode | flags, 8 + len(body)) + body

    path = f"/data/app/{APP}/lib/arm64/libengine.so".encode().ljust(64, b"\0")
    mapping = struct.pack("<IIQQQB3x20sII", pid, pid, base, 1 << 16, 0, 20, build_id, 5, 2)
    data = record(10, has_build_id, mapping + path)
    for number in range(SAMPLES):
        data += record(9, 0, struct.pack("<QIIQQ", base + address + 4, pid, pid, number + 1, 1_000_000))
    ip_tid_time_period = 0x107
    attribute = struct.pack("<IIQQQ", 1, 112, 0, 1_000_000, ip_tid_time_period).ljust(112 + 16, b"\0")
    header = struct.pack("<8s8Q32x", b"PERFILE2", 104, len(attribute), 104, len(attribute),
                         104 + len(attribute), len(data), 0, 0)
    return header + attribute + data


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("rig"), ADB="backports") as running:
        yield running


@pytest.fixture(scope="module")
def project(rig, tmp_path_factory):
    """A library that the app loads. Its build tree also holds a stripped copy, as Gradle's does."""
    consumer = Consumer(tmp_path_factory.mktemp("app"))
    consumer.lists(f"""
        add_library(engine SHARED "{PROJECT}/engine.cpp")
        cppbench_add(engine APP {APP})""")
    consumer.configure(f"-DCMAKE_TOOLCHAIN_FILE={rig.toolchain}", "-DCMAKE_BUILD_TYPE=Release")
    consumer.make("engine")
    (consumer.build / "apk").mkdir()
    run("aarch64-linux-gnu-strip", "-o", consumer.build / "apk/libengine.so", consumer.build / "libengine.so")
    (consumer.source / "prepared.data").write_bytes(recording_of(consumer.build / "libengine.so"))
    rig.adb("push", consumer.source / "prepared.data", "/data/local/tmp/")
    return consumer


@pytest.fixture
def record(rig, project, tmp_path):
    rig.install_scripts("simpleperf", "am", "pm", "cmd")
    rig.shell(f": >{LOG}")
    return [HELPER, "record", "-o", tmp_path, "--lib-dir", project.build]


def commands(rig):
    return rig.shell(f"cat {LOG}").splitlines()


def check_profile(folder):
    mix = function(read_report(folder, "profile"), "mix")
    assert mix["self_samples"] == SAMPLES and mix["file"].endswith("engine.cpp")
    assert (folder / "report.html").exists()


def test_an_activity_is_launched_while_simpleperf_waits(rig, record, tmp_path):
    rig.run(*record, "--app", APP, "--activity", ".Main", "--compile-java", "--duration", 3,
            "--simpleperf-options=-f 500 --call-graph fp")
    log = commands(rig)
    assert log[:2] == [f"am force-stop {APP}", f"cmd package compile -f -m speed {APP} (debug info: true)"]
    assert log[2] == f"{RECORD} -e cpu-clock:u --duration 3 -f 500 --call-graph fp"
    assert sorted(log[3:]) == [f"am start -n {APP}/.Main", "recording"]
    assert rig.shell("getprop security.perf_harden; getprop debug.generate-debug-info") == "1"
    check_profile(tmp_path)


def test_the_recording_ends_with_an_instrumentation_test(rig, record, tmp_path):
    rig.run(*record, "--app", APP, "--test", "com.example.Speed#frames", "--event", "cpu-cycles")
    log = commands(rig)
    assert log[1] == f"{RECORD} -e cpu-cycles:u -g" and log[-1] == "interrupted"
    assert "am instrument -w -e class com.example.Speed#frames com.example.tests/com.example.Runner" in log
    check_profile(tmp_path)


def test_ctrl_c_reports_and_spares_another_recorder(rig, record, tmp_path):
    other = rig.start(rig.real_adb, "shell", "exec simpleperf record -o /data/local/tmp/other.data")
    ours = rig.start(*record, "--app", APP)
    assert any("Recording" in line for line in ours.stdout)
    wait_until(lambda: commands(rig).count("recording") == 2)
    ours.send_signal(signal.SIGINT)
    output = ours.communicate()[0]
    survivors = rig.running()
    other.terminate()
    other.communicate()
    assert ours.returncode == 0, output
    assert commands(rig).count("interrupted") == 1 and any("other.data" in line for line in survivors)
    assert not any(line.startswith("am ") for line in commands(rig))
    check_profile(tmp_path)


@pytest.mark.parametrize("arguments, words", [
    (["--app", "org.absent"], "is not installed"),
    (["--app", "com.example.release"], "<profileable"),
    (["--app", APP, "--activity", ".Missing"], "does not exist"),
    (["--app", APP, "--test", "Failing"], "did not pass")])
def test_a_failure_is_explained_and_leaves_no_recorder(rig, record, tmp_path, arguments, words):
    assert words in rig.run(*record, *arguments, status=2).stdout
    assert not (tmp_path / "profile.json").exists()
    wait_until(lambda: not rig.running())


def test_the_ndk_supplies_simpleperf_to_a_device_without_it(rig, record, tmp_path):
    rig.shell("rm /data/local/tmp/bin/simpleperf")
    assert "ANDROID_NDK_HOME" in rig.run(*record, "--app", APP, status=2).stdout
    folder = rig.ndk / "simpleperf/bin/android/arm64"
    folder.mkdir(parents=True)
    shutil.copy(PROJECT.parent / "scripts/simpleperf", folder)
    rig.run(*record, "--app", APP, "--duration", 1, env={"ANDROID_NDK_HOME": rig.ndk})
    check_profile(tmp_path)


def test_a_device_process_goes_to_its_simpleperf(rig, record):
    rig.run(*record, "--adb", "--pid", "42,43", "--duration", 1)
    assert commands(rig)[0].endswith("-p 42,43 -e cpu-clock:u -g --duration 1")


def test_a_library_target_profiles_its_app(rig, project, record):
    rig.run("cmake", "--build", project.build, "--target", "profile_engine",
            env={"CPPBENCH_ACTIVITY": ".Main"})
    assert f"am start -n {APP}/.Main" in commands(rig)
    check_profile(project.report("engine"))
