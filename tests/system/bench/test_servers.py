"""LOAD and READY, with a real server and real clients on loopback."""

import shlex
import socket
import sys
from pathlib import Path

import pytest

from bench_checks import PROGRAMS, load_valid
from consumer import Consumer, cppbench, function, program
from machine import free_port


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    port = free_port()
    project = Consumer(tmp_path_factory.mktemp("servers")).lists(f"""
        add_executable(client client.c)
        add_executable(server server.c)
        add_executable(slower server.c)
        target_compile_definitions(slower PRIVATE WORK=1000000)
        cppbench_add(server ARGS {port} starts_slowly READY "^listen\\\\w+$" LOAD client {port} 50 300
                     METRIC answers "answered ([0-9]+)")
        cppbench_add(server NAME habit ARGS {{port}} {{habit}} LOAD client {{port}} {{requests}} 0
                     PARAMETER port {port} PARAMETER habit plain PARAMETER requests 20)
        cppbench_add(slower COMPARE server)
        add_executable(sleepier server.c)
        target_compile_definitions(sleepier PRIVATE NAP=20000)
        cppbench_add(sleepier COMPARE server)
        """, "C")
    for name in ("server.c", "client.c"):
        project.write(name, (PROGRAMS / name).read_text())
    project.configure()
    return project


def with_habit(project, command, habit, *options, requests=20, port=None, status=0):
    output = cppbench(command, "-B", project.build, "habit", "--runs", "2", "--warmup", "0", "--samples", "20",
                      "--parameter", f"port={port or free_port()}", "--parameter", f"habit={habit}",
                      "--parameter", f"requests={requests}", *options, status=status).stdout
    assert running_servers(project) == []
    return " ".join(output.split())


def only_case(project, file):
    (case,) = load_valid(project.report("habit") / "cases.json")["cases"]
    return load_valid(project.report("habit") / case["folder"] / file)


def running_servers(project):
    executable = project.variant("server").parents[0]
    found = []
    for link in Path("/proc").glob("[0-9]*/exe"):
        try:
            found += [link] if link.readlink().is_relative_to(executable) else []
        except OSError:
            continue
    return found


def typical(result, metric):
    return next(each["value"] for each in result["metrics"] if each["name"] == metric)


def test_neither_start_up_nor_the_client_is_in_a_figure_of_the_server(project):
    project.bench("server")
    result = load_valid(project.report("server") / "bench.json")
    assert typical(result, "answers") == 50
    assert typical(result, "cpu") < 150e6 and typical(result, "memory") < 16 << 20
    assert 0 < typical(result, "time") <= typical(result, "process") - 250e6
    assert "startup" not in [metric["name"] for metric in result["metrics"]]


@pytest.mark.parametrize("sampler", ["auto", "timer"])
def test_every_pass_sees_the_load_alone(project, sampler):
    profile = project.profile("server", SAMPLER=sampler, SAMPLES=30, MAX_TIME=5)
    assert {outcome["status"] for outcome in profile["passes"].values()} == {"done"}
    assert not profile["quality"]["partial"]
    handler = function(profile, "handle_request")
    assert handler["calls"] == 50 and handler["heap"]["allocations"] == profile["heap"]["allocations"] == 50
    assert max(profile["functions"], key=lambda each: each["self_ns"] or 0) is handler
    assert not [each["name"] for each in profile["functions"]
                if each["name"] in ("load_tables", "clients_own_work") and (each["total_ns"] or each["calls"])]
    assert not profile["timeline"]["partial"]
    assert handler["traced"]["calls"] == 50


def test_without_ready_the_load_waits_until_the_server_listens_and_rests(project):
    with_habit(project, "bench", "starts_slowly")
    assert typical(only_case(project, "bench.json"), "cpu") < 100e6


def test_start_up_that_goes_on_after_the_ready_line_is_in_no_figure(project):
    with_habit(project, "bench", "speaks_early", "--ready", "listening", "--load", "client {port} {requests} 0")
    assert typical(only_case(project, "bench.json"), "cpu") < 100e6


def test_a_client_that_spins_does_not_hide_a_longer_wait(project):
    client = '''import select, socket, sys
with socket.create_connection(("127.0.0.1", sys.argv[1])) as server:
    server.setblocking(False)
    for _ in range(10):
        server.send(b"GET")
        while not select.select([server], [], [], 0)[0]: pass
        server.recv(1024)'''
    port = free_port()
    cppbench("bench", "-B", project.build, "sleepier", "--runs", "12", "--warmup", "0", "--passes", "samples",
             "--max-time", "1", "--load", shlex.join([sys.executable, "-c", client, str(port)]),
             "--", port, "sleeps", status=1)
    # On a busy machine the client waits for a core, and that shows in the time too.
    failed = load_valid(project.report("sleepier") / "bench.json")["gate"]["failed_metrics"]
    assert "load_length" in failed or "time" in failed


def test_a_wait_of_the_servers_is_in_its_time(project):
    with_habit(project, "bench", "sleeps")
    assert min(only_case(project, "bench.json")["samples_ns"]) > 30e6


@pytest.mark.parametrize("habit, calls", [("forks", 20), ("handles_term", 20), ("quits", 20), ("answers_first", 100)])
def test_all_the_work_that_the_client_causes_is_counted(project, habit, calls):
    with_habit(project, "profile", habit, "--passes", "counts", requests=1 if habit == "answers_first" else 20)
    profile = only_case(project, "profile.json")
    assert function(profile, "handle_request")["calls"] == calls and not profile["quality"]["partial"]
    assert typical(only_case(project, "bench.json"), "cpu") > 1e6


@pytest.mark.parametrize("habit, options, words", [
    ("crashes", [], "the server was killed by signal 6, SIGABRT (Aborted) while its client was running"),
    ("hangs", ["--timeout", "1"], "the server never became ready: within 1 s it listened on no socket"),
    ("plain", ["--timeout", "1", "--ready", "started"], "it printed nothing that matches READY"),
    ("plain", ["--ready", "("], "READY must be an extended regular expression"),
    ("ignores_term", ["--timeout", "2"], "the server did not end within 2 s of SIGTERM"),
    ("fails_at_the_end", [], "the server exited with code 7 after SIGTERM"),
    ("leaves_worker", [], "left a process that kept port"),
    ("daemon", [], "If it becomes a daemon, run it in the foreground"),
    ("plain", ["--load", "sh -c 'echo no route {requests}; exit 3'"],
     "the LOAD command exited with code 3. The end of its output: no route 20"),
])
def test_a_server_that_misbehaves_is_named_and_nothing_is_left(project, habit, options, words):
    assert words in with_habit(project, "bench", habit, *options, status=2)


def test_a_port_that_is_taken_is_named(project):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        assert f"Another process has taken port {port}" in with_habit(project, "bench", "plain", port=port, status=2)
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as holder:
        port = holder.getsockname()[1]
        assert f"shares port {port} with another" in with_habit(project, "bench", "shares_port", port=port, status=2)
    # The side that closes a connection first keeps its port for a while.
    port = free_port()
    output = with_habit(project, "bench", "closes_first", port=port, requests=1, status=2)
    assert f"keep port {port} taken" in output and "SO_REUSEADDR" in output


def test_the_figure_of_a_real_client_is_gated(project):
    port = free_port()
    cppbench("bench", "-B", project.build, "slower", "--runs", "8", "--warmup", "0", "--passes", "samples",
             "--max-time", "1", "--load", f"{program('wrk')} -t1 -c1 -d1s http://127.0.0.1:{port}/",
             "--metric", "requests=Requests/sec: +([0-9.]+)", "--higher-is-better", "requests",
             "--", port, "plain", status=1)
    assert "requests" in load_valid(project.report("slower") / "bench.json")["gate"]["failed_metrics"]
