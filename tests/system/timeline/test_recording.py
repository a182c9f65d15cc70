"""The trace of programs that are large, or hard on the probe."""

import json

import pytest

from consumer import cppbench, function
from trace_readers import only, paraver, perfetto


def trace(cases, name, passes="counts,timeline", **settings):
    return cases.profile(name, PASSES=passes, **settings)


def traced_calls(profile, name):
    return function(profile, name)["traced"]["calls"]


@pytest.mark.parametrize("passes", ["counts,timeline", "timeline"])
def test_auto_leaves_out_the_most_called_and_says_so(cases, passes):
    timeline = trace(cases, "calls", passes)["timeline"]
    only(timeline["left_out"]["functions"], name="tiny(long)", calls=1_000_000)
    assert timeline["events"] < 100 and not timeline["partial"]
    assert paraver(cases.report("calls") / "trace.prv").count("User function")["call_tiny(long)"] == 1


def test_a_large_automatic_trace_leaves_a_small_report_with_every_export(cases, tmp_path):
    assert traced_calls(trace(cases, "many"), "tiny") == 450_000
    report = cases.report("many")
    assert sum(file.stat().st_size for file in report.rglob("*")) < 10_000_000
    assert perfetto(report / "trace.pftrace", "select count(*) from slice where name = 'tiny(long)'") == [[[450_000]]]
    cppbench("export", report, "--format", "paraver", "-o", tmp_path / "trace.prv")
    assert (tmp_path / "trace.prv").stat().st_size > 10_000_000


def test_full_keeps_every_call_in_few_bytes(cases):
    profile = trace(cases, "calls", TIMELINE="full")
    assert traced_calls(profile, "tiny") == 1_000_000
    assert profile["timeline"]["left_out"]["function_count"] == 0
    assert profile["timeline"]["bytes"] <= 8 * profile["timeline"]["events"]
    assert (function(profile, "tiny")["traced"]["min_ns"] or 0) < profile["timeline"]["hook_cost_ns"] / 2


def test_what_comes_after_the_limit_is_counted(cases):
    profile = trace(cases, "calls", TIMELINE="full", TIMELINE_LIMIT=1)
    timeline = profile["timeline"]
    assert timeline["partial"] and timeline["bytes"] < 1.2 * 2**20
    assert timeline["events"] + timeline["lost_events"] == pytest.approx(2_000_000, abs=100)
    assert any("CPPBENCH_TIMELINE_LIMIT" in warning for warning in profile["quality"]["warnings"])


def test_a_killed_run_keeps_every_event_and_is_partial(cases):
    cases.make("profile_killed", status=1, RUNS=1, WARMUP=0, PASSES="counts,timeline")
    profile = json.loads((cases.report("killed") / "profile.json").read_text())
    assert profile["timeline"]["partial"] and profile["timeline"]["unfinished_calls"] == 1
    assert traced_calls(profile, "tiny") == 50_000
    assert perfetto(cases.report("killed") / "trace.pftrace",
                    "select count(*) from slice where name = 'tiny(long)' and depth = 2") == [[[50_000]]]


def test_children_are_followed_and_nothing_counts_twice(cases):
    profile = trace(cases, "children")
    assert traced_calls(profile, "tiny") == 60_201
    assert len({thread["pid"] for thread in profile["threads"]}) == len(profile["threads"]) == 3
    assert paraver(cases.report("children") / "trace.prv").count("User function")["tiny(long)"] == 60_201


def test_signal_handlers_that_interrupt_the_writer_are_traced(cases):
    profile = trace(cases, "signals", TIMELINE="full")
    handled = only(profile["counters"], name="handled")["last"]
    only(profile["zones"], name="in handler", calls=handled, errors=0)
    assert traced_calls(profile, "tiny") == 400_000
    assert profile["timeline"]["lost_events"] == profile["timeline"]["unfinished_calls"] == 0


def test_closed_descriptors_and_a_cleared_environment_lose_nothing(cases):
    assert traced_calls(trace(cases, "alone"), "tiny") == 100_000


def test_short_lived_threads_share_a_few_files(cases):
    profile = trace(cases, "threads")
    assert traced_calls(profile, "tiny") == 10_000
    assert sum(thread["events"] == 4 for thread in profile["threads"]) == 10_000
    files = list((cases.report("threads") / "timeline").iterdir())
    assert len(files) < 200 and sum(file.stat().st_size for file in files) < 10 * 2**20
    assert len(profile["timeline"]["picture"]["threads"]) == 64


def test_a_profile_without_the_pass_drops_the_earlier_trace(cases):
    trace(cases, "alone")
    assert trace(cases, "alone", "counts")["timeline"] is None
    assert not list(cases.report("alone").glob("t*"))
