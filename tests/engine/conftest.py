import pytest

from tests.engine.tiny import Tiny


@pytest.fixture
def tiny(tmp_path):
    return Tiny(tmp_path / "第 4 周")
