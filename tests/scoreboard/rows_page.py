"""The report page of a large profile."""

import json
import statistics
from collections.abc import Iterator
from pathlib import Path

from page_browser import node
from page_large import profile_large_program
from row import Row


def rows(scratch: Path) -> Iterator[Row]:
    page, nodes = profile_large_program(scratch, width=400, samples=100_000)
    megabytes = page.stat().st_size / 1e6
    large = nodes >= 100_000
    yield Row(f"Size of the page for a profile of {nodes:,} tree nodes", f"{megabytes:.1f} MB", "",
              "under 10 MB", large and megabytes < 10)

    milliseconds = json.loads(node("time_views.js", page, 5))
    slowest = max(statistics.median(runs) for runs in milliseconds.values()) / 1000
    yield Row("From opening that page until its slowest view is drawn, median of 5", f"{slowest:.2f} s", "",
              "within 0.3 s", large and slowest <= 0.3)
