"""How the measured program is started, from the targets and from the command line."""

import json

import pytest

from consumer import Consumer, cppbench, run
from project_cases import QUICK, copy_program, result, snapshot

LISTS = r"""
    add_executable(foo witness.c)
    add_library(plugin MODULE witness.c)
    cppbench_add(foo ARGS "" "a;b" "say \"hi\" 'x'" "$HOME" "\${x}" "back\\slash\\" "[" "]]" "größe"
                          "two\r\nlines" "$<" ">" "$<1:a>" "$<TARGET_FILE:plugin>" ""
                 ENVIRONMENT "VALUE=x;y $z" INPUT_FILE in.txt WORKING_DIRECTORY "sub dir" RUNS 4)
    add_custom_command(OUTPUT made.txt COMMAND ${CMAKE_COMMAND} -E echo generated > made.txt)
    add_custom_target(input DEPENDS made.txt)
    add_dependencies(foo input)
    cppbench_add(foo NAME generated INPUT_FILE "${CMAKE_CURRENT_BINARY_DIR}/made.txt")
    cppbench_add(foo NAME missing INPUT_FILE absent.txt)
    include(more.cmake)
    """


def witnessed(file):
    return file.read_bytes().decode().split("\0")[:-1]


@pytest.fixture(scope="module", params=["Ninja", "Unix Makefiles"])
def project(request, tmp_path_factory):
    consumer = Consumer(tmp_path_factory.mktemp("invocation") / "my prøject")
    copy_program(consumer, "witness.c")
    consumer.write("in.txt", "input").write("sub dir/keep", "").write("more.cmake", "")
    consumer.lists(LISTS, languages="C").configure(generator=request.param)
    return consumer


@pytest.fixture
def witness(tmp_path, monkeypatch):
    monkeypatch.setenv("WITNESS", str(tmp_path / "witness"))
    return tmp_path / "witness"


def test_arguments_arrive_byte_for_byte(project, witness):
    project.bench("foo")
    directory, line, value, *arguments, plugin, last = witnessed(witness)
    assert (directory, line, value) == (str(project.source / "sub dir"), "input", "x;y $z")
    assert arguments + [last] == ["", "a;b", "say \"hi\" 'x'", "$HOME", "${x}", "back\\slash\\", "[", "]]",
                                  "größe", "two\r\nlines", "$<", ">", "a", ""]
    assert plugin.endswith(f"/timed{project.build}/libplugin.so")


def test_arguments_on_the_command_line_replace_them(project, witness):
    arguments = ["[1,2]", "", "--help", "--", "foo"]
    cppbench("bench", "-B", project.build, "foo", "--", *arguments, env=QUICK)
    assert witnessed(witness)[3:] == arguments


def test_an_input_that_the_build_generates_is_found(project, witness):
    project.bench("generated")
    assert witnessed(witness)[:2] == [str(project.source), "generated\n"]


def test_bad_input_is_named(project):
    assert "absent.txt, does not exist" in cppbench("bench", "-B", project.build, "missing", status=2).stdout
    assert "It has foo, generated" in cppbench("bench", "-B", project.build, "fo", status=2).stdout
    output = cppbench("bench", "-B", project.build, "foo", env={"CPPBENCH_RUNS": "x"}, status=2).stdout
    assert "the environment variable CPPBENCH_RUNS" in output


def test_a_setting_in_the_cache_builds_nothing_again(project):
    project.make("bench_foo")
    assert len(result(project, "foo")["samples_ns"]) == 4
    project.configure("-DCPPBENCH_RUNS=2", generator=generator_of(project))
    output = project.make("bench_foo").stdout
    assert len(result(project, "foo")["samples_ns"]) == 2
    assert "timed variant" not in output


def test_the_command_line_notices_an_edited_list_file(project):
    project.write("more.cmake", "cppbench_add(foo NAME new)")
    names = [line.split()[0] for line in cppbench("list", "-B", project.build).stdout.splitlines()]
    assert names == ["foo", "generated", "missing", "new"]


def test_benchmarks_go_with_the_lines_that_declared_them(consumer):
    copy_program(consumer, "witness.c")
    consumer.lists("add_executable(foo witness.c)\ncppbench_add(foo NAME gone)", languages="C").configure()
    consumer.write("CMakeLists.txt",
                   "cmake_minimum_required(VERSION 3.22)\nproject(p C)\nadd_executable(foo witness.c)")
    assert cppbench("list", "-B", consumer.build).stdout.splitlines()[-1] == "foo"


def generator_of(consumer):
    return "Ninja" if (consumer.build / "build.ninja").exists() else "Unix Makefiles"


def test_a_project_without_our_lines(consumer, witness, tmp_path):
    copy_program(consumer, "witness.c").write("CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.10)
        project(plain C)
        option(WITH_TOOL "" OFF)
        if(WITH_TOOL)
          add_executable(tool witness.c)
        endif()
        add_executable(other witness.c)
        """)
    before = snapshot(consumer.source)
    cppbench("bench", "-S", consumer.source, "-B", "build", "-DWITH_TOOL=ON", "tool", "--", "a b",
             env=QUICK, cwd=tmp_path)
    assert witnessed(witness) == [str(tmp_path), "", "", "a b"]
    assert len(json.loads((consumer.report("tool") / "bench.json").read_text())["samples_ns"]) == 2
    assert cppbench("list", cwd=tmp_path).stdout.split() == ["tool", "other"]
    assert snapshot(consumer.source) == before

    run("cmake", "-DWITH_TOOL=OFF", consumer.build)
    assert "It has other" in cppbench("bench", "-B", consumer.build, "tool", status=2).stdout
    assert "is the build tree of" in cppbench("list", "-S", tmp_path, "-B", consumer.build, status=2).stdout
    assert "-S" in cppbench("list", "-B", "nowhere", cwd=tmp_path, status=2).stdout
    assert not (tmp_path / "nowhere").exists()
