import shutil
from pathlib import Path

import pytest

from consumer import Consumer

CASES = {
    "markers": "markers",
    "calls": "calls 1000000",
    "many": "calls 450000",
    "killed": "killed 50000",
    "children": "children",
    "signals": "signals",
    "alone": "alone",
    "threads": "threads 10000",
    "alternate": "alternate 20",
}


@pytest.fixture(scope="session")
def cases(tmp_path_factory):
    """A project with a benchmark for each case of programs/cases.cpp."""
    project = Consumer(tmp_path_factory.mktemp("timeline"))
    shutil.copytree(Path(__file__).parent / "programs", project.source)
    benchmarks = "".join(f"cppbench_add(cases NAME {name} ARGS {words})\n" for name, words in CASES.items())
    project.lists("find_package(Threads REQUIRED)\n"
                  "add_executable(cases cases.cpp zone_in_c.c)\n"
                  "target_compile_features(cases PRIVATE cxx_std_14)\n"
                  "target_link_libraries(cases PRIVATE Threads::Threads)\n" + benchmarks, "C CXX")
    project.configure()
    yield project
    shutil.rmtree(project.build / "cppbench" / "reports", ignore_errors=True)
