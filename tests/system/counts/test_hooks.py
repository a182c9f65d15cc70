"""The hooks under every compiler, C++ library, linker and processor that is installed."""

import pytest

from counts_cases import SEEDS, TREES, Build, Toolchain, assert_own_counts, tree


def cross(triple, emulator):
    # The loader's cache would offer the host's own libraries for x86.
    return {"emulator": [emulator, "-L", f"/usr/{triple}", "-E", f"LD_LIBRARY_PATH=/usr/{triple}/lib"],
            "options": ["-DCMAKE_SYSTEM_NAME=Linux"]}


# An executable at a fixed address gives library functions the addresses of its PLT entries.
FIXED_ADDRESS = {"flags": "-fno-pie", "options": ["-DCMAKE_EXE_LINKER_FLAGS=-no-pie"]}
TOOLCHAINS = {
    "gcc": Toolchain("gcc", "g++", "bfd;lld;gold;mold", **FIXED_ADDRESS),
    "clang14": Toolchain("clang-14", "clang++-14", "bfd;lld;gold;mold", "-D_FORTIFY_SOURCE=2"),
    "clang16-libc++": Toolchain("clang-16", "clang++-16", "lld;bfd", cxx_flags="-stdlib=libc++"),
    "clang16-lto": Toolchain("clang-16", "clang++-16", "lld-16",
                             options=["-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"]),
    "clang16-aarch64": Toolchain("clang-16", "clang++-16", "lld", "--target=aarch64-linux-gnu",
                                 **cross("aarch64-linux-gnu", "qemu-aarch64")),
    "gcc-arm": Toolchain("arm-linux-gnueabihf-gcc", "arm-linux-gnueabihf-g++", "bfd",
                         **cross("arm-linux-gnueabihf", "qemu-arm")),
    "clang14-arm": Toolchain("clang-14", "clang++-14;-DCPPBENCH_THREAD_KEYS", "lld",
                             "--target=arm-linux-gnueabihf -mthumb",
                             **cross("arm-linux-gnueabihf", "qemu-arm")),
    "gcc-x86": Toolchain("i686-linux-gnu-gcc", "i686-linux-gnu-g++", "bfd",
                         **cross("i686-linux-gnu", "qemu-i386")),
}


@pytest.fixture(scope="module", params=TOOLCHAINS)
def build(request, tmp_path_factory):
    return Build(TOOLCHAINS[request.param], tmp_path_factory.mktemp("hooks"))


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


def test_threads_that_meet_the_same_functions_at_once(build):
    assert build.record("racing_threads").calls()["both<0>"] == 24 * 2 ** 8
