"""The few files that depend on Capstone's behaviour, built against version 5. Debian has version 4."""

import subprocess

import pytest

from consumer import ROOT, program, run, tool
from made_recordings import PROGRAMS, listing, operation

SOURCES = [ROOT / "helper/symbols/code/disassembler.cpp", ROOT / "helper/symbols/code/data_flow.cpp",
           *(ROOT / f"helper/support/{name}.cpp" for name in ("text", "secrets", "user_paths")),
           ROOT / "tests/unit/symbols/instructions_test.cpp",
           PROGRAMS / "list_instructions.cpp"]


@pytest.fixture(scope="module")
def lister(tmp_path_factory):
    folder, capstone = tmp_path_factory.mktemp("capstone"), tool("libcapstone")
    (folder / "all.cpp").write_text("".join(f'#include "{source}"\n' for source in SOURCES))
    run("c++", "-std=c++20", "-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers", "-I",
        ROOT / "helper",
        "-isystem", capstone / "include/capstone", folder / "all.cpp", capstone / "lib/libcapstone.a",
        "-lfmt",
        "-lgtest", "-o", folder / "lister")
    return folder / "lister"


def test_the_unit_tests_pass_with_capstone_5(lister):
    assert "PASSED" in run(lister).stdout


@pytest.mark.parametrize("architecture, tools", [("x86_64", ""), ("aarch64", "aarch64-linux-gnu-")])
def test_capstone_5_agrees_with_objdump(lister, tmp_path, architecture, tools):
    binary = tmp_path / "program"
    vectors = "-march=armv8.2-a" if tools else "-march=skylake-avx512"
    run(program(tools + "g++"), "-O3", vectors, PROGRAMS / "shapes.cpp", "-o", binary)
    run(tools + "objcopy", "-Obinary", "-j.text", binary, tmp_path / "text")
    start = run("readelf", "-SW", binary).stdout.split(" .text ")[1].split()[1]
    code = (tmp_path / "text").read_bytes()
    output = subprocess.run([lister, architecture, str(int(start, 16))], input=code, capture_output=True,
                            check=True)
    ours = dict(line.split(" ", 1) for line in output.stdout.decode().splitlines())
    theirs = [row for name, rows in listing(binary, tools).items() for row in rows
              if name.startswith(("_Z", "main")) and "plt" not in name]
    assert len(theirs) > 1000
    assert [(row.text, ours.get(str(row.address))) for row in theirs
            if operation(row.text) != operation(ours.get(str(row.address), ""))] == []
