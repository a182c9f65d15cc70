"""PARAMETER, METRIC, and the reports of a benchmark with cases."""

import json
import shutil

import pytest

from bench_checks import PROGRAMS, load_valid, render_markdown, table_rows
from consumer import Consumer, cppbench

QUICK = ["--runs", "12", "--warmup", "0", "--samples", "50", "--max-time", "1"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Consumer(tmp_path_factory.mktemp("parameters")).lists("""
        add_executable(figures figures.c)
        add_executable(larger figures.c)
        target_compile_definitions(larger PRIVATE EXTRA=10)
        add_executable(square square.c)
        cppbench_add(larger NAME sizes COMPARE figures ARGS {n} PARAMETER n 20 1000 2000 GATE size rate
                     METRIC size "size ([0-9]+)" METRIC rate "rate ([0-9.e+]+)" HIGHER_IS_BETTER)
        cppbench_add(square ARGS {n} PARAMETER n 50 100 200 MAX_EXPONENT 1.3)
        """, "C")
    project.write("figures.c", (PROGRAMS / "figures.c").read_text()).write("square.c", """
        #include <stdlib.h>
        #include <unistd.h>
        int main(int argc, char** argv) { return usleep(2 * atoi(argv[1]) * atoi(argv[1])); }
        """).configure()
    return project


def bench(project, name, *options, **run_options):
    return cppbench("bench", "-B", project.build, name, *QUICK, *options, **run_options).stdout


def cases(project, name):
    listed = load_valid(project.report(name) / "cases.json")["cases"]
    return {case["name"]: project.report(name) / case["folder"] for case in listed}


def test_each_case_has_its_verdict_and_only_the_failed_one_is_profiled(project, tmp_path):
    output = bench(project, "sizes", status=1)
    assert "n=20: The rise in size is at least 50.0%" in output and "n=20: The fall in rate" in output
    folders = cases(project, "sizes")
    assert {name: load_valid(folder / "bench.json")["gate"]["failed_metrics"] for name, folder in folders.items()} == {
        "n=20": ["size", "rate"], "n=1000": [], "n=2000": []}
    assert [name for name, folder in folders.items() if (folder / "profile.json").exists()] == ["n=20"]
    assert {metric["name"]: metric["value"] for metric in
            load_valid(folders["n=1000"] / "history.json")["entries"][-1]["metrics"]}["size"] == 1010
    assert table_rows(render_markdown((project.report("sizes") / "summary.md").read_text()))[1][0] == "n=20"

    cppbench("export", project.report("sizes"), "--format", "bencher", "-o", tmp_path / "out.json")
    exported = json.loads((tmp_path / "out.json").read_text())
    assert {name: measures["size"]["value"] for name, measures in exported.items()
            } == {"sizes/n=20": 30, "sizes/n=1000": 1010, "sizes/n=2000": 2010}


def test_a_quadratic_fails_without_a_baseline(project):
    assert "MAX_EXPONENT is 1.3" in bench(project, "square", status=1)
    (scaling,) = load_valid(project.report("square") / "cases.json")["scaling"]
    assert scaling["parameter"] == "n" and 1.3 < scaling["ci_low"] <= scaling["exponent"] <= scaling["ci_high"]
    assert 'aria-label="Time against n"' in (project.report("square") / "report.html").read_text()


def test_a_case_that_crashes_fails_the_benchmark_and_the_others_are_measured(project, tmp_path):
    output = bench(project, "figures", "--name", "odd", "--parameter", "n=1,-1,<b>&|`", "--", "{n}", status=2)
    assert "SIGABRT" in output
    assert [(folder / "bench.json").exists() for folder in cases(project, "odd").values()] == [True, False, True]
    assert "<b>&" not in (project.report("odd") / "report.html").read_text()
    assert "n=-1" in cppbench("export", project.report("odd"), "--format", "hyperfine", "-o", tmp_path / "out",
                              status=2).stdout


def test_shards_share_out_the_cases_and_the_summary_joins_them(project, tmp_path):
    for shard in (1, 2, 3):
        bench(project, "figures", "--name", "split", "--parameter", "n=1,2,3,4", "--shard", f"{shard}/3", "--", "{n}")
        shutil.copytree(project.report("split"), tmp_path / str(shard) / "split")
    rows = table_rows(render_markdown(cppbench("summary", tmp_path).stdout))
    assert sorted(row[0] for row in rows if row[0].startswith(("n=", "split"))) == ["n=1", "n=2", "n=3", "n=4", "split"]
    assert "shard 3/3 are missing" in cppbench("summary", tmp_path / "1", tmp_path / "2").stdout


@pytest.mark.parametrize("options, cause", [
    (["--metric", "size=absent ([0-9]+)"], "size 20"),
    (["--metric", "time=size ([0-9]+)"], "name of another metric"),
    (["--gate", "sice"], "GATE names sice"),
    (["--max-exponent", "2"], "MAX_EXPONENT needs cases"),
    (["--parameter", "n=1,2", "--cases", "absent"], "matches none of the 2 cases"),
])
def test_a_mistake_is_named(project, options, cause):
    arguments = "{n}" if "--parameter" in options else "20"
    assert cause in bench(project, "figures", *options, "--", arguments, status=2)
