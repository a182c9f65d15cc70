"""Comparisons that build more than the two sides: layouts, another build tree, and the commits of a bisection."""

import json
import os
import re
import subprocess

import pytest

from bench_checks import load_valid
from consumer import HELPER, ROOT, Consumer, cppbench, run
from project_cases import snapshot

LISTS = """
    add_library(part SHARED part.c)
    add_executable(placed placed.c)
    target_link_libraries(placed PRIVATE part)
    cppbench_add(placed ARGS places.log)
    add_executable(napper napper.c)
    cppbench_add(napper)
    """

PLACED = """
    #include <stdint.h>
    #include <stdio.h>
    #include <time.h>
    void* part(void);
    int main(int argc, char** argv) {
      FILE* log = fopen(argv[1], "a");
      fprintf(log, "%d %lu %lu\\n", WORK, (uintptr_t)main % 4096, (uintptr_t)part() % 4096);
      while (clock() < WORK * CLOCKS_PER_SEC / 1000) for (volatile int i = 0; i < 20000; ++i) continue;
    }
    """


def git(folder, *arguments):
    identity = {f"GIT_{who}_{what}": "t@example.org" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    return run("git", *arguments, cwd=folder, env={**identity, "GIT_CONFIG_GLOBAL": os.devnull}).stdout


def napper(microseconds, note):
    return f"""
        #include <unistd.h>
        int steady(void) {{ return usleep(1000); }}
        int nap(void) {{ return usleep({microseconds}); }}  // {note}
        int main(void) {{ return steady() + nap(); }}
        """


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Commit 5 is the first slow one, and commit 3 does not build."""
    project = Consumer(tmp_path_factory.mktemp("other-builds"))
    project.lists(LISTS, languages="C").write("placed.c", PLACED)
    project.write("part.c", "static void inner(void) {}\nvoid* part(void) { return inner; }")
    git(project.source, "init")
    project.commits = []
    for number in range(7):
        project.write("napper.c", napper("broken" if number == 3 else 40000 if number >= 5 else 2000, number))
        git(project.source, "add", ".")
        git(project.source, "commit", "-m", f"Change {number}")
        project.commits.append(git(project.source, "rev-parse", "HEAD").strip())
    project.configure("-DCMAKE_C_FLAGS=-DWORK=21")
    return project


def test_another_build_tree_is_compared_in_many_layouts(project):
    other = Consumer(project.source.parent)
    other.build = project.build.with_name("other")
    other.configure("-DCMAKE_C_FLAGS=-DWORK=20")
    cppbench("bench", "-B", project.build, "placed", "--against", other.build, "--runs", 16, "--warmup", 1,
             "--gate", "time", "--max-regression", 5, status=None)
    result = load_valid(project.report("placed") / "bench.json")
    assert "-DWORK=20" in result["comparison"]["baseline"]["build"]["flags"]
    runs = [line.split() for line in (project.source / "places.log").read_text().splitlines()]
    for side in ("20", "21"):
        for column in (1, 2):
            assert len({fields[column] for fields in runs if fields[0] == side}) >= result["comparison"]["layouts"]
    # Links that a busy machine makes slow are spent only on a verdict that needs them.
    assert result["comparison"]["layouts"] == 16 or result["comparison"]["verdict"] in ("same", "inconclusive")


@pytest.mark.parametrize("flags, cause", [
    (["--against", "."], "configured build tree"), (["--against", "build"], "another build tree"),
    (["--against", "build", "--baseline", "HEAD"], "contradict")])
def test_a_bad_other_tree_is_named(project, flags, cause):
    assert cause in cppbench("bench", "-B", "build", "placed", *flags, cwd=project.build.parent, status=2).stdout


def test_bisect_finds_the_commit_steps_over_a_broken_one_and_explains(project):
    project.write("napper.c", "An edit that does not compile yet.")
    before = snapshot(project.source)
    found = json.loads(subprocess.check_output(
        [HELPER, "bisect", "-B", project.build, f"{project.commits[0]}..HEAD", "napper", "--json", "--runs", "12",
         "--max-time", "0.3"]))
    assert found["first_bad"] == project.commits[5] and found["suspects"] == [project.commits[5]]
    assert {"commit": project.commits[3], "verdict": "skipped", "ratio": None} in found["steps"]
    assert snapshot(project.source) == before
    git(project.source, "checkout", "napper.c")
    waits = load_valid(project.report("napper-bisect") / "diff.json")["waits"]
    assert [change["name"] for change in waits if change["code_changed"]] == ["nap"]


@pytest.mark.parametrize("commits, status, cause", [
    ("HEAD..HEAD~1", 2, "does not come before"), ("HEAD", 2, "takes a range"),
    ("HEAD~1..HEAD", 1, "not clearly worse")])
def test_bisect_blames_nobody_without_a_regression(project, commits, status, cause):
    assert cause in cppbench("bisect", "-B", project.build, commits, "napper", "--runs", 7, status=status).stdout


def test_the_github_recipe_charges_a_pull_request_with_its_own_change_only(project, tmp_path):
    """The target branch became slow after the pull request left it, and the checkout is their merge."""
    upstream = tmp_path / "upstream"
    run("git", "clone", project.source, upstream)
    git(upstream, "checkout", "-b", "request", project.commits[0])
    git(upstream, "commit", "--allow-empty", "-m", "A harmless change")
    git(upstream, "checkout", "-b", "merged", project.commits[-1])
    git(upstream, "merge", "--no-ff", "-m", "Merge the request", "request")

    recipe = (ROOT / "docs" / "gate.md").read_text().split("### GitHub Actions")[1].split("```")[1]
    depth, = re.findall(r"fetch-depth: (\d+)", recipe)
    baseline, = re.findall(r"CPPBENCH_BASELINE: (\S+)", recipe)
    runner = Consumer(tmp_path)
    run("git", "clone", "--depth", depth, upstream.as_uri(), runner.source)
    runner.build = runner.source / "build"
    runner.configure("-DCMAKE_C_FLAGS=-DWORK=1")
    for command in re.findall(r"- run: (.*)", recipe):
        run("sh", "-c", command, cwd=runner.source,
            env={"CPPBENCH_BASELINE": baseline, "CPPBENCH_RUNS": "3", "CPPBENCH_WARMUP": "0"})
    comparison = load_valid(runner.report("napper") / "bench.json")["comparison"]
    assert comparison["baseline"]["build"]["commit"] == project.commits[-1]
