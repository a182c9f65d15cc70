"""GATE instructions has no noise, also where the machine has no counters."""

import json

import pytest

from bench_checks import load_valid
from consumer import Consumer, cppbench, program


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    program("valgrind")
    project = Consumer(tmp_path_factory.mktemp("instructions"))
    project.write("sum.c", """
        #include <cppbench/cppbench.h>
        static void add(int count) { for (volatile int i = 0; i < count; ++i) continue; }
        int main(void) {
        #ifdef LOOP
          add(100000);
          CPPBENCH_LOOP("add") { add(COUNT); }
        #else
          add(COUNT * 1000);
        #endif
        }""")
    project.lists("""
        foreach(form IN ITEMS WHOLE LOOP)
          foreach(side IN ITEMS "old;1000" "same;1000" "more;1005")
            list(POP_FRONT side name count)
            add_executable(${form}_${name} sum.c)
            target_compile_definitions(${form}_${name} PRIVATE ${form} COUNT=${count})
          endforeach()
          foreach(name IN ITEMS same more)
            cppbench_add(${form}_${name} COMPARE ${form}_old GATE instructions MAX_REGRESSION 0.1)
          endforeach()
        endforeach()
        """, languages="C").configure()
    return project


@pytest.mark.parametrize("form, side, status, ratio", [
    ("WHOLE", "same", 0, 1), ("WHOLE", "more", 1, 1.005), ("LOOP", "more", 1, 1.005)])
def test_equal_builds_agree_and_half_a_percent_fails(project, form, side, status, ratio):
    name = f"{form}_{side}"
    output = cppbench("bench", "-B", project.build, name, "--runs", 1, "--warmup", 0, "--max-time", "0.2",
                      "--samples", 50, status=status).stdout
    folder = project.report(name)
    if form == "LOOP":
        folder /= json.loads((folder / "cases.json").read_text())["cases"][0]["folder"]
    result = load_valid(folder / "bench.json")
    assert result["comparison"]["instructions"]["ratio"] == pytest.approx(ratio, abs=1e-4)
    assert result["gate"]["failed_metrics"] == ["instructions"] * status
    assert "simulated instructions" in output or form == "LOOP"
