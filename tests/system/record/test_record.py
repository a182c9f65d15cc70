"""`cppbench record` on this machine. It attaches only to processes that the test started."""

import json
import signal
import subprocess
import uuid
from pathlib import Path

import pytest

from consumer import HELPER, cppbench, function, run
from device_rig import read_report
from machine import require_perf
from processes import wait_until


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """Its name is unique on this machine, and longer than the 15 bytes that the kernel keeps."""
    path = tmp_path_factory.mktemp("record") / f"s{uuid.uuid4().hex}"
    run("g++", "-O2", "-g", "-pthread", Path(__file__).with_name("spinner.cpp"), "-o", path)
    return path


@pytest.fixture
def spinner(program):
    """A running process, which must come through the test unharmed."""
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.right_thread = int(process.stdout.readline())
        yield process
    assert process.returncode == 0


def sampled(folder):
    return {f["name"] for f in read_report(folder, "profile")["functions"] if f["self_samples"]}


def cpu_ticks(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().split()[13])


def test_a_command_with_its_children(program, tmp_path):
    cppbench("record", "-o", tmp_path, "--", "sh", "-c", '"$0" 300; true', program)
    assert {"spin_left()", "spin_right()"} <= sampled(tmp_path)
    assert function(read_report(tmp_path, "profile"), "spin_left")["calls"] is None
    assert json.loads(cppbench("annotate", tmp_path, "spin_left", "--json").stdout)["total_samples"] > 0
    assert not [entry for entry in tmp_path.iterdir() if entry.name.startswith(".")]


def test_arguments_arrive_as_they_were_given(tmp_path):
    words = ["[1,2]", "[]", "", "--"]
    cppbench("record", "-o", tmp_path / "report", "--", "sh", "-c", 'printf "%s\\n" "$@" >"$0"',
             tmp_path / "got", *words)
    assert (tmp_path / "got").read_text().splitlines() == words


@pytest.mark.parametrize("name", ["baseline/notes.txt", "timeline/clip.cpp", "summary.md"])
@pytest.mark.parametrize("command", [["record", "--", "true"], ["import", __file__]])
def test_a_folder_in_which_other_files_would_be_replaced_is_refused(tmp_path, command, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    assert "would be replaced" in cppbench(command[0], "-o", tmp_path, *command[1:], status=2).stdout
    assert (tmp_path / name).read_text() == "mine"


def test_a_failing_command_is_reported_with_a_warning(program, tmp_path):
    output = cppbench("record", "-o", tmp_path, "--", "sh", "-c", '"$0" 100; exit 3', program).stdout
    assert "exited with code 3" in output and "spin_left()" in sampled(tmp_path)


@pytest.mark.parametrize("sampler", ["auto", "timer"])
def test_a_process(spinner, tmp_path, sampler):
    cppbench("record", "--pid", spinner.pid, "--duration", 0.7, "--sampler", sampler, "-o", tmp_path)
    assert {"spin_left()", "spin_right()"} <= sampled(tmp_path)


def test_one_thread(spinner, tmp_path):
    cppbench("record", "--tid", spinner.right_thread, "--duration", 0.5, "-o", tmp_path)
    assert "spin_right()" in sampled(tmp_path) and "spin_left()" not in sampled(tmp_path)


def test_a_name_until_ctrl_c(program, spinner, tmp_path):
    with subprocess.Popen([HELPER, "record", "--name", program.name, "-o", tmp_path], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as recorder:
        assert any("Recording" in line for line in recorder.stdout)
        start = cpu_ticks(spinner.pid)
        wait_until(lambda: cpu_ticks(spinner.pid) > start + 100)
        recorder.send_signal(signal.SIGINT)
        output = recorder.stdout.read()
    assert recorder.returncode == 0, output
    assert "spin_left()" in sampled(tmp_path) and (tmp_path / "report.html").exists()


def test_symbols_come_from_lib_dir(program, tmp_path):
    stripped = tmp_path / "stripped"
    run("strip", "-o", stripped, program)
    cppbench("record", "-o", tmp_path / "report", "--lib-dir", program.parent, "--", stripped, 200)
    assert function(read_report(tmp_path / "report", "profile"), "spin_left")["file"].endswith("spinner.cpp")


def test_an_event(program, tmp_path):
    require_perf()
    cppbench("record", "-o", tmp_path, "--event", "page-faults", "--", program, 1)
    assert "page-faults" in (tmp_path / "profile.json").read_text()


@pytest.mark.parametrize("arguments, words", [
    ([], "exactly one of"),
    (["--name", "x", "--", "true"], "exactly one of"),
    (["--pid", "0"], "--pid"),
    (["--pid", "2147483647"], "2147483647"),
    (["--duration", "nan", "--", "true"], "--duration"),
    (["--duration", "0", "--", "true"], "--duration"),
    (["--name", f"absent-{uuid.UUID(int=1)}"], "no running process is named"),
    (["--activity", ".Main"], "--app"),
    (["--", "no-such-program"], "no such program")])
def test_bad_input_is_refused(tmp_path, arguments, words):
    assert words in cppbench("record", "-o", tmp_path, *arguments, status=2).stdout
    assert not (tmp_path / "profile.json").exists()
