"""Recordings that real perf makes, held against what perf itself reads in them."""

import json
import subprocess
from collections import Counter

import pytest

from consumer import HELPER, cppbench, function, program, run
from importing import build_phases, imported, perf_record


@pytest.fixture(scope="module")
def phases(tmp_path_factory):
    return build_phases(tmp_path_factory.mktemp("phases"))


def perf_samples(data, event):
    """perf's own count and summed period for each symbol."""
    lines = run("perf", "script", "-i", data, "-G", "-F", "period,event,ip,sym").stdout.splitlines()
    counts, periods = Counter(), Counter()
    for period, name, _, symbol in (line.split(None, 3) for line in lines if f" {event}" in line):
        counts[symbol] += 1
        periods[symbol] += int(period)
    return counts, periods


@pytest.mark.parametrize("options", ["", "-g", "--call-graph dwarf,4096", "--call-graph dwarf,4096 -z", "-g -z -m 8"])
def test_counts_equal_perfs(phases, tmp_path, options):
    data = perf_record(tmp_path / "perf.data", "-e", "cpu-clock", "-F", "2000", *options.split(), phases)
    counts, periods = perf_samples(data, "cpu-clock")
    profile = imported(data, tmp_path / "report")
    assert profile["quality"]["samples"] == sum(counts.values()) > 0
    assert profile["total_ns"] == sum(periods.values())
    compute, mix = function(profile, "compute"), function(profile, "mix")
    assert compute["self_samples"] + mix["self_samples"] == counts["compute"]
    assert compute["calls"] is None
    if "dwarf" in options:
        assert function(profile, "main")["total_samples"] >= compute["total_samples"]


def test_kernel_frames_have_perfs_names(phases, tmp_path):
    data = perf_record(tmp_path / "perf.data", "-e", "cpu-clock:k", "-F", "5000", "-g", phases, "1")
    name, count = perf_samples(data, "cpu-clock")[0].most_common(1)[0]
    if name == "[unknown]":
        pytest.skip("kernel addresses are hidden")
    assert max(f["self_samples"] for f in imported(data, tmp_path / "report")["functions"]) >= count


@pytest.mark.parametrize("options", ["-g", "-g -z"])
def test_a_pipe_reads_like_its_saved_copy(phases, tmp_path, options):
    perf_record(tmp_path / "permitted.data", "-e", "cpu-clock:u", "-g", "true")
    command = ["perf", "record", "-q", "-N", "-o", "-", "-e", "cpu-clock:u", *options.split(), phases]
    piped = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    (tmp_path / "saved.data").write_bytes(piped)
    saved = imported(tmp_path / "saved.data", tmp_path / "saved")
    subprocess.run([HELPER, "import", "-", "-o", tmp_path / "piped"], input=piped, check=True)
    assert json.loads((tmp_path / "piped" / "profile.json").read_text())["functions"] == saved["functions"]
    assert saved["quality"]["samples"] == sum(perf_samples(tmp_path / "saved.data", "cpu-clock")[0].values()) > 0


def test_any_event_can_weigh_the_report(phases, tmp_path):
    data = perf_record(tmp_path / "perf.data", "-e", "cpu-clock:u", "-e", "page-faults/period=1/u", phases)
    faults = imported(data, tmp_path / "report", "--event", "page-faults")
    assert function(faults, "touch_pages")["self"] == pytest.approx(4000, abs=10)
    assert function(faults, "touch_pages")["self_ns"] is None
    annotation = json.loads(cppbench("annotate", tmp_path / "report", "touch_pages", "--json").stdout)
    assert max(instruction["samples"] for instruction in annotation["instructions"]) == 4000
    assert "cpu-clock:u" in cppbench("import", data, "-o", tmp_path / "report", "--event", "x", status=2).stdout


def test_a_counters_change_between_samples_can_weigh_it(phases, tmp_path):
    data = perf_record(tmp_path / "perf.data", "-e", "{cpu-clock,page-faults}:Su", "--no-inherit", phases)
    counts, periods = perf_samples(data, "page-faults")
    profile = imported(data, tmp_path / "report", "--event", "page-faults")
    assert (profile["quality"]["samples"], profile["total"]) == (sum(counts.values()), sum(periods.values()))
    assert profile["total"] > 0


def test_sampled_context_switches_give_waits(phases, tmp_path):
    data = perf_record(tmp_path / "perf.data", "-e", "cpu-clock", "-e", "context-switches/period=1/k",
                       "-F", "1000", "--switch-events", "--call-graph", "dwarf,4096", phases, "1")
    profile = imported(data, tmp_path / "report")
    assert function(profile, "nap")["wait_ns"] >= 2 * 75e6


def test_a_wait_that_outlasts_the_recording_counts_up_to_its_end(tmp_path):
    # The shell is gone before its child wakes. That child keeps no pipe open.
    data = perf_record(tmp_path / "perf.data", "-e", "cpu-clock", "-e", "context-switches/period=1/k",
                       "--switch-events", "-g", "sh", "-c", "sleep 2 >&- 2>&- & exec sleep 0.5")
    waited = sum(root["wait_ns"] for root in imported(data, tmp_path / "report")["tree"])
    assert waited > 0.7e9


def test_a_damaged_file_is_refused_and_the_earlier_report_stays(phases, tmp_path):
    data = perf_record(tmp_path / "perf.data", "-e", "cpu-clock:u", phases)
    report, bad = tmp_path / "report", tmp_path / "bad.data"
    imported(data, report)
    before = {path.name: path.read_bytes() for path in report.iterdir()}
    whole = data.read_bytes()
    cases = [(whole[:size], "truncated") for size in (12, 60, len(whole) // 3, len(whole) - 100)]
    cases += [(b"", "empty"), (b"PERFILE3" + whole[8:], "version PERFILE3"), (b"2ELIFREP" + whole[8:], "big-endian"),
              (phases.read_bytes(), "neither")]
    for content, cause in cases:
        bad.write_bytes(content)
        message = cppbench("import", bad, "-o", report, status=2).stdout
        assert cause in message and "bad.data" in message
    assert {path.name: path.read_bytes() for path in report.iterdir()} == before


@pytest.mark.parametrize("node_option", ["--perf-prof", "--perf-basic-prof"])
def test_nodes_generated_code_gets_its_names(tmp_path, node_option):
    script = """function churn(n) { let x = 1; for (let i = 0; i < n; i++) x = (x * 31 + i) | 0; return x; }
                for (let i = 0; i < 100; i++) churn(1e6);
                const fs = require('fs'), map = `/tmp/perf-${process.pid}.map`;
                if (fs.existsSync(map)) { fs.copyFileSync(map, `perf-${process.pid}.map`); fs.unlinkSync(map); }"""
    data = perf_record(tmp_path / "perf.data", "-e", "cpu-clock:u", "-k", "mono", program("node"), node_option,
                       "-e", script, cwd=tmp_path)
    generated = [f for f in imported(data, tmp_path / "report")["functions"] if f["category"] == "generated"]
    assert "churn" in generated[0]["name"]
    for dump in tmp_path.glob("jit-*.dump"):
        dump.unlink()
        assert dump.name in "".join(imported(data, tmp_path / "report")["quality"]["warnings"])


def test_an_event_on_two_kinds_of_core_is_one(phases, tmp_path):
    """No test machine has such cores, so two software events get the names that theirs would have."""
    stand_ins = {b"a" * 16: b"cpu_atom/cycles/", b"c" * 16: b"cpu_core/cycles/"}
    events = ",".join(f"cpu-clock/name={name.decode()}/u" for name in stand_ins)
    data = perf_record(tmp_path / "perf.data", "-e", events, "-F", "2000", phases, "1")
    apart = [imported(data, tmp_path / "apart", "--event", name.decode())["quality"]["samples"] for name in stand_ins]
    for name, real in stand_ins.items():
        data.write_bytes(data.read_bytes().replace(name, real))
    profile = imported(data, tmp_path / "report")
    assert (profile["event"], profile["quality"]["samples"]) == ("cycles", sum(apart)) and min(apart) > 0
