"""The ways to get CppBench: its packages, and a checkout whose helper is built on demand."""

import os
import re
import shutil

import pytest

from consumer import HELPER, ROOT, TOOLS, Consumer, cppbench, function, program, run
from project_cases import QUICK, copy_checkout, copy_program, flat, result

LISTS = """
    cmake_minimum_required(VERSION 3.22)
    project(p C)
    {getting}
    include(CppBench)
    add_executable(foo witness.c)
    cppbench_add(foo)
    cppbench_add(foo NAME again)
    add_custom_target(both)
    add_dependencies(both bench_foo bench_again)
    """


@pytest.fixture(autouse=True)
def no_prebuilt_helper(monkeypatch):
    monkeypatch.delenv("CPPBENCH_HELPER", raising=False)


def consumer_of(folder, getting, *options, **run_options):
    consumer = copy_program(Consumer(folder), "witness.c")
    consumer.write("CMakeLists.txt", LISTS.format(getting=getting))
    run("cmake", "-S", consumer.source, "-B", consumer.build, *options, **run_options)
    return consumer


def unpack(kind, folder):
    """Makes a package of the helper under test, and returns the prefix that it was unpacked to."""
    config = HELPER.parents[1] / "CPackConfig.cmake"
    if not config.exists():
        pytest.skip("the helper is not in a build tree")
    run("cpack", "--config", config, "-G", kind, "-B", folder / "packed", cwd=folder)
    place = folder / "some where"
    if kind == "DEB":
        (package,) = (folder / "packed").glob("*.deb")
        assert "libdw1" in run("dpkg-deb", "--field", package, "Depends").stdout
        run("dpkg-deb", "--extract", package, place)
    else:
        shutil.unpack_archive(next((folder / "packed").glob("*.tar.gz")), place)
    shutil.rmtree(folder / "packed")
    return next(place.iterdir())


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return unpack("TGZ", tmp_path_factory.mktemp("archive"))


def assert_does_the_main_job(prefix, folder):
    consumer = consumer_of(folder, "find_package(CppBench 0.1 REQUIRED)", "-GNinja",
                           f"-DCMAKE_PREFIX_PATH={prefix}")
    assert function(consumer.profile("foo", SAMPLES=10), "main")["calls"] == 1
    assert (consumer.report("foo") / "report.html").exists()
    run("ctest", "-L", "bench", "--no-tests=error", cwd=consumer.build, env=QUICK)
    for file in consumer.build.glob("**/build.ninja"):
        assert f"{ROOT}/" not in file.read_text(), "the checkout is still needed"
    assert not (consumer.build / "cppbench" / "host").exists()


def test_the_archive(prefix, tmp_path):
    assert_does_the_main_job(prefix, tmp_path)


def test_the_debian_package(tmp_path):
    program("dpkg-shlibdeps")
    assert_does_the_main_job(unpack("DEB", tmp_path), tmp_path)


@pytest.mark.parametrize("finding, option", [("", "-DCppBench_DIR={}/share/cppbench/cmake"),
                                             ("NO_CMAKE_FIND_ROOT_PATH", "-DCMAKE_PREFIX_PATH={}")])
def test_the_package_is_found_under_the_ndks_find_modes(prefix, tmp_path, finding, option):
    consumer = consumer_of(tmp_path, f"find_package(CppBench REQUIRED {finding})", option.format(prefix),
                           f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY",
                           "-DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY")
    launcher = consumer.build / "cppbench" / "cppbench"
    assert run(launcher, "list", "-B", consumer.build).stdout.startswith("foo")


def commands():
    section = re.search(r"subcommands:\n(.*?)\n\n", cppbench("--help").stdout, re.I | re.S).group(1)
    return re.findall(r"^  (\w+) ", section, re.M)


def test_the_manuals_name_every_command(prefix):
    page = (prefix / "share/man/man1/cppbench.1").read_text()
    manual = (ROOT / "docs" / "command-line.md").read_text()
    assert len(commands()) > 5
    for name in commands():
        assert f"\n.B {name}" in page and f"cppbench {name}" in manual


def test_the_man_page_has_every_option_of_profile(prefix):
    page = (prefix / "share/man/man1/cppbench.1").read_text().replace("\\-", "-")
    options = set(re.findall(r"^  (--[a-z-]+)", cppbench("profile", "--help").stdout, re.M))
    assert "--baseline" in options and options <= set(re.findall(r"--[a-z-]+", page))


def test_bash_completion(prefix, tmp_path):
    consumer = consumer_of(tmp_path, "find_package(CppBench)", f"-DCMAKE_PREFIX_PATH={prefix}")

    def complete(*words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _cppbench; echo "${COMPREPLY[@]}"'
        file = prefix / "share/bash-completion/completions/cppbench"
        return run("bash", "-c", script, file, prefix / "bin/cppbench", *words).stdout.split()

    assert set(commands()) <= set(complete(""))
    assert complete("bench", "--con") == ["--config"]
    assert complete("bench", "--basel") == ["--baseline"]
    assert complete("profile", "--sampler", "") == ["auto", "perf", "timer"]
    assert complete("bench", "-B", consumer.build, "--runs", "") == []
    assert complete("profile", "-B", consumer.build, "--json", "") == ["again", "foo"]


def test_zsh_completion(prefix):
    """The functions that would show the candidates print them instead."""
    def complete(*words):
        script = """compadd() { if [[ $1 == -a ]]; then print -l -- ${(P)2}; else print -l -- ${@:2}; fi }
                    _files() { : }
                    words=("${@:2}"); CURRENT=$#words; PREFIX=$words[-1]; () { source $1 } $1"""
        file = prefix / "share/zsh/vendor-completions/_cppbench"
        return run(program("zsh"), "-fc", script, "zsh", file, prefix / "bin/cppbench", *words).stdout.split()

    assert {"--config", "--baseline", "-B"} <= set(complete("bench", "-"))
    assert complete("profile", "--sampler", "") == ["auto", "perf", "timer"]
    assert complete("profile", "--runs", "") == []


def test_a_missing_library_names_its_package(tmp_path):
    consumer = consumer_of(tmp_path, "", f"-DCMAKE_MODULE_PATH={ROOT / 'cmake'}")
    (tmp_path / "pkg-config").write_text(f'#!/bin/sh\ncase "$*" in *capstone*) exit 1;; esac\n'
                                         f'exec {program("pkg-config")} "$@"\n')
    (tmp_path / "pkg-config").chmod(0o755)
    output = run("make", "-C", consumer.build, "bench_foo", status=2,
                 env={"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}).stdout
    assert "apt-get install libcapstone-dev" in flat(output)


def test_fetch_content_builds_the_helper_once_and_for_the_host(tmp_path):
    checkout = copy_checkout(tmp_path / "checkout")
    consumer = consumer_of(tmp_path, f"""
        include(FetchContent)
        FetchContent_Declare(CppBench GIT_REPOSITORY "{checkout.as_uri()}" GIT_TAG main)
        FetchContent_MakeAvailable(CppBench)
        """)
    shutil.rmtree(checkout)
    foreign = {"CXX": "/no/such/compiler", "CXXFLAGS": "-mno-such-flag", "PKG_CONFIG_LIBDIR": "/none"}
    # Every other build has the system's fmt, which is the oldest that we support.
    newest_fmt = TOOLS / "fmt-newest"
    host = {"CPPBENCH_HOST_PREFIX_PATH": str(newest_fmt)}
    output = run("make", "-C", consumer.build, "-j2", "both", env={**QUICK, **foreign, **host}, timeout=3600)
    assert output.stdout.count("Building CppBench's helper") == 1
    assert (str(newest_fmt) in run("ldd", consumer.build / "cppbench/host/bin/cppbench").stdout) == newest_fmt.exists()
    assert len(result(consumer, "foo")["samples_ns"]) == len(result(consumer, "again")["samples_ns"]) == 2
    assert "Building" not in consumer.make("bench_foo", RUNS=1).stdout
