"""Stacks that a program copied from itself must unwind to the calls in its source, and to no others."""

import struct
import subprocess
from pathlib import Path

import pytest

from consumer import program, run
from made_recordings import PROGRAMS, Snapshot, call_paths, code_mappings, import_samples

CALLS = {("main", "outer"), ("outer", "jumps_twice"), ("jumps_twice", "jumps_to_leaf"),
         ("jumps_to_leaf", "leaf"),
         ("outer", "realigns"), ("realigns", "leaf"), ("outer", "uses_libc"), ("uses_libc", "compare"),
         ("compare", "leaf"), ("outer", "raises"), ("raises", "on_signal"), ("on_signal", "leaf")}
THROUGH_SIGNAL = {("outer", "raises"), ("raises", "on_signal")}
THROUGH_LIBC = THROUGH_SIGNAL | {("outer", "uses_libc"), ("uses_libc", "compare")}


def take_snapshots(folder, compiler, *flags, emulator=None):
    """Returns the mappings and the snapshots."""
    binary, stacks, vdso = folder / "snapshots", folder / "stacks", folder / "vdso"
    run(program(compiler), "-O2", "-g", "-Wl,--build-id", *flags, PROGRAMS / "snapshots.c", "-o", binary)
    root = "/usr/" + compiler.removesuffix("-gcc") if emulator else ""
    launcher = [program(emulator), "-L", root] if emulator else []
    mappings = []
    for line in run(*launcher, binary, stacks, vdso).stdout.splitlines():
        bias, name = line.split(" ", 1)
        if "vdso" in name:
            mappings += code_mappings(vdso, int(bias), vdso if emulator else "[vdso]")
        else:
            mappings += code_mappings(Path(root + name).resolve() if name else binary, int(bias))
    data, at, snapshots = stacks.read_bytes(), 0, []
    while at < len(data):
        count, size = struct.unpack_from("<QQ", data, at)
        registers = struct.unpack_from(f"<{count}Q", data, at + 16)
        at += 16 + 8 * count + size
        snapshots.append(Snapshot(registers, data[at - size:at]))
    return mappings, snapshots


def user_calls(profile):
    """return_from_signal stands in for the kernel's code."""
    paths = ([node["name"] for node in path if node["category"] == "user" and node["name"] != "return_from_signal"]
             for path in call_paths(profile["tree"]))
    return {tuple(path[-2:]) for path in paths if len(path) > 1}


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", "-Wl,-z,lazy"),
    ("gcc", "-static"),
    ("gcc", "-fno-asynchronous-unwind-tables -fcf-protection -Wl,-z,ibtplt"),
    ("clang-16", "-fuse-ld=lld -no-pie"),
    ("clang-16", "-fuse-ld=mold -Wl,-z,now"),
])
def test_every_instruction_unwinds_to_main(tmp_path, compiler, flags):
    mappings, snapshots = take_snapshots(tmp_path, compiler, *flags.split())
    profile = import_samples(tmp_path / "report", mappings, snapshots)
    assert profile["quality"]["truncated_stacks"] == 0
    assert [(root["name"], root["total_samples"]) for root in profile["tree"]] == [("main", len(snapshots))]
    assert user_calls(profile) == CALLS
    assert "[vdso]" in {function["module"] for function in profile["functions"]}
    assert flags == "-static" or "qsort@plt" in {function["name"] for function in profile["functions"]}


@pytest.mark.parametrize("flags", ["-mbranch-protection=none", "-mbranch-protection=pac-ret+leaf+b-key"])
def test_aarch64_with_and_without_signed_return_addresses(tmp_path, flags):
    mappings, snapshots = take_snapshots(tmp_path, "aarch64-linux-gnu-gcc", flags, emulator="qemu-aarch64")
    profile = import_samples(tmp_path / "report", mappings, snapshots, architecture="aarch64")
    assert profile["quality"]["truncated_stacks"] == 0
    assert user_calls(profile) == CALLS


def test_arm_unwinds_as_far_as_debug_frame_goes(tmp_path):
    mappings, snapshots = take_snapshots(tmp_path, "arm-linux-gnueabihf-gcc", "-fno-optimize-sibling-calls",
                                         emulator="qemu-arm")
    profile = import_samples(tmp_path / "report", mappings, snapshots, architecture="armv7l")
    assert CALLS - THROUGH_LIBC <= user_calls(profile) <= CALLS
    assert profile["quality"]["truncated_stacks"] > 0


def test_32_bit_x86(tmp_path):
    binary = tmp_path / "program"
    run("gcc", "-m32", "-O1", "-g", "-nostdlib", "-static", "-fno-pie", PROGRAMS / "snapshot_i386.c", "-o",
        binary)
    stack = subprocess.run([program("qemu-i386"), binary], capture_output=True, check=True).stdout[:128]
    above, pc, frame = struct.unpack_from("<3I", stack)
    snapshot = Snapshot([0, 0, 0, 0, 0, 0, frame, above - 4, pc], stack)
    profile = import_samples(tmp_path / "report", code_mappings(binary, 0), [snapshot], architecture="i686")
    assert user_calls(profile) == {("_start", "main"), ("main", "outer"), ("outer", "leaf")}


@pytest.mark.parametrize("compiler, emulator, architecture", [
    ("gcc", None, "x86_64"), ("aarch64-linux-gnu-gcc", "qemu-aarch64", "aarch64")])
def test_frame_pointers_serve_where_there_are_no_tables(tmp_path, compiler, emulator, architecture):
    mappings, snapshots = take_snapshots(tmp_path, compiler, "-g0", "-fno-asynchronous-unwind-tables",
                                         "-fno-unwind-tables", "-fno-omit-frame-pointer", emulator=emulator)
    profile = import_samples(tmp_path / "report", mappings, snapshots, architecture=architecture)
    # An AArch64 frame record does not say where a signal's saved registers are.
    assert CALLS - (THROUGH_SIGNAL if emulator else set()) <= user_calls(profile) <= CALLS


def test_a_cut_stack_is_marked_and_gets_no_false_parent(tmp_path):
    mappings, snapshots = take_snapshots(tmp_path, "gcc", "-Wl,-z,now")
    cut = [Snapshot(registers, stack[:size]) for registers, stack in snapshots for size in (8, 40, 200)]
    profile = import_samples(tmp_path / "report", mappings, cut)
    main = next(function for function in profile["functions"] if function["name"] == "main")
    assert 0 < profile["quality"]["truncated_stacks"] == len(cut) - main["total_samples"]
    assert user_calls(profile) <= CALLS
