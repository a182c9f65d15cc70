"""A program that times itself, or does a varying amount of work, gets no false figure."""

import pytest

from consumer import function


@pytest.mark.parametrize("mode, is_same_work", [("fixed", True), ("wall", False), ("cpu", False), ("varying", False)])
def test_a_call_has_a_time_only_where_the_passes_did_the_same_work(debian, mode, is_same_work):
    output = debian.command("profile", "self_timed", "--", mode, PASSES="samples,counts", MAX_TIME=5, SAMPLES=100)
    profile = debian.whole("self_timed", "profile.json")
    assert profile["same_work"] == is_same_work, output
    assert (function(profile, "heavy_part")["mean_ns"] is not None) == is_same_work
    assert ("does not do the same work" in output) != is_same_work


@pytest.mark.parametrize("mode, is_told", [("wall", True), ("fixed", False)])
def test_a_run_until_a_deadline_is_told_of_metric(debian, mode, is_told):
    output = debian.command("bench", "self_timed", "--", mode)
    assert ("lasts as long whatever the code does" in output and "METRIC" in output) == is_told


def test_a_filter_for_a_program_without_cases_is_an_error(debian):
    assert "no cases to choose from" in debian.command("bench", "self_timed", "--", "fixed", CASES="x", status=2)
