"""Installing the libraries that a course requires and the running Python lacks, into a cache.

`python -m attention_grader.grading.installing AUTOGRADER` does it ahead of time, for an image.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import msgspec
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from attention_grader.errors import UserError
from attention_grader.grading.bundle import read_bundle
from attention_grader.grading.course_files import unpacked
from attention_grader.grading.libraries import HELD, Libraries, installed_in, own_sites
from attention_grader.grading.needs import WHEELS, Needs
from attention_grader.scoring.stored import digest, encode_stored

CACHE_VARIABLE = "ATTENTION_GRADER_CACHE"
_RECEIPT = "attention-grader-1.json"
_UNFINISHED = ".installing-"
_PIP_LINES = 6
# A wrong name or no network, which is no reason to settle for other versions.
_NOTHING_OFFERED = "from versions: none"


class _Receipt(msgspec.Struct, frozen=True):
    """Lies in each folder of the cache."""

    # The course's, or looser ones where this Python cannot meet those.
    requirements: tuple[str, ...]
    # The build's versions, which it has as nearly as this Python allows.
    aimed_at: dict[str, str]


def say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def provide(needs: Needs, wheels: Sequence[Path], tell: Callable[[str], None] = say) -> Libraries:
    """The course's libraries. `wheels` are the folders of those that it brings itself.

    Without `needs.versions`, as at a build, any version that meets the requirements will do.
    """
    own = Libraries.meeting(needs.requirements)
    if not own.unmet:
        return own
    python = f"{sys.implementation.cache_tag}-{sysconfig.get_platform()}"
    wanted = digest(encode_stored([needs.requirements, needs.wheels]))[:16]
    shelf = _cache() / "libraries" / python / wanted
    if cached := _cached(shelf, needs):
        return cached
    try:
        shelf.mkdir(parents=True, exist_ok=True)
        with _one_at_a_time(shelf):
            return _cached(shelf, needs) or _install(shelf, needs, own.unmet, wheels, tell)
    except OSError as error:
        raise UserError(
            f"The course's libraries cannot be installed in {shelf}: {error}. "
            f"Set {CACHE_VARIABLE} to a folder that can be written to."
        ) from None


def _cache() -> Path:
    if chosen := os.environ.get(CACHE_VARIABLE):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "attention-grader")


def _cached(shelf: Path, needs: Needs) -> Libraries | None:
    """A folder leans on the running Python's packages, so it is checked each time."""
    for path in sorted(shelf.glob(f"[!.]*/{_RECEIPT}")):
        try:
            receipt = msgspec.json.decode(path.read_bytes(), type=_Receipt)
        except (OSError, msgspec.DecodeError):
            continue
        libraries = Libraries.meeting(receipt.requirements, path.parent)
        added = {n: each.version for n, each in libraries.found.items() if each.site == path.parent}
        if needs.versions:
            fits = receipt.aimed_at == needs.versions or added.items() <= needs.versions.items()
        else:
            fits = receipt.requirements == needs.requirements
        if fits and not libraries.unmet:
            return libraries
    return None


@contextlib.contextmanager
def _one_at_a_time(shelf: Path) -> Iterator[None]:
    """Each of a batch's workers comes here. The first installs, and the others wait for it."""
    with (shelf / ".lock").open("w") as lock:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
            for left_by_a_kill in shelf.glob(f"{_UNFINISHED}*"):
                shutil.rmtree(left_by_a_kill, ignore_errors=True)
        yield


def _install(
    shelf: Path, needs: Needs, unmet: list[str], wheels: Sequence[Path], tell: Callable[[str], None]
) -> Libraries:
    missing = ", ".join(unmet)
    tell(f"Installing {missing} for this course, once, into {shelf}")
    cause = ""
    for requirements, ceilings in _attempts(needs):
        with tempfile.TemporaryDirectory(prefix=_UNFINISHED, dir=shelf) as work:
            site, complaint = _pip(Path(work), requirements, ceilings, wheels)
            if not complaint and (still := Libraries.meeting(requirements, site).unmet):
                complaint = f"pip finished without {', '.join(still)}."
            if complaint:
                # Only without ceilings does pip say what is wrong with the requirements.
                cause = cause if ceilings else complaint
                if _NOTHING_OFFERED in complaint:
                    break
                continue
            receipt = _Receipt(requirements, needs.versions)
            (site / _RECEIPT).write_bytes(msgspec.json.encode(receipt))
            folder = site.rename(shelf / Path(work).name.removeprefix(_UNFINISHED))
        libraries = Libraries.meeting(requirements, folder)
        if others := _other_versions(libraries, needs):
            tell(f"This Python has other versions than the build had: {others}.")
        return libraries
    raise UserError(
        f"pip could not install {missing} for this course. It says:\n{cause}\n"
        "Check the network, and the names and versions in the course's requirements."
    )


def _attempts(needs: Needs) -> Iterator[tuple[tuple[str, ...], list[str]]]:
    """Requirements with their ceilings. Under one, pip takes the nearest version that fits."""
    own = installed_in(own_sites())
    ceilings = [
        # `+cpu` and the like may not follow `<=`.
        f"{name}<={version.partition('+')[0]}"
        for name, version in needs.versions.items()
        if name not in own or own[name].version == version or _is_pinned(name, needs)
        if name not in HELD
    ]
    yield needs.requirements, ceilings
    if ceilings:
        yield needs.requirements, []
        # An older Python than the build's, such as Gradescope's, may not have what is pinned.
        yield tuple(map(without_version, needs.requirements)), ceilings


def _is_pinned(name: str, needs: Needs) -> bool:
    return any(
        each.name == name and each.specifier for each in map(Requirement, needs.requirements)
    )


def without_version(line: str) -> str:
    requirement = Requirement(line)
    requirement.specifier = SpecifierSet()
    return str(requirement)


def _pip(
    work: Path, requirements: Sequence[str], ceilings: Sequence[str], wheels: Sequence[Path]
) -> tuple[Path, str]:
    """The folder that pip filled, and its complaint if it failed.

    It runs in an environment of its own, which sees the running Python's packages. pip then
    leaves out what is there already, and never removes anything from outside that environment.
    """
    builder = venv.EnvBuilder(symlinks=os.name != "nt", with_pip=not find_spec("pip"))
    try:
        builder.create(work)
    except (subprocess.CalledProcessError, SystemExit):
        return work, "This Python has neither pip nor ensurepip. Install pip."
    python = builder.ensure_directories(work).env_exe
    site = next(work.glob("[Ll]ib/**/site-packages"))
    link = site / "running-python.pth"
    link.write_text("".join(f"{entry}\n" for entry in own_sites()), encoding="utf-8")
    own = installed_in(own_sites())
    held = (f"{name}=={own[name].version}" for name in sorted(HELD & own.keys()))
    (work / "constraints.txt").write_text("\n".join((*held, *ceilings)), encoding="utf-8")
    command = [python, "-I", "-m", "pip", "install", "--quiet", "--no-input", "--no-user"]
    command += ["--disable-pip-version-check", "--no-warn-conflicts", "--prefer-binary"]
    command += ["--constraint", "constraints.txt"]
    command += [f"--find-links={folder.absolute().as_uri()}" for folder in wheels]
    # These would send the files elsewhere.
    environment = {**os.environ, "PIP_TARGET": "", "PIP_PREFIX": "", "PIP_ROOT": ""}
    done = subprocess.run(
        [*command, *requirements],
        cwd=work,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
        # Student code may run as another user.
        umask=-1 if os.name == "nt" else 0o022,
    )
    link.unlink()
    site.chmod(0o755)
    lines = [line for line in done.stderr.decode(errors="replace").splitlines() if line.strip()]
    said = "\n".join(f"  {line[:300]}" for line in lines[-_PIP_LINES:])
    return site, (said or f"  exit status {done.returncode}") if done.returncode else ""


def _other_versions(libraries: Libraries, needs: Needs) -> str:
    return ", ".join(
        f"{name} {version} for {needs.versions[name]}"
        for name, version in libraries.versions.items()
        if needs.versions.get(name, version) != version
    )


def main(autograder: Path) -> None:
    needs = read_bundle(autograder).needs
    with tempfile.TemporaryDirectory() as spare:
        provide(needs, [unpacked(autograder, Path(spare)) / WHEELS] if needs.wheels else [])


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
    except UserError as error:
        sys.exit(str(error))
