"""Comparisons and the gate, end to end. The injected slowdown is so large that noise cannot hide it."""

import base64
import io
import json
import os
import subprocess
import tarfile
import xml.etree.ElementTree as ElementTree

import pytest

from bench_checks import PROGRAMS, load_valid, render_markdown, table_rows
from consumer import HELPER, Consumer, cppbench, run

STAGES = (PROGRAMS / "stages.c").read_text()
CULPRIT_LINE = STAGES[:STAGES.index("static unsigned checksum_block")].count("\n") + 1
BRIEF = {"RUNS": 24, "WARMUP": 0, "SAMPLES": 500}


def settings(**values):
    return {f"CPPBENCH_{name}": str(value) for name, value in {**BRIEF, **values}.items()}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Consumer(tmp_path_factory.mktemp("gate"))
    project.write("stages.c", STAGES)
    project.write("narrowed.c", """
        #include <cppbench/cppbench.h>
        #include <unistd.h>
        int main(void) { CPPBENCH_START(); CPPBENCH_STOP(); return usleep(40000); }
        """)
    project.lists(f"""
        foreach(rounds 2 150)
          add_executable(stages${{rounds}} stages.c)
          target_compile_definitions(stages${{rounds}} PRIVATE CHECKSUM_ROUNDS=${{rounds}})
        endforeach()
        cppbench_add(stages150 NAME slower COMPARE stages2)
        cppbench_add(stages2 NAME faster COMPARE stages150)
        cppbench_add(stages150 NAME budget MAX_MEDIAN 1ms)

        add_library(witness_library SHARED "{PROGRAMS}/witness_library.c")
        target_link_libraries(witness_library PRIVATE ${{CMAKE_DL_LIBS}})
        foreach(side w witness_with_a_long_name)
          add_executable(${{side}} "{PROGRAMS}/witness.c")
          target_compile_definitions(${{side}} PRIVATE SIDE="${{side}}")
          target_link_libraries(${{side}} PRIVATE witness_library)
        endforeach()
        cppbench_add(w ARGS witness.log COMPARE witness_with_a_long_name MAX_REGRESSION 900)

        add_executable(empty "{PROGRAMS}/actor.c")
        add_executable(empty_too "{PROGRAMS}/actor.c")
        cppbench_add(empty COMPARE empty_too)
        add_executable(narrowed narrowed.c)
        cppbench_add(narrowed COMPARE empty MAX_REGRESSION 1000000)
        """, languages="C").configure()
    return project


@pytest.fixture(scope="module")
def failed_test(project):
    """The output of CTest for the slower benchmark, run as for a dashboard."""
    (project.build / "DartConfiguration.tcl").write_text("")
    (project.build / "steps.md").write_text("an earlier step")
    result = run("ctest", "-L", "bench", "-R", "slower", "-T", "Test", "--output-junit", "junit.xml",
                 cwd=project.build, status=None,
                 env={**settings(), "GITHUB_STEP_SUMMARY": str(project.build / "steps.md")})
    assert result.returncode != 0
    return ElementTree.parse(project.build / "junit.xml").find(".//system-out").text


def test_a_slowdown_fails_with_the_result_on_the_first_line(project, failed_test):
    assert failed_test.splitlines()[0].startswith("slower: slower, ")
    assert failed_test.splitlines()[0].endswith("gate FAILED")
    result = load_valid(project.report("slower") / "bench.json")
    comparison = result["comparison"]
    assert 1.05 < comparison["ci_low"] <= comparison["ratio"] <= comparison["ci_high"]
    assert comparison["cpu_time"]["verdict"] == "slower" and comparison["max_rss"]["ratio"] < 1.5
    assert len(comparison["baseline"]["samples_ns"]) == len(comparison["baseline_first"]) == 24
    assert load_valid(project.report("slower") / "history.json")["entries"][0]["gate"] == "failed"


def test_the_failure_names_the_function(project, failed_test):
    assert "checksum_block" in failed_test and f"stages.c:{CULPRIT_LINE}" in failed_test
    report = project.report("slower")
    by_command = json.loads(subprocess.check_output([HELPER, "diff", "--json", report / "baseline", report]))
    for diff in [load_valid(report / "diff.json"), by_command]:
        assert diff["time"][0]["name"].startswith("checksum_block")
        assert [(c["line"], c["before"]["calls"], c["after"]["calls"]) for c in diff["calls"]] == [
            (CULPRIT_LINE, 2, 150)]


@pytest.mark.usefixtures("failed_test")
def test_cdash_gets_measurements_and_files(project):
    results = ElementTree.parse(next(project.build.glob("Testing/*/Test.xml")))
    values = {item.get("name"): item.findtext("Value") for item in results.iter("NamedMeasurement")}
    result = load_valid(project.report("slower") / "bench.json")
    assert float(values["median_ns"]) == result["summary"]["median_ns"]
    assert float(values["ratio"]) == result["comparison"]["ratio"] and values["verdict"] == "slower"
    with tarfile.open(fileobj=io.BytesIO(base64.b64decode(values["report.html"]))) as attached:
        page = attached.extractfile("report.html").read()
    assert page == (project.report("slower") / "report.html").read_bytes()


@pytest.mark.usefixtures("failed_test")
def test_the_step_summary_is_appended_to(project):
    summary = (project.report("slower") / "summary.md").read_text()
    assert (project.build / "steps.md").read_text() == "an earlier step\n" + summary
    page = render_markdown(summary)
    assert "gate FAILED" in page.findtext("h3")
    assert ["+148", "2", "150"] in [row[:3] for row in table_rows(page)]
    assert "Hot spots" in [heading.text for heading in page.iter("h4")]


def test_a_speedup_passes(project):
    assert project.bench("faster", **BRIEF)["comparison"]["verdict"] == "faster"


def test_a_budget_fails_and_a_later_pass_clears_the_failure(project):
    output = cppbench("bench", "-B", project.build, "budget", env=settings(RUNS=3), status=1).stdout
    assert "MAX_MEDIAN is 1.00 ms" in output and "checksum_block" in output
    assert project.bench("budget", MAX_MEDIAN="50s")["gate"]["status"] == "passed"


def test_the_sides_have_equal_surroundings_and_fresh_code(project):
    comparison = project.bench("w", RUNS=30)["comparison"]
    runs = [line.split() for line in (project.source / "witness.log").read_text().splitlines()]
    pairs = list(zip(runs[::2], runs[1::2]))
    assert [first[0] != "w" for first, _ in pairs] == comparison["baseline_first"]
    assert len(set(comparison["baseline_first"])) == 2
    assert all(first[0] != second[0] and first[1:3] == second[1:3] for first, second in pairs)
    assert len({environment for _, _, environment, _, _ in runs}) > 3
    own = [fields for fields in runs if fields[0] == "w"]
    assert all(earlier[3] != later[3] for earlier, later in zip(own, own[1:]))
    assert all(earlier[4] != later[4] for earlier, later in zip(runs, runs[1:]))
    assert project.bench("w")["build"]["id"] == project.bench("w")["build"]["id"]
    assert not list(project.build.rglob("*.fresh"))


@pytest.mark.parametrize("pairs", [1, 3])
def test_two_empty_programs_and_too_few_pairs_get_no_verdict(project, pairs):
    assert "No slowdown could be ruled out" in project.make("bench_empty", RUNS=pairs).stdout
    assert load_valid(project.report("empty") / "bench.json")["comparison"]["verdict"] == "inconclusive"


def test_a_region_is_not_held_against_a_whole_main(project):
    result = project.bench("narrowed", RUNS=16)
    assert result["narrowed"] and result["comparison"]["verdict"] == "slower"
    assert any("Only one side" in warning for warning in result["warnings"])


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A revision that does not build, a fast one, and over them an uncommitted slowdown and a new target."""
    project = Consumer(tmp_path_factory.mktemp("revisions"))
    identity = {f"GIT_{who}_{what}": "t@example.org"
                for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}

    def git(*arguments):
        run("git", *arguments, cwd=project.source, env={**identity, "GIT_CONFIG_GLOBAL": os.devnull})

    lists = "add_executable(stages stages.c)\ncppbench_add(stages)\n"
    project.lists(lists, languages="C")
    git("init")
    for tag, head in [("broken", "#error this revision is broken"), ("fast", "#define CHECKSUM_ROUNDS 2")]:
        project.write("stages.c", f"{head}\n{STAGES}")
        git("add", ".")
        git("commit", "-m", tag)
        git("tag", tag)
    project.write("stages.c", f"#define CHECKSUM_ROUNDS 150\n\n\n{STAGES}")
    project.lists(lists + f'add_executable(novel "{PROGRAMS}/actor.c")\ncppbench_add(novel)', languages="C")
    project.configure()
    return project


def bench_against(project, revision, name, status):
    return cppbench("bench", "--ctest", "-B", project.build, name, env=settings(BASELINE=revision),
                    status=status).stdout


def test_a_slowdown_against_a_revision_fails_and_is_explained(repository):
    output = bench_against(repository, "fast", "stages", status=1)
    assert "against fast" in output and f"stages.c:{CULPRIT_LINE + 3}" in output
    result = load_valid(repository.report("stages") / "bench.json")
    assert result["comparison"]["verdict"] == "slower" and result["build"]["uncommitted_changes"]
    assert result["comparison"]["baseline"]["build"]["commit"] == result["build"]["commit"]
    assert len(load_valid(repository.report("stages") / "diff.json")["calls"]) == 1

    assert repository.bench("stages")["comparison"] is None
    assert not {"diff.json", "baseline"} & set(os.listdir(repository.report("stages")))


@pytest.mark.parametrize("revision, cause", [("absent", "absent"), ("broken", "this revision is broken")])
def test_a_baseline_that_cannot_run_is_never_a_pass(repository, revision, cause):
    assert cause in bench_against(repository, revision, "stages", status=2)


def test_a_new_benchmark_says_that_it_has_no_baseline(repository):
    output = bench_against(repository, "fast", "novel", status=0)
    assert "no baseline" in output.splitlines()[0]
    result = load_valid(repository.report("novel") / "bench.json")
    assert result["comparison"] is None and result["gate"]["missing_baseline"].startswith("fast")
