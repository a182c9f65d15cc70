"""Threads, processes, crashes, regions, plugins and mappings."""

import json

import pytest

from consumer import function
from heap_checks import MIB, asked, heap_of, users


def test_a_fork_counts_nothing_twice(project):
    profile = project.profile("fork", PASSES="heap")
    assert users(profile, "allocations") == {"before_the_fork": 1, "churn": 100 + 2 * 10, "in_the_child": 1}
    assert users(profile, "peak_bytes") == {"before_the_fork": MIB, "churn": 10}
    assert profile["heap"]["leaked_bytes"] == 0


def test_what_was_counted_survives_a_kill(project):
    project.make("profile_crash", status=1, PASSES="heap")
    profile = json.loads((project.report("crash") / "profile.json").read_text())
    assert asked(profile, "churn") == (1234, 12340)
    assert profile["quality"]["partial"]
    assert any("shown as leaked" in warning for warning in profile["quality"]["warnings"])


def test_only_the_regions_count(project):
    profile = project.profile("regions", PASSES="heap")
    assert users(profile, "allocations") == {"inside": 2}
    totals = [profile["heap"][figure] for figure in ("allocations", "allocated_bytes", "peak_bytes", "leaked_bytes")]
    assert totals == [2, 600, 300, 0]


def test_recursion_is_exact_and_small(project):
    profile = project.profile("recursion", PASSES="heap")
    assert asked(profile, "branches") == (2 ** 17 - 1, 8 * (2 ** 17 - 1))
    assert function(profile, "branches")["heap_total"] == heap_of(profile, "branches")
    assert function(profile, "recurses")["heap_total"]["allocations"] >= 2 ** 17
    assert asked(profile, "descends") == (1, 9)
    assert asked(profile, "after_a_throw") == (1, 7)
    assert profile["quality"]["warnings"] == []


def test_threads_that_release_each_others_blocks(project):
    profile = project.profile("threads", PASSES="heap")
    assert heap_of(profile, "produces") == {
        "allocations": 160_000, "allocated_bytes": 16_000_000, "peak_bytes": 8_000_000, "leaked_bytes": 0,
        "short_lived": 0, "mapped_bytes": 0}
    assert asked(profile, "churn") == (160_000 + 500, 2500)
    assert profile["heap"]["leaked_bytes"] == 0
    assert max(profile["heap"]["over_time"]["bytes"]) == pytest.approx(profile["heap"]["peak_bytes"], rel=0.01)


def test_mappings_reconcile_the_heap_with_resident_memory(project):
    profile = project.profile("mappings", PASSES="heap")
    heap = profile["heap"]
    assert users(profile, "mapped_bytes") == {"map": 40 * MIB}
    totals = [function(profile, name)["heap_total"]["mapped_bytes"] for name in ("maps_an_arena", "maps_more")]
    assert totals == [24 * MIB, 16 * MIB]
    assert users(profile, "peak_bytes") == {"takes_from_the_heap": 24 * MIB}
    assert 0 < heap["resident_peak_bytes"] - heap["peak_bytes"] - heap["mapped_bytes"] < 8 * MIB


def test_a_prebuilt_librarys_allocation_belongs_to_its_caller(project):
    assert users(project.profile("prebuilt", PASSES="heap"), "allocated_bytes") == {"uses_a_library": 5}


def test_a_plugin_that_takes_anothers_place(project):
    profile = project.profile("plugins", PASSES="heap")
    assert (asked(profile, "first_work"), asked(profile, "second_work")) == ((1, 200), (1, 300))
    assert asked(profile, "Held::Held") == (2, 100)
    assert profile["heap"]["leaked_bytes"] == 0
