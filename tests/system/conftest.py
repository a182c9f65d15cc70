import os

import pytest

from consumer import Consumer

# A developer's own settings must not reach the projects under test, nor their results a CI page.
for variable in list(os.environ):
    is_for_tests = variable.startswith(("CPPBENCH_HELPER", "CPPBENCH_TEST_"))
    if variable.startswith(("CPPBENCH_", "GITHUB_STEP_SUMMARY")) and not is_for_tests:
        del os.environ[variable]


@pytest.fixture
def consumer(tmp_path):
    return Consumer(tmp_path)
