"""What cppbench_add does to the user's own configure and build."""

import json

import pytest

from consumer import HELPER, ROOT, Consumer, run
from project_cases import EMPTY_MAIN, QUICK, copy_program, flat, result


@pytest.fixture(scope="module")
def configure_with(tmp_path_factory):
    consumer = Consumer(tmp_path_factory.mktemp("diagnostics")).write("main.c", EMPTY_MAIN)

    def configure(lines, *options, status=0):
        consumer.lists("add_executable(foo main.c)\nadd_library(lib STATIC main.c)\n" + lines, languages="C")
        return flat(consumer.configure("-UCPPBENCH_SAMPL*", *options, status=status).stdout)

    return configure


@pytest.mark.parametrize("call, message", [
    ("foo WARMUPS 3", 'unknown keyword "WARMUPS". Did you mean WARMUP?'),
    ("foo ARGS a b MAX_RUNZ 3", 'unknown keyword "MAX_RUNZ". Did you mean MAX_RUNS?'),
    ("foo LABELS a RUSN 3", 'unknown keyword "RUSN". Did you mean RUNS?'),
    ("foo RUNS 3 4", 'unknown keyword "4"'),
    ("foo RUNS", "RUNS needs a value"),
    ("foo RUNS WARMUP 1", "RUNS needs a value"),
    ("foo RUNS 1 RUNS 2", "RUNS is given twice"),
    ("foo RUNS many", 'RUNS must be a whole number from 1 to 1000000, not "many"'),
    ("foo RUNS 0", 'not "0"'),
    ("foo TIMEOUT -1", "TIMEOUT must be a number of seconds"),
    ("foo PRECISION 0.0", "PRECISION must be a percentage above 0"),
    ("foo EXPECT_EXIT 256", "EXPECT_EXIT must be a whole number from 0 to 255"),
    ("foo MAX_MEDIAN 250", "such as 250ms"),
    ("foo MIN_RUNS 9 MAX_RUNS 3", "MIN_RUNS 9 is above MAX_RUNS 3"),
    ("foo ENVIRONMENT HOME", 'NAME=value, not "HOME"'),
    ("foo PASSES samples stacks", 'not "stacks"'),
    ("foo SHARD 0/2", "SHARD must be one of several shards, from 1"),
    ("foo SAMPLES 0", "SAMPLES must be a whole number from 1 to 1000000000"),
    ("foo HARNESS gtest", "auto, none, google-benchmark or catch2"),
    ("foo PARAMETER n RUNS 3", "PARAMETER needs a name and at least one value"),
    ("foo PARAMETER n 1 PARAMETER n 2", "PARAMETER n is given twice"),
    ("foo PARAMETER n=1 2", 'not "n=1"'),
    ("foo METRIC size", "METRIC needs a name and a regular expression"),
    ("foo METRIC size x HIGHER_IS_BETER", "Did you mean HIGHER_IS_BETTER?"),
    ("foo)\nset(CPPBENCH_RUNS many", 'The variable CPPBENCH_RUNS must be a whole number'),
    ("foo)\nset(CPPBENCH_BASLINE HEAD", "Did you mean CPPBENCH_BASELINE?"),
    ("foo)\nset(CPPBENCH_MAX_REGRESIONS 3", "Did you mean CPPBENCH_MAX_REGRESSION?"),
    ("foo)\nset(cppbench_runs 3", "Did you mean CPPBENCH_RUNS?"),
    ("foo CORES big", "a list of cores"),
    ("foo NAME ../x", 'NAME must be a name of letters, digits and _.+-, not "../x"'),
    ("foo)\ncppbench_add(foo", "bench_foo exists already"),
    ("nothing", '"nothing" is not a target'),
    ("lib", '"lib" is not an executable'),
    ("foo COMPARE nothing", '"nothing" is not a target'),
    ("foo COMPARE lib", '"lib" is not an executable'),
    ("foo EXCLUDE_TARGETS nothing", '"nothing" is not a target'),
    ("foo APP com.example.app", '"foo" is not a shared library'),
    ("lib APP example", "APP takes a package name"),
])
def test_a_mistake_stops_the_configure(configure_with, call, message):
    assert message in configure_with(f"cppbench_add({call})", status=1)


def test_a_bad_cache_setting_stops_the_configure(configure_with):
    output = configure_with("cppbench_add(foo)", "-DCPPBENCH_SAMPLER=fast", status=1)
    assert 'CPPBENCH_SAMPLER must be auto, perf or timer, not "fast"' in output


def test_a_misspelt_cache_setting_stops_the_configure(configure_with):
    output = configure_with("cppbench_add(foo)", "-DCPPBENCH_SAMPLRE=perf", status=1)
    assert "Did you mean CPPBENCH_SAMPLER? The option -UCPPBENCH_SAMPLRE removes it" in output


def test_a_variable_that_reaches_no_benchmark_is_named(configure_with):
    output = configure_with("set(CPPBENCH_RUNS 3)\ncppbench_add(foo)\nset(CPPBENCH_RUNS 4)")
    assert "set(CPPBENCH_RUNS 4)" in output and "reaches no benchmark" in output


def test_good_values_pass_without_a_warning(configure_with):
    output = configure_with("""
        cppbench_add(later::tool ARGS RUN NAMES $<1:WARMUPS> EXPECT_EXIT 0 TIMEOUT .5 WARMUP 0 PRECISION 0.5%
                     MAX_REGRESSION 0 MAX_MEDIAN 1.5us PASSES samples,counts CORES 0,2-3 COMPARE foo
                     GATE time size METRIC size "([0-9]+); [" HIGHER_IS_BETTER PARAMETER n 1 2 SHARD 1/2)
        set(CPPBENCH_VERSION 1.0)
        set(CPPBENCH_ALLOW_PERF ON)
        add_executable(later main.c)
        add_executable(later::tool ALIAS later)
        """, "--warn-uninitialized")
    assert "Warning" not in output


def test_the_users_binaries_are_the_same_with_and_without_the_lines(consumer):
    head = "cmake_minimum_required(VERSION 3.22)\nproject(p C)\n"
    targets = "add_library(lib SHARED lib.c)\nadd_executable(foo main.c)\ntarget_link_libraries(foo lib)\n"
    consumer.write("main.c", "int f(void);\nint main(void) { return f(); }")
    consumer.write("lib.c", "int f(void) { return 0; }")
    binaries = []
    for lines in ("", "include(CppBench)\ncppbench_add(foo)\n"):
        consumer.write("CMakeLists.txt", head + targets + lines)
        consumer.configure("-DCMAKE_BUILD_TYPE=Debug", "-DCPPBENCH_HELPER=")
        run("cmake", "--build", consumer.build, "--clean-first")
        binaries.append([(consumer.build / name).read_bytes() for name in ("foo", "liblib.so")])
    assert binaries[0] == binaries[1]
    assert not (consumer.build / "cppbench" / "host").exists(), "the helper was built for nothing"


def test_including_changes_no_variable_and_no_policy(consumer):
    consumer.write("main.c", EMPTY_MAIN).write("CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.10)
        project(p C)
        add_executable(foo main.c)
        function(describe file)
          get_cmake_property(names VARIABLES)
          list(FILTER names EXCLUDE REGEX "^(ARG|file$|CPPBENCH_HELPER$|CMAKE_(PARENT|CURRENT)_)")
          foreach(name IN LISTS names)
            file(APPEND ${CMAKE_BINARY_DIR}/${file} "${name}=${${name}}\\n")
          endforeach()
        endfunction()
        cmake_policy(GET CMP0077 policy)
        describe(before)
        include(CppBench)
        include(CppBench)
        cppbench_add(foo RUNS 3)
        cmake_policy(GET CMP0077 policy)
        describe(after)
        """)
    consumer.configure()
    assert (consumer.build / "before").read_text() == (consumer.build / "after").read_text()


def test_added_inside_a_function_of_a_sibling_directory_of_a_subproject(consumer):
    copy_program(consumer, "witness.c")
    consumer.write("CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.22)
        project(super NONE)
        add_subdirectory(deps)
        add_subdirectory(inner)
        """)
    consumer.write("deps/CMakeLists.txt", f"""
        function(add_package)
          add_subdirectory("{ROOT}" cppbench-build)
        endfunction()
        add_package()
        """)
    consumer.write("inner/CMakeLists.txt", "project(inner C)\ninclude(CppBench)\nadd_subdirectory(app)")
    consumer.write("inner/app/CMakeLists.txt", """
        add_executable(foo ../../witness.c)
        function(declare)
          include(CppBench)
          cppbench_add(foo LABELS quick)
        endfunction()
        declare()
        """)
    run("cmake", "-S", consumer.source, "-B", consumer.build, "-GNinja", f"-DCPPBENCH_HELPER={HELPER}")
    run("cmake", "--build", consumer.build)

    listing = run("ctest", "-L", "bench", "--show-only=json-v1", cwd=consumer.build).stdout
    (test,) = json.loads(listing)["tests"]
    properties = {entry["name"]: entry["value"] for entry in test["properties"]}
    assert test["name"] == "bench_foo"
    assert properties["LABELS"] == ["bench", "quick"] and properties["RUN_SERIAL"]
    run("ctest", "-L", "bench", "--no-tests=error", "--output-on-failure", cwd=consumer.build, env=QUICK)
    assert not list(consumer.build.glob("bench_*"))
    assert result(consumer, "foo")["build"]["compiler"].split()[0] in ("GNU", "Clang")


def test_a_project_may_have_a_target_called_test(consumer):
    consumer.write("main.c", EMPTY_MAIN)
    consumer.lists("add_executable(test main.c)\ncppbench_add(test)", languages="C")
    consumer.configure()
    assert "bench_test" in run("ctest", "-L", "bench", "-N", cwd=consumer.build).stdout


def test_an_app_library_gets_only_a_profile(consumer):
    consumer.write("lib.c", "int f(void) { return 0; }")
    consumer.lists("add_library(game SHARED lib.c)\ncppbench_add(game APP com.example.game)", languages="C")
    consumer.configure()
    targets = consumer.make("help").stdout
    assert "profile_game" in targets and "bench_game" not in targets


def test_an_unsupported_platform_builds_and_explains(consumer):
    copy_program(consumer, "witness.c")
    consumer.lists("add_executable(foo witness.c)\ncppbench_add(foo)", languages="C")
    consumer.configure("-DCMAKE_SYSTEM_NAME=Generic")
    consumer.make("all")
    for target in ("bench_foo", "profile_foo", "cppbench_all"):
        assert "this build is for Generic" in flat(consumer.make(target, status=1).stdout)
    assert "Generic" in run("ctest", "--output-on-failure", cwd=consumer.build, status=8).stdout
