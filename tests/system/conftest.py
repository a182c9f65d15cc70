import os

import pytest
from xdist.scheduler import LoadFileScheduling

from consumer import COMPILER_CACHE, Consumer

# A developer's own settings must not reach the projects under test, nor their results a CI page.
for variable in list(os.environ):
    is_for_tests = variable.startswith(("CPPBENCH_HELPER", "CPPBENCH_TEST_"))
    if variable.startswith(("CPPBENCH_", "GITHUB_STEP_SUMMARY")) and not is_for_tests:
        del os.environ[variable]
os.environ.update(COMPILER_CACHE)
pytest.register_assert_rewrite("heap_checks")


class SharedBuildScheduling(LoadFileScheduling):
    """A folder with a conftest.py of its own has one project for all its files, so one worker takes them all."""

    def _split_scope(self, nodeid):
        file = super()._split_scope(nodeid)
        folder = os.path.dirname(file)
        return folder if (self.config.rootpath / folder / "conftest.py").exists() else file


def pytest_xdist_make_scheduler(config, log):
    return SharedBuildScheduling(config, log)


@pytest.fixture
def consumer(tmp_path):
    return Consumer(tmp_path)
