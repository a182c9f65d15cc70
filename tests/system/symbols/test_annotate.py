import json
import os
import re
import shutil
import subprocess

import jsonschema
import pytest

from consumer import HELPER, ROOT, Consumer, cppbench, program, run
from machine import require_perf
from made_recordings import (LOAD_BIAS, PROGRAMS, Snapshot, annotation, code_mappings, import_samples,
                             listing,
                             operation)

SCHEMA = json.loads((ROOT / "docs" / "schemas" / "annotate.schema.json").read_text())
TOOLS = {"x86_64": "", "aarch64": "aarch64-linux-gnu-"}


def report_on(folder, source, architecture="x86_64", flags=()):
    """A report with one sample on each instruction of a copy of the source, and objdump's listing."""
    binary = folder / "program"
    run(program(TOOLS[architecture] + "g++"), "-O2", "-g", *flags, shutil.copy(PROGRAMS / source, folder),
        "-o", binary)
    functions = {name: rows for name, rows in listing(binary, TOOLS[architecture]).items()
                 if name.startswith(("_Z", "main")) and "plt" not in name}
    addresses = [LOAD_BIAS + row.address for rows in functions.values() for row in rows]
    profile = import_samples(folder / "report", code_mappings(binary), addresses, architecture=architecture)
    return folder / "report", profile, functions


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return report_on(tmp_path_factory.mktemp("memory"), "memory.cpp")[0]


def line_of(text):
    return next(n for n, line in enumerate((PROGRAMS / "memory.cpp").read_text().splitlines(), 1)
                if text in line)


@pytest.mark.parametrize("architecture", TOOLS)
def test_a_whole_binary_agrees_with_objdump_and_addr2line(tmp_path, architecture):
    # addr2line 2.40 misreads the file numbers of DWARF 5.
    report, profile, functions = report_on(tmp_path, "shapes.cpp", architecture, ["-gdwarf-4"])
    listed = {row.address: row for rows in functions.values() for row in rows}
    shown = {}
    for root in profile["tree"]:
        one = annotation(report, root["name"])
        assert one["total_samples"] == sum(row["samples"] for row in one["instructions"])
        shown |= {row["address"]: row for row in one["instructions"]}
    assert shown.keys() == listed.keys()

    answers = subprocess.run([TOOLS[architecture] + "addr2line", "-aie", tmp_path / "program"], text=True,
                             check=True,
                             input="\n".join(map(hex, listed)), capture_output=True).stdout
    answered = re.findall(r"^0x(\w+)\n((?:[^0].*\n)+)", answers, re.M)
    assert len(answered) == len(listed) > 1000
    for address, frames in answered:
        row, places = shown[int(address, 16)], re.findall(r"^(.*):(\d+|\?)", frames, re.M)
        assert row["samples"] == 1
        assert (os.path.realpath(places[0][0]), places[0][1]) == (os.path.realpath(row["file"]),
                                                                  str(row["line"]))
        assert len(row["inlined_into"]) == len(places) - 1
        ours = operation(f"{row['mnemonic']} {row['operands']}")
        theirs = operation(listed[row["address"]].text)
        assert ours == theirs or (theirs, ours) in {("mov", "orr"), ("mov", "umov")}


@pytest.mark.parametrize("architecture", TOOLS)
def test_the_reader_of_a_load_waits_on_it(tmp_path, architecture):
    rows = annotation(report_on(tmp_path, "memory.cpp", architecture)[0], "chase")["instructions"]
    by_address = {row["address"]: row for row in rows}
    multiply = next(row for row in rows if row["mnemonic"] in ("imul", "madd", "mul"))
    assert "[" in by_address[multiply["stalled_on"]]["operands"]
    assert multiply["inlined_into"] == ["chase(Node const*)"]
    assert (multiply["line"], multiply["own_line"]) == (line_of("long weigh"), line_of("node->next) sum"))
    back_edge = next(row for row in rows if row.get("target", {}).get("address", 1 << 62) < row["address"])
    assert back_edge["target"]["line"] == by_address[back_edge["target"]["address"]]["line"]


def test_a_function_that_is_only_inlined_is_shown_in_its_hosts(report):
    shown = annotation(report, "weigh")
    jsonschema.validate(shown, SCHEMA)
    assert {(host["function"], host["inlined"]) for host in shown["hosts"]} == {
        ("chase(Node const*)", True), ("chase_twice(Node const*)", True)}
    assert shown["total_samples"] == len(shown["instructions"]) == sum(host["samples"]
                                                                       for host in shown["hosts"])
    assert {row["line"] for row in shown["instructions"]} == {line_of("long weigh")}


def test_a_call_shows_its_callee_and_cost(tmp_path):
    _, _, functions = report_on(tmp_path, "memory.cpp")
    call = next(row for row in functions["_Z11chase_twicePK4Node"] if row.text.startswith("call"))
    registers = [0] * 7 + [0x7000, LOAD_BIAS + functions["_Z5chasePK4Node"][0].address] + [0] * 8
    snapshot = Snapshot(registers, (LOAD_BIAS + call.address + call.size).to_bytes(8, "little"))
    import_samples(tmp_path / "calls", code_mappings(tmp_path / "program"), [snapshot] * 3)
    shown = annotation(tmp_path / "calls", "chase_twice")
    jsonschema.validate(shown, SCHEMA)
    costs = [(one["function"], one["samples"]) for row in shown["instructions"]
             for one in row.get("callees", [])]
    assert costs == [("chase(Node const*)", 3), ("chase(Node const*)", 0)]
    assert "→ chase(Node const*): 3.00 µs, 100.0% of the profile" in cppbench(
        "annotate", tmp_path / "calls", "chase_twice").stdout


def test_the_three_views(report):
    views = {view: cppbench("annotate", report, "chase", "--view", view).stdout
             for view in ("instructions", "mixed", "source")}
    assert [view for view, text in views.items() if "imul" in text] == ["instructions", "mixed"]
    assert [view for view, text in views.items() if "sum += weigh" in text] == ["mixed", "source"]
    assert all(re.search("[█-▏]", text) for text in views.values())
    assert "waits on the load at" in views["mixed"]
    assert views["source"].rstrip().endswith("}")
    assert "Use mixed, instructions or source" in cppbench("annotate", report, "chase", "--view", "x",
                                                           status=2).stdout


def test_names_match_exactly_then_by_part_and_are_never_guessed(report):
    for name in ("chase", "chase(Node const*)", "_Z5chasePK4Node"):
        assert annotation(report, name)["function"] == "chase(Node const*)"
    assert annotation(report, "twice")["function"] == "chase_twice(Node const*)"
    listed = cppbench("annotate", report, "chas", status=2).stdout
    assert "2 functions match" in listed
    assert "chase_twice(Node const*)" in listed and "chase(Node const*)" in listed
    assert len({annotation(report, "chas", "--pick", number)["function"] for number in (1, 2)}) == 2
    assert "no function in the profile matches" in cppbench("annotate", report, "nothing", status=2).stdout


def test_a_moved_report_annotates_without_the_binary_and_flags_a_changed_source(tmp_path):
    report = report_on(tmp_path, "memory.cpp")[0]
    before = annotation(report, "chase")
    (tmp_path / "program").unlink()
    moved = report.rename(tmp_path / "elsewhere")
    assert annotation(moved, "chase") == before

    (tmp_path / "memory.cpp").write_text("// rewritten\n")
    after = annotation(moved, "chase")
    assert after["sources"][0]["state"] == "changed"
    assert after["sources"][0]["lines"] == before["sources"][0]["lines"]
    assert "has changed since the recording" in cppbench("annotate", moved, "chase").stdout


def test_a_source_edited_after_the_build_is_flagged_and_stays_text(tmp_path):
    _, _, functions = report_on(tmp_path, "memory.cpp")
    source = tmp_path / "memory.cpp"
    source.write_text(source.read_text().replace("long sum = 0;", "long sum = 0;  // \x1b[2J"))
    os.utime(source, (0, (tmp_path / "program").stat().st_mtime + 5))
    import_samples(tmp_path / "late", code_mappings(tmp_path / "program"),
                   [LOAD_BIAS + functions["_Z5chasePK4Node"][0].address])
    text = cppbench("annotate", tmp_path / "late", "chase", "--view", "source").stdout
    assert "changed after the program was built" in text and "[2J" in text and "\x1b" not in text


@pytest.mark.parametrize("damage, message", [
    (lambda code: code.update(format=2), "Use a newer CppBench"),
    (lambda code: code.update(functions=[]), "is damaged"),
    (lambda code: code["bodies"][0]["contexts"][0].__setitem__(1, 0), "is damaged"),
    (lambda code: code["bodies"][0].pop("spans"), "is damaged"),
])
def test_a_damaged_or_newer_report_is_refused(report, tmp_path, damage, message):
    code = json.loads((report / "code.json").read_text())
    damage(code)
    (tmp_path / "code.json").write_text(json.dumps(code))
    assert message in cppbench("annotate", tmp_path, "chase", status=2).stdout


def test_a_folder_without_a_profile_is_refused(tmp_path):
    assert "holds no profile" in run(HELPER, "annotate", tmp_path, "main", status=2).stdout


def test_page_faults_land_on_the_store(tmp_path):
    require_perf()
    consumer = Consumer(tmp_path)
    consumer.lists(f"add_executable(memory {PROGRAMS / 'memory.cpp'})\ncppbench_add(memory)")
    consumer.configure()
    consumer.profile("memory", EVENT="page-faults", PASSES="samples")
    shown = annotation(consumer.report("memory"), "touch")
    hottest = max(shown["instructions"], key=lambda row: row["samples"])
    assert (shown["event"], shown["event_is_time"]) == ("page-faults", False)
    assert hottest["line"] == line_of("faults here")
    assert hottest["share"] > 0.95 and hottest["stalled_on"] is None
