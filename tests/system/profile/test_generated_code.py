"""Code that a program makes and names while it runs."""

from pathlib import Path

import pytest

from consumer import Consumer, function

PROGRAM = Path(__file__).parent / "programs" / "reused_code.c"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Consumer(tmp_path_factory.mktemp("generated"))
    project.lists(f'add_executable(reused "{PROGRAM}")\ncppbench_add(reused)', "C").configure()
    return project


@pytest.mark.parametrize("sampler", ["auto", "timer"])
def test_a_sample_belongs_to_the_block_that_held_its_address(project, sampler):
    profile = project.profile("reused", PASSES="samples", SAMPLER=sampler, SAMPLES=200)
    first, second = function(profile, "first"), function(profile, "second")
    assert first["category"] == second["category"] == "generated"
    assert first["self_samples"] > 0 and second["self_samples"] > 0
    # A third of the time comes after the last unload, and belongs to neither.
    assert first["self_share"] + second["self_share"] < 0.95
    assert [(entry["domain"], entry["guest_address"], entry["self_samples"])
            for entry in profile["generated"]["by_guest_address"]] == [("guest", 0x8000, second["self_samples"])]
