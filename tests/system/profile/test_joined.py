"""Samples, counts, waits and system calls in one profile."""

import json
import shutil
from pathlib import Path

import jsonschema
import pytest

from consumer import ROOT, Consumer, cppbench, function, program

PROGRAMS = Path(__file__).parent / "programs"


def joined_project(folder, compiler="g++"):
    project = Consumer(folder).lists("""
        add_executable(joined joined.cpp)
        target_compile_features(joined PRIVATE cxx_std_17)
        cppbench_add(joined)
        cppbench_add(joined NAME aborts ARGS abort)""")
    shutil.copy(PROGRAMS / "joined.cpp", project.source)
    project.configure(f"-DCMAKE_CXX_COMPILER={program(compiler)}")
    return project


@pytest.fixture(scope="module", params=["g++", "clang++-16"])
def project(request, tmp_path_factory):
    return joined_project(tmp_path_factory.mktemp("joined"), request.param)


@pytest.fixture(scope="module")
def profile(project):
    return project.profile("joined")


def contexts(nodes):
    for node in nodes:
        yield node
        yield from contexts(node["children"])


def test_it_follows_its_schema(profile):
    jsonschema.validate(profile, json.loads((ROOT / "docs" / "schemas" / "profile.schema.json").read_text()))
    assert [name for name, outcome in profile["passes"].items() if outcome["status"] != "done"] == []


def test_the_books_balance(profile):
    assert profile["quality"]["balance_breaches"] == 0
    assert sum(f["self_ns"] or 0 for f in profile["functions"]) == pytest.approx(profile["total_ns"])
    assert sum(f["self_samples"] for f in profile["functions"]) == profile["quality"]["samples"]
    for node in contexts(profile["tree"]):
        assert node["self_samples"] + sum(child["total_samples"] for child in node["children"]) == node["total_samples"]


@pytest.mark.parametrize("name, calls", [("spin", 5), ("inlined_spin", 6), ("leaves_by_tail_call", 3), ("recurse", 51),
                                         ("on_a_thread", 1), ("before_main", 1), ("main", 1)])
def test_a_function_has_its_calls_and_its_time(profile, name, calls):
    entry = function(profile, name)
    assert (entry["calls"], entry["category"], Path(entry["file"]).name) == (calls, "user", "joined.cpp")
    assert entry["total_samples"] > 10
    assert entry["mean_ns"] == pytest.approx(entry["total_ns"] / calls)
    assert sum(node["calls"] for node in contexts(profile["tree"]) if node["name"] == entry["name"]) == calls


def test_what_was_not_measured_is_null(profile):
    unsampled = function(profile, "never_sampled")
    assert (unsampled["calls"], unsampled["self_ns"], unsampled["total_ns"]) == (1, None, None)
    assert {f["calls"] for f in profile["functions"] if f["module"] == "libc.so.6" and f["self_samples"]} == {None}


def test_callers_have_calls_and_shares(profile):
    callers = {edge["name"]: edge for edge in function(profile, "spin")["callers"]}
    assert {name: edge["calls"] for name, edge in callers.items()} == {
        "leaves_by_tail_call()": 3, "recurse(int)": 1, "before_main()": 1}
    assert sum(edge["callee_share"] for edge in callers.values()) == pytest.approx(1, abs=1e-4)
    assert not function(profile, "spin")["sole_caller"] and function(profile, "recurse")["sole_caller"]


def test_the_standard_library_is_a_direct_call_or_internal(profile):
    categories = {f["name"].split("<")[0]: f["category"] for f in profile["functions"]}
    assert (categories["std::sort"], categories["std::__introsort_loop"]) == ("std_direct", "std_internal")


def test_sleep_is_waiting_and_not_cpu_time(profile):
    nap = function(profile, "nap")
    assert nap["wait_ns"] > 15e6 > (nap["total_ns"] or 0)
    assert nap["syscalls"] == {"clock_nanosleep": 1}


def test_passes_can_be_left_out(project, profile):
    counted = project.profile("joined", PASSES="counts")
    assert (counted["sampler"], counted["total_ns"], counted["syscalls"]) == (None, None, None)
    assert function(counted, "spin")["calls"] == 5
    assert not (project.report("joined") / "trace.pftrace").exists()


def test_a_timeline_alone_lists_the_traced_functions(project, profile):
    spin = function(project.profile("joined", PASSES="timeline"), "spin")
    assert (spin["traced"]["calls"], spin["calls"], spin["total_ns"]) == (5, None, None)


def test_a_program_that_aborts_fails_and_is_profiled_up_to_there(project):
    result = project.make("profile_aborts", status=None, PASSES="samples,counts")
    assert result.returncode != 0 and "giving up" in result.stdout
    partial = json.loads((project.report("aborts") / "profile.json").read_text())
    assert partial["quality"]["partial"] and function(partial, "spin")["calls"] == 5


@pytest.mark.parametrize("fault, named", [("#error no hooks here", "no hooks here"), ("return 7;", "7")])
def test_the_rest_stands_when_the_instrumented_variant_fails(consumer, fault, named):
    consumer.lists("add_executable(odd odd.c)\ncppbench_add(odd)", "C").write("odd.c", f"""
        int main(void) {{
          for (volatile int i = 0; i < 5000000; ++i) {{}}
        #ifdef CPPBENCH_INSTRUMENTED
        {fault}
        #endif
        }}""").configure()
    profile = consumer.profile("odd", SAMPLES=200)
    assert profile["passes"]["counts"]["status"] == "failed" and named in profile["passes"]["counts"]["reason"]
    assert function(profile, "main")["calls"] is None and function(profile, "main")["self_samples"] > 100
    assert profile["passes"]["timeline"]["status"] == "failed" and not profile["quality"]["partial"]
    assert function(profile, "main")["traced"] is None


def test_a_profile_never_stands_beside_the_timing_of_another_input(consumer):
    consumer.lists("add_executable(reads reads.c)\ncppbench_add(reads ARGS input)", "C").write("reads.c", """
        #include <stdio.h>
        int main(int argc, char** argv) { return fgetc(fopen(argv[1], "r")) == '!'; }
        """).write("input", "a").configure()
    report = consumer.report("reads")
    first = consumer.profile("reads", PASSES="counts")
    assert function(first, "main")["self_samples"] is None
    assert "earlier" not in (report / "summary.md").read_text()

    cppbench("bench", "-B", consumer.build, "reads", "--", "reads.c", env={"CPPBENCH_RUNS": "1"})
    assert "earlier build or input" in (report / "summary.md").read_text()

    consumer.bench("reads")
    consumer.write("input", "!").make("profile_reads", status=1, PASSES="counts")
    assert "reads: out of date" in (report / "summary.md").read_text()


def test_the_resolver_of_an_ifunc_is_no_caller(consumer):
    consumer.lists("""
        add_library(part SHARED part.c)
        add_executable(foo main.c)
        target_link_libraries(foo part)
        cppbench_add(foo)
        """, "C").write("main.c", "void sum(void);\nint main(void) { sum(); return 0; }").write("part.c", """
        static void chosen(void) { for (volatile int i = 0; i < 9000000; ++i) {} }
        static void* resolve(void) { return chosen; }
        void sum(void) __attribute__((ifunc("resolve")));
        """).configure()
    chosen = function(consumer.profile("foo", PASSES="samples", SAMPLES=100), "chosen")
    assert [caller["name"] for caller in chosen["callers"]] == ["main"]
