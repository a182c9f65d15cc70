"""The oldest and newest CMake with the other generators and compilers. The other tests use the system's."""

import os

import pytest

from consumer import function, program, run, tool
from project_cases import QUICK, copy_program, result, snapshot


@pytest.mark.parametrize("cmake, generator, compilers", [
    ("cmake-oldest", "Unix Makefiles", ("gcc", "g++")),
    ("cmake-oldest", "Ninja Multi-Config", ("clang", "clang++")),
    ("cmake-newest", "Unix Makefiles", ("clang", "clang++")),
    ("cmake-newest", "Ninja Multi-Config", ("gcc", "g++")),
])
def test_the_awkward_project(consumer, monkeypatch, cmake, generator, compilers):
    monkeypatch.setenv("PATH", str(tool(cmake) / "bin"), prepend=os.pathsep)
    copy_program(consumer, "awkward")
    before = snapshot(consumer.source)
    output = consumer.configure(f"-DCMAKE_C_COMPILER={program(compilers[0])}",
                                f"-DCMAKE_CXX_COMPILER={program(compilers[1])}", generator=generator,
                                compiler_cache=False).stdout
    assert "Warning" not in output

    run("ctest", "-R", "bench_app", "--no-tests=error", "--output-on-failure", cwd=consumer.build, env=QUICK)
    assert result(consumer, "app")["build"]["configuration"] == "Release"
    profile = consumer.profile("app", PASSES="counts")
    assert [function(profile, name)["calls"] for name in ("in_hidden", "in_module")] == [7, 7]
    assert snapshot(consumer.source) == before


def test_a_multi_config_tree_measures_the_configuration_that_is_asked_for(consumer):
    consumer.write("main.c", "int main(void) { return 0; }")
    consumer.lists("add_executable(foo main.c)\ncppbench_add(foo)", languages="C")
    consumer.configure(generator="Ninja Multi-Config")
    run("cmake", "--build", consumer.build, "--target", "bench_foo", "--config", "RelWithDebInfo", env=QUICK)
    assert result(consumer, "foo")["build"]["configuration"] == "RelWithDebInfo"
    run("ctest", "-C", "Debug", cwd=consumer.build, env=QUICK)
    assert result(consumer, "foo")["build"]["configuration"] == "Release"
    run("ctest", "-C", "RelWithDebInfo", cwd=consumer.build, env=QUICK)
    assert result(consumer, "foo")["build"]["configuration"] == "RelWithDebInfo"
