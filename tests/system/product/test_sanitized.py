"""The helper under ASan and UBSan: a whole profile, and short seeded runs of the fuzzers."""

import shutil
import struct

import pytest

from consumer import ROOT, cppbench, run
from importing import INPUTS, perf_record

SANITIZED = ROOT / "build-sanitize" / "bin"

pytestmark = pytest.mark.skipif(not SANITIZED.is_dir(), reason="the preset 'sanitize' is not built")


def fuzz(reader, corpus):
    result = run(SANITIZED / f"{reader}_fuzzer", corpus, "-seed=1", "-runs=20000", "-max_total_time=20",
                 "-max_len=20000", "-timeout=20", "-malloc_limit_mb=512", cwd=corpus)
    assert "Done " in result.stdout


def test_the_importers_survive_fuzzing(tmp_path):
    shutil.copy(INPUTS / "trace.txt", tmp_path)
    (tmp_path / "map").write_text("100 20 old\n110 20 new\n")
    (tmp_path / "jitdump").write_bytes(
        struct.pack("<6I2Q", 0x4A695444, 1, 40, 62, 0, 1, 0, 0)
        + struct.pack("<2IQ2I4Q2s", 0, 58, 5, 1, 1, 9, 9, 4, 7, b"f"))
    for index, options in enumerate(["-e cpu-clock:u -g -z", "-e {cpu-clock,page-faults}:Su --no-inherit",
                                     "-e cpu-clock:u --switch-events --call-graph dwarf,64"]):
        perf_record(tmp_path / f"{index}.data", "-F", "10000", "--no-bpf-event", *options.split(), "true")
    fuzz("import", tmp_path)


@pytest.mark.parametrize("reader", ["symbols", "trace"])
def test_a_reader_that_needs_no_seeds_survives_fuzzing(tmp_path, reader):
    fuzz(reader, tmp_path)


def test_a_profile_with_every_pass_and_its_annotation_are_clean(tmp_path):
    shutil.copytree(ROOT / "examples" / "fractal", tmp_path / "source")
    settings = {"CPPBENCH_RUNS": "3", "CPPBENCH_SAMPLES": "300"}
    output = run(SANITIZED / "cppbench", "profile", "-S", tmp_path / "source", "-B", tmp_path / "build",
                 f"-DCMAKE_MODULE_PATH={ROOT / 'cmake'}", "fractal", env=settings).stdout
    assert "pass failed" not in output
    annotate = ["annotate", tmp_path / "build" / "cppbench" / "reports" / "fractal", "render_row"]
    assert run(SANITIZED / "cppbench", *annotate).stdout == cppbench(*annotate).stdout
