"""The project under cases/programs, and what its reports say."""

import json
import shutil
from pathlib import Path

from bench_checks import load_valid
from consumer import Consumer, cppbench, function

PROGRAMS = Path(__file__).parent / "cases" / "programs"
CATCH_2 = Path("/usr/include/catch2/catch.hpp")


class Case:
    def __init__(self, entry, report):
        self.entry = entry
        self.folder = report / entry["folder"]

    @property
    def bench(self):
        return load_valid(self.folder / "bench.json")

    @property
    def profile(self):
        return load_valid(self.folder / "profile.json")

    @property
    def time_ns(self):
        """The fastest run or the CPU time, whichever a busy machine has spoilt less."""
        bench = self.bench
        return min(bench["samples_ns"] + [metric["value"] for metric in bench["metrics"] if metric["name"] == "cpu"])

    @property
    def warnings(self):
        return " ".join(self.bench["warnings"])

    def counter(self, name):
        return next(metric["value"] for metric in self.bench["metrics"] if metric["name"] == name)


class Suites(Consumer):
    def __init__(self, folder, *options):
        super().__init__(folder)
        shutil.copytree(PROGRAMS, self.source)
        if CATCH_2.exists():
            shutil.copy(CATCH_2, self.source)
        self.configure(*options)
        self.output = ""

    def command(self, verb, name, *arguments, status=0, env=None, **settings):
        settings = {"RUNS": 5, "WARMUP": 0, "MAX_TIME": 0.2, **settings}
        env = {**{f"CPPBENCH_{key}": str(value) for key, value in settings.items()}, **(env or {})}
        self.output = cppbench(verb, "-B", self.build, name, *arguments, env=env, status=status).stdout
        return self.output

    def cases(self, verb, name, *arguments, **options):
        self.command(verb, name, *arguments, **options)
        listed = load_valid(self.report(name) / "cases.json")["cases"]
        return {entry["name"]: Case(entry, self.report(name)) for entry in listed}

    def whole(self, name, file):
        return json.loads((self.report(name) / file).read_text())


def statuses(cases):
    return {name: case.entry["status"] for name, case in cases.items() if case.entry["status"] != "measured"}


def check_parts(profile, rare_calls=None):
    """Each program has a case that makes three heavy calls and a light one, amid far longer preparation."""
    assert profile["per_iteration"] and profile["same_work"]
    assert all(outcome["status"] != "failed" for outcome in profile["passes"].values()), profile["passes"]
    heavy, light = function(profile, "heavy_part"), function(profile, "light_part")
    assert (heavy["calls"], light["calls"]) == (3, 1)
    assert heavy["self_ns"] > light["self_ns"] > 0
    assert rare_calls is None or function(profile, "rare_part")["calls"] == rare_calls
    # It takes most of the time. A sample on another thread's heels may still fall on the wrong side of a pause.
    for prepared in (f for f in profile["functions"] if f["name"].startswith("preparation")):
        assert prepared["calls"] is None and prepared["total_share"] < 0.03
