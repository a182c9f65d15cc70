"""Public simpleperf recordings, held against the reports that simpleperf made of them."""

import os
import re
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
