"""Cases, GATE allocations, MAX_ALLOCATIONS, and the function that a failed gate or a diff names."""

import re

from bench_checks import load_valid
from consumer import cppbench
from heap_checks import MIB, users


def stored(folder, name):
    return load_valid(folder / f"{name}.json")


def case_folders(project, name):
    report = project.report(name)
    return {case["name"]: report / case["folder"] for case in stored(report, "cases")["cases"]}


def test_a_case_has_the_figures_of_one_iteration(project):
    project.make("profile_lean_loops", PASSES="heap", RUNS=1, MAX_TIME=0.2)
    three, draw = (stored(case_folders(project, "lean_loops")[name], "profile") for name in ("three", "draw"))
    assert [three["heap"][figure] for figure in ("allocations", "allocated_bytes", "peak_bytes", "leaked_bytes")] == [
        3, 350, 350, 0]
    assert users(three, "allocations") == {"makes_three": 3}
    assert draw["heap"]["allocations"] == 0


def test_a_region_that_never_allocates_passes(project):
    result = project.bench("lean_region", MAX_ALLOCATIONS=0)
    assert (result["gate"]["status"], result["runs"]["allocations"]) == ("passed", [0, 0, 0])


def test_a_region_that_allocates_fails_with_the_stack(project):
    output = project.make("bench_grown_region", status=1, MAX_ALLOCATIONS=0, RUNS=2).stdout
    assert "The marked regions make 100 allocations, and MAX_ALLOCATIONS is 0." in output
    assert re.search(r"100 of 4\.00 KiB in makes_a_label\(\) +growth.cpp:\d+\n +from draws\(\).*\n +from main", output)
    assert stored(project.report("grown_region"), "bench")["gate"]["failed_metrics"] == ["allocations"]


def test_a_loop_is_held_against_the_budget_and_the_baseline(project):
    for name, settings in (("grown_loops", {"MAX_ALLOCATIONS": 1}), ("compared_loops", {"GATE": "allocations"})):
        project.make(f"bench_{name}", status=1, RUNS=2, MAX_TIME=0.2, **settings)
    failed = {name: [case for case, folder in case_folders(project, name).items()
                     if stored(folder, "bench")["gate"]["status"] == "failed"]
              for name in ("grown_loops", "compared_loops")}
    assert failed == {"grown_loops": ["three"], "compared_loops": ["draw"]}


def test_one_pair_decides_on_allocations(project):
    output = project.make("bench_compared_region", status=1, GATE="allocations", RUNS=1).stdout
    assert "The allocations rose from 0 to 100" in output
    [change] = stored(project.report("compared_region"), "diff")["heap"]
    assert (change["name"], change["after"]["heap"]["allocations"]) == ("makes_a_label()", 100)


def test_a_failed_memory_gate_and_a_diff_name_the_function_whose_bytes_grew(project):
    output = project.make("bench_compared_whole", status=1, GATE="memory", RUNS=10, MAX_TIME=1).stdout
    report = project.report("compared_whole")
    first = stored(report, "diff")["heap"][0]
    assert [first[side]["heap"]["peak_bytes"] for side in ("before", "after")] == [8 * MIB, 48 * MIB]
    for text in (output, (report / "summary.md").read_text(), cppbench("diff", report / "baseline", report).stdout):
        assert re.search(r"\+40\.0 MiB.*fills_a_cache", text)
