"""Counts as a user sees them, in profile.json."""

import json
import shutil
from collections import Counter

import pytest

from consumer import ROOT, Consumer, function, run
from counts_cases import PROGRAMS
from counts_generator import write_programs

SEED = 5
CASES = ["twins", "library", "same_name", "coroutines", "excluded_path", "exception_caught_without_hooks",
         "regions", "plugins", "many_contexts", "stack_overflow", f"generated_{SEED}"]


@pytest.fixture(scope="module", params=[("gcc", "g++"), ("clang-16", "clang++-16")], ids=["gcc", "clang"])
def project(request, tmp_path_factory):
    c, cxx = request.param
    if not shutil.which(cxx):
        pytest.skip(f"{cxx} is not installed")
    project = Consumer(tmp_path_factory.mktemp("counts in a profile"))
    shutil.copytree(PROGRAMS, project.source.with_name("programs"))
    project.source = project.source.with_name("programs")
    project.generated = write_programs(project.source / "generated.cpp", [SEED])[SEED]
    project.configure(f"-DCMAKE_C_COMPILER={c}", f"-DCMAKE_CXX_COMPILER={cxx}", f"-DCPPBENCH_ROOT={ROOT}",
                      "-DGENERATED=generated.cpp", f"-DPROFILED_CASES={';'.join(CASES)}")
    return project


def calls(project, case, *names, **settings):
    profile = project.profile(case, PASSES="counts", **settings)
    return [function(profile, f"app::{name}")["calls"] for name in names]


def test_one_construction_counts_once(project):
    names = ["Root::Root", "Root::~Root", "Plain::Plain", "Plain::~Plain", "Mixed::Mixed", "Mixed::~Mixed",
             "Mixed::act", "D1::run", "D2::run"]
    assert calls(project, "twins", *names) == [3, 3, 2, 2, 1, 1, 1, 1, 1]


def test_one_destruction_counts_once_past_the_limit(project):
    assert calls(project, "twins", "Plain::~Plain", "Mixed::~Mixed", MAX_CONTEXTS=1) == [2, 1]


def test_a_coroutine_counts_once(project):
    profile = project.profile("coroutines", PASSES="counts")
    assert sum(f["calls"] or 0 for f in profile["functions"] if f["name"].startswith("app::coroutine(")) == 1


def test_libraries_and_plugins(project):
    assert calls(project, "library", "in_library", "text", "library_text", "Box<int>::get") == [2, 1, 1, 2]
    profile = project.profile("plugins", PASSES="counts")
    found = [(f["name"], f["module"], f["calls"]) for f in profile["functions"] if "::plugin_" in f["name"]]
    assert sorted(found) == [("app::plugin_a()", "libplugin_a.so", 5),
                             ("app::plugin_b()", "libplugin_b.so", 2)]


def test_static_functions_of_one_name_stay_apart(project):
    profile = project.profile("same_name", PASSES="counts")
    found = {f["file"].rpartition("/")[2]: f["calls"]
             for f in profile["functions"] if "::same_name" in f["name"]}
    assert found == {"identity.cpp": 2, "shared.cpp": 1}


@pytest.mark.parametrize("case, left_out, kept", [
    ("excluded_path", "vendored", "kept"), ("exception_caught_without_hooks", "never_counted", "next")])
def test_excluded_code_has_no_count(project, case, left_out, kept):
    profile = project.profile(case, PASSES="counts")
    assert function(profile, f"app::{kept}")["calls"] == 1
    assert not [f for f in profile["functions"] if left_out in f["name"] and f["calls"] is not None]


def test_only_regions_are_counted(project):
    assert calls(project, "regions", "step") == [14]


def test_the_limit_of_contexts_is_reported(project):
    profile = project.profile("many_contexts", PASSES="counts", MAX_CONTEXTS=100)
    assert function(profile, "app::both<0>")["calls"] == 2 ** 11
    assert "more than 100 calling contexts" in json.dumps(profile["quality"])


def test_a_stack_that_only_the_hooks_overflow_fails_that_pass_alone(project):
    project.make("profile_stack_overflow", status=None, RUNS=1, WARMUP=0, SAMPLES=50, PASSES="samples,counts")
    profile = json.loads((project.report("stack_overflow") / "profile.json").read_text())
    assert profile["quality"]["samples"] > 0
    assert "stack may have overflowed" in json.dumps(profile["passes"]["counts"])


def gcov_calls(project, folder):
    sources = [project.source / "main.cpp", project.source / "generated.cpp"]
    run("g++", "-w", "-fno-inline", "-DCOVERAGE", "--coverage", "-fprofile-update=atomic", "-pthread",
        *sources, "-o", "covered", cwd=folder)
    run(folder / "covered", project.generated.case)
    report = run("gcov", "--json-format", "--stdout", *folder.glob("*generated.gcda"), cwd=folder).stdout
    return {entry["demangled_name"]: entry["execution_count"]
            for file in json.loads(report)["files"] for entry in file["functions"]
            if entry["demangled_name"].startswith("app::") and entry["execution_count"]}


def test_random_call_graph_agrees_with_its_generator_and_with_gcov(project, tmp_path):
    expected = Counter()
    for path, count in project.generated.expected_tree().items():
        expected[f"app::{path.split()[-1].lstrip('^')}(int)"] += count
    profile = project.profile(project.generated.case, PASSES="counts")
    assert {f["name"]: f["calls"] for f in profile["functions"] if f["name"].startswith("app::s")} == expected
    assert gcov_calls(project, tmp_path) == expected
