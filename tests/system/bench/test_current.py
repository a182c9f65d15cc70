"""No report passes off an old number as current, and no failure hides behind one."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest

from bench_checks import PROGRAMS, load_valid, render_markdown, table_rows
from consumer import HELPER, Consumer, cppbench

LISTS = """
    add_executable(figures figures.c)
    add_executable(larger figures.c)
    target_compile_definitions(larger PRIVATE EXTRA=100)
    cppbench_add(figures NAME argument ARGS argument.txt output.txt)
    cppbench_add(figures NAME data ARGS data/deep/n.txt data/log.txt DATA data)
    cppbench_add(figures NAME input ARGS /dev/stdin INPUT_FILE input.txt)
    cppbench_add(figures NAME crashes ARGS crashes.txt)
    cppbench_add(larger NAME gated COMPARE figures ARGS gated.txt METRIC size "size ([0-9]+)" GATE size)
    """
QUICK = ["--runs", "8", "--warmup", "0", "--samples", "50", "--max-time", "1"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Consumer(tmp_path_factory.mktemp("current")).lists(LISTS, "C")
    project.write("figures.c", (PROGRAMS / "figures.c").read_text())
    for name in ("argument.txt", "data/deep/n.txt", "input.txt", "crashes.txt", "gated.txt"):
        project.write(name, "100")
    project.configure()
    return project


def bench(project, name, *options, **run_options):
    return cppbench("bench", "-B", project.build, name, *QUICK, *options, **run_options).stdout


def profile(project, name, *options, **run_options):
    return cppbench("profile", "-B", project.build, name, *QUICK, "--passes", "samples", *options, **run_options).stdout


def verdict(folder):
    return table_rows(render_markdown(cppbench("summary", folder).stdout))[1][-2:]


def export(folder, tmp_path, status):
    return cppbench("export", folder, "--format", "bencher", "-o", tmp_path / "out.json", status=status).stdout


def index(project):
    cppbench("index", "-B", project.build)
    return (project.report("index.html")).read_text()


@pytest.mark.parametrize("name, file", [
    ("argument", "argument.txt"), ("data", "data/deep/n.txt"), ("input", "input.txt")])
def test_content_outdates_a_result_and_a_time_stamp_or_an_output_does_not(project, tmp_path, name, file):
    report, path = project.report(name), project.source / file
    bench(project, name)
    load_valid(report / "state.json")
    project.write(file, "100")
    assert "ago)" in profile(project, name)
    assert "out of date" not in (report / "summary.md").read_text() + verdict(report)[0]

    before = path.stat()
    project.write(file, "200")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert verdict(report)[0] == "out of date"
    assert "has changed since" in export(report, tmp_path, status=2)
    assert "not current" in cppbench("export", report, "--format", "folded", "-o", tmp_path / "f", status=2).stdout

    bench(project, name)
    assert "The profile of" in (report / "summary.md").read_text()
    export(report, tmp_path, status=0)
    project.write(file, "300")
    assert "ago)" not in profile(project, name)


def test_a_crash_shows_everywhere_and_only_a_timing_ends_it(project, tmp_path):
    report = project.report("crashes")
    bench(project, "crashes")
    profile(project, "crashes")
    good = (report / "profile.json").read_bytes()
    project.write("crashes.txt", "-1")
    bench(project, "crashes", status=2)
    assert verdict(report) == ["could not run", "❌ failed"]
    assert verdict(shutil.copytree(report, tmp_path / "copy")) == ["could not run", "❌ failed"]
    for text in (index(project), export(report, tmp_path, status=2), (report / "report.html").read_text()):
        assert "SIGABRT" in text
    profile(project, "crashes", status=2)
    assert (report / "profile.json").read_bytes() == good

    project.write("crashes.txt", "100")
    profile(project, "crashes")
    assert verdict(report)[0] == "could not run"
    bench(project, "crashes")
    assert verdict(report)[1] == "" and "SIGABRT" not in index(project)


@pytest.mark.parametrize("options, env", [(["--max-regression", "five"], {}), ([], {"CPPBENCH_BASLINE": "HEAD"})])
def test_a_bad_setting_is_a_failure_too(project, options, env):
    bench(project, "crashes")
    bench(project, "crashes", *options, env=env, status=2)
    assert verdict(project.report("crashes"))[0] == "could not run"
    bench(project, "crashes")


def test_a_name_that_is_no_benchmark_leaves_no_report(project):
    bench(project, "absent", status=2)
    assert not list(project.report("absent").parent.glob("absent*"))


def test_a_profile_never_erases_a_failed_gate(project):
    bench(project, "gated", status=1)
    project.write("gated.txt", "50")
    profile(project, "gated")
    assert load_valid(project.report("gated") / "bench.json")["gate"]["failed_metrics"] == ["size"]
    assert verdict(project.report("gated")) == ["out of date", "❌ failed on size"]


def test_a_failed_pass_never_replaces_a_good_profile(project):
    profile(project, "input")
    good = (project.report("input") / "profile.json").read_bytes()
    assert "is not stored" in profile(project, "input", "--event", "cycles", "--sampler", "timer", status=2)
    assert (project.report("input") / "profile.json").read_bytes() == good
    assert "The profile of input: could not run" in cppbench("summary", project.report("input")).stdout
    profile(project, "input")
    assert "could not run" not in cppbench("summary", project.report("input")).stdout


def test_name_gives_a_report_of_its_own_and_json_is_all_of_stdout(project):
    for command, member in (("bench", "summary"), ("profile", "functions")):
        output = subprocess.run([HELPER, command, "-B", project.build, "argument", *QUICK, "--passes", "samples",
                                 "--name", "other", "--json", "--", "7"], capture_output=True, check=True).stdout
        assert json.loads(output) == json.loads((project.report("other") / f"{command}.json").read_text())
        assert member in json.loads(output)


def test_rows_of_one_name_can_be_told_apart(project, tmp_path):
    bench(project, "argument")
    for job in ("gcc", "clang"):
        shutil.copytree(project.report("argument"), tmp_path / job / "reports" / "argument")
    rows = table_rows(render_markdown(cppbench("summary", tmp_path).stdout))
    assert [row[0] for row in rows[1:3]] == ["argument (clang)", "argument (gcc)"]


def test_no_report_holds_a_secret(project):
    bench(project, "argument", "--name", "secret", "--", "--token=madeup4711", "https://me:madeup4711@a.invalid/x",
          status=None)
    bench(project, "argument", "--name", "leak", "--metric", "m=(x78901x)", "--", "1", env={"DEPLOY_KEY": "x78901x"},
          status=2)
    for path in project.report("secret").parent.rglob("*"):
        assert path.is_dir() or not any(word in path.read_bytes() for word in (b"madeup4711", b"78901x")), path


def test_a_kill_leaves_no_raw_stacks(project, tmp_path):
    helper = subprocess.Popen([HELPER, "record", "-o", tmp_path / "out", "--", "sh", "-c", "while :; do :; done"],
                              env={**os.environ, "TMPDIR": str(tmp_path)})
    deadline = time.monotonic() + 60
    while not list(tmp_path.glob("cppbench-record-*/recording/*")) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert [path.stat().st_mode & 0o777 for path in tmp_path.glob("cppbench-record-*")] == [0o700]
    helper.send_signal(signal.SIGKILL)
    helper.wait()
    while list(tmp_path.glob("cppbench-record-*")) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not list(tmp_path.glob("cppbench-record-*"))


def test_a_broken_configure_and_a_removed_benchmark(project, tmp_path):
    for name in ("data", "input"):
        bench(project, name)
    project.lists(LISTS + "no_such_command()", "C").configure(status=1)
    assert verdict(project.report("input"))[0] == "could not run"

    project.lists("\n".join(line for line in LISTS.splitlines() if "NAME data" not in line), "C").configure()
    bench(project, "input")
    copy = shutil.copytree(project.report("data").parent, tmp_path / "copy")
    assert "data" not in [row[0] for row in table_rows(render_markdown(cppbench("summary", copy).stdout))]
    assert ">data<" not in index(project) and (project.report("data") / "history.json").exists()
