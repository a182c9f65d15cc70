"""Whatever a project's configure and build write, the user's files stay as they are."""

import os
import pty
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from consumer import HELPER, ROOT, Consumer, cppbench, function, program, run
from project_cases import (EMPTY_MAIN, PROGRAMS, QUICK, commit, file_states, git, private_place,
                           require_confinement)

ANY_RATIO = {**QUICK, "CPPBENCH_MAX_REGRESSION": "1000000"}

# The program fails unless everything that was generated for it is of the configuration that it was built in.
MAIN = """
    #include <stdio.h>
    #include <string.h>
    #include "config.h"
    #include "generated.h"
    const char* external(void);
    static int differs(const char* text) { return strcmp(text, CONFIGURATION) != 0; }
    int main(int argc, char** argv) {
      char path[4096], data[64] = "";
      snprintf(path, sizeof path, "%s.data", argv[0]);
      FILE* file = fopen(path, "r");
      if (!file || fscanf(file, "%63s", data) != 1) return 3;
      return differs(CONFIGURED) || differs(GENERATED) || differs(external()) || differs(data);
    }
    """
LISTS = """
    configure_file(config.h.in ${CMAKE_SOURCE_DIR}/config.h)
    add_custom_command(OUTPUT ${CMAKE_SOURCE_DIR}/generated.h
                       COMMAND sh ${CMAKE_SOURCE_DIR}/generate.sh $<CONFIG> ${CMAKE_SOURCE_DIR}/generated.h)
    include(ExternalProject)
    ExternalProject_Add(external SOURCE_DIR ${CMAKE_SOURCE_DIR}/external
      BUILD_BYPRODUCTS ${CMAKE_SOURCE_DIR}/installed/lib/libexternal.a
      CMAKE_ARGS -DCMAKE_BUILD_TYPE=$<CONFIG> -DCMAKE_INSTALL_PREFIX=${CMAKE_SOURCE_DIR}/installed)

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS main.c)
    list(FILTER sources EXCLUDE REGEX "/build/|bench")
    file(GLOB_RECURSE everywhere main.c)
    if(NOT everywhere STREQUAL sources)
      message(FATAL_ERROR "There are copies: ${everywhere}")
    endif()
    add_executable(foo ${sources} generated.h)
    add_dependencies(foo external)
    target_compile_definitions(foo PRIVATE CONFIGURATION="$<CONFIG>")
    target_link_libraries(foo ${CMAKE_SOURCE_DIR}/installed/lib/libexternal.a)
    add_custom_command(TARGET foo POST_BUILD COMMAND echo $<CONFIG> > foo.data
                                             COMMAND sh ${CMAKE_SOURCE_DIR}/deploy.sh ${DEPLOYED})
    add_custom_command(TARGET foo POST_BUILD VERBATIM
      COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:foo> ${DEPLOYED}/copied
      COMMAND cat $<TARGET_FILE:foo> > ${DEPLOYED}/redirected
      COMMAND ${CMAKE_COMMAND} -E touch ${DEPLOYED}/stamp
      COMMAND chmod 700 ${DEPLOYED}/copied
      COMMAND ${CMAKE_STRIP} $<TARGET_FILE:foo>)
    cppbench_add(foo)
    """


@pytest.fixture(scope="module")
def messy(tmp_path_factory):
    """Built by its user in Debug, in a folder among its sources."""
    require_confinement()
    consumer = Consumer(tmp_path_factory.mktemp("messy"))
    consumer.build = consumer.source / "build"
    consumer.deployed = consumer.source.with_name("deployed")
    consumer.deployed.mkdir()
    consumer.write("main.c", MAIN).write("config.h.in", '#define CONFIGURED "@CMAKE_BUILD_TYPE@"\n')
    consumer.write("generate.sh", r'echo "#define GENERATED \"$1\"" >"$2"')
    consumer.write("deploy.sh", 'cp foo "$1/scripted"; echo done')
    consumer.write("external/external.c", "const char* external(void) { return CONFIGURATION; }")
    consumer.write("external/CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.22)
        project(external C)
        add_library(external STATIC external.c)
        target_compile_definitions(external PRIVATE CONFIGURATION="$<CONFIG>")
        install(TARGETS external DESTINATION lib)
        """)
    consumer.write(".gitignore", "/build\n/installed\n/config.h\n/generated.h\n").lists(LISTS, languages="C")
    commit(consumer.source)
    consumer.configure("-DCMAKE_BUILD_TYPE=Debug", f"-DDEPLOYED={consumer.deployed}", generator="Unix Makefiles")
    consumer.make("all")
    consumer.make("all")  # the first may have changed what a glob finds
    return consumer


def users_files(consumer):
    return file_states(consumer.source, consumer.deployed, skip=("cppbench", "CMakeFiles"))


def test_both_sides_make_their_own_and_name_the_steps_left_out(messy):
    before = users_files(messy)
    output = cppbench("bench", "-B", messy.build, "foo", "--baseline", "HEAD", env=ANY_RATIO).stdout
    assert users_files(messy) == before
    for name in ("scripted", "copied", "redirected", "stamp"):
        assert f"may not write to {messy.deployed / name}" in output
    assert "needs the symbols" in output and str(private_place(messy)) not in output
    assert "Building" not in messy.make("all").stdout


def test_reports_show_the_users_paths(messy):
    before = users_files(messy)
    profile = messy.profile("foo", PASSES="samples,counts", SAMPLES=20)
    assert function(profile, "main")["file"] == str(messy.source / "main.c")
    assert users_files(messy) == before
    for name in ("profile.json", "bench.json", "code.json", "summary.md", "report.html"):
        assert str(private_place(messy)) not in (messy.report("foo") / name).read_text(), name


def deploying(consumer, step, generator="Ninja"):
    consumer.write("main.c", EMPTY_MAIN).lists(f"""
        add_executable(foo main.c)
        add_custom_command({step})
        cppbench_add(foo)
        """, languages="C").configure(generator=generator)


@pytest.mark.parametrize("hidden", ["landlock", "seccomp", "both"])
def test_a_deploying_step_is_left_out_whatever_the_kernel_offers(consumer, tmp_path, hidden):
    require_confinement()
    run(program("cc"), PROGRAMS / "without.c", "-o", tmp_path / "without")
    (tmp_path / "deployed").write_text("the user's")
    deploying(consumer, f"TARGET foo POST_BUILD COMMAND cp foo {tmp_path}/deployed")
    output = run(tmp_path / "without", hidden, HELPER, "bench", "-B", consumer.build, "foo", env=QUICK).stdout
    assert "is left out" in output and (tmp_path / "deployed").read_text() == "the user's"


def test_a_step_cannot_deploy_over_the_network(consumer):
    require_confinement()
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        step = f'bash -c "cat foo >/dev/tcp/127.0.0.1/{server.getsockname()[1]}" VERBATIM'
        deploying(consumer, f"TARGET foo POST_BUILD COMMAND {step}")
        assert "the network" in cppbench("bench", "-B", consumer.build, "foo", env=QUICK).stdout
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("step, cause", [
    ("TARGET foo POST_BUILD COMMAND cat absent", "absent: No such file"),
    ("TARGET foo PRE_LINK COMMAND touch {0}/new", "tried to write to {0}/new"),
])
def test_any_other_failing_step_fails_with_its_cause(consumer, tmp_path, step, cause):
    require_confinement()
    deploying(consumer, step.format(tmp_path))
    assert cause.format(tmp_path) in cppbench("bench", "-B", consumer.build, "foo", status=2).stdout
    assert not (tmp_path / "new").exists()


def test_a_header_that_a_script_could_not_write_is_not_taken_from_the_user(consumer, tmp_path):
    require_confinement()
    consumer.write("main.c", '#include "fixed.h"\n' + EMPTY_MAIN).lists(f"""
        execute_process(COMMAND sh -c "echo >{tmp_path}/fixed.h")
        include_directories({tmp_path})
        add_executable(foo main.c)
        cppbench_add(foo)
        """, languages="C").configure()
    assert f"needs {tmp_path}/fixed.h" in cppbench("bench", "-B", consumer.build, "foo", status=2).stdout
    cppbench("bench", "-B", consumer.build, "foo", "--writable", tmp_path, env=QUICK)


def test_a_tree_that_we_configure_writes_nothing_among_the_sources_either(consumer):
    require_confinement()
    consumer.write("main.c", "int main(int argc, char** argv) { return argc - WORDS; }").write("shipped.h", "")
    consumer.lists("""
        if(EXISTS ${CMAKE_SOURCE_DIR}/shipped.h)
          file(RENAME ${CMAKE_SOURCE_DIR}/shipped.h ${CMAKE_SOURCE_DIR}/shipped.h.included)
        endif()
        add_executable(foo main.c)
        target_compile_definitions(foo PRIVATE WORDS=${WORDS})
        cppbench_add(foo NAME named ARGS ${CMAKE_SOURCE_DIR}/main.c)
        """, languages="C")
    before = file_states(consumer.source)
    cppbench("bench", "-S", consumer.source, "-B", consumer.build, f"-DCMAKE_MODULE_PATH={ROOT / 'cmake'}",
             "-DWORDS=2", "named", env=QUICK, cwd=consumer.source)
    assert "Configuring" not in cppbench("bench", "-B", consumer.build, "named", env=QUICK).stdout
    assert file_states(consumer.source) == before


def test_the_private_place_goes_with_its_build_tree(tmp_path):
    first, second = Consumer(tmp_path / "first"), Consumer(tmp_path / "second")
    for consumer in (first, second):
        consumer.write("main.c", EMPTY_MAIN).lists("add_executable(foo main.c)\ncppbench_add(foo)", languages="C")
        consumer.configure(env={"API_TOKEN": "madeup4711"})
    first.bench("foo")
    place = private_place(first)
    stored = [file for file in first.build.rglob("*") if file.is_file() and b"madeup4711" in file.read_bytes()]
    assert {path.stat().st_mode & 0o077 for path in (place.parent, *stored)} == {0} and stored

    shutil.rmtree(first.build)
    cppbench("list", "-B", second.build)
    assert not place.exists()


def test_a_user_who_is_not_root():
    """Such a user cannot remove what lies in a read-only folder, and may not be able to read this checkout."""
    require_confinement()
    if os.geteuid() != 0:
        pytest.skip("every other test runs as such a user")
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        run("cmake", "--install", HELPER.parents[1], "--prefix", top / "prefix")
        for project in ("first", "second"):
            consumer = Consumer(top / project).write("main.c", EMPTY_MAIN).write("CMakeLists.txt", f"""
                cmake_minimum_required(VERSION 3.22)
                project(plain C)
                add_executable(foo main.c)
                add_custom_command(TARGET foo POST_BUILD COMMAND cp foo {top}/deployed
                                   COMMAND mkdir -p unpacked/inner COMMAND chmod 555 unpacked)
                """)
        run("chown", "-R", "nobody", top)

        def as_nobody(verb, project, *more):
            return run(program("setpriv"), "--reuid=nobody", "--regid=nogroup", "--clear-groups",
                       top / "prefix/bin/cppbench", verb, "-S", "source", "-B", "build", *more, cwd=top / project,
                       env={**QUICK, "HOME": "/nonexistent", "XDG_CACHE_HOME": name, "CCACHE_DIR": ""}).stdout

        assert "is left out" in as_nobody("bench", "first", "foo") and not (top / "deployed").exists()
        place = private_place(Consumer(top / "first"))
        shutil.rmtree(top / "first")
        as_nobody("list", "second")
        assert not place.exists() and private_place(consumer).exists()


def test_a_prompt_fails_instead_of_waiting(consumer):
    ask = "read answer </dev/tty"
    consumer.write("main.c", EMPTY_MAIN).write(".gitattributes", "main.c filter=ask\n").write("ask.sh", ask + " || :")
    deploying(consumer, "TARGET foo PRE_LINK COMMAND sh ${CMAKE_SOURCE_DIR}/ask.sh")
    commit(consumer.source)
    git(consumer.source, "config", "filter.ask.smudge", f"({ask}); cat")
    ours, theirs = pty.openpty()
    command = ["setsid", "--ctty", "--wait", HELPER, "bench", "-B", consumer.build, "foo", "--baseline", "HEAD"]
    subprocess.run(command, env={**os.environ, **ANY_RATIO}, stdin=theirs, capture_output=True, timeout=300, check=True)
    os.close(ours)
    os.close(theirs)


def test_a_build_that_was_killed_is_recovered_from(consumer):
    # While the file "fatal" exists, the link leaves half a program and kills the build tool above it.
    consumer.write("link.sh", f"""
        "$@" && test -e {consumer.source.parent}/fatal || exit 0
        truncate -s 2000 foo
        kill -KILL 0
        """).write("main.c", EMPTY_MAIN).lists("""
        set(CMAKE_C_LINKER_LAUNCHER sh ${CMAKE_SOURCE_DIR}/link.sh)
        add_executable(foo main.c)
        cppbench_add(foo)
        """, languages="C").configure(generator="Unix Makefiles")
    (consumer.source.parent / "fatal").touch()
    cppbench("bench", "-B", consumer.build, "foo", status=2)
    (consumer.source.parent / "fatal").unlink()
    assert len(consumer.bench("foo")["samples_ns"]) == 3
