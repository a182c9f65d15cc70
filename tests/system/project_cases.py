"""Shared by the tests of the CMake module."""

import ctypes
import json
import os
import shutil
from pathlib import Path

import pytest

from consumer import ROOT, run

PROGRAMS = Path(__file__).parent / "project" / "programs"
QUICK = {"CPPBENCH_RUNS": "2", "CPPBENCH_WARMUP": "0"}
EMPTY_MAIN = "int main(void) { return 0; }\n"


def copy_program(consumer, name):
    """Puts a file, or the content of a folder, from programs/ into the project."""
    consumer.source.mkdir(parents=True, exist_ok=True)
    if (PROGRAMS / name).is_dir():
        shutil.copytree(PROGRAMS / name, consumer.source, dirs_exist_ok=True)
    else:
        shutil.copy(PROGRAMS / name, consumer.source)
    return consumer


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    return run("git", "-C", folder, *identity, "-c", "protocol.file.allow=always", *arguments).stdout.strip()


def commit(folder):
    """Commits everything, in a new repository if need be, and returns the commit."""
    git(folder, "init", "--quiet", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message=Change")
    return git(folder, "rev-parse", "HEAD")


def copy_checkout(folder):
    """A repository with the product's sources as they are now."""
    for name in ("cmake", "docs", "helper", "packaging", "runtime", "templates"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "CMakeLists.txt", folder)
    commit(folder)
    return folder


def snapshot(folder, skip=()):
    """The content of every file below a folder."""
    files = {}
    for directory, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in skip]
        files.update({Path(directory, name): Path(directory, name).read_bytes() for name in names})
    return files


def result(consumer, name):
    return json.loads((consumer.report(name) / "bench.json").read_text())


def flat(text):
    """CMake wraps its messages."""
    return " ".join(text.split())


def file_states(*folders, skip=("cppbench",)):
    """The bytes, mode and times of every file below the folders."""
    files = {}
    for folder in folders:
        files.update(snapshot(folder, skip))
    return {path: (content, path.stat().st_mode, path.stat().st_mtime_ns, path.stat().st_ctime_ns)
            for path, content in files.items()}


def private_place(consumer):
    return Path((consumer.build / "cppbench" / "variants" / "places").read_text().strip())


def require_confinement():
    """Asks the kernel itself for Landlock's version."""
    if ctypes.CDLL(None).syscall(444, None, 0, 1) < 2:
        pytest.skip("this kernel has no Landlock")
