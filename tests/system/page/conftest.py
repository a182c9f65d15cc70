import json
import shutil
from pathlib import Path

import pytest

from consumer import Consumer, cppbench, run

OVER_BUDGET = "over_its_budget_and_equal_to_its_baseline_under_a_name_that_is_very_long"


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    """A configured copy of project/, with `scene` profiled in full and `faults` weighed by page faults."""
    project = Consumer(tmp_path_factory.mktemp("page"))
    shutil.copytree(Path(__file__).parent / "project", project.source)
    git = ("git", "-C", project.source, "-c", "user.name=Test", "-c", "user.email=test@example.com")
    for command in (["init"], ["add", "."], ["commit", "-m", "Begin"]):
        run(*git, *command)
    project.configure()
    project.bench("scene", RUNS=12, WARMUP=2)
    project.profile("scene", RUNS=12, WARMUP=2, SAMPLES=2000)
    project.profile("faults", EVENT="page-faults", PASSES="samples")
    return project


@pytest.fixture(scope="session")
def reports(scene, tmp_path_factory):
    """A folder with every kind of report that the page draws."""
    made = scene.report("scene").parent
    for runs in (6, 6, 1):
        scene.bench("timed", RUNS=runs)
    scene.make("bench_regressed", status=None, RUNS=12, WARMUP=0, SAMPLES=2000)
    assert json.loads((made / "regressed" / "bench.json").read_text())["gate"]["status"] == "failed"
    scene.make(f"bench_{OVER_BUDGET}", status=None, RUNS=8, WARMUP=0, SAMPLES=100)
    scene.profile("crew", PASSES="samples,counts,timeline")
    scene.profile("guesses", PASSES="samples,simulate", SAMPLES=300)
    scene.make("scene")
    cppbench("record", "-o", made / "recorded", "--", scene.build / "scene")
    cppbench("index", "-B", scene.build)

    reports = Path(shutil.copytree(made, tmp_path_factory.mktemp("pages") / "reports"))
    shutil.copytree(reports / OVER_BUDGET, reports / "budget")
    cppbench("diff", made / "scene", made / "regressed", "-o", reports / "diff.html")

    # `stale` is timed after an edit, and `damaged` beside a profile that cannot be read.
    for name in ("stale", "damaged"):
        shutil.copytree(made / "scene", made / name)
    (made / "damaged" / "profile.json").write_text('{"format": 1, "na')
    source = scene.source / "scene.cpp"
    source.write_text(source.read_text().replace("kFrames = 12", "kFrames = 2"))
    for name in ("stale", "damaged"):
        scene.bench(name)
        shutil.copytree(made / name, reports / name)
    return reports
