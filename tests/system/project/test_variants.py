"""The variants of projects with awkward builds."""

import json
import re

import pytest

from consumer import Consumer, cppbench, function, run
from project_cases import EMPTY_MAIN, QUICK, copy_program, result, snapshot

PARTS = "in_objects in_hidden in_archive in_shared in_module in_loaded generated vendored".split()


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    consumer = copy_program(Consumer(tmp_path_factory.mktemp("awkward")), "awkward")
    consumer.configure("-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS=-fsanitize=address --coverage")
    return consumer


def counts(consumer, name):
    profile = consumer.profile(name, PASSES="counts")
    return {entry["name"].split("(")[0]: entry["calls"] for entry in profile["functions"]}


def test_optimised_code_is_measured_and_the_users_files_are_untouched(awkward):
    def users_files():
        return snapshot(awkward.source), snapshot(awkward.build, skip=["cppbench"])

    before = users_files()
    output = cppbench("bench", "-B", awkward.build, "app", env=QUICK).stdout
    assert users_files() == before
    build = result(awkward, "app")["build"]
    assert build["configuration"] == "Release" and "sanitize" not in build["flags"]
    assert "-fsanitize=address" in output and "--coverage" in output


def test_every_library_of_the_project_is_counted(awkward):
    awkward.make("all")
    before = snapshot(awkward.source)
    calls = counts(awkward, "app")
    assert {name: calls.get(name) for name in PARTS} == dict.fromkeys(PARTS, 7)
    assert snapshot(awkward.source) == before


def test_targets_and_paths_can_be_left_out(awkward):
    calls = counts(awkward, "partly")
    assert {name for name in PARTS if calls.get(name) != 7} == {"in_shared", "vendored"}


def test_no_stale_code_is_measured(awkward):
    first = awkward.bench("app")["build"]["id"]
    assert "timed variant" not in awkward.make("bench_app", RUNS=1).stdout
    assert result(awkward, "app")["build"]["id"] == first

    part = awkward.source / "libraries" / "part.cpp"
    text = part.read_text()
    part.write_text(text.replace("value + 1", "value + 2"))
    output = cppbench("bench", "-B", awkward.build, "app", env=QUICK, status=2).stdout
    assert re.search("(code|status) 6", output)
    part.write_text(text.replace("value + 1", "undeclared"))
    assert "undeclared" in cppbench("bench", "-B", awkward.build, "app", env=QUICK, status=2).stdout
    part.write_text(text)
    assert awkward.bench("app")["build"]["id"] == first


def test_a_static_c_program_with_a_forced_debug_build(consumer):
    consumer.write("main.c", """
        static int step(int value) { return value + 1; }
        int main(void) {
        #ifndef __OPTIMIZE__
          return 1;
        #endif
          return step(step(0)) - 2;
        }
        """)
    consumer.lists("""
        set(CMAKE_BUILD_TYPE Debug)
        set(EXECUTABLE_OUTPUT_PATH ${CMAKE_SOURCE_DIR})
        add_compile_options(-std=c89 -pedantic -Werror)
        add_executable(foo main.c)
        target_link_options(foo PRIVATE -static)
        cppbench_add(foo)
        """, languages="C").configure()
    assert function(consumer.profile("foo", PASSES="counts"), "step")["calls"] == 2
    assert "optimised" in consumer.bench("foo")["build"]["configuration"]
    assert not (consumer.source / "foo").exists()


def test_an_output_name_that_leaves_the_variant_is_refused(consumer, tmp_path):
    consumer.write("main.c", EMPTY_MAIN).lists(f"""
        add_executable(foo main.c)
        set_target_properties(foo PROPERTIES ABOVE "{tmp_path.parent}" PLACE "{tmp_path.name}"
                              RUNTIME_OUTPUT_DIRECTORY $<TARGET_PROPERTY:foo,ABOVE>/$<TARGET_PROPERTY:foo,PLACE>)
        cppbench_add(foo)
        """, languages="C").configure()
    assert "would overwrite" in cppbench("bench", "-B", consumer.build, "foo", status=2).stdout
    assert not (tmp_path / "foo").exists()


def test_measurements_overlap_neither_each_other_nor_a_compilation(consumer, tmp_path):
    busy = tmp_path / "busy"
    consumer.write("main.c", f"""
        #include <sys/stat.h>
        #include <unistd.h>
        int main(void) {{ return mkdir("{busy}", 0777) || usleep(20000) || rmdir("{busy}"); }}
        """)
    consumer.write("compile.sh", f'test ! -e "{busy}" && "$@" && test ! -e "{busy}"')
    consumer.lists("""
        set(CMAKE_C_COMPILER_LAUNCHER sh ${CMAKE_SOURCE_DIR}/compile.sh)
        foreach(name a b c)
          add_executable(${name} main.c)
          cppbench_add(${name} RUNS 10)
        endforeach()
        add_custom_target(together)
        add_dependencies(together bench_a bench_b bench_c)
        """, languages="C").configure(generator="Unix Makefiles")
    output = run("make", "-C", consumer.build, "-j4", "together").stdout
    assert "jobserver" not in output
    run("ctest", "-j3", "--output-on-failure", cwd=consumer.build)
    assert [len(result(consumer, name)["samples_ns"]) for name in "abc"] == [10] * 3


def test_cppbench_all_goes_on_after_a_failed_gate(consumer):
    consumer.write("main.c", "#include <unistd.h>\nint main(void) { return usleep(1000); }").lists("""
        add_executable(foo main.c)
        cppbench_add(foo NAME tight MAX_MEDIAN 1ns RUNS 10)
        cppbench_add(foo RUNS 2)
        """, languages="C").configure()
    consumer.make("cppbench_all", status=1, PASSES="syscalls", MAX_TIME=1)
    assert json.loads((consumer.report("foo") / "profile.json").read_text())["name"] == "foo"
    assert (consumer.build / "cppbench" / "reports" / "index.html").exists()
