"""Builds tests/system/counts/programs as an instrumented variant, and knows what its cases must count."""

import itertools
import shutil
from dataclasses import dataclass, field

import pytest

from consumer import HELPER, ROOT, run
from counts_generator import write_programs
from counts_recording import record

PROGRAMS = ROOT / "tests" / "system" / "counts" / "programs"
SEEDS = range(1, 5)


@dataclass
class Toolchain:
    c: str
    cxx: str
    linkers: str
    flags: str = ""
    cxx_flags: str = ""
    options: list = field(default_factory=list)
    emulator: list = field(default_factory=list)


class Build:
    def __init__(self, toolchain, folder):
        self.toolchain, self.folder = toolchain, folder
        self.linkers = toolchain.linkers.split(";")
        linkers = [f"ld.{name}" for name in self.linkers]
        for tool in [toolchain.cxx.split(";")[0], *toolchain.emulator[:1], *linkers]:
            if not shutil.which(tool):
                pytest.skip(f"{tool} is not installed")
        self.numbers = itertools.count()
        self.generated = write_programs(folder / "generated.cpp", SEEDS)
        flags = f"-O2 -g -w {toolchain.flags}"
        run("cmake", "-S", PROGRAMS, "-B", folder, "-G", "Ninja", "-DINSTRUMENT_IN_PLACE=ON",
            f"-DCPPBENCH_ROOT={ROOT}", f"-DCPPBENCH_HELPER={HELPER}",
            f"-DGENERATED={folder / 'generated.cpp'}",
            f"-DCMAKE_C_COMPILER={toolchain.c}", f"-DCMAKE_CXX_COMPILER={toolchain.cxx}",
            f"-DCMAKE_C_FLAGS={flags}", f"-DCMAKE_CXX_FLAGS={flags} {toolchain.cxx_flags}",
            "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY", f"-DLINKERS={toolchain.linkers}",
            *toolchain.options)
        run("cmake", "--build", folder, "-j2", timeout=1800)

    def record(self, case="", program=None, **options):
        executable = self.folder / (program or f"cases_{self.linkers[0]}")
        result, recording = record([*self.toolchain.emulator, executable, case],
                                   self.folder / "runs" / str(next(self.numbers)), **options)
        assert recording.lost == 0
        recording.output = result.stdout
        return recording

    def native_only(self):
        if self.toolchain.emulator:
            pytest.skip("needs a native program")


def tree(text):
    """Lines of a name and its calls, indented under their callers, in the form of Recording.tree()."""
    paths, path = {"library_constructor": 1}, []
    lines = text.strip("\n").rstrip().splitlines()
    margin = len(lines[0]) - len(lines[0].lstrip())
    for line in lines:
        name, calls = line.split()
        path[(line.index(name) - margin) // 2:] = [name]
        paths[" ".join(path)] = int(calls)
    return paths


TREES = {
    "exception": """
        catcher 1
          relay 1
            thrower 1
          next 1
          inlined_next 1""",
    "exception_in_one_frame": """
        one_frame 1
          inlined_catcher 3
            inlined_thrower 3
            next 3
          inlined_thrower 3
          inlined_next 3""",
    "destructors_while_unwinding": """
        scopes 1
          outer_scope 1
            inner_scope 1
              inlined_thrower 1
              Guard::~Guard 1
                next 1
            Guard::~Guard 1
              next 1""",
    "exception_in_recursion": """
        descend 1
          ^descend 5
          thrower 1
          next 1""",
    "exception_caught_without_hooks": """
        through_foreign_code 1
          relay 3
            thrower 3
          next 1
          thrower 3
          inlined_next 1""",
    "jumps": """
        setter 1
          inlined_jumper 1
          inlined_next 1
          inner_setter 1
            jumper 2
              inlined_jumper 2
            next 1
          next 1""",
    "jump_from_handler": """
        signal_setter 1
          raiser 1
            jumping_handler 1
          next 1""",
    "deep_recursion": """
        ping 1
          pong 50000
            inlined_next 50000
            ^ping 50000""",
    "identical_code": """
        alike<1> 1
        alike<2> 2
        alike_one 1
        alike_two 2""",
    "library": """
        in_library 2
        text 1
        library_text 1
          Box<int>::get 1
        Box<int>::get 1""",
    "inline_only": """
        uses_inlines 1
          c99_inline 2""",
    "excluded_path": "kept 1",
    "plugins": """
        plugin_a 5
        plugin_b 2""",
    "forked": """
        forker 1
          steps 3
            step 600010
        wait_for_children 1""",
    "vforked": """
        vforker 1
          borrowed_child 1
          steps 1
            step 1
        wait_for_children 1""",
    "busy_threads": """
        worker 8
          steps 8
            step 1600000""",
}


def assert_own_counts(recording):
    own = {name: int(count) for name, count in map(str.split, recording.output.splitlines())}
    calls = recording.calls()
    assert own and {name: calls.get(name, 0) for name in own} == own
