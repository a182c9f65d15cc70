import pytest

from case_suites import Suites
from consumer import program, tool


@pytest.fixture(scope="session")
def debian(tmp_path_factory):
    """Google Benchmark 1.7.1 with a static main(), and Catch2 2, under GCC."""
    return Suites(tmp_path_factory.mktemp("debian"))


@pytest.fixture(scope="session")
def newest(tmp_path_factory):
    """The newest of both, with main() in shared libraries, under Clang. They need conda-forge's C++ library."""
    return Suites(tmp_path_factory.mktemp("newest"), f"-DCMAKE_PREFIX_PATH={tool('benchmark')};{tool('catch2')}",
                  f"-DCXX_LIBRARY={tool('cmake-newest') / 'lib' / 'libstdc++.so'}",
                  f"-DCMAKE_C_COMPILER={program('clang-16')}", f"-DCMAKE_CXX_COMPILER={program('clang++-16')}")


@pytest.fixture(params=["debian", "newest"])
def suites(request):
    return request.getfixturevalue(request.param)
