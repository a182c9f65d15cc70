"""What reaching another machine costs."""

from collections.abc import Iterator
from pathlib import Path

from project_cases import commit
from row import Row
from rows_project import overhead, project_with
from ssh_machines import SshMachines


def rows(scratch: Path) -> Iterator[Row]:
    machines = SshMachines(scratch / "ssh")
    machines.add("other")
    consumer = project_with(scratch, "rounds.cpp")
    commit(consumer.source)
    consumer.configure("-DCPPBENCH_SSH=other", f"-DCPPBENCH_SSH_COMMAND={machines.command}")
    seconds = overhead(consumer)
    yield Row("`bench_foo` through ssh with nothing changed, apart from the runs (an sshd on this machine)",
              f"{seconds:.2f} s", "none", "under 1 s", seconds < 1)
