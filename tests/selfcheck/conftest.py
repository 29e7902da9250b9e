import pytest

from tests.selfcheck.agreement import Comparison


@pytest.fixture(scope="session")
def both(dist, engine):
    return Comparison(dist, engine)
