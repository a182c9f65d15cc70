"""Each way of giving a setting reaches the run, and none is ignored without a word."""

import shutil

import pytest

from consumer import ROOT, Consumer, cppbench, run
from project_cases import EMPTY_MAIN, result


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    consumer = Consumer(tmp_path_factory.mktemp("settings")).write("main.c", EMPTY_MAIN)
    consumer.lists("""
        set(CPPBENCH_WARMUP 0)
        add_executable(foo main.c)
        add_executable(undeclared main.c)
        cppbench_add(foo NAME top)
        foreach(folder early late silent)
          add_subdirectory(${folder})
        endforeach()
        set(CPPBENCH_RUNS 2)
        """, languages="C")
    consumer.write("early/CMakeLists.txt", """
        set(CPPBENCH_RUNS 3)
        cppbench_add(foo NAME first)
        cppbench_add(foo NAME keyword RUNS 4)
        function(declare)
          set(CPPBENCH_RUNS 5)
          cppbench_add(foo NAME function)
        endfunction()
        declare()
        set(CPPBENCH_RUNS 6)
        cppbench_add(foo NAME second)
        """)
    consumer.write("late/CMakeLists.txt", "cppbench_add(foo NAME late)\nset(CPPBENCH_RUNS 7)")
    consumer.write("silent/CMakeLists.txt", "cppbench_add(foo NAME silent)")
    assert "Warning" not in consumer.configure().stdout
    return consumer


def runs(project, name, *options, report=None, **run_options):
    cppbench("bench", "-B", project.build, name, *options, **run_options)
    return len(result(project, report or name)["samples_ns"])


@pytest.mark.parametrize("name, expected", [
    ("top", 2), ("first", 3), ("keyword", 4), ("function", 5), ("second", 6), ("late", 7), ("silent", 2),
    ("undeclared", 2)])
def test_a_plain_variable_reaches_the_benchmarks_it_is_meant_for(project, name, expected):
    assert runs(project, name) == expected


def test_a_flag_beats_the_environment_which_beats_the_keyword(project):
    assert runs(project, "keyword", env={"CPPBENCH_RUNS": "8"}) == 8
    assert runs(project, "keyword", "--runs", "9", env={"CPPBENCH_RUNS": "8"}) == 9


def test_a_name_gives_a_report_of_its_own(project):
    assert runs(project, "first") == 3
    assert runs(project, "first", "--name", "other", "--runs=1", report="other") == 1
    assert len(result(project, "first")["samples_ns"]) == 3


@pytest.mark.parametrize("options, message", [
    ("--runs 0", '--runs must be a whole number from 1 to 1000000, not "0"'),
    ("--passes samples,stacks", 'not "samples,stacks"'),
    ("--allow-perf=perhaps", "--allow-perf must be ON or OFF"),
    ("--shard 3/2", "--shard must be one of several shards"),
    ("--name ../x", '--name must be a name of letters, digits and _.+-, not "../x"'),
    ("--name second", "would overwrite the report of the benchmark second"),
    ("--parameter n", "--parameter must be written as in n=1,10,100"),
    ("--parameter n=1 --parameter n=2", "--parameter n is given twice"),
    ("--higher-is-better speed", "neither --metric nor METRIC declares"),
    ("--adb --runner local", "contradict each other"),
    ("--adb=/no/such/adb", "/no/such/adb, which is no program"),
    ("-DCPPBENCH_BASLINE=HEAD", "-DCPPBENCH_BASLINE is no setting. Did you mean CPPBENCH_BASELINE?"),
])
def test_a_bad_flag_is_refused(project, options, message):
    assert message in cppbench("bench", "-B", project.build, "first", *options.split(), status=2).stdout


@pytest.mark.parametrize("variable", ["CPPBENCH_BASLINE", "cppbench_baseline", "CPPBENCH_BASE_LINE"])
def test_a_misspelt_environment_variable_is_refused(project, variable):
    output = cppbench("bench", "-B", project.build, "first", env={variable: "HEAD"}, status=2).stdout
    assert f"{variable} is no setting. Did you mean CPPBENCH_BASELINE?" in output


def test_record_takes_its_settings_from_the_environment_too(tmp_path):
    record = ["record", "-o", tmp_path, "--event", "page-faults"]
    timer = {"CPPBENCH_SAMPLER": "timer"}
    assert "timer sampler was asked for" in cppbench(*record, "--", "true", env=timer, status=2).stdout
    assert "Did you mean" in cppbench(*record, "--", "true", env={"CPPBENCH_EVNT": "cycles"}, status=2).stdout


def test_the_manual_has_the_table_as_it_is(tmp_path):
    page, script = ROOT / "docs" / "settings.md", "packaging/SettingsReference.cmake"
    fresh = shutil.copy(page, tmp_path / "fresh.md")
    run("cmake", f"-DPAGE={fresh}", "-P", ROOT / script)
    assert "| `MAX_TIME` | `--max-time` |" in fresh.read_text()
    assert page.read_text() == fresh.read_text(), f"run cmake -P {script}"
