"""Importing a large DWARF recording, beside perf report."""

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Iterator

from consumer import HELPER, WORKLOADS, run
from row import Row

SAMPLES = 60_000  # each has 8 KiB of stack, which makes 500 MB


def seconds_and_peak_bytes(*command: object) -> tuple[float, int]:
    began = time.monotonic()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.monotonic() - began, usage.ru_maxrss * 1024


def rows(scratch: Path) -> Iterator[Row]:
    program, data = scratch / "rounds", scratch / "perf.data"
    run("g++", "-O2", "-g", WORKLOADS / "rounds.cpp", "-o", program)
    rounds = round(1000 * (SAMPLES / 10_000) / seconds_and_peak_bytes(program, 1000)[0])
    while not data.exists() or data.stat().st_size < 500e6:
        run("perf", "record", "-q", "-N", "-m", "4096", "-e", "cpu-clock:u", "-F", "10000", "--call-graph", "dwarf",
            "-o", data, program, rounds)
        rounds = round(rounds * 510e6 / data.stat().st_size)

    ours, peak = seconds_and_peak_bytes(HELPER, "import", data, "-o", scratch / "report")
    peer, _ = seconds_and_peak_bytes("perf", "report", "-i", data, "--stdio", "--inline")
    samples = json.loads((scratch / "report" / "profile.json").read_text())["quality"]["samples"]
    yield Row(f"Importing a {data.stat().st_size / 1e6:.0f} MB DWARF perf.data ({samples:,} samples)",
              f"{ours:.2f} s, {peak / 1e6:.0f} MB resident", f"`perf report --stdio --inline` {peer:.2f} s",
              "faster, in under 512 MB", ours < peer and peak < 512e6)
