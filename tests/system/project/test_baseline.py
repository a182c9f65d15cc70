"""Which code a baseline is built from. Each side's program logs what it was compiled with."""

import shlex

import pytest

from consumer import Consumer, cppbench, run
from project_cases import commit, git, result, snapshot

MAIN = """
    #include <stdio.h>
    #include <stdlib.h>
    #include "vendor/version.h"
    #include "pinned.h"
    int main(int argc, char** argv) {
      FILE* log = fopen(getenv("LOG"), "a");
      fprintf(log, "%s %s %s %s\\n", "SIDE", VENDORED, PINNED, OPTION);
      return fclose(log);
    }
    """
LISTS = """
    cmake_minimum_required(VERSION 3.22)
    project(app C)
    include(FetchContent)
    FetchContent_Declare(pinned GIT_REPOSITORY "{pinned}" GIT_TAG {tag})
    FetchContent_MakeAvailable(pinned)
    set(SOURCES "${{CMAKE_SOURCE_DIR}}/main.c" CACHE FILEPATH "")
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${{CMAKE_SOURCE_DIR}}/bin")
    add_executable(foo "${{SOURCES}}")
    target_include_directories(foo PRIVATE "${{pinned_SOURCE_DIR}}")
    target_compile_definitions(foo PRIVATE OPTION="${{OPTION}}")
    """
LINES = """
    include(CppBench)
    cppbench_add(foo)
    add_executable(new new.c)
    cppbench_add(new)
    """
SETTINGS = {"RUNS": 2, "WARMUP": 0, "MAX_REGRESSION": 100000}


def library_with_two_versions(folder, header, macro):
    folder.mkdir()
    commits = []
    for version in ("1", "2"):
        (folder / header).write_text(f'#define {macro} "{version}"\n')
        commits.append(commit(folder))
    return commits


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A project in a subfolder. HEAD~3 has no project, HEAD~2 is broken and HEAD~1 has no CppBench lines."""
    top = tmp_path_factory.mktemp("baseline")
    vendored = library_with_two_versions(top / "vendor", "version.h", "VENDORED")
    pinned = library_with_two_versions(top / "pinned", "pinned.h", "PINNED")
    repository = top / "repository"
    consumer = Consumer(repository).write("README", "")
    (repository / ".gitignore").write_text("/build/\n")
    commit(repository)

    git(repository, "submodule", "add", "--quiet", top / "vendor", "source/vendor")
    git(consumer.source / "vendor", "checkout", "--quiet", vendored[0])
    consumer.write("CMakeLists.txt", LISTS.format(pinned=top / "pinned", tag=pinned[0]))
    consumer.write("main.c", "broken")
    commit(repository)
    consumer.write("main.c", MAIN.replace("SIDE", "old"))
    commit(repository)

    git(consumer.source / "vendor", "checkout", "--quiet", vendored[1])
    consumer.write("CMakeLists.txt", LISTS.format(pinned=top / "pinned", tag=pinned[1]) + LINES)
    consumer.write("main.c", MAIN.replace("SIDE", "committed")).write("new.c", "int main(void) { return 0; }")
    commit(repository)
    consumer.write("main.c", MAIN.replace("SIDE", "edited"))
    consumer.configure("-DOPTION=chosen")
    return consumer


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.setenv("LOG", str(tmp_path / "log"))
    return tmp_path / "log"


def test_the_baseline_has_its_own_sources_and_the_users_options(history, log):
    repository = history.source.parent
    before = snapshot(repository, skip=["build"])
    history.make("bench_foo", BASELINE="HEAD~1", **SETTINGS)
    assert set(log.read_text().splitlines()) == {"old 1 1 chosen", "edited 2 2 chosen"}
    assert snapshot(repository, skip=["build"]) == before
    assert result(history, "foo")["comparison"] is not None

    again = history.make("bench_foo", BASELINE=git(repository, "rev-parse", "HEAD~1"), **SETTINGS).stdout
    assert "Checking out" not in again and "timed variant" not in again


def test_a_baseline_that_declares_the_same_download_needs_no_network(history, log):
    pinned = history.source.parents[1] / "pinned"
    pinned.rename(pinned.with_name("away"))
    try:
        history.make("bench_foo", BASELINE="HEAD", **SETTINGS)
    finally:
        pinned.with_name("away").rename(pinned)
    assert set(log.read_text().splitlines()) == {"committed 2 2 chosen", "edited 2 2 chosen"}


@pytest.mark.parametrize("name, revision", [("new", "HEAD~1"), ("foo", "HEAD~3")])
def test_a_new_benchmark_has_no_baseline(history, log, name, revision):
    assert "no baseline" in history.make(f"bench_{name}", BASELINE=revision, **SETTINGS).stdout.lower()
    assert result(history, name)["comparison"] is None


@pytest.mark.parametrize("revision, message", [("HEAD~2", "cannot build the baseline's"),
                                               ("nope", "not a commit")])
def test_a_baseline_that_cannot_be_had_fails(history, log, revision, message):
    output = cppbench("bench", "-B", history.build, "foo", env={"CPPBENCH_BASELINE": revision}, status=2)
    assert message in output.stdout


@pytest.mark.parametrize("revision", ["origin/release", "HEAD~1", "v1"])
def test_a_shallow_clone_is_told_the_fetch_that_mends_it(tmp_path, revision):
    origin = Consumer(tmp_path / "origin").write("main.c", "int main(void) { return 0; }")
    origin.write("README", "")
    commit(origin.source)
    git(origin.source, "branch", "release")
    git(origin.source, "tag", "v1")
    origin.lists("add_executable(foo main.c)\ncppbench_add(foo)", languages="C")
    commit(origin.source)
    clone = Consumer(tmp_path)
    git(tmp_path, "clone", "--quiet", "--depth=1", origin.source.as_uri(), clone.source)
    clone.configure()

    output = cppbench("bench", "-B", clone.build, "foo", env={"CPPBENCH_BASELINE": revision}, status=2).stdout
    run(*shlex.split(output.splitlines()[-1]), cwd=clone.source)
    assert git(clone.source, "rev-parse", revision) == git(origin.source, "rev-parse", "v1")


def test_outside_a_repository_the_cause_is_named(consumer, tmp_path):
    consumer.write("main.c", "int main(void) { return 0; }")
    consumer.lists("add_executable(foo main.c)\ncppbench_add(foo BASELINE HEAD)", languages="C").configure()
    ceiling = {"GIT_CEILING_DIRECTORIES": str(tmp_path)}
    output = cppbench("bench", "-B", consumer.build, "foo", env=ceiling, status=2)
    assert "needs a git repository" in output.stdout


def test_each_side_has_its_own_setup_tool_unless_it_has_none(consumer):
    tool = '#include <stdio.h>\nint main(int c, char** v) {{ return fputc({}, fopen(v[1], "w")) < 0; }}'
    consumer.write("main.c", '#include <stdio.h>\nint main(int c, char** v) { return fgetc(fopen(v[1], "r")); }')
    consumer.lists("add_executable(foo main.c)", languages="C")
    commit(consumer.source)
    consumer.write("tool.c", tool.format(9)).lists("""
        add_executable(foo main.c)
        add_executable(tool tool.c)
        cppbench_add(foo SETUP tool ${CMAKE_BINARY_DIR}/input ARGS ${CMAKE_BINARY_DIR}/input)
        """, languages="C")
    commit(consumer.source)
    consumer.write("tool.c", tool.format(0)).configure()
    assert "both sides use the candidate's" in consumer.make("bench_foo", BASELINE="HEAD~1", **SETTINGS).stdout
    output = consumer.make("bench_foo", status=1, BASELINE="HEAD", **SETTINGS).stdout
    assert "baseline failed: the program exited with code 9" in output


def test_a_submodule_that_was_removed_since_is_still_found(consumer, tmp_path):
    library_with_two_versions(tmp_path / "vendor", "version.h", "VENDORED")
    consumer.write("main.c", '#include "vendor/version.h"\nint main(void) { return 0; }')
    consumer.lists("add_executable(foo main.c)\ncppbench_add(foo)", languages="C")
    commit(consumer.source)
    git(consumer.source, "submodule", "add", "--quiet", tmp_path / "vendor", "vendor")
    commit(consumer.source)
    git(consumer.source, "rm", "--quiet", "vendor")
    consumer.write("main.c", "int main(void) { return 0; }").configure()
    commit(consumer.source)
    assert consumer.bench("foo", BASELINE="HEAD~1", **SETTINGS)["comparison"] is not None

    clone = Consumer(tmp_path / "clone")
    git(tmp_path, "clone", "--quiet", consumer.source, clone.source)
    clone.configure()
    assert "the submodule vendor" in clone.make("bench_foo", status=None, BASELINE="HEAD~1").stdout
    git(clone.source, "checkout", "--quiet", "HEAD~1")
    git(clone.source, "submodule", "update", "--init", "--quiet")
    assert clone.bench("foo", BASELINE="HEAD", **SETTINGS)["comparison"] is not None


def test_a_gate_that_could_not_run_fails_in_the_summary(history, log):
    def summary():
        return cppbench("summary", history.report("foo")).stdout

    history.bench("foo")
    history.make("bench_foo", status=1, BASELINE="nope")
    assert "1 of 1 failed" in summary() and "not a commit" in summary()
    history.bench("foo")
    assert "0 of 1 failed" in summary()
