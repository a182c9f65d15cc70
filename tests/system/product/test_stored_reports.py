"""The code, the trace and the heap that a report folder of format 1 keeps. Every later version must open them."""

import json

from consumer import ROOT, cppbench

STORED = ROOT / "tests" / "fixtures" / "format-1-traced"


def test_its_code_annotates_without_the_binary_or_the_source():
    assert json.loads(cppbench("annotate", STORED, "step", "--json").stdout)["total_samples"] == 104
    assert "sink += i" in cppbench("annotate", STORED, "step").stdout


def test_its_trace_exports(tmp_path):
    cppbench("export", STORED, "--format", "chrome", "-o", tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert sum(event.get("name") == "step" and event["ph"] in "BX" for event in events) == 5


def test_its_heap_exports(tmp_path):
    folder = STORED.with_name("format-1-heap")
    cppbench("export", folder, "--format", "folded", "--weight", "allocations", "-o", tmp_path / "folded")
    assert sorted((tmp_path / "folded").read_text().splitlines()) == ["main;copy_name 100", "main;load_table 1"]
