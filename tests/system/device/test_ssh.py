"""Benchmarks on other machines, through real ssh and sshd."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from bench_checks import PROGRAMS
from consumer import HELPER, Consumer, cppbench, function, program, run
from device_rig import FIRST, PROJECT, Rig, read_report
from machine import free_port
from project_cases import QUICK, commit
from ssh_machines import SshMachines
from processes import wait_until

SESSION = 'exec sh -c "$SSH_ORIGINAL_COMMAND"'
LOGGED = 'export SLEEPER_LOG="$HOME/sleeper.log"\n'


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    machines = SshMachines(tmp_path_factory.mktemp("ssh"))
    machines.homes = {name: machines.add(name, LOGGED + SESSION) for name in ("one", "Two.example")}
    return machines


@pytest.fixture(scope="module")
def project(machines, tmp_path_factory):
    consumer = Consumer(tmp_path_factory.mktemp("a project for servers"))
    shutil.copytree(PROJECT, consumer.source)
    commit(consumer.source)
    consumer.configure("-DCPPBENCH_SSH=one,Two.example", f"-DCPPBENCH_SSH_COMMAND={machines.command}")
    return consumer


@pytest.fixture(autouse=True)
def own_cache(machines, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(machines.folder / "cache"))


def bench(project, name, *flags, **options):
    return cppbench("bench", "-B", project.build, name, *flags, env=QUICK, **options).stdout


def start_bench(project, name, *flags):
    return subprocess.Popen([HELPER, "bench", "-B", project.build, name, *flags], text=True,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def start_sleeping(project, home, *flags):
    log = home / "sleeper.log"
    log.unlink(missing_ok=True)
    helper = start_bench(project, "forever", *flags)
    wait_until(lambda: helper.poll() is not None or log.exists(), seconds=600)
    assert helper.poll() is None, helper.stdout.read()
    return helper


def running(home):
    """The command lines of the live processes that a machine's sessions have started."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"HOME={home}".encode() in (process / "environ").read_bytes().split(b"\0"):
                found.append((process / "cmdline").read_text())
        except OSError:
            continue
    return found


def test_arguments_files_and_setup_arrive_through_one_connection(machines, project):
    machine = project.bench("checker")["machine"]
    assert (machine["runner"], machine["name"], machine["emulated"]) == ("ssh", os.uname().nodename, False)
    assert not (project.source / "made-by-setup").exists()
    assert [name for name, _ in machines.connections()] == ["one"]
    wait_until(lambda: not running(machines.homes["one"]))


def test_only_changes_are_sent_and_all_is_private(machines, project):
    extra = project.source / "assets" / "extra.txt"
    extra.write_text("one")
    bench(project, "checker")
    assert "Pushing" not in bench(project, "checker")
    extra.write_text("two")
    assert "Pushing extra.txt" in bench(project, "checker")
    there = list((machines.homes["one"] / ".cache").rglob("*"))
    assert [path.read_text() for path in there if path.name == "extra.txt"] == ["two"]
    assert [path for path in there if not path.is_symlink() and path.stat().st_mode & 0o077] == []


def test_a_profile_has_every_pass_and_the_machines_own_libraries(machines, project):
    before = len(machines.connections())
    profile = project.profile("work", SAMPLES=300)
    assert len(machines.connections()) == before + 1
    assert {name for name, outcome in profile["passes"].items() if outcome["status"] != "done"} <= {"simulate"}
    assert function(profile, "mix")["calls"] == 100 and function(profile, "mix")["self_samples"] > 0
    assert function(profile, "mix")["file"].endswith("engine.cpp")
    assert profile["heap"]["peak_bytes"] >= 1 << 20
    assert list(machines.folder.glob("cache/cppbench/libraries/*/libc.so.6"))


def test_a_gate_compares_cases_in_many_layouts(machines, project):
    engine = project.source / "engine.cpp"
    before = engine.read_text()
    engine.write_text("int moves_the_rest(int value) { return value + 1; }\n" + before)
    # No limit of 0% is ever cleared, so the layouts are linked however slow that is.
    bench(project, "loops", "--baseline", "HEAD", "--runs", 12, "--max-time", 1, "--max-regression", 0, status=None)
    engine.write_text(before)
    report = project.report("loops")
    results = [read_report(report / case["folder"], "bench") for case in read_report(report, "cases")["cases"]]
    assert len(results) == 2
    for result in results:
        assert result["machine"]["runner"] == "ssh" and result["comparison"]["ratio"] > 0
        assert result["comparison"]["layouts"] == 16 or result["comparison"]["verdict"] == "same"
    if results[0]["comparison"]["layouts"] == 16:
        sent = {path.read_bytes() for path in machines.homes["one"].rglob("a-stand-ins/*libengine*")}
        assert len(sent) == 16


def test_each_side_gets_its_own_cache(machines, project):
    source = project.source / "indexer.cpp"
    source.write_text(source.read_text().replace("first edition", "second edition"))
    commit(project.source)
    bench(project, "indexer", "--baseline", "HEAD~", "--warmup", 1, "--runs", 3, status=None)
    caches = sorted(path.read_text() for path in machines.homes["one"].rglob(".index.cache.*"))
    assert caches == ["first edition", "second edition"]


def test_a_bisection_logs_in_once(machines, project):
    commit(project.source)
    sleeper = project.source / "sleeper.cpp"
    before = sleeper.read_text()
    sleeper.write_text(before.replace("== 0) return 0;", "== 0) return usleep(100000);"))
    slow = commit(project.source)
    connections = len(machines.connections())
    output = cppbench("bisect", "HEAD~..HEAD", "-B", project.build, "twin", "--runs", 12, "--warmup", 0,
                      "--gate", "time", "--max-time", 3, "--samples", 1, "--passes", "samples").stdout
    sleeper.write_text(before)
    assert slow[:7] in output and len(machines.connections()) == connections + 1


def test_a_server_and_its_client_both_run_there(machines, consumer):
    port = free_port()
    consumer.lists(f"""
        add_executable(client client.c)
        add_executable(server server.c)
        cppbench_add(server ARGS {port} plain LOAD client {port} 20 0 METRIC answers "answered ([0-9]+)" SSH one)
        """, "C")
    for name in ("server.c", "client.c"):
        consumer.write(name, (PROGRAMS / name).read_text())
    consumer.configure(f"-DCPPBENCH_SSH_COMMAND={machines.command}")
    assert re.search(r"answers +20\b", bench(consumer, "server"))
    assert [path for path in machines.homes["one"].rglob("client") if path.is_file()]


def test_busybox_behind_a_talkative_csh_is_enough(machines, project, tmp_path):
    run(program("busybox"), "--install", "-s", tmp_path)
    if not (tmp_path / "flock").exists():
        (tmp_path / "flock").symlink_to(program("flock"))
    machines.add("small", f"""printf '@@ Welcome @@\\n@end\\nno line end'; echo warning >&2
                              PATH={tmp_path} exec {program("tcsh")} -f -c "$SSH_ORIGINAL_COMMAND" """,
                 options=["RequestTTY force", "RemoteCommand top"])
    bench(project, "checker", "--ssh", "small")
    assert "Pushing" not in bench(project, "checker", "--ssh", "small")
    assert function(project.profile("work", SSH="small", PASSES="counts"), "mix")["calls"] == 100


def test_the_agent_needs_no_library_of_the_machine():
    if not Path(run("c++", "-print-file-name=libc.a").stdout.strip()).is_absolute():
        pytest.skip("this toolchain has no static C library")
    assert "INTERP" not in run("readelf", "-l", HELPER.resolve().parents[1] / "libexec/cppbench/cppbench-agent").stdout


def test_an_open_connection_of_the_user_is_shared(machines, project, tmp_path_factory):
    socket = tmp_path_factory.mktemp("s") / "s"
    machines.add("kept", options=[f"ControlPath {socket}"])
    with subprocess.Popen([*shlex.split(machines.command), "-M", "kept", "cat"], stdin=subprocess.PIPE):
        wait_until(socket.exists)
        bench(project, "checker", "--ssh", "kept")
    assert [name for name, _ in machines.connections()].count("kept") == 1


def test_what_keeps_a_machine_out_of_reach_is_named(machines, project):
    home = machines.add("stranger", options=["HostKeyAlias unknown"])
    assert "Host key verification failed" in bench(project, "checker", "--ssh", "stranger", status=2)
    assert not list(home.iterdir())
    machines.add("bare", 'PATH=/nowhere exec /bin/sh -c "$SSH_ORIGINAL_COMMAND"')
    assert "cannot reach bare" in bench(project, "checker", "--ssh", "bare", status=2)
    assert "no-such-ssh" in bench(project, "checker", "--ssh-command", "no-such-ssh", status=2)
    assert "starts with no dash" in bench(project, "checker", "--ssh=-V", status=2)


def test_in_a_terminal_ssh_asks_about_a_new_key(machines, project, tmp_path):
    machines.add("new", options=["BatchMode no", f"UserKnownHostsFile {tmp_path}/known"])
    ours, theirs = os.openpty()
    with subprocess.Popen(["setsid", "--ctty", "--wait", HELPER, "bench", "-B", project.build, "checker", "--runs", "1",
                           "--ssh", "new"], stdin=theirs, stdout=subprocess.PIPE, stderr=theirs) as helper:
        os.close(theirs)
        shown = b""
        while b"continue connecting" not in shown:
            shown += os.read(ours, 1000)
        os.write(ours, b"yes\n")
        helper.communicate(timeout=600)
    os.close(ours)
    assert helper.returncode == 0 and "ssh-ed25519" in (tmp_path / "known").read_text()


def test_ctest_spreads_the_benchmarks(machines, project, tmp_path):
    for home in machines.homes.values():
        (home / "sleeper.log").unlink(missing_ok=True)
    spec = tmp_path / "machines.json"
    cppbench("devices", "--ssh", "one,Two.example", "--ssh-command", machines.command, "--resource-spec-file", spec)
    assert [each["id"] for each in json.loads(spec.read_text())["local"][0]["ssh"]] == ["one", "two_example"]
    run("ctest", "--test-dir", project.build, "-L", "spread", "-j", 2, "--output-on-failure",
        "--resource-spec-file", spec)
    for home in machines.homes.values():
        assert (home / "sleeper.log").read_text().split() == ["begin", "end"] * 3


def test_another_account_with_a_noexec_home_waits_its_turn(machines, project):
    if os.geteuid() != 0:
        pytest.skip("only root's sshd can serve two accounts")
    machines.add("guest", f"HOME=/run/home; {SESSION}", options=["User guest"], as_root="""
        { cat /etc/passwd; echo 'guest:*:54321:54321::/run/home:/bin/sh'; } >/run/passwd
        mount --bind /run/passwd /etc/passwd
        mkdir /run/home
        mount -t tmpfs -o noexec,uid=54321 home /run/home
        mount -t tmpfs temporary /var/tmp""")
    first = start_sleeping(project, machines.homes["one"])
    second = start_bench(project, "checker", "--ssh", "guest", "--runs", "1")
    assert any("Waiting for another build to finish with guest" in line for line in second.stdout)
    first.terminate()
    first.communicate()
    output = second.communicate()[0]
    assert second.returncode == 0, output


@pytest.mark.parametrize("ending, status", [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_an_ended_helper_leaves_nothing_behind(machines, project, ending, status):
    home = machines.homes["one"]
    helper = start_sleeping(project, home)
    assert any("sleeper" in line for line in running(home))
    helper.send_signal(ending)
    helper.communicate()
    assert helper.returncode == status
    wait_until(lambda: not running(home) and not list(home.glob(".cache/cppbench/*/scratch")))


def test_a_dropped_connection_leaves_nothing_running_and_the_report_whole(machines, project):
    home = machines.homes["one"]
    bench(project, "forever", "0")
    earlier = (project.report("forever") / "bench.json").read_bytes()
    helper = start_sleeping(project, home)
    machines.drop_last_connection()
    output = helper.communicate()[0]
    assert helper.returncode == 2 and "one was disconnected" in output
    assert (project.report("forever") / "bench.json").read_bytes() == earlier
    wait_until(lambda: not running(home))


def test_a_machine_that_hears_nothing_more_frees_itself(machines, project, tmp_path):
    # Its half minutes last until the test says so.
    (tmp_path / "sleep").write_text(f"#!/bin/sh\nuntil [ -e {tmp_path}/later ]; do /bin/sleep .1; done\n")
    (tmp_path / "sleep").chmod(0o755)
    home = machines.add("remote", f"PATH={tmp_path}:$PATH\n{LOGGED}{SESSION}")
    helper = start_sleeping(project, home, "--ssh", "remote")
    helper.send_signal(signal.SIGSTOP)
    try:
        (tmp_path / "later").touch()
        wait_until(lambda: not running(home))
        assert "Waiting" not in bench(project, "checker")
    finally:
        helper.send_signal(signal.SIGCONT)
    assert "remote was disconnected" in helper.communicate()[0] and helper.returncode == 2


def test_an_aarch64_program_runs_on_a_machine_of_its_kind_only(machines, consumer, tmp_path):
    shutil.copytree(PROJECT, consumer.source)
    consumer.configure("-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
                       f"-DCMAKE_CXX_COMPILER={program('aarch64-linux-gnu-g++')}",
                       "-DCMAKE_CXX_FLAGS=-static-libstdc++ -static-libgcc", "-DCMAKE_CXX_FLAGS_RELEASE=-O0",
                       f"-DCPPBENCH_SSH_COMMAND={machines.command}")
    if os.uname().machine != "aarch64" and not list(Path("/proc/sys/fs/binfmt_misc").glob("*aarch64*")):
        assert "cannot run the programs of this build" in bench(consumer, "checker", "--ssh", "one", status=2)

    # The sshd hands each session to a device of the rig, which shares no file with this machine.
    with Rig(tmp_path) as rig:
        machines.add("board", f"""exec {rig.real_adb} -s {FIRST} shell "HOME=/data/local/tmp; export HOME
                                  $SSH_ORIGINAL_COMMAND" """)
        flags = ["-B", consumer.build, "--ssh", "board", "--runs", 1, "--warmup", 0]
        rig.run(HELPER, "bench", "checker", *flags)
        rig.run(HELPER, "profile", "work", "--passes", "samples", "--samples", 300, *flags)
    machine = read_report(consumer.report("checker"), "bench")["machine"]
    assert (machine["runner"], machine["architecture"], machine["emulated"]) == ("ssh", "aarch64", True)
    assert function(read_report(consumer.report("work"), "profile"), "mix")["self_samples"] > 0
    assert list(rig.cache.glob("cppbench/libraries/*/libc.so.6"))
