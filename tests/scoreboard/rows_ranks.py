"""What it takes to merge the recordings of many ranks. Needs MPICH, and 3 GB of memory for the ranks themselves."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from consumer import HELPER, Consumer, function
from row import Row
from rows_timeline import watch

# The ranks never wait for each other, since polling would take a small machine far longer than merging does.
RANK = """
    #include <stdlib.h>
    static void* volatile block;
    __attribute__((noinline)) static void step(void) { block = NULL; }
    int main(int argc, char** argv) {
      for (long left = atol(argv[argc - 1]); left > 0; --left) step();
      free(block = malloc(64));
      return 0;
    }
    """
MERGING = {"symbols", "timeline statistics", "timeline export", "analysis"}


@dataclass
class Merged:
    events: int
    ns_per_event: float
    peak_bytes: int


def merge(project: Consumer, ranks: int, calls_in_all: int) -> Merged:
    usage = watch(HELPER, "profile", "-B", project.build, "rank", "--launcher", f"mpiexec.mpich -n {ranks}",
                  "--passes", "samples,counts,heap,timeline", "--max-time", 1, "--", calls_in_all // ranks)
    profile = json.loads((project.report("rank") / "profile.json").read_text())
    assert function(profile, "step")["calls"] == function(profile, "step")["traced"]["calls"] == calls_in_all
    assert len(profile["timeline"]["ranks"]) == ranks
    shutil.rmtree(project.report("rank"))
    seconds = sum(stage["seconds"] for stage in profile["stages"] if stage["name"] in MERGING)
    events = profile["timeline"]["events"]
    return Merged(events, 1e9 * seconds / events, usage.peak_bytes)


def rows(scratch: Path) -> Iterator[Row]:
    project = Consumer(scratch).write("rank.c", RANK)
    project.lists("add_executable(rank rank.c)\ncppbench_add(rank)", languages="C").configure()
    small, large = (merge(project, 256, calls) for calls in (2_560_000, 10_240_000))
    few = merge(project, 4, 10_240_000)
    yield Row("Merging 256 ranks and writing both viewers' files, an event",
              ", ".join(f"{each.ns_per_event:.0f} ns at {each.events / 1e6:.0f} million" for each in (small, large)),
              f"4 ranks: {few.ns_per_event:.0f} ns", "no more than 1.3 times as much for 4 times the events",
              large.ns_per_event <= 1.3 * small.ns_per_event)
    yield Row(f"Memory to profile 256 ranks with {large.events / 1e6:.0f} million events",
              f"{large.peak_bytes / 1e6:.0f} MB", "-", "under 512 MB", large.peak_bytes < 512e6)
