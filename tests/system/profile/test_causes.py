"""Why a program is slow: the findings, the compiler's remarks, the simulation and the callers."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from bench_checks import load_valid
from consumer import HELPER, WORKLOADS, Consumer, cppbench, function, program
from machine import require_perf

SOURCE = WORKLOADS / "causes.cpp"
PASSES = {"scalar-loop": "samples", "missing-load": "samples,simulate", "mispredicted-branch": "samples,simulate",
          "small-allocations": "samples,heap", "small-system-calls": "samples,syscalls", "contended-lock": "samples",
          "quadratic-calls": "samples,counts"}


def line_marked(mark):
    return next(number for number, text in enumerate(SOURCE.read_text().splitlines(), 1) if text.endswith("// " + mark))


def configured(folder, *options):
    project = Consumer(folder).lists(f'add_executable(causes "{SOURCE}")\ncppbench_add(causes)')
    project.configure("-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_STANDARD=17", *options)
    return project


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    require_perf(with_kernel=True)
    return configured(tmp_path_factory.mktemp("causes"))


def profile(project, rule, form, passes=None, **options):
    """The report's folder and the terminal's text. A profile is taken once."""
    name = f"{rule}-{form}-{passes}".replace(",", "-")
    text = project.build / f"{name}.txt"
    if not text.exists():
        text.write_text(cppbench("profile", "-B", project.build, "causes", "--name", name, "--runs", 1, "--warmup", 0,
                                 "--samples", 300, "--max-time", 1, "--passes", passes or PASSES[rule],
                                 "--", rule, form, **options).stdout)
    return project.report(name), text.read_text()


def printed_json(*arguments):
    return json.loads(subprocess.check_output([HELPER, *arguments, "--json"]))


@pytest.mark.parametrize("rule", PASSES)
def test_a_rule_finds_its_line_and_is_silent_once_its_advice_is_followed(project, rule):
    if "simulate" in PASSES[rule]:
        program("valgrind")
    folder, text = profile(project, rule, "slow")
    assert (rule, line_marked(rule)) in [(found["rule"], found["line"])
                                         for found in load_valid(folder / "profile.json")["findings"]]
    assert text.index(f"causes.cpp:{line_marked(rule)}") < text.rindex("Top functions")
    mended = load_valid(profile(project, rule, "mended")[0] / "profile.json")
    assert rule not in [found["rule"] for found in mended["findings"]]


def remarks_in(folder, name):
    sources = printed_json("annotate", folder, name)["sources"]
    return {line["line"]: line["remarks"] for source in sources for line in source["lines"] if "remarks" in line}


@pytest.mark.parametrize("compiler, width, reason", [
    ("g++", "16 byte vectors", "number of iterations cannot be computed"),
    ("clang++-16", "vectorization width: 4", "could not determine number of loop iterations")])
def test_hot_lines_have_the_compilers_remarks(project, tmp_path, compiler, width, reason):
    if compiler != "g++":
        project = configured(tmp_path, f"-DCMAKE_CXX_COMPILER={program(compiler)}")
    folder, _ = profile(project, "scalar-loop", "slow")
    (remark,), = remarks_in(folder, "add_one_by_one").values()
    assert reason in remark and cppbench("annotate", folder, "add_one_by_one").stdout.count(reason) == 1
    (remark,) = remarks_in(profile(project, "scalar-loop", "mended")[0], "add_in_vectors")[line_marked("vectorised")]
    assert width in remark
    remarks = remarks_in(profile(project, "quadratic-calls", "slow", "samples")[0], "find_twins")
    (remark,) = [remark for remark in remarks[line_marked("quadratic-calls")] if "inlin" in remark]
    assert "is_same_name" in remark
    if compiler != "g++" and program("valgrind"):
        assert load_valid(profile(project, "small-system-calls", "mended", "simulate")[0] / "profile.json")["simulated"]


def test_the_simulation_counts_a_region_exactly_and_says_what_it_is(project):
    program("valgrind")
    folder, text = profile(project, "missing-load", "slow")
    assert "Simulated, with 32 KiB first-level and 8 MiB last-level caches" in text
    rows = printed_json("annotate", folder, "walk")["instructions"]
    load = max(rows, key=lambda row: row["simulated"]["ll_misses"])
    assert load["simulated"]["executions"] == 1_000_000 and load["simulated"]["ll_misses"] > 500_000
    assert [row["trips"] for row in rows if "trips" in row] == [1_000_000]
    result = load_valid(folder / "profile.json")
    own = sum(row["simulated"]["executions"] for row in rows)
    assert function(result, "walk")["simulated"]["executions"] <= own < result["simulated"]["executions"] < own + 10_000


def test_without_valgrind_that_pass_alone_fails(project, tmp_path):
    for folder in filter(os.path.isdir, os.environ["PATH"].split(":")):
        for tool in Path(folder).iterdir():
            if not tool.name.startswith("valgrind") and not os.path.lexists(tmp_path / tool.name):
                (tmp_path / tool.name).symlink_to(tool)
    folder, text = profile(project, "scalar-loop", "slow", "samples,simulate", env={"PATH": str(tmp_path)})
    passes = load_valid(folder / "profile.json")["passes"]
    assert passes["samples"]["status"] == "done" and "needs Valgrind" in passes["simulate"]["reason"]
    assert "needs Valgrind" in text


def test_callers_lead_from_the_allocator_and_from_a_function_to_the_users_code(project):
    folder, _ = profile(project, "small-allocations", "slow")
    first = printed_json("callers", folder, "operator new")["user_callers"][0]
    assert "fill_rows" in first["name"] and first["allocations"] == 500_000
    assert "500,000" in cppbench("callers", folder, "operator new").stdout

    folder, _ = profile(project, "quadratic-calls", "slow")
    (caller,) = printed_json("callers", folder, "is_same_name")["callers"]
    assert "find_twins" in caller["name"] and caller["calls"] == 2500 * 2499 // 2
    assert "no function" in cppbench("callers", folder, "absent", status=2).stdout
