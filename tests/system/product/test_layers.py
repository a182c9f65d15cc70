"""Includes point one way."""

import re

from consumer import ROOT

STAGES = ["support", "project", "device", "recording", "import", "symbols", "analysis", "report", "store",
          "workflow", "cli"]


def includes(folder):
    for file in sorted([*folder.rglob("*.cpp"), *folder.rglob("*.h")]):
        for quote, header in re.findall(r'^#\s*include (["<])([^">]+)', file.read_text(), re.M):
            yield file.relative_to(ROOT), quote, header


def test_every_folder_of_the_helper_is_a_stage():
    assert {path.name for path in (ROOT / "helper").iterdir() if path.is_dir()} == set(STAGES)


def test_a_stage_includes_only_earlier_stages_and_what_it_shares_with_the_runtime():
    wrong = [f"{file}: {header}" for index, stage in enumerate(STAGES)
             for file, quote, header in includes(ROOT / "helper" / stage)
             if quote == '"' and header.split("/")[0] not in [*STAGES[:index + 1], "format"]
             and header != "harness/harnesses.def"]
    assert wrong == []


def test_the_runtime_includes_nothing_of_the_helper_or_its_libraries():
    foreign = {*STAGES, "fmt", "nlohmann", "capstone", "elfutils", "protozero", "CLI"}
    assert [f"{file}: {header}" for file, _, header in includes(ROOT / "runtime")
            if header.split("/")[0] in foreign] == []


def test_the_probe_includes_no_cxx_library_header():
    assert [f"{file}: {header}" for file, quote, header in includes(ROOT / "runtime" / "probe")
            if quote == "<" and not header.endswith(".h")] == []
