"""The code and the trace that a report folder of format 1 keeps. Every later version must open them."""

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
