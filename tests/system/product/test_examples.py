"""The examples, as examples/run builds them."""

import json

import pytest

from consumer import HELPER, LAUNCHERS, ROOT, function, run


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    run("cmake", "-S", ROOT / "examples", "-B", folder, "-G", "Ninja", f"-DCPPBENCH_HELPER={HELPER}",
        env=LAUNCHERS)
    return folder


@pytest.mark.parametrize("example, name, calls", [("json", "parse_languages", 1), ("words", "main", 1),
                                                  ("fractal", "escape_time", 12 * 160 * 160)])
def test_an_example_is_benchmarked_and_profiled(build, example, name, calls):
    settings = {"CPPBENCH_RUNS": "5", "CPPBENCH_SAMPLES": "500"}
    output = run("cmake", "--build", build, "--target", f"bench_{example}", f"profile_{example}", env=settings).stdout
    assert "median" in output and "Hot call tree" in output and "pass failed" not in output
    entry = function(json.loads((build / "cppbench" / "reports" / example / "profile.json").read_text()), name)
    assert entry["calls"] == calls and entry["total_share"] > 0.3
