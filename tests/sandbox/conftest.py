import pytest

from attention_grader.sandbox.host import Sandbox
from tests.sandbox.confinements import CONFINEMENTS, zygote_under


@pytest.fixture(scope="session")
def sandboxes(tmp_path_factory):
    """A sandbox for each confinement, by its name."""
    made = {}
    for name in CONFINEMENTS:
        made[name] = Sandbox(zygote=zygote_under(name, tmp_path_factory.mktemp("wrapped")))
    yield made
    for sandbox in made.values():
        sandbox.close()
