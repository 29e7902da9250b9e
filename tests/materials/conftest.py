import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def open_folder():
    """Under file modes alone, `nobody` must be able to reach the libraries."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture(autouse=True)
def cache(tmp_path, open_folder, monkeypatch):
    """pip sees no index and no settings, only the wheels that a test writes into `index`."""
    (tmp_path / "index").mkdir()
    for name, value in {
        "ATTENTION_GRADER_CACHE": open_folder / "cache",
        "PIP_FIND_LINKS": tmp_path / "index",
        "PIP_NO_INDEX": 1,
        "PIP_CONFIG_FILE": "/dev/null",
    }.items():
        monkeypatch.setenv(name, str(value))
    return open_folder / "cache"


@pytest.fixture
def index(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def folder(tmp_path):
    """The master's."""
    (tmp_path / "第 1 周").mkdir()
    return tmp_path / "第 1 周"
