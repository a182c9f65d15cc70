"""Recordings of Linux perf, and their import."""

import json
import re
from pathlib import Path

import pytest

from consumer import cppbench, program, run

INPUTS = Path(__file__).parent / "import"


def build_phases(folder):
    run("gcc", "-O2", "-g", "-fno-omit-frame-pointer", INPUTS / "phases.c", "-o", folder / "phases")
    return folder / "phases"


def perf_record(data, *arguments, **options):
    """Skips the test where the kernel does not permit the recording."""
    result = run(program("perf"), "record", "-q", "-N", "-o", data, *arguments, status=None, **options)
    if result.returncode != 0 and re.search("perf_event_paranoid|ermission|not permitted", result.stdout):
        pytest.skip("this machine does not permit the perf recording")
    assert result.returncode == 0, result.stdout
    return data


def imported(data, folder, *options):
    cppbench("import", data, "-o", folder, *options)
    return json.loads((folder / "profile.json").read_text())
