"""One traced run with every macro, as profile.json, the terminal and each viewer show it."""

import json
import shutil

import jsonschema
import pytest

from consumer import ROOT, cppbench, function
from machine import require_perf
from trace_readers import only, paraver, perfetto

HOSTILE = '"<b>\\\n\x1b[31m'
MS = 1_000_000


@pytest.fixture(scope="module")
def output(cases):
    return cases.make("profile_markers", RUNS=1, WARMUP=0, PASSES="counts,timeline").stdout


@pytest.fixture(scope="module")
def report(cases, output):
    return cases.report("markers")


@pytest.fixture(scope="module")
def profile(report):
    return json.loads((report / "profile.json").read_text())


@pytest.fixture
def switches():
    require_perf()


def test_the_members_follow_the_schema(profile):
    jsonschema.validate(profile, json.loads((ROOT / "docs/schemas/timeline.schema.json").read_text()))
    assert not profile["timeline"]["partial"]
    assert profile["timeline"]["lost_events"] == profile["timeline"]["unfinished_calls"] == 0


def test_functions_gain_the_spread_of_one_call(profile):
    nap = function(profile, "nap")["traced"]
    assert nap["calls"] == 12
    assert 1.9 * MS < nap["min_ns"] <= nap["median_ns"] <= nap["p99_ns"] <= nap["max_ns"]
    assert nap["max_ns"] > 79 * MS
    assert function(profile, "recurse")["traced"]["calls"] == 600


def test_zones(profile, output):
    assert {zone["name"]: (zone["calls"], zone["errors"]) for zone in profile["zones"]} == {
        "frame": (10, 0), "draw": (10, 0), "level 0": (1, 0), "level 1": (1, 0), "thrown": (1, 0),
        "in C": (1, 0), "working": (1, 0), "never begun": (0, 1)}
    frame, draw = (only(profile["zones"], name=name) for name in ("frame", "draw"))
    assert draw["inclusive_ns"] == draw["exclusive_ns"] > 19 * MS
    assert frame["exclusive_ns"] == frame["inclusive_ns"] - draw["inclusive_ns"]
    assert "'never begun' is unbalanced" in output


def test_frames_and_counters(profile, output):
    video = only(profile["frames"], kind="video", frames=11, intervals=9)
    assert 1.9 * MS < video["p50_ns"] <= video["p95_ns"] <= video["p99_ns"]
    only(profile["counters"], name="queue", updates=10, min=-2.5, max=6.5, decreases=0)
    only(profile["counters"], name="sent", never_decreasing=True, decreases=1)
    assert "'sent' must never decrease" in output
    assert "\x1b" not in output


def test_threads_are_named_and_their_time_is_split(profile, switches):
    worker = only(profile["threads"], name="worker")
    assert worker["running_ns"] > 19 * MS and worker["blocked_ns"] > 75 * MS
    states = worker["running_ns"] + worker["runnable_ns"] + worker["blocked_ns"]
    assert states == worker["end_ns"] - worker["begin_ns"]
    only(profile["threads"], name="bystander", events=0)


def test_the_picture_holds_what_happened(profile):
    picture = profile["timeline"]["picture"]
    main = picture["threads"][0]
    assert [picture["names"][name] for _, _, _, name, _ in main["marks"]] == [HOSTILE]
    assert [depth for _, _, depth, name, _ in main["zones"] if picture["names"][name] == "draw"] == [1] * 10
    assert len(picture["frames"][0]["intervals"]) == 9


@pytest.mark.parametrize("viewer", ["perfetto", "chrome"])
def test_perfetto_reads_both_formats(viewer, report, profile, tmp_path):
    trace = report / "trace.pftrace"
    if viewer == "chrome":
        trace = tmp_path / "trace.json"
        cppbench("export", report, "--format", "chrome", "-o", trace)
        json.loads(trace.read_text())
    slices, unfinished, threads, queue, parents, cpus = perfetto(
        trace,
        "select category, name, count(*), sum(dur) from slice group by 1, 2",
        "select count(*) from slice where dur < 0",
        "select t.name from slice s join thread_track k on s.track_id = k.id join thread t using (utid) "
        "where s.name = 'worker(void*)'",
        "select value from counter c join counter_track t on c.track_id = t.id "
        "where t.name glob 'queue*' order by ts",
        "select p.name from slice s join slice p on s.parent_id = p.id where s.name = 'throw_in_zone()'",
        "select count(*) from slice join args using (arg_set_id) where flat_key glob '*.cpu'")
    counts = {(category, name): count for category, name, count, _ in slices}
    times = {(category, name): time for category, name, _, time in slices}
    assert counts["function", "nap(int)"] == 12
    assert counts["mark", HOSTILE] == 1 and counts["frame", "video"] == 11
    assert times["zone", "draw"] == pytest.approx(only(profile["zones"], name="draw")["inclusive_ns"], abs=20)
    assert 240 < counts["function", "recurse(int)"] < 250
    assert (unfinished, threads, parents) == ([[0]], [["worker"]], [["markers()"]])
    assert queue == [[frame - 2.5] for frame in range(10)]
    assert cpus[0][0] >= 2


def test_states_are_in_the_viewers_files(report, profile, switches):
    blocked_ns = only(profile["threads"], name="worker")["blocked_ns"]
    assert perfetto(report / "trace.pftrace",
                    "select sum(dur) from slice s join thread_track k on s.track_id = k.id "
                    "join thread t using (utid) where t.name = 'worker' and s.name = 'blocked'"
                    ) == [[[blocked_ns]]]
    trace = paraver(report / "trace.prv")
    assert blocked_ns == sum(end - begin for thread, begin, end, state in trace.states
                             if state == "Blocked" and trace.thread_names[thread].startswith("worker"))


def test_paraver(report, profile, tmp_path):
    trace = paraver(report / "trace.prv")
    assert trace.duration == profile["timeline"]["duration_ns"]
    assert trace.count("User function")["recurse(int)"] == 600
    assert trace.count("Zone")["draw"] == 10 and trace.count("Frame") == {"video": 11}
    assert trace.count("Counter sent")[0] == 2
    assert all(cpu > 0 for _, cpu, *_ in trace.events)
    cppbench("export", report, "--format", "paraver", "-o", tmp_path / "again.prv")
    assert paraver(tmp_path / "again.prv") == trace


def test_export_names_a_damaged_file_and_writes_nothing(report, tmp_path):
    damaged = shutil.copytree(report, tmp_path / "report")
    (damaged / "timeline" / "trace.1").write_bytes(b"\x7fELF" + bytes(200))
    export = ["export", damaged, "--format", "chrome", "-o", tmp_path / "trace.json"]
    assert "trace.1 is not part of a CppBench trace" in cppbench(*export, status=2).stdout
    shutil.rmtree(damaged / "timeline")
    assert "holds no timeline" in cppbench(*export, status=2).stdout
    assert not (tmp_path / "trace.json").exists()
