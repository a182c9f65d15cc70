"""xperf's text dump. trace.txt is constructed: no real one can be made on Linux."""

import csv
import io

import pytest

from consumer import cppbench, function
from importing import INPUTS, imported

DUMP = (INPUTS / "trace.txt").read_text()


def through_spreadsheet(**dialect):
    """Taken apart at every comma, and saved with rows of one length."""
    rows = [line.split(",") for line in DUMP.splitlines()]
    saved = io.StringIO()
    csv.writer(saved, **dialect).writerows(row + [""] * (max(map(len, rows)) - len(row)) for row in rows)
    return saved.getvalue().encode()


@pytest.mark.parametrize("saved", [DUMP, "\ufeff" + DUMP.replace("\n", "\r\n"), DUMP.rstrip()],
                         ids=["lf", "bom", "no-end"])
def test_samples_weights_stacks_and_waits_of_the_busiest_process(tmp_path, saved):
    (tmp_path / "trace.txt").write_bytes(saved.encode())
    profile = imported(tmp_path / "trace.txt", tmp_path / "report")
    sampled = {f["name"]: (f["self_ns"], f["total_ns"]) for f in profile["functions"] if f["total_samples"]}
    assert sampled == {"mix<short, 2>": (3e6, 3e6), "Pool<2, 3>::run": (0, 3e6), "Grid<int, float>::at": (1e6, 1e6),
                       "update": (1e6, 2e6), "main": (0, 2e6)}
    assert function(profile, "wait_for_audio")["wait_ns"] == 3e6
    assert any("game.exe (42)" in warning for warning in profile["quality"]["warnings"])


@pytest.mark.parametrize("process", ["77", "other.exe", "OTHER"])
def test_another_process_can_be_chosen(tmp_path, process):
    profile = imported(INPUTS / "trace.txt", tmp_path, "--process", process)
    assert [f["name"] for f in profile["functions"]] == ["idle_work"]


@pytest.mark.parametrize("content, cause", [
    (DUMP[:DUMP.index("EndHeader")].encode(), "no EndHeader"),
    (DUMP[:DUMP.index(", game.exe!update,")].encode(), "truncated: line 14"),
    (DUMP.replace(" 2000,", " soon,").encode(), "line 14 has 'soon' for TimeStamp"),
    (DUMP.encode("utf-16"), "UTF-16"),
    (DUMP.replace("\n", "\r").encode(), "carriage return"),
    (DUMP.replace("  CSwitch", "\xa0CSwitch").encode(), "line 3 has a character"),
    (through_spreadsheet(), "spreadsheet"),
    (through_spreadsheet(delimiter=";", quoting=csv.QUOTE_ALL), "spreadsheet"),
    (DUMP[DUMP.index("OS Version"):].encode(), "not the header"),
    (b"PK\3\4" + bytes(100), "workbook"),
], ids=["header", "row", "number", "utf-16", "cr", "no-break", "csv", "semicolons", "headless", "workbook"])
def test_a_bad_dump_names_its_fault(tmp_path, content, cause):
    (tmp_path / "trace.txt").write_bytes(content)
    assert cause in cppbench("import", tmp_path / "trace.txt", "-o", tmp_path / "report", status=2).stdout


def test_lost_events_are_counted(tmp_path):
    (tmp_path / "trace.txt").write_text(DUMP.replace("Lost: 0, Buffers lost: 0", "Lost: 5000, Buffers lost: 12"))
    quality = imported(tmp_path / "trace.txt", tmp_path / "report")["quality"]
    assert quality["lost_samples"] == 5000 and "5,000 events and 12 whole buffers" in "".join(quality["warnings"])
