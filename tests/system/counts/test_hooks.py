"""The hooks under every compiler, C++ library, linker and processor that is installed."""

import itertools
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from consumer import HELPER, ROOT, run
from counts_generator import write_programs
from counts_recording import record

PROGRAMS = Path(__file__).parent / "programs"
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


def cross(triple, emulator):
    return {"emulator": [emulator, "-L", f"/usr/{triple}"], "options": ["-DCMAKE_SYSTEM_NAME=Linux"]}


# An executable at a fixed address gives library functions the addresses of its PLT entries.
FIXED_ADDRESS = {"flags": "-fno-pie", "options": ["-DCMAKE_EXE_LINKER_FLAGS=-no-pie"]}
TOOLCHAINS = {
    "gcc": Toolchain("gcc", "g++", "bfd;lld;gold;mold", **FIXED_ADDRESS),
    "clang14": Toolchain("clang-14", "clang++-14", "bfd;lld;gold;mold", "-D_FORTIFY_SOURCE=2"),
    "clang16-libc++": Toolchain("clang-16", "clang++-16", "lld;bfd", cxx_flags="-stdlib=libc++"),
    "clang16-lto": Toolchain("clang-16", "clang++-16", "lld-16", "-flto"),
    "clang16-aarch64": Toolchain("clang-16", "clang++-16", "lld", "--target=aarch64-linux-gnu",
                                 **cross("aarch64-linux-gnu", "qemu-aarch64")),
    "gcc-arm": Toolchain("arm-linux-gnueabihf-gcc", "arm-linux-gnueabihf-g++", "bfd",
                         **cross("arm-linux-gnueabihf", "qemu-arm")),
}


class Build:
    def __init__(self, toolchain, folder):
        self.toolchain, self.folder = toolchain, folder
        self.linkers = toolchain.linkers.split(";")
        self.numbers = itertools.count()
        self.generated = write_programs(folder / "generated.cpp", SEEDS)
        flags = f"-O2 -g -w {toolchain.flags}"
        run("cmake", "-S", PROGRAMS, "-B", folder, "-G", "Ninja", "-DINSTRUMENT_IN_PLACE=ON",
            f"-DCPPBENCH_ROOT={ROOT}", f"-DCPPBENCH_HELPER={HELPER}", f"-DGENERATED={folder / 'generated.cpp'}",
            f"-DCMAKE_C_COMPILER={toolchain.c}", f"-DCMAKE_CXX_COMPILER={toolchain.cxx}",
            f"-DCMAKE_C_FLAGS={flags}", f"-DCMAKE_CXX_FLAGS={flags} {toolchain.cxx_flags}",
            "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY", f"-DLINKERS={toolchain.linkers}", *toolchain.options)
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


@pytest.fixture(scope="module", params=TOOLCHAINS)
def build(request, tmp_path_factory):
    toolchain = TOOLCHAINS[request.param]
    linkers = [f"ld.{linker}" for linker in toolchain.linkers.split(";")]
    for tool in [toolchain.cxx, *toolchain.emulator[:1], *linkers]:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    return Build(toolchain, tmp_path_factory.mktemp("hooks"))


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


@pytest.mark.parametrize("case", TREES)
def test_tree(build, case):
    for linker in build.linkers:
        assert build.record(case, f"cases_{linker}").tree() == tree(TREES[case]), linker


@pytest.mark.parametrize("seed", SEEDS)
def test_random_call_graph(build, seed):
    program = build.generated[seed]
    assert build.record(program.case).tree() == {"library_constructor": 1, **program.expected_tree()}


def test_one_construction_counts_once(build):
    calls = build.record("twins").calls()
    expected = {"Root::Root": 3, "Root::~Root": 3, "Plain::Plain": 2, "Plain::~Plain": 2, "Mixed::Mixed": 1,
                "Mixed::~Mixed": 1, "Mixed::act": 1, "D1::run": 1, "D2::run": 1}
    assert {name: calls.get(name) for name in expected} == expected


def test_functions_get_the_module_that_holds_their_code(build):
    for linker in build.linkers:
        program = f"cases_{linker}"
        calls = build.record("library", program).calls(key=lambda place: (place[0], place[2]))
        assert calls["libshared.so", "app::in_library()"] == 2
        calls = build.record("same_name", program).calls(key=lambda place: (place[0], place[2]))
        assert (calls[program, "app::same_name()"], calls["libshared.so", "app::same_name()"]) == (2, 1)


def test_a_plugin_does_take_the_address_of_the_last(build):
    build.native_only()
    assert build.record("plugins").output == "same address\n"


def test_arguments_and_errno_are_untouched(build):
    assert len(build.record("arguments_and_errno").calls()) == 41


def assert_own_counts(recording):
    own = {name: int(count) for name, count in map(str.split, recording.output.splitlines())}
    calls = recording.calls()
    assert own and {name: calls.get(name, 0) for name in own} == own


@pytest.mark.parametrize("program", ["early", "early_static"])
def test_before_start_up_and_in_the_allocator(build, program):
    assert_own_counts(build.record(program=program))


@pytest.mark.parametrize("case", ["signals", "signals_on_alternate_stack"])
def test_signal_handlers(build, case):
    recording = build.record(case)
    assert_own_counts(recording)
    for path in recording.tree():
        assert path.startswith(("interrupted", "handler", "library_constructor")), path


def test_jumps_out_of_interrupted_hooks(build):
    assert build.record("timeouts").tree()["timed_out after_timeouts leaf"] == 1


def test_fibers(build):
    recording = build.record("fibers")
    assert_own_counts(recording)
    assert recording.deepest == 0 and len(recording.contexts) < 100


def test_coroutines_resumed_on_other_threads(build):
    recording = build.record("coroutines")
    assert_own_counts(recording)
    assert not [path for path in recording.tree() if "failing " in path]


def test_children_that_execute_are_followed(build):
    build.native_only()
    assert build.record("executed").calls()["step"] == 16


def test_descriptors_directory_and_environment_are_the_programs(build):
    recording = build.record("hostile_housekeeping")
    assert recording.calls()["both<0>"] == 2 ** 11
    assert [file.stat().st_size for file in build.folder.glob("runs/*/own_file")] == [0]


def test_past_the_limit_calls_are_counted_by_function(build):
    whole = build.record("many_contexts")
    limited = build.record("many_contexts", settings=["MAX_CONTEXTS=500"])
    assert limited.calls() == whole.calls()
    assert limited.limit_reached and not whole.limit_reached
    assert len(limited.contexts) < 600 < len(whole.contexts)


@pytest.mark.parametrize("case, status", [
    ("ends_by_exit", 0), ("ends_by_quick_exit", 0), ("ends_by_abort", -6), ("ends_by_kill", -9)])
def test_counts_survive_the_end(build, case, status):
    recording = build.record(case, status=status)
    assert recording.calls()["step"] == 5
    assert recording.ended == (status == 0)


def test_short_threads_share_their_memory(build):
    build.native_only()
    recording = build.record("short_threads")
    assert recording.tree()["worker steps step"] == 10_000
    assert len(recording.contexts) < 1_000


def test_only_regions_are_counted(build):
    assert build.record("regions").tree() == {
        "steps": 2, "steps step": 6, "worker": 2, "worker steps": 2, "worker steps step": 8}
