"""<cppbench/cppbench.h> in the user's own build, and as the variants see it."""

from pathlib import Path

import pytest

from consumer import ROOT, run

PROGRAMS = Path(__file__).parent / "programs"
STRICT = [f"-I{ROOT / 'runtime' / 'include'}", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow",
          "-Wcast-qual", "-Wundef", "-Werror"]
LANGUAGES = [["-std=c89"], ["-std=c99"],
             ["-xc++", "-std=c++11", "-Wold-style-cast", "-Wzero-as-null-pointer-constant"]]


@pytest.mark.parametrize("compiler", ["gcc", "clang-16"])
@pytest.mark.parametrize("variant", ["USER_BUILD", "CPPBENCH_TIMED", "CPPBENCH_INSTRUMENTED"])
def test_every_macro_is_clean_and_links_without_the_probe(compiler, variant, tmp_path):
    program = tmp_path / "program"
    for language in LANGUAGES:
        run(compiler, *language, *STRICT, f"-D{variant}", PROGRAMS / "every_macro.c", "-lstdc++",
            "-o", program)
        run(program)  # its status counts the arguments that were evaluated
    named = {line.split()[-1] for line in run("nm", "-u", program).stdout.splitlines()}
    live = {name for name in named if name.startswith("cppbench")}
    if variant == "CPPBENCH_INSTRUMENTED":
        assert {"cppbench_zone_begin", "cppbench_mark", "cppbench_start"} <= live
    elif variant == "CPPBENCH_TIMED":
        assert live == {"cppbench_start", "cppbench_stop", "cppbench_code_load", "cppbench_code_unload"}
    else:
        assert not live


@pytest.mark.parametrize("compiler", [
    ["g++"], ["clang++-16"], ["clang++-16", "--target=x86_64-pc-windows-msvc"],
    ["clang++-16", "--target=arm64-apple-macos"],
    ["clang++-16", "--target=thumbv7em-none-eabi", "-ffreestanding"],
], ids=" ".join)
def test_keep_keeps_the_work_on_every_platform(compiler):
    options = [*compiler, "-xc++", "-std=c++11", "-nostdinc", *STRICT, "-O2", "-S", "-o", "-"]
    run(*options, PROGRAMS / "every_macro.c")
    assert "12345" in run(*options, PROGRAMS / "keep.cpp").stdout
