"""Jobs under MPICH and Open MPI."""

import json
import os
import shlex
import signal
import subprocess
from pathlib import Path

import jsonschema
import pytest

from consumer import HELPER, ROOT, cppbench, function, program
from processes import wait_until
from trace_readers import only, paraver, perfetto

PROGRAMS = Path(__file__).parent / "programs"
ROUNDS = 4
MIB = 1 << 20


@pytest.fixture(scope="module")
def profiled(job):
    output = job.cppbench("profile", "job")
    return job.stored("job"), output


def assert_nobody_leaves_before_all_arrive(trace, tolerance_ns):
    times = {"arrives": {}, "leaves": {}}
    for (task, _), _, time, label, name in trace.events:
        if label == "Mark":
            times[name].setdefault(task, []).append(time)
    arrivals, departures = (list(zip(*times[name].values())) for name in ("arrives", "leaves"))
    assert len(arrivals) == ROUNDS and len(arrivals[0]) == len(trace.tasks)
    for arrived, left in zip(arrivals, departures):
        assert max(arrived) <= min(left) + tolerance_ns


def test_all_passes_add_up_the_ranks(profiled):
    profile, _ = profiled
    assert {name: outcome["reason"] for name, outcome in profile["passes"].items() if outcome["status"] != "done"} == {}
    assert function(profile, "uneven")["calls"] == ROUNDS * (1 + 8 + 1)
    assert function(profile, "even")["calls"] == function(profile, "even")["traced"]["calls"] == ROUNDS * 3
    heap = function(profile, "allocate")["heap"]
    assert (heap["allocations"], heap["allocated_bytes"]) == (ROUNDS * 3, ROUNDS * (1 + 2 + 3) * MIB)
    assert heap["peak_bytes"] == 3 * MIB
    assert not profile["quality"]["partial"] and profile["quality"]["balance_breaches"] == 0
    for schema in ("profile", "timeline"):
        jsonschema.validate(profile, json.loads((ROOT / "docs" / "schemas" / f"{schema}.schema.json").read_text()))


def test_the_time_in_mpi_and_the_imbalance_are_named(job, profiled):
    profile, output = profiled
    ranks = profile["ranks"]
    assert len(ranks["hosts"]) == 3
    worst = ranks["imbalance"][0]
    assert (worst["name"], worst["highest_rank"], worst["beyond_noise"]) == ("uneven", 1, True)
    assert sum(worst["by_rank_ns"]) == pytest.approx(function(profile, "uneven")["total_ns"])
    assert ranks["mpi_calls"][0]["name"] == "MPI_Allreduce"
    assert ranks["computing"]["highest_rank"] == 1
    for text in (output, (job.report("job") / "summary.md").read_text()):
        assert "3 on 1 host" in text and "MPI_Allreduce" in text and "imbalance" in text


def test_the_traces_have_a_task_for_each_rank(job, profiled):
    trace = paraver(job.report("job") / "trace.prv")
    assert [name for name, _ in trace.tasks] == ["rank 0", "rank 1", "rank 2"]
    assert_nobody_leaves_before_all_arrive(trace, tolerance_ns=20_000)
    calls, = perfetto(job.report("job") / "trace.pftrace", """
        select process.name, count(*) from slice join thread_track on slice.track_id = thread_track.id
        join thread using (utid) join process using (upid) where slice.name = 'uneven' group by 1 order by 1""")
    assert calls == [["rank 0: job", ROUNDS], ["rank 1: job", 8 * ROUNDS], ["rank 2: job", ROUNDS]]


def test_a_crashed_rank_is_named_and_the_others_recordings_survive(job):
    output = job.cppbench("profile", "job", "--name", "crash", "--passes", "samples,counts,timeline", "--", "crash",
                          status=2)
    assert "in rank 1 of 3" in output and "SIGSEGV" in output
    profile = job.stored("crash")
    assert profile["quality"]["partial"]
    assert function(profile, "even")["calls"] == ROUNDS * 3
    assert all(profile["ranks"]["computing"]["by_rank_ns"])
    assert paraver(job.report("crash") / "trace.prv").count("User function")["even"] == ROUNDS * 3


def test_ranks_that_mark_no_region_make_no_imbalance(mpich):
    mpich.cppbench("profile", "job", "--name", "one", "--passes", "samples,counts", "--", "one_marks")
    profile = mpich.stored("one")
    assert function(profile, "even")["calls"] == ROUNDS and not profile.get("ranks")


def test_an_interrupted_launcher_may_clean_up(mpich, tmp_path):
    script = f"trap 'touch {tmp_path}/cleaned; exit' TERM; touch {tmp_path}/started; sleep 600 & wait"
    command = [HELPER, "bench", "-B", mpich.build, "plain", "--launcher", shlex.join(["sh", "-c", script])]
    with subprocess.Popen(command) as helper:
        wait_until((tmp_path / "started").exists, seconds=600)
        helper.send_signal(signal.SIGINT)
    assert helper.returncode == 130 and (tmp_path / "cleaned").exists()


def test_an_abort_gives_its_code(job):
    output = job.cppbench("bench", "job", "--name", "abort", "--", "abort", status=2)
    assert "exited with code 7" in output


def test_ranks_make_the_same_iterations_of_a_case(mpich):
    mpich.cppbench("profile", "loops", "--passes", "counts", "--launcher", f"{mpich.mpiexec} -n 2",
                   env={"CPPBENCH_RUNS": "3"})
    cases = {case["name"]: Path(case["folder"]) for case in mpich.stored("loops", "cases.json")["cases"]}
    assert set(cases) == {"reduce", "allocate"}
    profile = mpich.stored("loops", cases["allocate"] / "profile.json")
    assert function(profile, "allocate")["calls"] == 2


def test_the_gate_sees_all_ranks(mpich):
    output = mpich.cppbench("bench", "job", "--name", "gated", "--max-allocations", "11", status=1)
    assert "allocations" in output
    metrics = mpich.stored("gated", "bench.json")["metrics"]
    assert only(metrics, name="ranks")["value"] == 3


def test_the_simulation_adds_up_the_ranks(mpich):
    program("valgrind")
    mpich.cppbench("profile", "plain", "--passes", "simulate")
    shown = json.loads(cppbench("annotate", mpich.report("plain"), "main", "--json").stdout)
    assert shown["instructions"][0]["simulated"]["executions"] == 3


def test_another_launcher_starts_one_rank_and_its_time_is_in_no_figure(mpich, tmp_path):
    launcher = tmp_path / "launcher"
    launcher.write_text(f"""#!/bin/sh
        sleep 0.2
        before=$(date +%s%N)
        "$@" || exit
        echo $(($(date +%s%N) - before)) >> {tmp_path}/inside
        """)
    launcher.chmod(0o755)
    mpich.cppbench("profile", "job", "--name", "alone", "--passes", "counts", "--launcher", launcher,
                   env={"SLURM_PROCID": "5"})
    assert function(mpich.stored("alone"), "even")["calls"] == ROUNDS
    process = only(mpich.stored("alone", "bench.json")["metrics"], name="process")
    assert process["value"] <= int((tmp_path / "inside").read_text().split()[0])


@pytest.mark.parametrize("launcher, cause", [
    ("no-such-launcher", "the LAUNCHER command could not be started: no-such-launcher"),
    ("true", "ended without starting the program"),
    ("""sh -c 'echo no slots >&2; exit 3'""", "LAUNCHER command exited with code 3. The end of its stderr:\nno slots"),
    ("""sh -c '"$@"; "$@"' -""", "started rank 0 twice"),
    ("env PMIX_RANK=1", "rank 0 of 2 did not start"),
])
def test_a_launcher_that_fails_is_explained(mpich, launcher, cause):
    assert cause in mpich.cppbench("bench", "job", "--name", "bad", "--launcher", launcher, status=2)


def profile_on_hosts(job, passes, *before):
    """Ranks 0 and 1 run on the host alpha, and rank 2 on beta."""
    program("ip")
    namespaces = "unshare --net --mount --uts --pid --time --fork ip link add lan type bridge".split()
    if os.geteuid() != 0 or subprocess.run(namespaces, capture_output=True).returncode != 0:
        pytest.skip("this user may not create namespaces and a bridge")
    shell = PROGRAMS / "remote-shell.sh"
    options = {
        "mpich": f"-launcher rsh -launcher-exec {shell} -iface lan -hosts 10.19.0.2:2,10.19.0.3:1",
        "openmpi": f"--mca plm_rsh_agent {shell} --mca plm_rsh_no_tree_spawn 1 --leave-session-attached "
                   "--mca btl tcp,self --mca pml ob1 --host 10.19.0.2:2,10.19.0.3:1"}[job.implementation]
    # Over TCP, MPICH 4.0 often hangs in MPI_Finalize, also without us, so its messages go through memory. That
    # needs one set of process ids.
    env = {"UCX_TLS": "sysv,self"} if job.implementation == "mpich" else {"OWN_PIDS": "1"}
    job.cppbench("profile", "job", "--name", "hosts", "--passes", passes,
                 "--launcher", f"{job.mpiexec} {options} -n 3", env=env,
                 before=["unshare", "--net", "--mount", PROGRAMS / "hosts.sh", *before])
    return job.stored("hosts")


def test_hosts_are_put_on_one_clock(job):
    profile = profile_on_hosts(job, "samples,counts,timeline")
    assert profile["ranks"]["hosts"] == ["alpha", "alpha", "beta"]
    assert profile["ranks"]["imbalance"][0]["name"] == "uneven"
    assert function(profile, "even")["calls"] == ROUNDS * 3
    clocks = profile["timeline"]["ranks"]
    for clock, seconds_ahead in zip(clocks, [1000, 1000, 50000], strict=True):
        assert abs(clock["offset_ns"] - seconds_ahead * 10**9) <= clock["error_ns"]
    assert len({thread["tid"] for thread in profile["threads"]}) == len(profile["threads"])
    assert profile["timeline"]["duration_ns"] < 500e9
    trace = paraver(job.report("hosts") / "trace.prv")
    assert trace.tasks == [("rank 0", "alpha"), ("rank 1", "alpha"), ("rank 2", "beta")]
    assert_nobody_leaves_before_all_arrive(trace, 20_000 + 2 * max(clock["error_ns"] for clock in clocks))


def test_a_host_that_cannot_ask_for_the_time_is_placed_by_the_time_of_day(mpich):
    without_udp = ["sh", "-c", 'ip -n beta rule add ipproto udp prohibit && exec "$@"', "-"]
    if subprocess.run("unshare --net ip rule add ipproto udp prohibit".split(), capture_output=True).returncode != 0:
        pytest.skip("this user may not add a routing rule in a namespace")
    profile = profile_on_hosts(mpich, "samples,timeline", *without_udp)
    assert [clock["error_ns"] is None for clock in profile["timeline"]["ranks"]] == [False, False, True]
    assert profile["timeline"]["duration_ns"] < 500e9
    assert any("ranks on beta could not reach this host" in warning for warning in profile["quality"]["warnings"])
