"""The heap in the exports, read back by the tools that they are for."""

import re

from consumer import cppbench, program, run
from heap_checks import heap_of


def test_pprof(project, plain, tmp_path):
    cppbench("export", project.report("plain"), "--format", "pprof", "-o", tmp_path / "heap.pb.gz")
    for index, figure, name in (("alloc_objects", "allocations", "grows"), ("peak_space", "peak_bytes", "holds_most"),
                                ("alloc_space", "allocated_bytes", "holds_some")):
        unit = ["-unit=B"] if index.endswith("space") else []
        output = run(program("go"), "tool", "pprof", "-symbolize=none", "-top", f"-sample_index={index}", *unit,
                     tmp_path / "heap.pb.gz").stdout
        assert int(re.findall(r"of (\d+)B? total", output)[0]) == plain["heap"][figure]
        assert int(re.findall(rf"^ *(\d+)B? .* {name}", output, re.MULTILINE)[0]) == heap_of(plain, name)[figure]


def test_folded(project, plain, tmp_path):
    export = ["export", project.report("plain"), "--format", "folded", "-o", tmp_path / "folded", "--weight"]
    cppbench(*export, "leaked_bytes")
    assert (tmp_path / "folded").read_text() == f"main;leaks() {plain['heap']['leaked_bytes']}\n"
    assert "Choose one of: allocations" in cppbench(*export, "leaks", status=2).stdout
