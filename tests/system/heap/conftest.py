import shutil
from pathlib import Path

import pytest

from consumer import Consumer, program, run

PREBUILT = """
#include <string.h>
__attribute__((noinline)) static char* hidden(const char* text) { char* volatile copy = strdup(text); return copy; }
char* prebuilt_copy(const char* text) { char* volatile copy = hidden(text); return copy; }
"""


def configured(folder, compiler, *options):
    project = Consumer(folder)
    shutil.copytree(Path(__file__).parent / "project", project.source)
    project.configure(f"-DCMAKE_CXX_COMPILER={program(compiler)}", "-DCMAKE_BUILD_TYPE=RelWithDebInfo", *options)
    return project


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("heap")
    (folder / "prebuilt.c").write_text(PREBUILT)
    run("gcc", "-O2", "-shared", "-fPIC", "-s", "prebuilt.c", "-o", "libprebuilt.so", cwd=folder)
    return configured(folder, "g++", f"-DPREBUILT=-Wl,--no-as-needed;{folder}/libprebuilt.so")


@pytest.fixture(scope="session")
def clang_project(tmp_path_factory):
    return configured(tmp_path_factory.mktemp("clang"), "clang++-16", "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld")


@pytest.fixture(scope="session")
def plain(project):
    """Its report stays as it is: no other test profiles this benchmark."""
    return project.profile("plain", PASSES="heap")


@pytest.fixture(scope="session")
def cross_project(tmp_path_factory):
    def make(triple, emulator):
        return configured(tmp_path_factory.mktemp(triple), f"{triple}-g++", "-DCMAKE_SYSTEM_NAME=Linux",
                          f"-DCMAKE_SYSTEM_PROCESSOR={triple.split('-')[0]}",
                          f"-DCMAKE_CROSSCOMPILING_EMULATOR={program(emulator)};-L;/usr/{triple};-E;"
                          f"LD_LIBRARY_PATH=/usr/{triple}/lib")
    return make
