"""What is timed, how a program is started, and how a run fails."""

import os
import signal
from pathlib import Path

import pytest

from agent_cases import MS, Conversation
from machine import require_perf
from processes import is_running, wait_until


@pytest.fixture(scope="module")
def executable(cases):
    cases.timed("")
    return cases.variant("timed")


def time_once(executable, folder, case, **fields):
    with Conversation() as agent:
        agent.define(executable, environment=[f"CASE={case}", f"PIDS={folder / 'pids'}"], **fields)
        (reply,) = agent.ask("time", folder=folder / "recording", program=0)
    assert "ending" not in reply, reply
    return {key: int(value) for key, value in reply.items()}


@pytest.mark.parametrize("case, outside_ms", [
    ("ends_by_return", 600), ("ends_by_exit", 600), ("ends_by_quick_exit", 600), ("ends_by__exit", 300),
    ("ends_by_exec", 300)])
def test_main_is_timed_without_start_up_and_exit_handlers(executable, tmp_path, case, outside_ms):
    run = time_once(executable, tmp_path, case)
    assert 50 * MS <= run["measured_ns"] <= run["process_ns"] - outside_ms * MS


def test_children_do_not_end_the_parents_time(executable, tmp_path):
    run = time_once(executable, tmp_path, "children")
    assert 300 * MS <= run["measured_ns"] <= run["process_ns"]


def test_regions_nest_and_add_up(executable, tmp_path):
    run = time_once(executable, tmp_path, "regions")
    assert run["narrowed"] == 1
    assert 100 * MS <= run["measured_ns"] <= run["process_ns"] - 600 * MS


def test_arguments_input_environment_and_setup_arrive_for_every_run(cases):
    assert len(cases.timed("", name="prepared", RUNS=2)["samples_ns"]) == 2


def test_setup_is_not_timed(executable, tmp_path):
    with Conversation() as agent:
        agent.define(executable, setup=["sh", "-c", f"CASE=ends_by_return '{executable}' && sleep 2"])
        (run,) = agent.ask("time", folder=tmp_path, program=0)
    assert int(run["measured_ns"]) <= int(run["process_ns"]) < 2000 * MS


def test_runs_are_pinned(executable, tmp_path):
    assert time_once(executable, tmp_path, "pinned", core=max(os.sched_getaffinity(0)))["measured_ns"] > 0


def test_each_run_has_its_own_peak_memory(executable, tmp_path):
    with Conversation() as agent:
        agent.define(executable, environment="CASE=large")
        agent.define(executable)
        # A large environment makes the agent itself far larger than the small program.
        agent.define(executable, environment=[f"PAD{index}={'x' * 100_000}" for index in range(60)])
        runs = agent.ask("time", folder=tmp_path, program=[1, 0, 1])
    before, large, after = (int(run["max_rss_bytes"]) / 2**20 for run in runs)
    assert 64 < large < 70
    assert 0.2 < before < 4 and 0.2 < after < 4


def test_a_flood_of_output_neither_hangs_nor_stays(executable, tmp_path):
    with Conversation() as agent:
        agent.define(executable, environment="CASE=flood")
        (run,) = agent.ask("time", folder=tmp_path, program=0)
        status = Path(f"/proc/{worker_of(agent)}/status").read_text()
    assert "ending" not in run
    assert int(status.split("VmHWM:")[1].split()[0]) < 100_000


def test_output_is_captured_only_when_asked_for_and_is_cut_between_lines(executable, tmp_path):
    with Conversation() as agent:
        agent.define(executable, environment="CASE=counts_aloud")
        agent.define(executable, environment="CASE=counts_aloud", capture=1, setup=["echo", "not this"])
        quiet, *captured = agent.ask("time", folder=tmp_path, program=[0, 1, 1])
    assert "output" not in quiet and captured[0]["output"] == captured[1]["output"]
    *numbers, on_stderr = captured[0]["output"].split()
    assert (numbers[0], numbers[-1], on_stderr) == ("1000000", "1999999", "done")
    assert {len(number) for number in numbers} == {7} and len(numbers) <= 2 ** 19 / 8


def test_counters_cover_each_run_alone(executable, tmp_path):
    """Page faults stand in for cycles, which few test machines count."""
    require_perf()
    with Conversation() as agent:
        agent.define(executable, environment="CASE=large", setup=["sh", "-c", f"'{executable}'"])
        agent.define(executable)
        runs = agent.ask("time", folder=tmp_path, count="page-faults", program=[0, 1] * 3)
    for run in runs:
        assert 0 < int(run["page-faults"]) == pytest.approx(int(run["minor_faults"]), abs=40)
        assert run["page-faults_running_ns"] == run["page-faults_enabled_ns"]


@pytest.mark.parametrize("case, cause", [
    ("fails_by_status", "exited with code 3"), ("fails_by_abort", "SIGABRT"),
    ("fails_by_hanging", "timed out")])
def test_a_failure_names_its_cause_and_the_end_of_stderr(cases, case, cause):
    output = cases.command("bench", "timed", case, status=2, TIMEOUT=2 if "hanging" in case else 60).stdout
    assert cause in output and "line 4999" in output and "last words" in output
    assert "line 10\n" not in output and "\033[2J" not in output


def test_the_expected_exit_code_is_the_only_good_one(cases):
    assert cases.timed("fails_by_status", name="expects_3")["samples_ns"]
    assert "exited with code 0, not 3" in cases.command("bench", "expects_3", "", status=2).stdout


def test_a_failed_setup_and_an_exit_before_main_are_no_samples(cases):
    output = cases.command("bench", "bad_setup", "", status=2).stdout
    assert "SETUP command exited with code 4" in output and "no luck" in output
    assert "without reaching main" in cases.command("bench", "timed", "early_exit", status=2).stdout


def test_bad_requests_get_errors_and_the_conversation_goes_on(executable, tmp_path):
    with Conversation(line_end="\r\n") as agent:
        agent.define(tmp_path / "missing")
        agent.define(executable, directory=tmp_path / "nowhere")
        agent.define(executable)
        assert "does not know" in agent.ask("dance")[0]["text"]
        assert "no such program" in agent.ask("time", folder=tmp_path, program=7)[0]["text"]
        (run,) = agent.ask("time", folder=tmp_path, program=[0, 2])
        assert "missing: No such file" in run["cause"]
        assert "working directory" in agent.ask("time", folder=tmp_path, program=1)[0]["cause"]
        assert "ending" not in agent.ask("time", folder=tmp_path, program=2)[0]


def lingering_ids(folder):
    return (folder / "pids").read_text().split() if (folder / "pids").exists() else []


def worker_of(agent):
    pid = agent.process.pid
    return int(Path(f"/proc/{pid}/task/{pid}/children").read_text())


def test_lingering_children_are_ended_with_their_run(executable, tmp_path):
    with Conversation() as agent:
        agent.define(executable, environment=["CASE=lingers", f"PIDS={tmp_path / 'pids'}"])
        agent.ask("time", folder=tmp_path / "recording", program=[0, 0])
        assert len(lingering_ids(tmp_path)) == 6
        assert not any(map(is_running, lingering_ids(tmp_path)))


@pytest.mark.parametrize("request_fields", [{}, {"pass": "samples"}, {"pass": "syscalls"}], ids=str)
@pytest.mark.parametrize("end", [
    lambda agent: agent.process.stdin.close(),
    lambda agent: agent.process.send_signal(signal.SIGHUP),
    lambda agent: os.killpg(agent.process.pid, signal.SIGKILL),
    lambda agent: os.kill(worker_of(agent), signal.SIGKILL),
], ids=["stdin closes", "hangup", "group killed", "worker killed"])
def test_no_program_outlives_the_agent(executable, tmp_path, end, request_fields):
    with Conversation() as agent:
        agent.define(executable, environment=["CASE=lingers_for_ever", f"PIDS={tmp_path / 'pids'}"])
        agent.send("record" if request_fields else "time", folder=tmp_path / "recording", program=0,
                   **request_fields)
        wait_until(lambda: len(lingering_ids(tmp_path)) == 3)
        end(agent)
        wait_until(lambda: not any(map(is_running, lingering_ids(tmp_path))))
        assert agent.process.wait(60) is not None
