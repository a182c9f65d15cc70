"""The counted and the sampled build must agree on which source function each piece of code is."""

import re
import shutil

import pytest

from consumer import Consumer, program
from made_recordings import PROGRAMS

CALLS = {
    "main": [1], "Local::Local()": [1], "Local::touch()": [1], "Local::touch() const": [2],
    "overloaded(int)": [1], "overloaded(char const*)": [2], "instance<char>()": [1], "instance<short>()": [2],
    "main::{lambda}::operator()() const": [1, 2, 3, 4],
    "invoke<main::{lambda}>(main::{lambda}, int)": [1, 1, 1, 1],
    "cloned(int const*, int, int)": [1], "Both::through_thunk()": [1], "Both::~Both()": [1], "twin()": [1, 2],
    "call_first_twin()": [1], "call_second_twin()": [1], "made()": [1], "call_made()": [1],
    "in_both_modules()": [2], "static_in_header()": [2],
}


@pytest.mark.parametrize("compiler, options", [
    ("g++", ["-DCMAKE_CXX_FLAGS=-fno-pie -no-pie"]),
    ("g++", ["-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", "-DCMAKE_UNITY_BUILD=ON"]),
    ("clang++-14", []),
    ("clang++-16", ["-DCMAKE_CXX_FLAGS=-flto=thin -fuse-ld=lld-16 -Wno-unused-command-line-argument"]),
], ids=["gcc-no-pie", "gcc-lto-unity", "clang-14", "clang-16-lto"])
def test_each_function_has_both_its_calls_and_its_time(tmp_path, compiler, options):
    consumer = Consumer(tmp_path)
    shutil.copytree(PROGRAMS / "identity", consumer.source)
    consumer.configure(f"-DCMAKE_CXX_COMPILER={program(compiler)}", *options)
    profile = consumer.profile("identity", PASSES="samples,counts")

    sampled = {}
    for function in profile["functions"]:
        name = re.sub(r"@\d+", "", function["name"])
        if function["category"] == "user" and (name in CALLS or function["total_samples"] > 5):
            assert function["total_samples"] > 0, function
            sampled.setdefault(name, []).append(function["calls"] or 0)
    assert {name: sorted(calls) for name, calls in sampled.items()} == CALLS
