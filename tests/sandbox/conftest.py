import shlex
import sys
from unittest import mock

import pytest

from attention_grader.sandbox.host import Sandbox
from attention_grader.sandbox.launch import ZygoteProcess
from tests.sandbox.confinements import CONFINEMENTS


@pytest.fixture(scope="session")
def sandboxes(tmp_path_factory):
    """A sandbox for each confinement, by its name."""
    made = {}
    for name, prefix in CONFINEMENTS.items():
        python = tmp_path_factory.mktemp("wrapped") / "python"
        command = shlex.join([*prefix, sys.executable])
        python.write_text(f'#!/bin/sh\nexec {command} "$@"\n', encoding="utf-8")
        python.chmod(0o755)
        with mock.patch.object(sys, "executable", str(python)):
            made[name] = Sandbox(zygote=ZygoteProcess())
    yield made
    for sandbox in made.values():
        sandbox.close()
