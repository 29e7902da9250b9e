import pytest

from tests.classroom.term import Instructor, build_term
from tests.marking.classes import Course


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture(scope="session")
def builds(tmp_path_factory):
    return build_term(tmp_path_factory.mktemp("term"))


@pytest.fixture
def instructor(builds, tmp_path):
    return Instructor(builds, tmp_path)
