"""A real `perf record` of a traced run, merged with its timeline."""

import json
import shutil

import pytest

from consumer import HELPER, cppbench, run
from trace_readers import only, paraver, perfetto

SETTINGS = {"CPPBENCH_RUNS": "1", "CPPBENCH_WARMUP": "0", "CPPBENCH_PASSES": "counts,timeline"}


def perf_record(output, *words, **options):
    return run("perf", "record", "--no-buildid-cache", "-e", "cpu-clock:u", "-F", "2000", "-o", output,
               *words, **options)


@pytest.fixture(scope="module")
def built(cases, tmp_path_factory):
    data = tmp_path_factory.mktemp("perf") / "data"
    if not shutil.which("perf") or perf_record(data, "true", status=None).returncode:
        pytest.skip("perf cannot record here")
    cases.profile("alternate", PASSES="counts,timeline")
    return cases


@pytest.mark.parametrize("clock", [[], ["-k", "CLOCK_MONOTONIC_RAW"], ["-k", "CLOCK_MONOTONIC"]], ids=str)
def test_samples_land_in_the_zone_that_ran_them(built, clock, tmp_path):
    data, merged = tmp_path / "perf.data", tmp_path / "merged"
    perf_record(data, *clock, "--", HELPER, "profile", "-B", built.build, "alternate", env=SETTINGS)
    output = cppbench("import", data, "--timeline", built.report("alternate"), "-o", merged).stdout
    profile = json.loads((merged / "profile.json").read_text())
    alignment = profile["timeline"]["alignment"]
    assert alignment["anchors"] >= 20 and f"{alignment['anchors']} anchors: largest error" in output
    assert alignment["largest_error_ns"] < 1_000_000 and abs(alignment["drift_ppm"]) < 1000
    if clock[1:] == ["CLOCK_MONOTONIC"]:  # our own clock, so the truth is known
        assert abs(alignment["offset_ns"]) <= alignment["largest_error_ns"] + 10_000

    # The zones alternate every 6 ms, and each runs a function of its own.
    [rows] = perfetto(
        merged / "trace.pftrace",
        "select z.name, s.name, count(*) from slice s join slice z on s.ts between z.ts and z.ts + z.dur "
        "where s.category = 'sample' and z.category = 'zone' and s.name glob '*burn<*' group by 1, 2")
    placed = sum(count for zone, name, count in rows if ("<1>" in name) == (zone == "first"))
    assert placed > 100 and placed >= 0.99 * sum(count for _, _, count in rows)
    assert only(profile["zones"], name="first")["samples"] > 50
    assert paraver(merged / "trace.prv").count("Sampled function").total() == alignment["samples"]
    # The recording also holds the helper and the untraced runs, which the profile must not.
    assert profile["quality"]["samples"] <= alignment["samples"]

    built.profile("alternate", PASSES="counts,timeline")
    refusal = cppbench("import", data, "--timeline", built.report("alternate"), "-o", merged, status=2).stdout
    assert "cannot be aligned" in refusal
    assert json.loads((merged / "profile.json").read_text()) == profile
