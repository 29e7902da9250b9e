import pytest

from tests.compiling.courses import Course


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path / "第 3 章 course")


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """Variant 0 of the course as it ships. Tests copy what they change."""
    return Course(tmp_path_factory.mktemp("compiled")).compile()
