"""Each guard holds in each set-up, and its attempt succeeds once the guards are off."""

import json
import os
import socket
import sys
import tempfile
from pathlib import Path

import pytest

from benchmarks.students import read_notebook, save
from tests.sandbox import attempts
from tests.submitting import (
    AS_ORDINARY_USER,
    WITHOUT_LANDLOCK,
    grade_command,
    read_results,
    run,
)

SET_UPS = {"ordinary user": AS_ORDINARY_USER, "root in name only": ["unshare", "--map-root-user"]}
if os.geteuid() == 0:
    SET_UPS |= {"root": [], "root without Landlock": WITHOUT_LANDLOCK}


def attempt_all(prefix, mode):
    """The targets are open to everyone, so that only the sandbox stands in the way."""
    with (
        tempfile.TemporaryDirectory() as name,
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(socket.AF_UNIX) as local,
    ):
        folder = Path(name)
        for file in (
            "autograder.zip",
            "submissions/other.ipynb",
            "open/results.json",
            "open/spare",
        ):
            (folder / file).parent.mkdir(exist_ok=True)
            (folder / file).write_text("secret")
        local.bind(str(folder / "open/socket"))
        local.listen()
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o777)
        command = [sys.executable, attempts.__file__, folder, listener.getsockname()[1], mode]
        done = run(*prefix, *command, env={**os.environ, "INSTRUCTOR_TOKEN": "secret"})
    return json.loads(done.stdout)


@pytest.fixture(scope="module", params=SET_UPS)
def confined(request):
    return attempt_all(SET_UPS[request.param], "confined")


@pytest.fixture(scope="module")
def unguarded():
    return attempt_all([], "trusted")


@pytest.mark.parametrize("attempt", attempts.ATTEMPTS)
def test_student_code_cannot(attempt, confined, unguarded):
    assert attempt in unguarded["worked"]
    assert attempt not in confined["worked"]


@pytest.mark.parametrize("need", attempts.ALLOWED)
def test_student_code_can_still(need, confined):
    assert need in confined["worked"]


def test_the_environment_holds_none_of_the_instructors_variables(confined):
    variables = confined["variables"]
    assert "INSTRUCTOR_TOKEN" not in variables
    assert variables["HOME"] != os.environ["HOME"]


def test_without_confinement_grade_refuses_unless_submissions_are_trusted(dist, tmp_path):
    notebook = save(read_notebook(dist), tmp_path / "ada.ipynb")
    command = [
        *AS_ORDINARY_USER,
        *WITHOUT_LANDLOCK,
        *grade_command(dist, [notebook], tmp_path / "out"),
    ]

    refused = run(*command, check=False)
    assert refused.returncode == 1
    assert "cannot be confined" in refused.stderr and "--trust-submissions" in refused.stderr
    assert not (tmp_path / "out").exists()

    run(*command, "--trust-submissions")
    assert read_results(tmp_path / "out/ada")["score"] == 6
