import pytest

from agent_cases import Cases


@pytest.fixture(scope="session")
def cases(tmp_path_factory):
    project = Cases(tmp_path_factory.mktemp("agent"))
    project.configure()
    return project
