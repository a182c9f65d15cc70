"""Programs that run well alone are neither broken by a profile nor misjudged in it."""

import json
import os
import platform
import resource
import shutil
from pathlib import Path

import pytest

from consumer import HELPER, Consumer, cppbench, function, program, run

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="its assembly is for x86-64")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Consumer(tmp_path_factory.mktemp("awkward programs"))
    shutil.copytree(Path(__file__).parent / "programs" / "awkward", project.source)
    project.configure()
    return project


def profiled(project, target, case, options, before=(), **run_options):
    defaults = {"CPPBENCH_RUNS": "2", "CPPBENCH_WARMUP": "0", "CPPBENCH_SAMPLES": "100"}
    run(*before, HELPER, "profile", "-B", project.build, target, "--name", case, *options.split(), "--", case,
        env=defaults, **run_options)
    profile = json.loads((project.report(case) / "profile.json").read_text())
    assert [outcome for outcome in profile["passes"].values() if outcome["status"] == "failed"] == []
    return profile


def test_threads_that_wake_for_a_moment_get_their_time(project):
    profile = profiled(project, "processes", "brief_threads", "--passes samples --samples 1500 --max-time 30")
    # Four standard errors. Left to perf, they get a quarter.
    assert 0.7 < function(profile, "in_thread")["self_ns"] / function(profile, "in_main")["self_ns"] < 1.4


@pytest.mark.parametrize("sampler", ["auto", "timer"])
def test_names_outlive_the_first_thread(project, sampler):
    profile = profiled(project, "processes", "first_thread_ends", f"--passes samples --sampler {sampler}")
    assert function(profile, "in_thread")["self_share"] > 0.8


def test_the_probe_is_not_charged_to_fork(project):
    profile = profiled(project, "processes", "forks", "--passes samples --samples 1000")
    assert [entry["name"] for entry in profile["functions"] if entry["name"].startswith("cppbench::")] == []


@pytest.mark.parametrize("case, options", [
    ("confined", "--passes samples,syscalls"), ("confined", "--passes samples --sampler timer"),
    ("resets_signals", "--passes samples --sampler timer")])
def test_a_program_may_forbid_what_the_probe_would_use(project, case, options):
    assert function(profiled(project, "processes", case, options), "in_main")["self_share"] > 0.8


def test_a_program_may_lock_its_memory(project):
    limit = 8 << 20
    if 0 <= resource.getrlimit(resource.RLIMIT_MEMLOCK)[1] < limit:
        pytest.skip("less than 8 MiB may be locked here")
    without_privilege = [program("setpriv"), "--bounding-set", "-ipc_lock"] if os.geteuid() == 0 else []
    profile = profiled(project, "processes", "locks_memory", "", before=without_privilege,
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_MEMLOCK, (limit, limit)))
    assert function(profile, "in_main")["calls"] == 1


def test_a_lambda_has_both_its_time_and_its_calls(project):
    profile = profiled(project, "languages", "lambda", "--passes samples,counts")
    (caller,) = function(profile, "work")["callers"]
    assert caller["calls"] == 12 and caller["total_ns"] > 0
    assert profile["quality"]["uncounted_share"] == 0


def test_a_sampled_function_without_a_count_is_reported(project):
    quality = profiled(project, "languages", "without_hooks", "--passes samples,counts")["quality"]
    assert quality["uncounted_share"] > 0.8 and "without_hooks()" in "".join(quality["warnings"])


def test_coroutines_that_resume_each_other_are_counted(project):
    assert function(profiled(project, "languages", "coroutines", "--passes counts"), "leaf")["calls"] == 200_000


@on_x86
def test_a_naked_function_gets_no_hooks(project):
    assert function(profiled(project, "languages", "naked", "--passes counts"), "twice")["calls"] == 2


@on_x86
def test_a_bare_label_names_its_code(project):
    assert profiled(project, "languages", "label", "--passes samples")["functions"][0]["name"] == "spin"


def test_fortran_has_counts_and_lines(consumer):
    program("gfortran")
    consumer.write("hot.f90", """\
        subroutine hot(x)
          real(8) :: x
          do i = 1, 1000000
            x = sqrt(x + i)
          end do
        end subroutine
        """)
    consumer.write("main.c", "void hot_(double*);\nint main(void) { double x = 1; hot_(&x); hot_(&x); return x < 0; }")
    consumer.lists("add_executable(foo main.c hot.f90)\ncppbench_add(foo)", languages="C Fortran").configure()
    hot = function(consumer.profile("foo", PASSES="samples,counts", SAMPLES=100), "hot")
    assert (hot["calls"], Path(hot["file"]).name, hot["line"]) == (2, "hot.f90", 1) and hot["self_share"] > 0.8
    assert "sqrt" in cppbench("annotate", consumer.report("foo"), "hot", "--view", "source").stdout
