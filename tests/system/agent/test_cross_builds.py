"""The agent builds for Android's 32-bit ABIs too. The device tests run it on the other two."""

import pytest

from consumer import HELPER, ROOT, program, run


@pytest.mark.parametrize("compiler, machine", [("arm-linux-gnueabihf-g++", "ARM"), ("i686-linux-gnu-g++", "80386")])
def test_the_agent_builds(tmp_path, compiler, machine):
    run("cmake", "-S", ROOT / "cmake" / "agent", "-B", tmp_path, "-GNinja", "-DCMAKE_SYSTEM_NAME=Linux",
        f"-DCMAKE_CXX_COMPILER={program(compiler)}", f"-DCPPBENCH_HELPER={HELPER}")
    run("cmake", "--build", tmp_path)
    agent = next(path for path in tmp_path.rglob("cppbench-agent") if path.is_file())
    assert machine in run("readelf", "--file-header", agent).stdout
