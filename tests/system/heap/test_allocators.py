"""Each way to allocate counts once, and the program keeps the allocator that it chose."""

import re
from pathlib import Path

import pytest

from consumer import function, program, run
from heap_checks import asked, check_habits, users


def require_library(name):
    if not Path(run("g++", f"-print-file-name={name}").stdout.strip()).is_absolute():
        pytest.skip(f"{name} is not installed")


def test_the_c_librarys_allocator(plain):
    check_habits(plain)
    assert asked(plain, "by_tail_call") == (1, 23)
    assert plain["quality"]["warnings"] == []


def test_a_librarys_allocation_belongs_to_the_users_line(project, plain):
    source = (project.source / "habits.cpp").read_text().splitlines()
    index = plain["functions"].index(function(plain, "by_library"))
    [line] = [line for line in plain["heap"]["lines"] if line["function"] == index]
    assert Path(line["file"]) == project.source / "habits.cpp"
    assert "the line of the string" in source[line["line"] - 1]


def test_the_totals_are_those_of_dhat(project, tmp_path):
    project.make("plain")
    output = run(program("valgrind"), "--tool=dhat", f"--dhat-out-file={tmp_path}/out", project.build / "plain",
                 "plain", "no failures").stdout
    total, blocks, peak, leaked = (int(number.replace(",", "")) for number in re.search(
        r"Total: +(\S+) bytes in (\S+) blocks.*t-gmax: +(\S+) bytes.*t-end: +(\S+) bytes", output, re.DOTALL).groups())
    heap = project.profile("for_dhat", PASSES="heap")["heap"]
    # DHAT takes each of the ten requests for 0 bytes as one for 1.
    assert (heap["allocations"], heap["allocated_bytes"] + 10) == (blocks, total)
    assert (heap["peak_bytes"], heap["leaked_bytes"]) == (peak, leaked)


@pytest.mark.parametrize("name, library", [
    ("jemalloc", "libjemalloc.so"), ("static_jemalloc", "libjemalloc_pic.a"), ("mimalloc", "libmimalloc.so"),
    ("static", "libc.a"), ("fixed_address", "libstdc++.a")])
def test_another_allocator(project, name, library):
    require_library(library)
    check_habits(project.profile(name, PASSES="heap"))


@pytest.mark.parametrize("name", ["plain", "static"])
def test_clang(clang_project, name):
    check_habits(clang_project.profile(name, PASSES="heap"))


@pytest.mark.parametrize("compiler", ["project", "clang_project"])
@pytest.mark.parametrize("name", ["pool", "inlined_counter"])
def test_a_replaced_new_is_charged_to_its_callers(request, compiler, name):
    profile = request.getfixturevalue(compiler).profile(name, PASSES="heap")
    assert users(profile, "allocated_bytes") == {"makes_numbers": 800, "makes_text": 100}
    assert profile["heap"]["leaked_bytes"] == 0


@pytest.mark.parametrize("compiler", ["project", "clang_project"])
def test_a_pool_that_was_inlined_gives_a_reason_and_no_zero(request, compiler):
    profile = request.getfixturevalue(compiler).profile("inlined_pool", PASSES="heap,syscalls")
    assert profile["heap"] is None and profile["passes"]["heap"]["status"] == "failed"
    assert re.search(r"copied operator new.* a source file of its own", profile["passes"]["heap"]["reason"])


def test_aarch64(cross_project):
    project = cross_project("aarch64-linux-gnu", "qemu-aarch64")
    check_habits(project.profile("static", PASSES="heap"))
    assert asked(project.profile("pool", PASSES="heap"), "makes_numbers") == (100, 800)


@pytest.mark.parametrize("triple, emulator", [("arm-linux-gnueabihf", "qemu-arm"), ("i686-linux-gnu", "qemu-i386")])
def test_32_bits(cross_project, triple, emulator):
    project = cross_project(triple, emulator)
    check_habits(project.profile("plain", PASSES="heap"))
    refusal = project.make("profile_static", status=1, PASSES="heap", RUNS=1).stdout
    assert "only an allocator in a shared library" in refusal
