"""Unwinding and symbolizing, beside perf on the same DWARF recording."""

import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from consumer import HELPER, WORKLOADS
from row import Row

SAMPLES = 100_000
BAR = 3
# perf asks addr2line about every frame of every sample. Once it is this far behind, the row is settled.
PATIENCE = 30


def seconds(command: list[str | Path], limit: float | None = None) -> float | None:
    start = time.perf_counter()
    try:
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True,
                       timeout=limit)
    except subprocess.TimeoutExpired:
        return None
    return time.perf_counter() - start


def rows(scratch: Path) -> Iterator[Row]:
    program, recording, report = scratch / "containers", scratch / "perf.data", scratch / "report"
    subprocess.run(["c++", "-O2", "-g", WORKLOADS / "containers.cpp", "-o", program], check=True)
    period_ns = 100_000
    subprocess.run(["perf", "record", "--quiet", "--no-buildid-cache", "-e", "cpu-clock:u", "-c",
                    str(period_ns),
                    "--call-graph", "dwarf,2048", "-o", recording, program,
                    str(1.05 * SAMPLES * period_ns / 1e9)],
                   check=True)

    # Ours includes the whole report, where perf only prints the stacks.
    ours = min(seconds([HELPER, "import", recording, "-o", report]) or 0 for _ in range(3))
    samples = json.loads((report / "profile.json").read_text())["quality"]["samples"]
    limit = min(PATIENCE * ours, 90)
    peer = seconds(["perf", "script", "--inline", "-i", recording], limit)
    ratio = (peer or limit) / ours
    over = "" if peer else "over "
    yield Row(f"Unwinding and symbolizing {samples:,} samples with inlined frames",
              f"{ours:.2f} s, {over}{ratio:.0f} times faster",
              f"`perf script --inline`: {over}{peer or limit:.1f} s",
              f"at least {BAR} times faster", ratio >= BAR)
