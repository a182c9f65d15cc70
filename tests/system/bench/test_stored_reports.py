"""Exports, summaries and differences, of a report folder of format 1 that every release must open."""

import json
import os
import shutil
import statistics
from pathlib import Path

import pytest

from bench_checks import STORED_REPORT, load_valid, render_markdown, table_rows
from consumer import cppbench, run

COMPARE_PY = Path("/usr/share/benchmark/compare.py")
AWKWARD = "operator|<a`b>*(x_y_z)* ~~[l](u)~~ \\| &amp; </td>"
STORED = load_valid(STORED_REPORT / "bench.json")


def changed_copy(folder, change, file="bench.json"):
    shutil.copytree(STORED_REPORT, folder, dirs_exist_ok=True)
    data = json.loads((folder / file).read_text())
    change(data)
    (folder / file).write_text(json.dumps(data))
    return folder


def export(folder, form, output):
    cppbench("export", folder, "--format", form, "-o", output)
    return json.loads(output.read_text())


def as_one_run(result):
    result.update(name="once", comparison=None, samples_ns=result["samples_ns"][:1],
                  runs={name: values[:1] for name, values in result["runs"].items()})
    result["summary"].update(runs=1, ci_low_ns=None, ci_high_ns=None, stddev_ns=None)


@pytest.mark.skipif(not COMPARE_PY.exists(), reason="needs libbenchmark-tools")
def test_google_benchmark_is_read_by_compare_py(tmp_path):
    export(changed_copy(tmp_path / "old", lambda r: r.update(r["comparison"]["baseline"])),
           "google-benchmark", tmp_path / "old.json")
    export(STORED_REPORT, "google-benchmark", tmp_path / "new.json")
    run("/usr/bin/python3", COMPARE_PY, "--dump_to_json", "diff.json", "benchmarks", "old.json", "new.json",
        cwd=tmp_path)
    rows = {row["name"]: row for row in json.loads((tmp_path / "diff.json").read_text())}
    assert [m["real_time_other"] for m in rows["stages"]["measurements"]] == STORED["samples_ns"]
    assert rows["stages"]["utest"]["time_pvalue"] < 0.01
    ratio = STORED["summary"]["median_ns"] / STORED["comparison"]["baseline"]["summary"]["median_ns"]
    assert rows["stages_median"]["measurements"][0]["time"] == pytest.approx(ratio - 1)


@pytest.mark.skipif(not shutil.which("hyperfine"), reason="needs hyperfine")
def test_hyperfine_has_the_keys_and_types_of_the_real_one(tmp_path):
    run("hyperfine", "-N", "--runs", "2", "--export-json", tmp_path / "real.json", "true")
    real = json.loads((tmp_path / "real.json").read_text())["results"][0]
    real.pop("memory_usage_byte", None)  # since hyperfine 1.19
    candidate, baseline = export(STORED_REPORT, "hyperfine", tmp_path / "ours.json")["results"]
    for result in (candidate, baseline):
        assert {key: type(value) for key, value in result.items()} == {k: type(v) for k, v in real.items()}
        assert result["mean"] == pytest.approx(statistics.mean(result["times"]))
        assert result["stddev"] == pytest.approx(statistics.stdev(result["times"]))
    assert candidate["times"] == [sample / 1e9 for sample in STORED["samples_ns"]]


def test_bencher_and_the_github_action_get_numbers_and_no_nulls(tmp_path):
    shutil.copytree(STORED_REPORT, tmp_path / "reports" / "stages")
    changed_copy(tmp_path / "reports" / "once", as_one_run)
    summary = STORED["summary"]

    benchmarks = export(tmp_path / "reports", "bencher", tmp_path / "bmf.json")
    assert benchmarks["stages"]["latency"] == {
        "value": summary["median_ns"], "lower_value": summary["ci_low_ns"],
        "upper_value": summary["ci_high_ns"]}
    assert benchmarks["once"] == {
        "latency": {"value": summary["median_ns"]}, "peak-memory": {"value": summary["max_rss_bytes"]}}

    rows = export(tmp_path / "reports", "github-action-benchmark", tmp_path / "action.json")
    assert [(row["name"], row["unit"], row["value"]) for row in rows if row["name"].startswith("stages")] == [
        ("stages", "ns", summary["median_ns"]), ("stages peak memory", "bytes", summary["max_rss_bytes"])]
    assert all(isinstance(row[key], str) for row in rows for key in row.keys() - {"value"})
    assert all(row.keys() <= {"name", "unit", "value", "range", "extra"} for row in rows)


def test_the_stored_profile_can_be_exported(tmp_path):
    cppbench("export", STORED_REPORT, "--format", "folded", "-o", tmp_path / "folded")
    assert "checksum_block" in (tmp_path / "folded").read_text()


@pytest.mark.parametrize("change, cause", [
    (lambda result: result.update(format=2), "format 2"),
    (lambda result: result["summary"].pop("median_ns"), "/summary/median_ns is missing"),
    (lambda result: result["comparison"].update(verdict="worse"), '/comparison/verdict cannot be "worse"'),
    (lambda result: result["samples_ns"].pop(), "lists values for"),
])
def test_a_damaged_result_is_refused_and_the_output_is_kept(tmp_path, change, cause):
    output = tmp_path / "out.json"
    output.write_text("earlier")
    folder = changed_copy(tmp_path / "report", change)
    assert cause in cppbench("export", folder, "--format", "hyperfine", "-o", output, status=2).stdout
    assert output.read_text() == "earlier"


def test_wrong_requests_say_what_to_do(tmp_path):
    def refusal(*arguments):
        return cppbench(*arguments, status=2).stdout

    output = ["-o", tmp_path / "out"]
    assert "Choose one of: bencher" in refusal("export", STORED_REPORT, "--format", "csv", *output)
    assert "no bench.json" in refusal("export", tmp_path, "--format", "bencher", *output)
    assert "no profile.json" in refusal("diff", STORED_REPORT, tmp_path)
    twin = shutil.copytree(STORED_REPORT, tmp_path / "twin")
    assert "second result" in refusal("export", STORED_REPORT, twin, "--format", "bencher", *output)
    assert not (tmp_path / "out").exists()


def test_machines_combine_into_one_summary_and_names_stay_text(tmp_path):
    def on_another_machine(result):
        result["machine"]["name"] = AWKWARD
        result["gate"].update(status="none", findings=[])
        result.update(name=AWKWARD + "\n", comparison=None)

    changed_copy(tmp_path / "arm" / "reports" / "stages", on_another_machine)
    changed_copy(tmp_path / "x86" / "stages", lambda diff: diff["time"][0].update(name=AWKWARD), "diff.json")
    steps = tmp_path / "steps.md"
    text = cppbench("summary", tmp_path, tmp_path / "x86", env={"GITHUB_STEP_SUMMARY": str(steps)}).stdout
    assert steps.read_text() == text
    page = render_markdown(text)
    assert page.findtext("h2") == "Benchmarks: 1 of 2 failed a gate"
    _, other, stored, _, culprit, *_ = table_rows(page)
    assert other[0] == AWKWARD + "\\x0a" and other[1].startswith(AWKWARD + ", ") and other[-1] == ""
    assert stored[0] == "stages" and stored[-2:] == ["slower", "❌ failed"]
    assert culprit[3] == AWKWARD


def test_a_full_step_summary_is_left_alone(tmp_path):
    steps = tmp_path / "steps.md"
    steps.write_text("x" * (2**20 - 10))
    result = cppbench("summary", STORED_REPORT, "-o", os.devnull, env={"GITHUB_STEP_SUMMARY": str(steps)})
    assert "1 MiB" in result.stdout and steps.stat().st_size == 2**20 - 10


def test_diff_names_functions_and_gives_stored_timings_no_verdict(tmp_path):
    page = tmp_path / "diff.html"
    assert "checksum_block" in cppbench("diff", STORED_REPORT / "baseline", STORED_REPORT, "-o", page).stdout
    assert "checksum_block" in page.read_text()
    output = cppbench("diff", STORED_REPORT, STORED_REPORT).stdout
    assert "carry no verdict" in output and "No function's time changed" in output


def test_diff_says_what_it_could_not_compare(tmp_path):
    unsampled = changed_copy(tmp_path, lambda profile: profile["quality"].update(samples=0, warnings=["doubtful"]),
                             "profile.json")
    output = cppbench("diff", unsampled, STORED_REPORT).stdout
    assert "Times were not compared" in output and "doubtful" in output


STORED_CASES = STORED_REPORT.with_name("format-1-cases")
CASE_NAMES = [f"{loop}/n={size}" for loop in ("hash", "unique") for size in (100, 400, 1600)]


def test_a_folder_with_cases_opens_whole():
    listed = load_valid(STORED_CASES / "cases.json")["cases"]
    assert [load_valid(STORED_CASES / case["folder"] / "bench.json")["name"] for case in listed] == CASE_NAMES
    summary = cppbench("summary", STORED_CASES, status=None).stdout
    assert "MAX_EXPONENT is 1.5" in summary.replace("\\", "")
    assert set(CASE_NAMES) <= {row[0] for row in table_rows(render_markdown(summary))}
    profiled = STORED_CASES / listed[-1]["folder"]
    assert "in one iteration" in cppbench("diff", profiled, profiled).stdout
    assert "whole run" in cppbench("diff", STORED_REPORT, profiled, status=2).stdout


@pytest.mark.skipif(not COMPARE_PY.exists(), reason="needs libbenchmark-tools")
def test_compare_py_reads_every_case(tmp_path):
    export(STORED_CASES, "google-benchmark", tmp_path / "cases.json")
    run("/usr/bin/python3", COMPARE_PY, "--dump_to_json", "diff.json", "benchmarks", "cases.json", "cases.json",
        cwd=tmp_path)
    rows = {row["name"]: row for row in json.loads((tmp_path / "diff.json").read_text())}
    for case in load_valid(STORED_CASES / "cases.json")["cases"]:
        samples = load_valid(STORED_CASES / case["folder"] / "bench.json")["samples_ns"]
        assert [measurement["real_time"] for measurement in rows[case["name"]]["measurements"]] == samples
