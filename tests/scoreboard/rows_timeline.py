"""What a full trace costs to record, to analyse and to export, beside uftrace. Needs 3 GB of disk."""

import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from consumer import HELPER, WORKLOADS, Consumer, function, run
from row import Row

ROUNDS = 5
COST_CALLS = 35_000_000  # past the size at which a profile also writes the viewers' files
PEER_COST_CALLS = 2_000_000
CALLS = 20_000_000
THREADS = 1000
FULL_TRACE = {"CPPBENCH_RUNS": "1", "CPPBENCH_WARMUP": "0", "CPPBENCH_PASSES": "timeline",
              "CPPBENCH_TIMELINE": "full"}


@dataclass
class Usage:
    seconds: float
    peak_bytes: int  # resident memory of the process itself, which is at least its heap


def watch(*command: object) -> Usage:
    """Runs a command with its output discarded."""
    began, peak = time.monotonic(), 0
    with subprocess.Popen([str(word) for word in command], env={**os.environ, **FULL_TRACE},
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            for kilobytes in re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                peak = max(peak, 1024 * int(kilobytes))
            time.sleep(0.005)
    assert process.returncode == 0, command
    return Usage(time.monotonic() - began, peak)


@dataclass
class Traced:
    report: Path
    profile: dict[str, Any]
    usage: Usage

    @property
    def statistics_seconds(self) -> float:
        return float(next(stage["seconds"] for stage in self.profile["stages"]
                          if stage["name"] == "timeline statistics"))

    @property
    def main_ns(self) -> int:
        """As the clock saw it, with every hook and every write to the disk."""
        picture = self.profile["timeline"]["picture"]
        return int(max(end - begin for begin, end, *_ in picture["threads"][0]["calls"]))

    def export(self) -> Usage:
        return watch(HELPER, "export", self.report, "--format", "perfetto", "-o", os.devnull)


def trace(project: Consumer, name: str, calls: int) -> Traced:
    shutil.rmtree(project.build / "cppbench" / "reports", ignore_errors=True)
    usage = watch(HELPER, "profile", "-B", project.build, name)
    profile = json.loads((project.report(name) / "profile.json").read_text())
    assert function(profile, "leaf")["traced"]["calls"] == calls and not profile["timeline"]["partial"]
    return Traced(project.report(name), profile, usage)


def printed_cost(*command: object) -> float:
    return float(re.findall(r"([\d.]+) ns/call", run(*command).stdout)[0])


def compiled(scratch: Path, name: str, flag: str) -> Path:
    program = scratch / f"{name}{flag}"
    run("g++", "-O2", "-g", flag, WORKLOADS / f"{name}.cpp", "-o", program)
    return program


def uftrace(program: Path, data: Path, calls: int) -> float:
    shutil.rmtree(data, ignore_errors=True)
    return printed_cost("env", "-C", data.parent, "uftrace", "record", "--no-libcall", "--no-event",
                        "-d", data, program, calls)


def cost_row(project: Consumer, peers: list[Path], data: Path) -> Row:
    """uftrace runs with whichever kind of hooks is cheaper for it."""
    reads = compiled(data.parent, "counter_reads", "-pipe")
    rounds = [[trace(project, "cost", COST_CALLS).main_ns / COST_CALLS, printed_cost(reads, CALLS),
               *(uftrace(peer, data, PEER_COST_CALLS) for peer in peers)] for _ in range(ROUNDS)]
    ours, bare, *theirs = (float(median(column)) for column in zip(*rounds))
    return Row("Cost of a fully traced call on `calls.cpp`, every event kept",
               f"{ours:.1f} ns, {min(theirs) / ours:.1f} times below, {ours / bare:.2f} times the reads",
               f"uftrace {min(theirs):.0f} ns; two counter reads {bare:.1f} ns",
               "at least 3 times below, and at most 1.15 times the reads",
               min(theirs) >= 3 * ours and ours <= 1.15 * bare)


def size_row(ours: Traced, data: Path) -> Row:
    size = sum(path.stat().st_size for path in (ours.report / "timeline").iterdir()) / (2 * CALLS)
    theirs = sum(path.stat().st_size for path in data.glob("*.dat")) / (2 * CALLS)
    return Row("Bytes for an event", f"{size:.1f}", f"uftrace {theirs:.1f}", "at most 8", size <= 8)


def speed_row(measure: str, ours: float, peer: str, theirs: float, bar: int) -> Row:
    return Row(measure, f"{ours:.2f} s, {theirs / ours:.1f} times faster", f"`{peer}` {theirs:.1f} s",
               f"at least {bar} times faster", theirs >= bar * ours)


def scale_row(measure: str, large: Traced, small_seconds: float) -> Row:
    peak = max(large.usage.peak_bytes, large.export().peak_bytes)
    growth = large.statistics_seconds / small_seconds
    return Row(measure, f"{peak / 1e6:.0f} MB resident; 10 times the events in {growth:.1f} times the time",
               "", "under 256 MB; time grows in proportion", peak < 256e6 and growth <= 15)


def rows(scratch: Path) -> Iterator[Row]:
    project = Consumer(scratch).lists(f"""
        find_package(Threads REQUIRED)
        add_executable(calls "{WORKLOADS}/calls.cpp")
        add_executable(crowd "{WORKLOADS}/crowd.cpp")
        target_link_libraries(crowd PRIVATE Threads::Threads)
        cppbench_add(calls NAME cost ARGS {COST_CALLS})
        cppbench_add(calls NAME small ARGS {CALLS})
        cppbench_add(calls NAME large ARGS {10 * CALLS})
        cppbench_add(crowd NAME small_crowd ARGS {THREADS} {CALLS // THREADS})
        cppbench_add(crowd ARGS {THREADS} {10 * CALLS // THREADS})
        """)
    project.configure("-DCMAKE_BUILD_TYPE=RelWithDebInfo", "-DCMAKE_CXX_COMPILER=g++",
                      "-DCMAKE_CXX_STANDARD=17")
    peers = [compiled(scratch, "calls", flag) for flag in ("-pg", "-finstrument-functions")]
    data = scratch / "uftrace.data"
    yield cost_row(project, peers, data)

    small = trace(project, "small", CALLS)
    uftrace(peers[0], data, CALLS)
    os.sync()
    yield size_row(small, data)
    yield speed_row("Function statistics from 40 million events", small.statistics_seconds, "uftrace report",
                    watch("uftrace", "report", "-d", data).seconds, 5)
    yield speed_row("Perfetto export of the same", small.export().seconds, "uftrace dump --chrome",
                    watch("uftrace", "dump", "--chrome", "-d", data).seconds, 8)
    shutil.rmtree(data)
    yield scale_row("The helper's memory at 400 million events", trace(project, "large", 10 * CALLS),
                    small.statistics_seconds)
    small_crowd = trace(project, "small_crowd", CALLS)
    yield scale_row("The same with 1,000 threads", trace(project, "crowd", 10 * CALLS),
                    small_crowd.statistics_seconds)
