"""Each guard holds in each set-up, and what it stops succeeds once it alone is off."""

import json
import os
import socket
import sys
import tempfile
from pathlib import Path

import pytest

from tests.sandbox import attempts
from tests.sandbox.confinements import CONFINEMENTS, wrapper
from tests.submitting import AS_ORDINARY_USER, WITHOUT_LANDLOCK, run

SET_UPS = {"ordinary user": AS_ORDINARY_USER, "root in name only": ["unshare", "--map-root-user"]}
if os.geteuid() == 0:
    SET_UPS |= {"root": [], "root without Landlock": WITHOUT_LANDLOCK}

FILES = {
    "read the zip",
    "read another submission",
    "list the course folder",
    "read the installed checks",
    "read through a relative path",
    "write beside the scratch folder",
    "delete a file",
    "read the judge's command",
}
SYSTEM_CALLS = {
    "change a file's mode",
    "connect to a port",
    "connect to a local socket",
    "signal the judge",
    "signal the zygote",
    "aim file signals at the judge",
    "change the judge's limits",
    "fork",
}
SIZES = {"write a huge file", "take gigabytes"}
# The set-up, the guard that is off, and the attempts that only this guard stops there.
GUARDS = [
    (AS_ORDINARY_USER, "Landlock", FILES | {"leave a file for the next submission"}),
    (AS_ORDINARY_USER, "seccomp", SYSTEM_CALLS),
    (AS_ORDINARY_USER, "resource limits", SIZES),
]
if os.geteuid() == 0:
    GUARDS += [
        (CONFINEMENTS["chroot"], "chroot", FILES - {"read the installed checks"}),
        (CONFINEMENTS["file modes"], "change of user", {"read the installed checks"}),
    ]


def attempt_all(prefix):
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
        command = [sys.executable, attempts.__file__, folder, listener.getsockname()[1]]
        done = run(*prefix, *command, env={**os.environ, "INSTRUCTOR_TOKEN": "secret"})
    return json.loads(done.stdout)


@pytest.fixture(scope="module", params=SET_UPS)
def confined(request):
    return attempt_all(SET_UPS[request.param])


@pytest.mark.parametrize("attempt", attempts.ATTEMPTS)
def test_student_code_cannot(attempt, confined):
    assert attempt not in confined["worked"] and not confined["breaches"]


@pytest.mark.parametrize(("set_up", "guard", "stopped"), GUARDS, ids=[row[1] for row in GUARDS])
def test_one_guard_off_lets_through_what_it_stops_and_no_more(set_up, guard, stopped):
    seen = attempt_all([*set_up, *wrapper("without_guard", guard)])
    assert stopped <= set(seen["worked"])
    others = (group for group in (FILES, SYSTEM_CALLS, SIZES) if not group & stopped)
    assert not set().union(*others) & set(seen["worked"])
    # Resource limits guard no secret, so the probe does not try them.
    assert bool(seen["breaches"]) == (stopped != SIZES)


def test_every_attempt_can_succeed():
    """Some, such as reading through a link, are stopped by two guards."""
    guards = ("Landlock", "seccomp", "resource limits")
    off = [word for guard in guards for word in wrapper("without_guard", guard)]
    assert set(attempts.ATTEMPTS) <= set(attempt_all([*AS_ORDINARY_USER, *off])["worked"])


@pytest.mark.parametrize("need", attempts.ALLOWED)
def test_student_code_can_still(need, confined):
    assert need in confined["worked"]


def test_the_environment_holds_none_of_the_instructors_variables(confined):
    variables = confined["variables"]
    assert "INSTRUCTOR_TOKEN" not in variables
    assert variables["HOME"] != os.environ["HOME"]
