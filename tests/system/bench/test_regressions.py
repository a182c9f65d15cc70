"""Each kind of regression fails the gate under its own name, and is explained. No work escapes the measurement."""

import xml.etree.ElementTree as ElementTree

import pytest

from bench_checks import PROGRAMS, load_valid
from consumer import Consumer, cppbench, run
from machine import require_perf


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Consumer(tmp_path_factory.mktemp("regressions"))
    project.lists(f"""
        foreach(worse 0 1)
          add_executable(side${{worse}} "{PROGRAMS}/regressions.c")
          target_compile_definitions(side${{worse}} PRIVATE WORSE=${{worse}})
        endforeach()
        foreach(kind startup tail memory cpu threads cache plain)
          cppbench_add(side1 NAME ${{kind}} COMPARE side0 ENVIRONMENT KIND=${{kind}})
        endforeach()
        foreach(kind daemon fork)
          cppbench_add(side0 NAME ${{kind}} ENVIRONMENT KIND=${{kind}})
        endforeach()
        """, languages="C").configure()
    return project


def bench(project, name, *flags, runs=16, status=1):
    return cppbench("bench", "-B", project.build, name, "--runs", runs, "--max-time", "0.3", *flags,
                    status=status).stdout


def failed_metrics(project, name):
    return load_valid(project.report(name) / "bench.json")["gate"]["failed_metrics"]


@pytest.mark.parametrize("kind, runs, table, culprit", [
    ("startup", 16, "waits", "load_tables"), ("tail", 60, "waits", "sometimes_retry"),
    ("cpu", 16, "time", "poll_eagerly"), ("memory", 16, "time", "fill_pool")])
def test_a_regression_fails_and_is_explained_by_its_own_metric(project, kind, runs, table, culprit):
    require_perf()
    # The machine's load may blur the other metrics, and the rulings on all together have unit tests.
    headline = bench(project, kind, "--gate", kind, runs=runs).split(f"{kind}: ")[1].splitlines()[0]
    assert headline.endswith(f"gate FAILED on {kind}")
    assert load_valid(project.report(kind) / "diff.json")[table][0]["name"].startswith(culprit)


def test_more_than_time_is_gated_unless_gate_says_otherwise(project):
    bench(project, "startup")
    assert "startup" in failed_metrics(project, "startup")
    bench(project, "startup", "--gate", "time", "--max-regression", 200, status=0)


def test_threads_that_only_wait_are_not_blamed(project):
    require_perf()
    bench(project, "threads")
    waits = load_valid(project.report("threads") / "diff.json")["waits"]
    growth = {change["name"]: change["after"]["wait_ns"] - (change["before"] or {"wait_ns": 0})["wait_ns"]
              for change in waits if change["after"]}
    assert waits[0]["name"] == "fetch_block" and growth.get("idle_worker", 0) < growth["fetch_block"] / 2


def test_a_side_does_not_profit_from_the_others_cache(project):
    assert "index.cache" in bench(project, "cache", runs=10)
    assert failed_metrics(project, "cache")[0] == "time"
    assert [file.name for file in project.source.glob("*index*")] == ["index.cache"]
    # A later command finds the cache there from the start.
    assert "Measuring again" not in bench(project, "cache", runs=10)


@pytest.mark.parametrize("kind", ["daemon", "fork"])
def test_a_program_that_goes_on_after_its_exit_gets_no_time(project, kind):
    assert "still running" in bench(project, kind, runs=3, status=2)
    assert not (project.report(kind) / "bench.json").exists()


def test_undecided_is_said_everywhere_and_fails_on_request(project):
    run("ctest", "-R", "plain", "--output-junit", "junit.xml", cwd=project.build, env={"CPPBENCH_RUNS": "3"})
    cause = "RUNS allowed only 3 pairs"
    assert cause in ElementTree.parse(project.build / "junit.xml").find(".//system-out").text.splitlines()[0]
    assert "undecided" in (project.report("plain") / "summary.md").read_text()
    assert "undecided" in cppbench("summary", project.report("plain")).stdout
    assert cause in bench(project, "plain", "--undecided", "fail", runs=3)
