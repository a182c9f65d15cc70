"""What real projects do in their CMake code, and a variant must follow."""

import pytest

from consumer import ROOT, cppbench, function, program, run
from project_cases import EMPTY_MAIN, QUICK, commit, snapshot


def test_a_glob_is_expanded_again_when_the_user_configures_again(consumer):
    consumer.write("main.c", EMPTY_MAIN).lists("""
        file(GLOB sources *.c)
        add_executable(foo ${sources})
        cppbench_add(foo)
        """, languages="C").configure()
    first = consumer.bench("foo")["build"]["id"]
    consumer.write("more.c", "int more = 1;\n").configure()
    assert consumer.bench("foo")["build"]["id"] != first


@pytest.mark.parametrize("setting, keywords", [
    ("", "ENVIRONMENT LD_LIBRARY_PATH=${CMAKE_BINARY_DIR}"), ("set(CMAKE_SKIP_RPATH ON)", "")])
def test_a_variant_loads_its_own_libraries(consumer, setting, keywords):
    consumer.write("main.c", "int part(void);\nint main(void) { return part(); }\n")
    consumer.write("part.c", "int part(void) {\n#ifdef CPPBENCH_TIMED\nreturn 0;\n#endif\nreturn 9; }\n")
    consumer.lists(f"""
        {setting}
        add_library(part SHARED part.c)
        add_executable(foo main.c)
        target_link_libraries(foo part)
        cppbench_add(foo {keywords})
        """, languages="C").configure()
    consumer.make("all")
    assert len(consumer.bench("foo")["samples_ns"]) == 3


@pytest.mark.parametrize("setting, base", [
    ("", "${CMAKE_BINARY_DIR}/_deps"),
    ("set(FETCHCONTENT_BASE_DIR ${CMAKE_SOURCE_DIR}/libs)", "${FETCHCONTENT_BASE_DIR}"),
    ('set(FETCHCONTENT_BASE_DIR ${CMAKE_SOURCE_DIR}/libs CACHE PATH "" FORCE)', "${CMAKE_SOURCE_DIR}/libs"),
    ("set(FETCHCONTENT_BASE_DIR ${CMAKE_BINARY_DIR}/libs)", "${CMAKE_BINARY_DIR}/libs"),
], ids=["default", "in-source", "in-source-cached", "in-build"])
def test_downloads_are_shared_offline_wherever_they_lie(consumer, tmp_path, setting, base):
    remote = tmp_path / "remote"
    remote.mkdir()
    (remote / "CMakeLists.txt").write_text("add_library(part part.c)\n")
    (remote / "part.c").write_text("int part(void) { return 0; }\n")
    (remote / "part.h").write_text("int part(void);\n")
    consumer.write("main.c", '#include "part.h"\nint main(void) { return part(); }\n').lists(f"""
        include(FetchContent)
        {setting}
        FetchContent_Declare(part GIT_REPOSITORY "{remote}" GIT_TAG {commit(remote)})
        FetchContent_MakeAvailable(part)
        add_executable(foo main.c)
        target_include_directories(foo PRIVATE {base}/part-src)
        target_link_libraries(foo part)
        cppbench_add(foo)
        """, languages="C").configure(generator="Unix Makefiles")
    remote.rename(tmp_path / "unreachable")
    before = snapshot(consumer.source)
    cppbench("bench", "-B", consumer.build, "foo", env=QUICK)
    assert snapshot(consumer.source) == before


def test_the_module_path_can_still_be_taken_for_one_folder(consumer):
    consumer.write("main.c", EMPTY_MAIN).write("cmake/macros.cmake", "message(STATUS included)")
    consumer.write("tools/CMakeLists.txt", "include(${CMAKE_MODULE_PATH}/macros.cmake)")
    consumer.write("app/CMakeLists.txt", "include(CppBench)\nadd_executable(foo ../main.c)\ncppbench_add(foo)")
    consumer.write("CMakeLists.txt", f"""
        cmake_minimum_required(VERSION 3.22)
        project(p C)
        add_subdirectory("{ROOT}" cppbench-source)
        include(CppBench)
        set(CMAKE_MODULE_PATH ${{CMAKE_SOURCE_DIR}}/cmake)
        include(${{CMAKE_MODULE_PATH}}/macros.cmake)
        add_subdirectory(tools)
        add_subdirectory(app)
        """)
    assert run("cmake", "-S", consumer.source, "-B", consumer.build).stdout.count("-- included") == 2


def test_the_list_of_a_project_with_no_lines_follows_its_options(consumer):
    consumer.write("main.c", EMPTY_MAIN).write("CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.22)
        project(p C)
        add_executable(foo main.c)
        if(WITH_TOOLS)
          add_executable(tool main.c)
        endif()
        """)
    listing = ["list", "-S", consumer.source, "-B", consumer.build]
    assert "tool" not in cppbench(*listing).stdout.split()
    assert "tool" in cppbench(*listing, "-DWITH_TOOLS=ON").stdout.split()


def test_identical_functions_keep_their_own_time(consumer):
    loop = "(int n) { volatile int x = 0; for (int i = 0; i < n; ++i) x += i; }"
    consumer.write("main.c", f"""
        static void first{loop}
        static void second{loop}
        int main(int argc, char** argv) {{ first(argc * 9000000); second(argc * 9000000); return 0; }}
        """).lists("""
        add_executable(foo main.c)
        cppbench_add(foo)
        """, languages="C").configure("-DCMAKE_C_COMPILER=gcc")
    profile = consumer.profile("foo", PASSES="samples", SAMPLES=200)
    assert function(profile, "first")["self_samples"] > 0 and function(profile, "second")["self_samples"] > 0


@pytest.mark.parametrize("c, cxx", [("gcc", "g++"), ("clang-16", "clang++-16")])
def test_counts_of_code_that_is_reached_in_unusual_ways(consumer, c, cxx):
    consumer.write("table.S", '.data\n.byte 1\n.section .note.GNU-stack,"",%progbits\n')
    consumer.write("part.c", "int by_name(void) { return 0; }\n")
    consumer.write("kernel.h", "inline int kernel() { return 0; }\n")
    consumer.write("bench/driver.cpp", '#include "../kernel.h"\nint drive() { return kernel(); }\n')
    consumer.write("main.cpp", """
        template <typename Action> struct Guard {
          explicit Guard(Action given) : action(given) {}
          ~Guard() { action(); }
          Action action;
        };
        extern "C" int by_name();
        int drive();
        constexpr int zero() { return 0; }
        int main() {
          auto action = [] {};
          const Guard<decltype(action)> guard(action);
          return by_name() + drive() + zero();
        }
        """).lists("""
        add_library(part STATIC part.c table.S)
        set_source_files_properties(table.S PROPERTIES LANGUAGE C)
        add_executable(foo main.cpp bench/driver.cpp)
        target_link_libraries(foo -L${CMAKE_BINARY_DIR} -lpart)
        add_dependencies(foo part)
        cppbench_add(foo EXCLUDE_PATHS bench)
        """, languages="C CXX")
    # From 3.20 on, that property would also pass `-x c`.
    lists = consumer.source / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace("3.22", "3.18"))
    consumer.configure(f"-DCMAKE_C_COMPILER={program(c)}", f"-DCMAKE_CXX_COMPILER={program(cxx)}")
    profile = consumer.profile("foo", PASSES="counts")
    assert [function(profile, name)["calls"] for name in ("by_name", "kernel", "zero")] == [1, 1, 1]
    assert [entry["calls"] for entry in profile["functions"] if entry["name"].startswith("Guard<")] == [1, 1]


def test_a_script_that_cpm_downloaded_is_not_downloaded_again(consumer):
    consumer.write("main.c", EMPTY_MAIN).lists("""
        include(${CMAKE_BINARY_DIR}/cmake/CPM_0.40.cmake)
        add_executable(foo main.c)
        cppbench_add(foo)
        """, languages="C")
    (consumer.build / "cmake").mkdir(parents=True)
    (consumer.build / "cmake" / "CPM_0.40.cmake").write_text("")
    consumer.configure()
    assert len(consumer.bench("foo")["samples_ns"]) == 3
