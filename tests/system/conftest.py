import os

import pytest

from consumer import Consumer

# A developer's own settings must not reach the projects under test, nor their results a CI page.
for variable in list(os.environ):
    if variable.startswith("CPPBENCH_") and not variable.startswith(("CPPBENCH_HELPER", "CPPBENCH_TEST_")) or variable == "GITHUB_STEP_SUMMARY":
        del os.environ[variable]


@pytest.fixture
def consumer(tmp_path):
    return Consumer(tmp_path)
