"""CPPBENCH_LOOP, in C and in C++."""

import pytest

from case_suites import check_parts, statuses
from consumer import function, run


def test_the_users_own_build_runs_a_body_once(debian):
    debian.make("loops")
    assert run(debian.build / "loops").stdout == "1\n"


@pytest.mark.parametrize("target", ["loops", "loops_old"], ids=["C", "C++"])
def test_each_loop_is_a_case(suites, target):
    cases = suites.cases("bench", target)
    assert list(cases) == ["steady", "slowed", "tiny", "deleted", "parts", "narrowed"] and statuses(cases) == {}
    for name, factor in [("parts", 4), ("narrowed", 1)]:
        assert 0.5 < cases[name].time_ns / (factor * cases["steady"].time_ns) < 2, name
    assert 0 < cases["tiny"].time_ns < cases["steady"].time_ns / 100
    assert [name for name, case in cases.items() if "cppbench::keep" in case.warnings] == ["deleted"]


def test_a_loop_that_fails_says_why_and_the_others_are_measured(debian):
    cases = debian.cases("bench", "loops", env={"MISBEHAVE": "1"}, TIMEOUT=2, status=2)
    causes = {"bad break": "left the loop", "bad crash": "SIGABRT", "bad exit": "exited", "bad hang": "timed out"}
    assert statuses(cases) == dict.fromkeys(causes, "failed")
    assert all(cause in cases[name].entry["message"] for name, cause in causes.items())
    assert len(cases["after the bad"].bench["samples_ns"]) == 5


def test_each_loop_has_its_profile(debian):
    cases = debian.cases("profile", "loops", MAX_TIME=1, SAMPLES=200)
    check_parts(cases["parts"].profile, rare_calls=0.25)
    narrowed = cases["narrowed"].profile
    assert function(narrowed, "heavy_part")["calls"] == 1
    assert not [f for f in narrowed["functions"] if f["name"] == "preparation"]
    assert "steady: " in debian.output and "% in heavy_part" in debian.output


def test_a_deleted_body_that_the_hooks_bring_back_is_not_run_a_billion_times(debian):
    options = {"CASES": "hoisted", "PASSES": "counts", "env": {"HOISTED": "1"}}
    debian.command("bench", "loops", **options)  # a profile would keep the list of another test's failed timing
    (case,) = debian.cases("profile", "loops", **options).values()
    assert "cppbench::keep" in case.warnings and function(case.profile, "pure_step")["calls"] == 100_000


def test_the_gate_pairs_loops(debian):
    cases = debian.cases("bench", "loops_gate", CASES="steady|slowed", RUNS=40, MAX_REGRESSION=50, GATE="cpu", status=1)
    assert {name: case.bench["gate"]["status"] for name, case in cases.items()} == {
        "steady": "passed", "slowed": "failed"}


def test_shards_and_parameters_multiply_with_loops(debian):
    options = ["--parameter", "n=1,2", "--", "{n}"]
    assert list(debian.cases("bench", "loops_old", *options, CASES="steady|tiny")) == [
        "steady/n=1", "steady/n=2", "tiny/n=1", "tiny/n=2"]
    shards = [set(debian.cases("bench", "loops_old", *options, CASES="steady|tiny", SHARD=f"{index}/3"))
              for index in (1, 2, 3)]
    assert sorted(name for shard in shards for name in shard) == ["steady/n=1", "steady/n=2", "tiny/n=1", "tiny/n=2"]
