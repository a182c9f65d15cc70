"""Both samplers on programs whose CPU times are known."""

import os
import pwd
import resource
import shutil
import tempfile
from pathlib import Path

import pytest

from agent_cases import MS, Cases
from consumer import HELPER, function, run
from machine import require_perf

FAMILY_MS = {"main_work": 80, "thread_work": 60, "fork_work": 40, "exec_work": 20}
KERNEL_MS = {"kernel_reads": 150, "kernel_faults": 75, "user_work": 75}


@pytest.fixture
def perf():
    require_perf(with_kernel=True)


@pytest.fixture(params=["perf", "timer"])
def sampler(request):
    if request.param == "perf":
        request.getfixturevalue("perf")
    return request.param


def assert_times(profile, expected_ms, points=7):
    """The scoreboard holds the samplers to 2 points, with more samples and on an idle machine."""
    times = {name: function(profile, name)["total_ns"] for name in expected_ms}
    assert sum(times.values()) == pytest.approx(sum(expected_ms.values()) * MS, rel=0.3)
    shares = {name: 100 * time / sum(times.values()) for name, time in times.items()}
    truth = {name: 100 * time / sum(expected_ms.values()) for name, time in expected_ms.items()}
    assert shares == pytest.approx(truth, abs=points)


def warnings(profile):
    return "\n".join(profile["quality"]["warnings"])


def test_threads_forks_and_execs_have_their_shares(cases, sampler):
    profile = cases.sampled("family", SAMPLER=sampler, SAMPLES=1000)
    assert profile["sampler"] == sampler
    assert_times(profile, FAMILY_MS)
    assert profile["quality"]["truncated_stacks"] <= 0.03 * profile["quality"]["samples"]


@pytest.mark.parametrize("refused", ["perf", "both"])
def test_the_timer_takes_over_under_seccomp(cases, refused):
    profile = cases.sampled("family", refuse=refused, SAMPLES=1000)
    assert profile["sampler"] == "timer" and "perf_event_open was refused" in warnings(profile)
    assert_times(profile, FAMILY_MS)


def test_perf_alone_fails_under_seccomp_with_a_remedy(cases):
    output = cases.command("profile", "sampled", "exec_work", refuse="perf", status=2, SAMPLER="perf", RUNS=1,
                           PASSES="samples").stdout
    assert "perf_event_open was refused" in output and "CPPBENCH_SAMPLER=auto" in output


@pytest.mark.parametrize("wish", ["auto", "timer"])
def test_time_in_the_kernel_belongs_to_its_caller(cases, wish):
    assert_times(cases.sampled("kernel", SAMPLER=wish, SAMPLES=1000), KERNEL_MS)


@pytest.mark.parametrize("case", ["calm", "loader"])
def test_the_program_is_not_disturbed(cases, sampler, case):
    profile = cases.sampled(case, SAMPLER=sampler, SAMPLES=1)
    assert profile["quality"]["samples"] > 0 and not profile["quality"]["partial"]


def test_a_library_in_the_place_of_another_has_its_own_names(cases, sampler):
    profile = cases.sampled("plugins", SAMPLER=sampler)
    assert_times(profile, {"first_plugin_work": 50, "second_plugin_work": 50}, points=12)


def test_the_timer_reaches_what_the_probe_does_not(cases):
    profile = cases.sampled("strangers", SAMPLER="timer")
    assert_times(profile, {"first_plugin_work": 50, "thread_work": 60, "main_work": 80, "unprobed_work": 100},
                 points=10)


def test_without_ptrace_that_time_is_shown_as_not_sampled(cases):
    profile = cases.sampled("strangers", refuse="both", MAX_TIME=1)
    assert function(profile, "[not sampled]")["total_ns"] == pytest.approx(150 * MS, rel=0.3)
    assert "drew no samples" in warnings(profile)


@pytest.mark.parametrize("case, wish", [("deep", "auto"), ("deep", "timer"), ("deeper", "auto")])
def test_stacks_reach_main_under_large_frames(cases, case, wish):
    profile = cases.sampled(case, SAMPLER=wish, SAMPLES=60)
    assert function(profile, "main")["total_ns"] >= 0.95 * profile["total_ns"]


def test_a_stack_that_perf_cuts_short_keeps_its_time(cases, perf):
    profile = cases.sampled("deeper", SAMPLER="perf")
    assert profile["quality"]["truncated_stacks"] >= 0.9 * profile["quality"]["samples"]
    assert_times(profile, {"user_work": 75})


def test_a_program_of_200_microseconds_is_sampled_evenly(cases, perf):
    profile = cases.sampled("brief", SAMPLER="perf", SAMPLES=1000, MAX_TIME=60)
    quarter, rest = (function(profile, name)["total_ns"] for name in ["brief_quarter", "brief_rest"])
    assert quarter / (quarter + rest) == pytest.approx(0.26, abs=0.08)


def test_the_timer_samples_it_too(cases):
    profile = cases.sampled("brief", SAMPLER="timer", SAMPLES=30, MAX_TIME=60)
    assert 30_000 < function(profile, "brief_rest")["total_ns"] < 600_000


def test_short_threads_are_not_missed(cases, perf):
    profile = cases.sampled("brief_threads", SAMPLER="perf", SAMPLES=4000)
    assert_times(profile, {"brief_thread": 80, "main_work": 80})


def test_only_the_region_is_sampled(cases, sampler):
    profile = cases.sampled("region", SAMPLER=sampler, SAMPLES=40)
    assert function(profile, "fork_work")["total_ns"] >= 0.95 * profile["total_ns"]
    assert profile["total_ns"] == pytest.approx(40 * MS, rel=0.3)


def test_page_faults_can_be_sampled(cases, perf):
    profile = cases.sampled("faults", EVENT="page-faults")
    if profile["quality"]["lost_samples"] == 0:
        assert function(profile, "touch_pages")["total"] == pytest.approx(3000, rel=0.1)
    assert function(profile, "touch_pages")["total"] >= 0.8 * profile["total"]


@pytest.mark.parametrize("settings, message", [
    ({"EVENT": "page-fault"}, "Choose one of"),
    ({"EVENT": "page-faults", "SAMPLER": "timer"}, "only CPU time"),
    ({"EVENT": "page-faults", "refuse": "perf"}, "needs perf")])
def test_an_event_that_cannot_be_sampled_is_explained(cases, settings, message):
    output = cases.command("profile", "sampled", "exec_work", status=2, RUNS=1, PASSES="samples", **settings)
    assert message in output.stdout


def test_an_absent_hardware_counter_is_unavailable(cases, perf):
    if any(Path("/sys/bus/event_source/devices").glob("*/events/cpu?cycles")):
        pytest.skip("this machine has hardware counters")
    output = cases.command("profile", "sampled", "exec_work", status=2, RUNS=1, PASSES="samples",
                           EVENT="cache-misses").stdout
    assert "'cache-misses' is unavailable" in output


class NobodysCases(Cases):
    def run_options(self):
        nobody = pwd.getpwnam("nobody")
        return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": [], "cwd": self.source}


@pytest.fixture(scope="module")
def unprivileged(cases):
    """The project as a user who is not root, with an installation which that user can read."""
    if os.geteuid() != 0:
        yield cases
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        for part in ["bin/cppbench", "libexec", "share"]:
            source = HELPER.resolve().parents[1] / part
            (folder / part).parent.mkdir(exist_ok=True)
            (shutil.copytree if source.is_dir() else shutil.copy)(source, folder / part)
        project = NobodysCases(folder, folder / "bin" / "cppbench")
        run("cmake", "-S", project.source, "-B", project.build, f"-DCPPBENCH_HELPER={project.helper}",
            f"-DCMAKE_MODULE_PATH={folder / 'share' / 'cppbench' / 'cmake'}", "-GNinja",
            **project.run_options())
        yield project


@pytest.mark.parametrize("refused", [None, "perf"])
def test_a_user_who_is_not_root_gets_the_same_shares(unprivileged, refused):
    assert_times(unprivileged.sampled("family", refuse=refused, SAMPLES=1000), FAMILY_MS)
    assert_times(unprivileged.sampled("kernel", refuse=refused, SAMPLES=1000), KERNEL_MS)


def test_the_timer_or_a_smaller_buffer_serves_where_no_memory_may_be_locked(unprivileged):
    soft, hard = resource.getrlimit(resource.RLIMIT_MEMLOCK)
    resource.setrlimit(resource.RLIMIT_MEMLOCK, (0, hard))
    try:
        profile = unprivileged.sampled("exec_work")
    finally:
        resource.setrlimit(resource.RLIMIT_MEMLOCK, (soft, hard))
    assert function(profile, "exec_work")["total_ns"] > 0.8 * profile["total_ns"]


def test_perf_without_the_kernel_says_what_it_missed(unprivileged, perf):
    if Path("/proc/sys/kernel/perf_event_paranoid").read_text().strip() != "2":
        pytest.skip("perf_event_paranoid is not 2")
    profile = unprivileged.sampled("kernel", SAMPLER="perf", SAMPLES=4000)
    assert function(profile, "user_work")["total_ns"] / profile["total_ns"] == pytest.approx(0.25, abs=0.05)
    assert function(profile, "[kernel]")["total_ns"] > 100 * MS
    assert "may not sample the kernel" in warnings(profile)
