"""A Google Benchmark suite becomes cases, with no change to its source."""

import pytest

from case_suites import check_parts, statuses
from consumer import cppbench, function


def test_every_kind_of_benchmark_is_a_case_as_its_author_asked(suites):
    cases = suites.cases("bench", "google", status=2)
    expected = {"bad_error": "failed", "bad_crash": "failed", **({"skips": "skipped"} if "skips" in cases else {})}
    assert statuses(cases) == expected and len(cases) == 18 + len(expected)
    assert "no such file" in cases["bad_error"].entry["message"]
    assert "SIGABRT" in cases["bad_crash"].entry["message"]

    step_ns = cases["steady"].time_ns / 1000
    # Set-up is 25 times an iteration of `parts`, and its pauses 2.5 times.
    for name, steps in [("slowed/min_time:0.050", 3000), ("parts", 40_000), ("ranged<short>/n:100", 100)]:
        assert 0.5 < cases[name].time_ns / (steps * step_ns) < 2, name
    assert cases["manual/manual_time"].bench["samples_ns"] == [pytest.approx(0.25e9)] * 5
    assert cases["fixed/iterations:37/repeats:3"].counter("iterations") == 37
    assert cases["Prepared/uses"].counter("steps") == 1000

    ranged = cases["ranged<short>/n:1000"]
    assert (ranged.counter("size"), ranged.counter("time_counter")) == (1000, 2)
    assert ranged.counter("items_per_second") == pytest.approx(1e9 / ranged.counter("cpu"), rel=1e-3)
    assert [name for name, case in cases.items()
            if name not in expected and "cppbench::keep" in case.warnings] == ["deleted"]


def test_each_name_selects_just_its_case(debian):
    cases = debian.cases("bench", "google", CASES="^odd")
    assert {name: case.counter("number") for name, case in cases.items()} == {
        'odd a<b, c>/"d" (e|f)*+$': 1, "odd twin": 2, "odd twin #2": 3, "odd TWIN": 4, "odd " + "x" * 300: 5,
        "odd\nline": 6}
    assert len({str(case.folder).lower() for case in cases.values()}) == 6


def test_the_users_filter_holds_under_the_librarys_main(suites):
    assert list(suites.cases("bench", "google_main", "--", "--benchmark_filter=^steady$", "--benchmark_repetitions=3",
                             "--benchmark_out=unwanted.json")) == ["steady"]
    assert not list(suites.source.parent.rglob("unwanted.json"))
    assert "ran no case" in suites.command("bench", "google_main", "--", "--benchmark_filter=nothing", status=2)
    assert "matches none" in suites.command("bench", "google_main", CASES="nothing", status=2)


def test_a_skip_is_no_failure(newest):
    assert statuses(newest.cases("bench", "google", CASES="skips|steady")) == {"skips": "skipped"}


def test_the_gate_fails_the_slower_case_and_profiles_no_other(debian):
    cases = debian.cases("bench", "google_gate", CASES="steady|slowed|side|before", RUNS=40, MAX_REGRESSION=50,
                         GATE="cpu", status=1)
    assert statuses(cases) == {"side/gone": "gone"}
    assert {name: case.bench["gate"]["status"] for name, case in cases.items() if name != "side/gone"} == {
        "steady": "passed", "slowed/min_time:0.050": "failed", "side/new": "none", "bad_before": "none"}
    assert "The baseline fails this case" in cases["bad_before"].warnings
    assert [name for name, case in cases.items() if (case.folder / "profile.json").exists()] == [
        "slowed/min_time:0.050"]
    assert "What changed most in one iteration" in debian.output and "heavy_part" in debian.output


@pytest.mark.parametrize("name", ["parts", "parts/real_time/threads:2"])
def test_a_profile_is_of_one_iteration_without_set_up_and_pauses(suites, name):
    cases = suites.cases("profile", "google", CASES=f"^{name}$", MAX_TIME=2, SAMPLES=200)
    profile = cases[name].profile
    check_parts(profile, rare_calls=0.5)
    assert function(profile, "heavy_part")["total_ns"] > profile["total_ns"] / 2
    assert profile["sampler"] == "timer" or profile["quality"]["truncated_stacks"] <= profile["quality"]["samples"] / 20
    assert "imul" in cppbench("annotate", cases[name].folder, "heavy_part").stdout


def test_harness_none_times_the_process_and_says_what_that_means(debian):
    output = debian.command("profile", "google", "--name", "whole", "--", "--benchmark_filter=^steady",
                            "--benchmark_min_time=0.01", HARNESS="none", PASSES="samples,counts")
    assert "chooses its own number of iterations" in output and "METRIC" in output
    heavy = function(debian.whole("whole", "profile.json"), "heavy_part")
    assert heavy["calls"] > 0 and heavy["mean_ns"] is None


def test_settings_that_cannot_hold_are_errors(debian):
    assert "no benchmarks of Catch2" in debian.command("bench", "google", HARNESS="catch2", status=2)
    assert "HARNESS none" in debian.command("bench", "google", "--metric", "x=([0-9]+)", status=2)
    assert "GATE names memory" in debian.command("bench", "google", CASES="steady", GATE="memory", status=2)
