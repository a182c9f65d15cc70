import json
import shutil
from pathlib import Path

import pytest

from consumer import HELPER, Consumer, program, run

PROGRAMS = Path(__file__).parent / "programs"

# Open MPI refuses root, and more ranks than cores, unless it is told otherwise. It also need not wait a second
# before it kills a job that has failed.
PERMISSIVE = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
              "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_odls_base_sigkill_timeout": "0"}
BRIEF = {"CPPBENCH_RUNS": "1", "CPPBENCH_WARMUP": "0", "CPPBENCH_SAMPLES": "1000", "CPPBENCH_MAX_TIME": "2"}


class Job(Consumer):
    """programs/job.c, built with one implementation of MPI. Its benchmarks have three ranks."""

    def __init__(self, folder, implementation):
        super().__init__(folder)
        self.implementation = implementation
        self.mpiexec = program(f"mpiexec.{implementation}")
        self.lists("""
            find_package(MPI REQUIRED)
            set(launcher LAUNCHER ${MPIEXEC_EXECUTABLE} -n 3)
            add_executable(plain plain.c)
            cppbench_add(plain ${launcher})
            link_libraries(MPI::MPI_C)
            add_executable(job job.c)
            cppbench_add(job ${launcher} METRIC ranks "ranks: ([0-9]+)")
            add_executable(loops job.c)
            target_compile_definitions(loops PRIVATE WITH_LOOPS)
            cppbench_add(loops ${launcher})
            """, languages="C")
        self.write("plain.c", "int main(void) { return 0; }\n")
        shutil.copy(PROGRAMS / "job.c", self.source)
        self.configure(f"-DMPI_C_COMPILER={program(f'mpicc.{implementation}')}", f"-DMPIEXEC_EXECUTABLE={self.mpiexec}")

    def cppbench(self, command, *arguments, before=(), env=None, **options):
        return run(*before, HELPER, command, "-B", self.build, *arguments,
                   env={**PERMISSIVE, **BRIEF, **(env or {})}, **options).stdout

    def stored(self, name, file="profile.json"):
        return json.loads((self.report(name) / file).read_text())


@pytest.fixture(scope="session")
def jobs(tmp_path_factory):
    made = {}

    def job_for(implementation):
        if implementation not in made:
            made[implementation] = Job(tmp_path_factory.mktemp(implementation), implementation)
        return made[implementation]

    return job_for


@pytest.fixture(scope="session", params=["mpich", "openmpi"])
def job(request, jobs):
    return jobs(request.param)


@pytest.fixture(scope="session")
def mpich(jobs):
    return jobs("mpich")
