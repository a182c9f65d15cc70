"""Each export of a real profile, read back by the tool that it is for."""

import json
import re
from pathlib import Path

import pytest

from consumer import cppbench, program, run
from page_browser import node

FLAMEGRAPH = Path("/usr/share/perl5/Devel/NYTProf/flamegraph.pl")


@pytest.fixture(params=["scene", "faults"])
def export(request, scene, tmp_path):
    """Gives the exported file, and (self, total) of the user's sampled functions, by name."""
    def write(kind):
        cppbench("export", scene.report(request.param), "--format", kind, "-o", tmp_path / kind)
        profile = json.loads((scene.report(request.param) / "profile.json").read_text())
        unit = "_ns" if profile["event_is_time"] else ""
        weights = {f["name"]: (f["self" + unit], f["total" + unit]) for f in profile["functions"]
                   if f["category"] == "user" and f["total_samples"] > 0}
        assert any("load_assets" in name or "integrate" in name for name in weights)
        return tmp_path / kind, weights, profile
    return write


def close(expected):
    """Each node's weight is rounded to a whole number."""
    return pytest.approx(expected, rel=1e-4, abs=2)


def test_pprof(export):
    file, weights, profile = export("pprof")

    def top(*options):
        output = run(program("go"), "tool", "pprof", "-symbolize=none", "-top", "-nodefraction=0", *options,
                     file).stdout
        rows = re.findall(r"^ *(\d+)(?:ns)? +\S+% +\S+% +(\d+)(?:ns)? +\S+% +(.+)$", output, re.MULTILINE)
        return {name: (int(flat), int(cumulative)) for flat, cumulative, name in rows}

    read = top("-unit=ns") if profile["event_is_time"] else top()
    for name, expected in weights.items():
        assert read.get(name, (0, 0)) == close(expected), name
    assert sum(flat for flat, _ in top("-sample_index=samples").values()) == profile["quality"]["samples"]
    if profile["has_waits"]:
        sleeper = next(f for f in profile["functions"] if "load_assets" in f["name"])
        assert top("-sample_index=wait", "-unit=ns")[sleeper["name"]][1] == close(sleeper["wait_ns"])


def test_folded(export):
    if not FLAMEGRAPH.exists():
        pytest.skip("libdevel-nytprof-perl is not installed")
    file, weights, profile = export("folded")
    picture = run("perl", FLAMEGRAPH, "--minwidth=0", file).stdout
    assert "Ignored" not in picture
    totals = {}
    for name, weight in re.findall(r"<title>(.*) \(([\d,]+) samples, [\d.]+%\)</title>", picture):
        totals[name] = totals.get(name, 0) + int(weight.replace(",", ""))
    assert totals["all"] == close(profile["total"])
    for name, (_, total) in weights.items():
        drawn_as = name.replace("<", "(").replace(">", ")").replace("&", "&amp;")
        assert totals.get(drawn_as, 0) == close(total), name


def test_callgrind(export):
    file, weights, profile = export("callgrind")

    def annotate(*options):
        output = run(program("callgrind_annotate"), "--auto=no", "--threshold=100", "--show-percs=no",
                     *options, file).stdout
        assert "WARNING" not in output and "uninitialized value" not in output
        return output

    for index, inclusive in enumerate(["no", "yes"]):
        output = annotate(f"--inclusive={inclusive}")
        rows = re.findall(r"^ *([\d,]+) +(?:[\d,.]+ +)?\S*?:(.+) \[.*\]$", output, re.MULTILINE)
        read = {name: int(weight.replace(",", "")) for weight, name in rows}
        for name, expected in weights.items():
            assert read.get(name, 0) == close(expected[index]), name
    if profile["passes"]["counts"]["status"] == "done":
        assert re.search(r"< .*physics\(\) \(12x\)", annotate("--tree=caller"))


@pytest.mark.parametrize("export", ["scene"], indirect=True)
def test_speedscope(export):
    file, weights, profile = export("speedscope")
    rows = json.loads(node("speedscope.js", file))
    read = {name: [float(re.search(r"([\d.]+)%", cell)[1]) for cell in (own, total)]
            for total, own, name in rows}
    for name, expected in weights.items():
        if expected[1] > profile["total"] / 20:
            shares = [100 * weight / profile["total"] for weight in expected]
            assert read[name] == pytest.approx(shares, abs=0.6)
