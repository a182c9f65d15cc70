"""Test devices behind real adb (see tests/rig/rig), and consumer projects that run on them."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from consumer import HELPER, ROOT, Consumer, run

RIG = ROOT / "tests" / "rig"
PROJECT = ROOT / "tests" / "system" / "device" / "project"
FIRST, SECOND = "127.0.0.1:5601", "127.0.0.1:5602"
CANNOT_START = 77


def read_report(folder, name):
    return json.loads((folder / f"{name}.json").read_text())


class Rig:
    """A running rig. Commands join its network namespace, so adb reaches nothing but its devices."""

    def __init__(self, folder, **options):
        self.folder = Path(folder)
        self.process = subprocess.Popen(
            [RIG / "rig", "sh", "-c", 'echo "ready $(command -v adb)"; exec cat'], text=True,
            env={**os.environ, **{f"RIG_{name}": str(value) for name, value in options.items()}},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        log = ""
        for line in self.process.stdout:
            if line.startswith("ready "):
                self._lay_out(real_adb=line.split(" ", 1)[1].strip())
                return
            log += line
        if self.process.wait() == CANNOT_START:
            pytest.skip(log.strip().splitlines()[-1])
        pytest.fail(f"the rig failed:\n{log}")

    def _lay_out(self, real_adb):
        self.real_adb = real_adb
        self.adb_log = self.folder / "adb.log"
        logger = self.folder / "bin" / "adb"
        logger.parent.mkdir()
        logger.write_text(f'#!/bin/sh\necho "$*" >>{shlex.quote(str(self.adb_log))}\n'
                          f'exec {shlex.quote(real_adb)} "$@"\n')
        logger.chmod(0o755)

        self.ndk = self.folder / "sdk" / "ndk" / "27.0.1"
        self.toolchain = self.ndk / "build" / "cmake" / "android.toolchain.cmake"
        self.toolchain.parent.mkdir(parents=True)
        shutil.copy(RIG / "android.toolchain.cmake", self.toolchain)

        self.cache = self.folder / "cache"
        self.env = {"PATH": f"{logger.parent}:{os.environ['PATH']}", "XDG_CACHE_HOME": self.cache,
                    "HOME": self.folder, "ANDROID_SERIAL": FIRST, "ADB_MDNS": 0, "ADB_USB": 0, "ADB_EMU": 0}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=60)

    def _inside(self, command, env):
        dropped = [f"--unset={name}" for name in os.environ if name.startswith(("ANDROID", "ADB"))]
        variables = [f"{name}={value}" for name, value in {**self.env, **(env or {})}.items()]
        return ["nsenter", f"--net=/proc/{self.process.pid}/ns/net", "env", *dropped, *variables,
                *map(str, command)]

    def run(self, *command, env=None, **options):
        return run(*self._inside(command, env), **options)

    def start(self, *command, env=None):
        return subprocess.Popen(self._inside(command, env), text=True, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def adb(self, *arguments, serial=FIRST, **options):
        """The test's own call, which stays out of the log."""
        return self.run(self.real_adb, "-s", serial, *arguments, **options).stdout

    def shell(self, script, **options):
        return self.adb("shell", script, **options).strip()

    def calls_during(self, action):
        """The product's calls of adb, each as its verb and the rest."""
        self.adb_log.write_text("")
        action()
        return [line.split(" ", 2)[2] if line.startswith("-s ") else line
                for line in self.adb_log.read_text().splitlines()]

    def running(self, serial=FIRST):
        """The command lines of CppBench's live processes on the device."""
        lines = self.shell("ps -A -w -w -o STAT,ARGS", serial=serial).splitlines()
        return [line for line in lines if "/data/local/tmp/" in line and not line.startswith("Z")]

    def install_scripts(self, *names):
        self.shell("mkdir -p /data/local/tmp/bin")
        self.adb("push", *(PROJECT.parent / "scripts" / name for name in names), "/data/local/tmp/bin/")


class DeviceConsumer(Consumer):
    """A copy of tests/system/device/project, configured as for a phone."""

    def __init__(self, rig, folder, *options):
        super().__init__(folder)
        self.rig = rig
        shutil.copytree(PROJECT, self.source)
        self.configure(f"-DCMAKE_TOOLCHAIN_FILE={rig.toolchain}", *options)

    def make(self, target, status=0, **settings):
        env = {f"CPPBENCH_{name}": value for name, value in settings.items()}
        return self.rig.run("cmake", "--build", self.build, "--target", target, env=env, status=status)

    def start_bench(self, name, **env):
        return self.rig.start(HELPER, "bench", "-B", self.build, name, env=env)
