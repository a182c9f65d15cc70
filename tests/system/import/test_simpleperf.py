"""Public simpleperf recordings, held against the reports that simpleperf made of them."""

import os
import re
import struct
from collections import Counter
from pathlib import Path

import pytest

from consumer import ROOT, cppbench, function
from importing import imported

DATA = Path(os.environ.get("CPPBENCH_TEST_SIMPLEPERF_DATA", ROOT.parent / "shared" / "simpleperf-data"))
RECORDINGS = ["perf_with_add_counter", "perf_with_callchain_record", "perf_with_meta_info", "perf_with_symbols",
              "perf_with_multiple_pids_and_tids", "runtest_two_functions_arm64_perf", "two_process_perf"]

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="CPPBENCH_TEST_SIMPLEPERF_DATA names no folder")


def bare(name):
    return re.sub(r"^(\[linker\]|__dl_)", "", name).replace(" ", "")


@pytest.mark.parametrize("name", RECORDINGS)
def test_counts_equal_the_reference_report(name, tmp_path):
    reference = (DATA / "expected" / f"{name}.txt").read_text()
    profile = imported(DATA / f"{name}.data", tmp_path)
    assert profile["sampler"] == "simpleperf"
    assert f"Samples: {profile['quality']['samples']}\n" in reference
    assert f"Event count: {profile['total']:.0f}\n" in reference
    assert f"Event: {profile['event']}" in reference

    expected, found = Counter(), Counter()
    for count, module, symbol in re.findall(r"^[\d.]+% +(\d+) +\S+ +\d+ +\d+ +(\S+) +(.*)$", reference, re.M):
        expected[Path(module).name.replace(".kallsyms", ""), None if "[+" in symbol else bare(symbol)] += int(count)
    for entry in profile["functions"]:
        key = (entry["module"], bare(entry["full_name"]))
        found[key if key in expected else (entry["module"], None)] += entry["self_samples"]
    assert +found == expected


def test_callers_come_from_the_call_chain(tmp_path):
    profile = imported(DATA / "runtest_two_functions_arm64_perf.data", tmp_path)
    assert function(profile, "Function1")["self"] == 590184
    assert [caller["name"] for caller in function(profile, "Function2")["callers"]] == ["main"]


def test_an_added_counter_weighs_the_report(tmp_path):
    profile = imported(DATA / "perf_with_add_counter.data", tmp_path, "--event", "instructions")
    assert function(profile, "_dl_addr")["self"] == 140443


def test_one_process_can_be_chosen(tmp_path):
    rows = re.findall(r"^\S+ +(\d+) +\S+ +27413 ", (DATA / "expected" / "two_process_perf.txt").read_text(), re.M)
    profile = imported(DATA / "two_process_perf.data", tmp_path, "--pid", "27413")
    assert profile["quality"]["samples"] == sum(map(int, rows))


def test_the_invalid_recording_is_refused(tmp_path):
    assert "cannot import" in cppbench("import", DATA / "invalid_perf.data", "-o", tmp_path, status=2).stdout


def test_compiled_java_has_its_names(tmp_path):
    assert function(imported(DATA / "perf_with_jit_symbol.data", tmp_path), "java.lang.Thread.sleep")["total"] > 0


def test_tracing_data_inside_its_record_is_passed_over(tmp_path):
    """Android 8 and 9 gave that record Linux's number, 66. The recording is made like theirs."""
    data = (DATA / "perf_with_tracepoint_event.data").read_bytes()
    at, size = struct.unpack_from("=2Q", data, 40)
    end, changed = at + size, bytearray(data)
    while at < end:
        kind, _, length = struct.unpack_from("=I2H", data, at)
        if kind in (66, 32777):
            struct.pack_into("=I", changed, at, 66)
            break
        at += length
    assert at < end
    (tmp_path / "old.data").write_bytes(changed)
    assert imported(tmp_path / "old.data", tmp_path / "report")["quality"]["samples"] > 0


def test_the_losses_in_its_own_statistics_are_counted(tmp_path):
    """An entry of the recording's header makes way for one as newer versions write it."""
    data = (DATA / "perf_with_meta_info.data").read_bytes()
    (entry,) = re.findall(rb"simpleperf_version\0[^\0]+", data)
    statistics = b"record_stat\0userspace_lost_samples=7,"
    (tmp_path / "lossy.data").write_bytes(data.replace(entry, statistics.ljust(len(entry), b"x")))
    assert imported(tmp_path / "lossy.data", tmp_path / "report")["quality"]["lost_samples"] == 7
