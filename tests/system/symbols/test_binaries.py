"""One program, built and stripped in many ways, with one sample on each of its instructions."""

import functools
import shutil
import socket

import pytest

from consumer import program, run
from made_recordings import (LOAD_BIAS, PROGRAMS, annotation, call_paths, code_mappings, import_samples,
                             listing)

PARSE = "ns::parse(std::string_view)"
OWN_NAMES = {
    "main", PARSE, "ns::inner(int)", "ns::innermost(int)", "Table::add(std::string const&)",
    "Table::operator<(Table const&) const",
    "combine(std::vector<long> const&, long (*)(long), char const* const*, int const (&) [2])",
    "scale<unsigned long, 3>(unsigned long)", "scale<short, 5>(short)",
}


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    @functools.cache
    def compile_once(compiler, flags):
        folder = tmp_path_factory.mktemp("object")
        run(program(compiler), "-std=c++17", "-O2", "-g", "-fPIE", "-ffunction-sections", *flags.split(),
            "-c",
            PROGRAMS / "shapes.cpp", cwd=folder)
        return folder / "shapes.o"

    @functools.cache
    def link_once(compiler="g++", flags="", link_flags=""):
        binary = tmp_path_factory.mktemp("linked") / "shapes"
        run(compiler, compile_once(compiler, flags), "-Wl,--build-id,--gc-sections", *link_flags.split(),
            "-o", binary)
        return binary

    return link_once


def sample_everywhere(report, binary, *options, recorded_as=None, **run_options):
    addresses = [LOAD_BIAS + row.address for name, rows in listing(binary).items() for row in rows
                 if name.startswith(("_Z", "main")) and "plt" not in name]
    return import_samples(report, code_mappings(binary, path=recorded_as), addresses, *options, **run_options)


def meaning(report, binary, *options, **keywords):
    """All that must not depend on how the program was linked."""
    profile = sample_everywhere(report, binary, *options, **keywords)
    chains = sorted((tuple(node["name"] for node in path), path[-1]["self_samples"])
                    for path in call_paths(profile["tree"]))
    places = sorted((function["name"], function["file"], function["line"])
                    for function in profile["functions"])
    lines = sorted((row["file"] or "", row["line"] or 0, row["column"] or 0, row["inlined_into"])
                   for name in (PARSE, "main") for row in annotation(report, name)["instructions"])
    return chains, places, lines, profile["quality"]["warnings"]


@pytest.fixture(scope="module")
def reference(compiled, tmp_path_factory):
    return functools.cache(lambda compiler: meaning(tmp_path_factory.mktemp("plain") / "report",
                                                    compiled(compiler)))


@pytest.mark.parametrize("compiler, flags, link_flags", [
    ("g++", "", "-fuse-ld=gold -no-pie"),
    ("g++", "", "-fuse-ld=lld -gz"),
    ("g++", "", "-fuse-ld=mold"),
    ("g++", "", "-Wl,--compress-debug-sections=zstd"),
    ("g++", "-gdwarf-4 -gsplit-dwarf", "-fuse-ld=gold"),
    ("g++", "-gsplit-dwarf", ""),
    ("clang++-16", "", "-fuse-ld=lld -no-pie"),
    ("clang++-16", "-gdwarf-4", "-fuse-ld=mold"),
    ("clang++-16", "-gsplit-dwarf", "-fuse-ld=gold"),
])
def test_linkers_and_debug_formats_agree(compiled, reference, tmp_path, compiler, flags, link_flags):
    assert meaning(tmp_path / "report", compiled(compiler, flags, link_flags)) == reference(compiler)


@pytest.mark.parametrize("compiler", ["g++", "clang++-16"])
def test_both_compilers_give_the_same_names(reference, compiler):
    source = (PROGRAMS / "shapes.cpp").read_text().splitlines()
    lambdas = [f"main::{{lambda@{number}}}" for number, line in enumerate(source, 1) if "[count]" in line]
    expected = OWN_NAMES | {f"{one}::operator()(int) const" for one in lambdas} | {
        f"apply<{one}>({one})" for one in lambdas}
    chains, places, _, _ = reference(compiler)
    own = [name for name, file, _ in places if file == str(PROGRAMS / "shapes.cpp") and "Table()" not in name]
    assert sorted(own) == sorted(expected)
    assert (PARSE, "ns::inner(int)", "ns::innermost(int)") in dict(chains)
    assert not [name for name, _, _ in places if "__cxx11" in name or "[abi:" in name or "[clone" in name]


def test_separate_debug_files_are_found_by_link_and_by_build_id(compiled, reference, tmp_path):
    stripped, folder = tmp_path / "shapes", tmp_path / "libraries" / "deep"
    run("objcopy", "--only-keep-debug", compiled(), tmp_path / "shapes.debug")
    run("objcopy", "--strip-all", "--add-gnu-debuglink", tmp_path / "shapes.debug", compiled(), stripped)
    assert meaning(tmp_path / "linked", compiled(), recorded_as=stripped) == reference("g++")

    folder.mkdir(parents=True)
    run("objcopy", "--strip-debug", compiled(), folder / "a-symbols-only")
    (tmp_path / "shapes.debug").rename(folder / "b-dwarf")
    assert meaning(tmp_path / "searched", compiled(), "--lib-dir", folder.parent,
                   recorded_as="/on/the/device/shapes") == reference("g++")


def test_mini_debug_info_and_symbol_tables_give_names(compiled, tmp_path):
    symbols, mini = tmp_path / "symbols", tmp_path / "mini"
    run("objcopy", "--strip-debug", compiled(), symbols)
    run("objcopy", "--only-keep-debug", symbols, tmp_path / "inner")
    run(program("xz"), tmp_path / "inner")
    run("objcopy", "--strip-all", f"--add-section=.gnu_debugdata={tmp_path / 'inner.xz'}", symbols, mini)
    for copy in (symbols, mini):
        profile = sample_everywhere(f"{copy}-report", compiled(), recorded_as=copy)
        names = [function["name"] for function in profile["functions"]]
        assert OWN_NAMES - set(names) == {"ns::inner(int)", "ns::innermost(int)"}
        assert names.count(PARSE) == 1
    with_cold_part = sum(len(rows) for name, rows in listing(compiled()).items() if "5parse" in name)
    assert annotation(f"{mini}-report", PARSE)["total_samples"] == with_cold_part


def test_stripped_code_is_grouped_by_module_and_no_server_is_asked(compiled, tmp_path):
    run("objcopy", "--strip-all", compiled(), tmp_path / "bare")
    with socket.create_server(("127.0.0.1", 0)) as server:
        profile = sample_everywhere(tmp_path / "report", compiled(), recorded_as=tmp_path / "bare",
                                    env={"DEBUGINFOD_URLS": f"http://127.0.0.1:{server.getsockname()[1]}"})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert [(one["name"], one["category"])
            for one in profile["functions"]] == [("[unknown in bare]", "system")]


def test_a_binary_with_another_build_id_is_never_used(compiled, tmp_path):
    shutil.copy(compiled("g++", "", "-fuse-ld=mold"), tmp_path / "rebuilt")
    profile = sample_everywhere(tmp_path / "report", compiled(), "--lib-dir", tmp_path,
                                recorded_as=tmp_path / "rebuilt")
    assert [function["name"] for function in profile["functions"]] == ["[unknown in rebuilt]"]
    assert any("has changed since the recording" in warning for warning in profile["quality"]["warnings"])


def test_a_missing_dwo_file_is_named_and_symbols_stand_in(tmp_path):
    (tmp_path / "small.c").write_text("int main(void) { return 0; }\n")
    run("gcc", "-g", "-gsplit-dwarf", "-c", "small.c", cwd=tmp_path)
    run("gcc", "small.o", "-o", "small", cwd=tmp_path)
    (tmp_path / "small.dwo").unlink()
    profile = sample_everywhere(tmp_path / "report", tmp_path / "small")
    assert [function["name"] for function in profile["functions"]] == ["main"]
    assert any("small.dwo is missing" in warning for warning in profile["quality"]["warnings"])


def test_a_unit_that_mentions_no_type_keeps_its_scopes(tmp_path):
    (tmp_path / "main.c").write_text("void entry(void);\nint main(void) { entry(); }\n")
    (tmp_path / "typeless.cpp").write_text('namespace app { static void step() {} }\n'
                                           'extern "C" void entry() { app::step(); }\n')
    run("gcc", "-g", "main.c", "typeless.cpp", "-o", "typeless", cwd=tmp_path)
    profile = sample_everywhere(tmp_path / "report", tmp_path / "typeless")
    assert sorted(function["name"] for function in profile["functions"]) == ["app::step()", "main"]


def test_folded_functions_are_reported(tmp_path):
    (tmp_path / "folded.cpp").write_text("int a(int x) { return x * 7; }\nint b(int x) { return x * 7; }\n"
                                         "int main(int count, char**) { return a(count) + b(count); }\n")
    run("g++", "-g", "-ffunction-sections", "-fuse-ld=lld", "-Wl,--icf=all", "folded.cpp", "-o", "folded",
        cwd=tmp_path)
    profile = sample_everywhere(tmp_path / "report", tmp_path / "folded")
    assert any("b(int) has the same code as a(int)" in warning for warning in profile["quality"]["warnings"])


@pytest.mark.parametrize("compiler", ["g++", "clang++-16"])
def test_a_coroutine_is_one_function(tmp_path, compiler):
    run(program(compiler), "-std=c++20", "-O1", "-g", PROGRAMS / "coroutines.cpp", "-o", tmp_path / "program")
    profile = sample_everywhere(tmp_path / "report", tmp_path / "program")
    names = sorted(function["name"] for function in profile["functions"] if "steps" in function["name"])
    assert names == ["Walker::steps(int)", "external_steps(int)", "internal_steps(int)"]
