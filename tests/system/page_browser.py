"""Runs the scripts under page/ that drive a headless browser."""

from pathlib import Path

import pytest

from consumer import ROOT, program, run

SCRIPTS = Path(__file__).parent / "page"


def node(script, *arguments, browser="chromium", env=None):
    """Returns what the script printed. Skips the test without Node, the browser or the packages."""
    if not (ROOT / "node_modules" / "playwright-core").is_dir():
        pytest.skip("the JavaScript packages are not installed; run `npm ci`")
    settings = {"BROWSER": browser, "BROWSER_PATH": program(browser), **(env or {})}
    return run(program("node"), SCRIPTS / script, *arguments, env=settings).stdout
