"""Cross builds that are not for Android."""

import shutil

import pytest

from consumer import Consumer, function
from device_rig import PROJECT

pytestmark = pytest.mark.skipif(not (shutil.which("qemu-aarch64") and shutil.which("aarch64-linux-gnu-g++")),
                                reason="needs qemu-user and g++-aarch64-linux-gnu")
CROSS = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
         "-DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    consumer = Consumer(tmp_path_factory.mktemp("cross"))
    shutil.copytree(PROJECT, consumer.source)
    return consumer


def test_with_nothing_to_run_on_the_target_says_so(project):
    project.configure(*CROSS, "-DCMAKE_CROSSCOMPILING_EMULATOR=")
    assert "CMAKE_CROSSCOMPILING_EMULATOR" in project.make("bench_work", status=1).stdout
    project.configure("-DCMAKE_CROSSCOMPILING_EMULATOR=no-such-emulator")
    assert "the emulator no-such-emulator was not found" in project.make("bench_work", status=1).stdout


def test_an_emulated_program_is_measured_and_called_emulated(project):
    project.configure(*CROSS, "-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64;-L;/usr/aarch64-linux-gnu")
    machine = project.bench("checker")["machine"]
    assert (machine["runner"], machine["emulated"], machine["architecture"]) == ("emulator", True, "aarch64")
    assert "emulated" in (project.report("checker") / "summary.md").read_text()

    profile = project.profile("work", SAMPLES=300)
    assert function(profile, "mix")["calls"] == 100
    assert function(profile, "mix")["self_samples"] >= 0.7 * function(profile, "compute")["total_samples"] > 0
    assert function(profile, "main")["total_ns"] > function(profile, "scan")["total_ns"] > 0
