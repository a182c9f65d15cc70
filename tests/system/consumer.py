"""Real CMake projects outside the checkout, driven the way a user drives them."""

import json
import os
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
WORKLOADS = ROOT / "tests" / "scoreboard" / "workloads"
HELPER = Path(os.environ.get("CPPBENCH_HELPER", ROOT / "build" / "bin" / "cppbench"))
TOOLS = Path(os.environ.get("CPPBENCH_TEST_TOOLS", Path.home() / ".cache" / "cppbench-tests"))

# Every variant compiles the same probe, which is most of the time that a small project takes.
COMPILER_CACHE = {"CCACHE_DIR": str(TOOLS / "ccache"), "CCACHE_TEMPDIR": str(TOOLS / "ccache" / "tmp"),
                  "CCACHE_MAXSIZE": "200M"}
LAUNCHERS = {f"CMAKE_{language}_COMPILER_LAUNCHER": "ccache" for language in ("C", "CXX") if shutil.which("ccache")}


def tool(name):
    """The folder of a conda-forge package that tests/install-tools has set up. Skips the test without it."""
    if not (TOOLS / name).is_dir():
        pytest.skip(f"{name} is not installed; see tests/install-tools")
    return TOOLS / name


def program(name):
    """The path of a program on PATH. Skips the test without it."""
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def run(*command, env=None, status=0, timeout=600, **options):
    """Runs a command with stderr merged into stdout. `status=None` accepts any exit status."""
    result = subprocess.run(
        [str(word) for word in command], env={**os.environ, **(env or {})}, timeout=timeout,
        stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        encoding="utf-8", errors="replace", **options)
    assert status is None or result.returncode == status, f"{command}: {result.returncode}\n{result.stdout}"
    return result


def cppbench(*arguments, **options):
    return run(HELPER, *arguments, **options)


def function(profile, name):
    """The one function of a profile that has this name, with or without its parameters. A stub is another."""
    found = [f for f in profile["functions"]
             if f["name"] == name or f["name"].startswith(name + "(") and not f["name"].endswith("@plt")]
    assert len(found) == 1, f"{name}: {found or [f['name'] for f in profile['functions']][:60]}"
    return found[0]


class Consumer:
    """A project in `folder`/source with its build tree in `folder`/build."""

    def __init__(self, folder):
        self.source = Path(folder) / "source"
        self.build = Path(folder) / "build"

    def write(self, name, text):
        path = self.source / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return self

    def lists(self, body, languages="CXX"):
        """Writes a CMakeLists.txt that includes CppBench before `body`."""
        head = f"cmake_minimum_required(VERSION 3.22)\nproject(consumer {languages})\ninclude(CppBench)\n"
        return self.write("CMakeLists.txt", head + textwrap.dedent(body))

    def configure(self, *options, generator="Ninja", compiler_cache=True, env=None, **run_options):
        return run("cmake", "-S", self.source, "-B", self.build, "-G", generator,
                   f"-DCMAKE_MODULE_PATH={ROOT / 'cmake'}", f"-DCPPBENCH_HELPER={HELPER}", *options,
                   env={**(LAUNCHERS if compiler_cache else {}), **(env or {})}, **run_options)

    def make(self, target, status=0, **settings):
        """Builds a target. `RUNS=3` sets CPPBENCH_RUNS for it."""
        env = {f"CPPBENCH_{name}": str(value) for name, value in settings.items()}
        return run("cmake", "--build", self.build, "--target", target, env=env, status=status)

    def report(self, name):
        return self.build / "cppbench" / "reports" / name

    def variant(self, name, kind="timed"):
        """An executable of that variant, once it has been built."""
        place = Path((self.build / "cppbench" / "variants" / "places").read_text().splitlines()[0])
        return next(path for path in place.glob(f"*/{kind}/**/{name}") if path.is_file())

    def bench(self, name, **settings):
        self.make(f"bench_{name}", **{"RUNS": 3, "WARMUP": 0, **settings})
        return json.loads((self.report(name) / "bench.json").read_text())

    def profile(self, name, **settings):
        self.make(f"profile_{name}", **{"RUNS": 1, "WARMUP": 0, "SAMPLES": 1000, "MAX_TIME": 2, **settings})
        return json.loads((self.report(name) / "profile.json").read_text())
