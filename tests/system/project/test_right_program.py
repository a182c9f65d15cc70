"""Each side is the program of its own revision. The programs log what they were made of."""

import json
import os

import pytest

from consumer import HELPER, ROOT, Consumer, cppbench, program, run, tool
from project_cases import EMPTY_MAIN, QUICK, commit, private_place, require_confinement, result

LOGGING = """
    #include <stdio.h>
    #include <stdlib.h>
    static void note(const char* what, const char* value) {
      FILE* log = fopen(getenv("LOG"), "a");
      fprintf(log, "%s %s %s\\n", SIDE, what, value);
      fclose(log);
    }
    static void note_stream(const char* what, FILE* stream) {
      char word[64] = "missing";
      if (stream && fscanf(stream, "%63s", word) != 1) word[0] = 0;
      note(what, word);
    }
    """


def logged(consumer, *arguments, env=None):
    """Runs the benchmark `work` against HEAD~1, and returns what each side noted."""
    log = consumer.source.parent / "log"
    log.unlink(missing_ok=True)
    cppbench("bench", "-B", consumer.build, "work", "--baseline", "HEAD~1", "--max-regression", "1000000", *arguments,
             env={**QUICK, "LOG": str(log), **(env or {})})
    sides = {"old": {}, "new": {}}
    for side, what, value in (line.split(" ", 2) for line in log.read_text().splitlines()):
        assert sides[side].setdefault(what, value) == value
    return sides


OPTIONS = ["DEFAULT", "GIVEN", "PRESET", "EDITED", "FLAGS", "APPENDED", "AMBIENT", "OF_PRESET", "OWN", "LATER"]


def write_options_project(consumer, side):
    notes = " ".join(f'note("{name}", {name});' for name in OPTIONS)
    consumer.write("main.c", f'#define SIDE "{side}"\n{LOGGING}\nint main(void) {{ {notes} return 0; }}')
    consumer.write("CMakeLists.txt", f"""
        cmake_minimum_required(VERSION 3.22)
        project(p C)
        {"set(ENV{OWN} set)" if side == "new" else ""}
        include(CppBench)
        foreach(name DEFAULT GIVEN PRESET EDITED)
          set(${{name}} {side} CACHE STRING "")
          add_compile_definitions(${{name}}="${{${{name}}}}")
        endforeach()
        foreach(name AMBIENT OF_PRESET OWN LATER)
          add_compile_definitions(${{name}}="=$ENV{{${{name}}}}")
        endforeach()
        set(CMAKE_C_FLAGS_RELEASE [[-O2 -DFLAGS=\\"{side}\\"]] CACHE STRING "" FORCE)
        set(CMAKE_C_FLAGS "${{CMAKE_C_FLAGS}} -DAPPENDED=\\\\\\"{side}\\\\\\"" CACHE STRING "" FORCE)
        add_executable({side}_name main.c)
        cppbench_add({side}_name NAME work)
        """)
    commit(consumer.source)


def test_defaults_are_compared_and_choices_hold_on_both_sides(consumer):
    preset = {"name": "mine", "inherits": "base", "binaryDir": str(consumer.build), "generator": "Ninja"}
    base = {"name": "base", "hidden": True, "cacheVariables": {"PRESET": "new"}, "environment": {"OF_PRESET": "set"}}
    consumer.write("CMakePresets.json", json.dumps({"version": 3, "configurePresets": [preset, base]}))
    for side in ("old", "new"):
        write_options_project(consumer, side)
    command = ["cmake", "--preset", "mine", f"-DCMAKE_MODULE_PATH={ROOT / 'cmake'}", f"-DCPPBENCH_HELPER={HELPER}"]
    run(*command, "-DGIVEN=new", cwd=consumer.source, env={"AMBIENT": "set"})
    cache = consumer.build / "CMakeCache.txt"
    cache.write_text(cache.read_text().replace("EDITED:STRING=new", "EDITED:STRING=chosen"))

    both = {"GIVEN": "new", "PRESET": "new", "EDITED": "chosen", "AMBIENT": "=set", "OF_PRESET": "=set", "LATER": "="}
    assert logged(consumer, env={"LATER": "set"}) == {
        "old": {**both, "DEFAULT": "old", "FLAGS": "old", "APPENDED": "old", "OWN": "="},
        "new": {**both, "DEFAULT": "new", "FLAGS": "new", "APPENDED": "new", "OWN": "=set"}}


HEADERS = ["cached", "in_flags", "in_environment", "in_toolchain", "in_lists", "by_link"]
READS = """
    #include <dlfcn.h>
    #include <libgen.h>
    #include <string.h>
    static const char* beside(const char* file, const char* name) {
      static char path[4096];
      return strcat(dirname(strcpy(path, file)), name);
    }
    int main(int argc, char** argv) {
      NOTE_HEADERS
      note_stream("argument", fopen(argv[1], "r"));
      note_stream("generated", fopen(argv[2], "r"));
      note_stream("routine", fopen(beside(argv[0], "/routine.txt"), "r"));
      note_stream("prepared", fopen(argv[3], "r"));
      note_stream("relative", fopen("side.txt", "r"));
      note_stream("definition", fopen(SOURCES "/side.txt", "r"));
      note_stream("by_file", fopen(beside(__FILE__, "/side.txt"), "r"));
      note_stream("started", popen(beside(argv[0], "/child"), "r"));
      note_stream("untracked", fopen("untracked.txt", "r"));
      note("plugin", *(const char**)dlsym(dlopen(PLUGINS "/libplugin.so", RTLD_NOW), "side"));
      return 0;
    }
    """


def write_paths_project(consumer, side):
    top = consumer.source.parent
    for name in HEADERS:
        consumer.write(f"../{name}/{name}.h", f'#define {name.upper()} "{side}"\n')
    includes = "".join(f'#include "{name}.h"\n' for name in HEADERS)
    notes = " ".join(f'note("{name}", {name.upper()});' for name in HEADERS)
    consumer.write("main.c", f'#define SIDE "{side}"\n{includes}{LOGGING}{READS.replace("NOTE_HEADERS", notes)}')
    consumer.write("side.txt", side).write("plugin.c", f'const char* side = "{side}";')
    consumer.write("child.c", f'#include <stdio.h>\nint main(int c, char** v) {{ '
                              f'return fputs("{side}", c > 1 ? fopen(v[1], "w") : stdout) < 0; }}')
    consumer.lists(f"""
        set(CACHED ${{CMAKE_SOURCE_DIR}}/../cached CACHE PATH "")
        include_directories(${{CACHED}} $ENV{{HEADERS}} {top}/in_lists linked)
        add_library(plugin MODULE plugin.c)
        set_property(TARGET plugin PROPERTY LIBRARY_OUTPUT_DIRECTORY ${{PLUGINS}})
        add_executable(child child.c)
        add_executable(tool child.c)
        add_custom_command(OUTPUT input.txt COMMAND cp ${{CMAKE_SOURCE_DIR}}/side.txt input.txt DEPENDS side.txt)
        add_custom_target(input DEPENDS input.txt)
        add_custom_target(routine ALL cp ${{CMAKE_SOURCE_DIR}}/side.txt routine.txt)
        add_executable(work main.c)
        target_compile_definitions(work PRIVATE PLUGINS="${{PLUGINS}}" SOURCES="${{CMAKE_SOURCE_DIR}}")
        cppbench_add(work SETUP tool {top.parent}/prepared
                     ARGS ${{CMAKE_SOURCE_DIR}}/side.txt ${{CMAKE_BINARY_DIR}}/input.txt {top.parent}/prepared)
        """, languages="C")
    commit(top)


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_no_path_leads_a_side_to_the_files_of_another(tmp_path, generator):
    consumer = Consumer(tmp_path / "repository").write("../.gitignore", "/build\n/log\nuntracked.txt\n")
    top = consumer.source.parent
    (consumer.source / "linked").symlink_to(top / "by_link")
    for side in ("old", "new"):
        write_paths_project(consumer, side)
    (tmp_path / "toolchain.cmake").write_text(f"include_directories({top}/in_toolchain)")
    consumer.write("untracked.txt", "shared").configure(
        f"-DPLUGINS={tmp_path}/plugins", f"-DCMAKE_C_FLAGS=-I{top}/in_flags", "--toolchain",
        tmp_path / "toolchain.cmake", env={"HEADERS": str(top / "in_environment")}, generator=generator)
    consumer.write("side.txt", "stale").make("all")
    consumer.make("input")
    consumer.write("side.txt", "new")

    for side, notes in logged(consumer).items():
        assert notes.pop("untracked") == "shared"
        assert notes == dict.fromkeys(notes, side) and len(notes) == len(HEADERS) + 9
    assert str(consumer.build / "input.txt") in result(consumer, "work")["invocation"]["arguments"]
    for file in consumer.report("work").iterdir():
        assert file.name == "state.json" or str(private_place(consumer)).encode() not in file.read_bytes(), file


def test_a_result_follows_the_users_file_when_the_program_read_a_copy(consumer):
    """A text that holds a path into the repository is copied, so that the path can lead to the side's own file."""
    consumer.write("main.c", EMPTY_MAIN).write("list.txt", f"{consumer.source}/main.c\n")
    consumer.lists("add_executable(work main.c)\ncppbench_add(work INPUT_FILE list.txt)", languages="C").configure()
    consumer.bench("work")
    export = ["export", consumer.report("work"), "--format", "bencher", "-o", consumer.build / "out.json"]
    cppbench(*export)
    consumer.write("list.txt", "")
    assert f" {consumer.source}/list.txt has changed" in cppbench(*export, status=2).stdout


def test_a_path_that_cannot_be_relocated_fails_the_baseline(consumer, tmp_path):
    require_confinement()
    (tmp_path / "generate.sh").write_text(f"cp {consumer.source}/table.txt table.h")
    consumer.write("main.c", '#include "table.h"\n' + EMPTY_MAIN).lists(f"""
        add_custom_command(OUTPUT table.h COMMAND sh {tmp_path}/generate.sh)
        add_executable(work main.c table.h)
        target_include_directories(work PRIVATE ${{CMAKE_BINARY_DIR}})
        cppbench_add(work BASELINE HEAD~1)
        """, languages="C")
    for side in ("old", "new"):
        commit(consumer.write("table.txt", f"// {side}").source)
    consumer.configure()
    output = cppbench("bench", "-B", consumer.build, "work", status=2).stdout
    assert f"tried to read your own {consumer.source}/table.txt" in output


def test_a_plugin_that_is_deployed_to_a_fixed_path_fails_the_benchmark(consumer, tmp_path):
    require_confinement()
    consumer.write("main.c", f'#include <dlfcn.h>\nint main(void) {{ return !dlopen("{tmp_path}/p.so", RTLD_NOW); }}')
    consumer.write("plugin.c", "int plugin;").lists(f"""
        add_library(plugin MODULE plugin.c)
        add_custom_command(TARGET plugin POST_BUILD COMMAND cp $<TARGET_FILE:plugin> {tmp_path}/p.so)
        add_executable(work main.c)
        cppbench_add(work)
        """, languages="C").configure()
    consumer.make("all")
    assert f"fixed path {tmp_path}/p.so" in cppbench("bench", "-B", consumer.build, "work", status=2).stdout


# With a profile, a compiler puts a function that the training never ran in a section of its own, below main.
GUIDED = """
    __attribute__((noinline)) static int often(int x) { return x + 1; }
    __attribute__((noinline)) static int rare(int x) { return x * 7; }
    int main(int argc, char** argv) {
      volatile int sum = 0;
      for (int i = 0; i < 100000; ++i) sum = argc > 5 ? rare(sum) : often(sum);
      return (unsigned long)rare < (unsigned long)main ? 0 : 4;
    }
    """


@pytest.mark.parametrize("folder", ["", "=../profiles"], ids=["beside-objects", "in-a-folder"])
def test_a_profile_guided_build_keeps_its_profile(consumer, folder):
    consumer.write("main.c", GUIDED).lists("""
        add_compile_options(${GUIDE})
        add_link_options(${GUIDE})
        add_executable(work main.c)
        cppbench_add(work)
        """, languages="C")
    commit(consumer.source)
    folder = folder.replace("..", str(consumer.source.parent))
    for flag, status in (("-fprofile-generate", 4), ("-fprofile-use", 0)):
        consumer.configure(f"-DCMAKE_C_COMPILER={program('gcc')}", "-DCMAKE_BUILD_TYPE=Release",
                           f"-DGUIDE={flag}{folder}", compiler_cache=False)
        consumer.make("all")
        run(consumer.build / "work", status=status)
    assert consumer.bench("work", BASELINE="HEAD", MAX_REGRESSION=1000000)["comparison"] is not None


def test_a_project_may_override_add_custom_command_too(consumer):
    consumer.write("main.c", '#include "made.h"\n' + EMPTY_MAIN).lists("""
        function(add_custom_command)
          _add_custom_command(${ARGV})
        endfunction()
        add_custom_command(OUTPUT made.h COMMAND touch made.h)
        add_executable(work main.c made.h)
        target_include_directories(work PRIVATE ${CMAKE_BINARY_DIR})
        add_custom_command(TARGET work POST_BUILD COMMAND tool)
        add_executable(tool main.c made.h)
        target_include_directories(tool PRIVATE ${CMAKE_BINARY_DIR})
        cppbench_add(work)
        """, languages="C").configure()
    assert len(consumer.bench("work")["samples_ns"]) == 3


def test_keywords_hold_with_short_intermediate_folders(consumer, monkeypatch):
    monkeypatch.setenv("PATH", str(tool("cmake-newest") / "bin"), prepend=os.pathsep)
    consumer.write("main.c", "int main(int argc, char** argv) { return argc - 2; }")
    consumer.lists("add_executable(work main.c)\ncppbench_add(work ARGS one RUNS 7)", languages="C")
    consumer.configure("-DCMAKE_INTERMEDIATE_DIR_STRATEGY=SHORT")
    consumer.make("bench_work")
    assert len(result(consumer, "work")["samples_ns"]) == 7
