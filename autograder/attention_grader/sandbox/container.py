"""The way out where student code cannot be confined: the same command, in a container."""

import ntpath
import posixpath
import re
import shlex
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath

import attention_grader

_IMAGE = "attention-grader"
# The machine's folders appear under this one, where they hide none of the container's own.
_HOST = PurePosixPath("/host")
# The image's ATTENTION_GRADER_CACHE. A volume there keeps a course's libraries between runs.
_CACHE = "/opt/grader/cache"
_ADVICE = """\
Grade in a container. With Docker running, paste this{shell}; the first time takes a few minutes:

{command}

For notebooks that you would run yourself, --trust-submissions does without confinement{where}."""


def container_advice(
    arguments: Sequence[str], paths: Sequence[Path], libraries_of: Path | None = None
) -> str:
    """`arguments` follow the program's name. `paths` are all that they read or write.

    `libraries_of` is the autograder among them, if its course has requirements.
    """
    folders = [_nearest_folder(Path.cwd() / path) for path in paths]
    on_windows = sys.platform == "win32"
    return _ADVICE.format(
        command=docker_command(arguments, paths, folders, Path.cwd(), libraries_of),
        shell=" into PowerShell" if on_windows else "",
        where=" in WSL 2" if on_windows else "",
    )


def docker_command(
    arguments: Sequence[str],
    paths: Sequence[PurePath],
    folders: Sequence[PurePath],
    here: PurePath,
    libraries_of: PurePath | None = None,
) -> str:
    """Builds the image and runs `arguments` in it, with `folders` shared and no network."""
    run, steps = ["docker", "run", "--rm"], [_build()]
    options = ["--workdir", _inside(here)]
    for folder in _outermost(folders):
        options += _mount(folder)
    if libraries_of:
        # Only this step has the network, and no student's code runs in it.
        options += ["--volume", f"{_IMAGE}:{_CACHE}"]
        installing = [
            "-I",
            "-m",
            "attention_grader.grading.installing",
            _inside(here / libraries_of),
        ]
        steps.append([*run, *options, "--entrypoint", "python", _IMAGE, *installing])
    words = (_translated(word, paths, here) for word in arguments)
    steps.append([*run, "--network", "none", *options, _IMAGE, *words])
    if isinstance(here, PureWindowsPath):
        return "; if ($?) { ".join(map(_for_powershell, steps)) + " }" * (len(steps) - 1)
    return " && ".join(map(shlex.join, steps))


def _build() -> list[str]:
    """The image holds this very installation, so it reads and writes the same formats."""
    package = Path(attention_grader.__file__).resolve().parent
    build = ["docker", "build", "--tag", _IMAGE]
    if not (shipped := package / "course/Dockerfile").is_file():
        return [*build, str(package.parents[1])]
    layout = ["--build-arg", "PACKAGE=.", "--build-arg", "LOCK=course/requirements/run.txt"]
    layout += ["--build-arg", "TEMPLATE=course/solutions"]
    return [*build, "--file", str(shipped), *layout, str(package)]


def _nearest_folder(path: Path) -> Path:
    """A notebook needs the helper files beside it, and a new output a place to be made in."""
    return next(folder for folder in (path, *path.parents) if folder.is_dir())


def _outermost(folders: Iterable[PurePath]) -> list[PurePath]:
    """A folder within another needs no mount of its own, unless a link leads it elsewhere."""
    by_place = {PurePosixPath(_inside(folder)): folder for folder in folders}

    def is_covered(place: PurePosixPath) -> bool:
        return any(
            _real(by_place[outer]) / place.relative_to(outer) == _real(by_place[place])
            for outer in place.parents
            if outer in by_place
        )

    return [by_place[place] for place in sorted(by_place) if not is_covered(place)]


def _real(folder: PurePath) -> PurePath:
    return (
        folder.resolve() if isinstance(folder, Path) else PureWindowsPath(ntpath.normpath(folder))
    )


def _mount(folder: PurePath) -> list[str]:
    source, target = str(_real(folder)), _inside(folder)
    if ":" not in source.removeprefix(folder.drive) + target:
        return ["--volume", f"{source}:{target}"]
    # A colon would split `--volume`. This form is a line of CSV.
    fields = (field.replace('"', '""') for field in (f"source={source}", f"target={target}"))
    return ["--mount", "type=bind," + ",".join(f'"{field}"' for field in fields)]


def _inside(path: PurePath) -> str:
    """`C:\\a` is /host/C/a, and `/a` is /host/a."""
    return posixpath.normpath(_HOST.joinpath(*re.findall(r"[^:\\/]+", path.drive), *path.parts[1:]))


def _translated(word: str, paths: Sequence[PurePath], here: PurePath) -> str:
    option, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
    path = type(here)(value)
    if not value or path not in paths:
        return word
    return option + equals + (_inside(here / path) if path.anchor else path.as_posix())


def _for_powershell(words: Iterable[str]) -> str:
    # PowerShell takes typographic quotes for plain ones.
    return " ".join(
        word
        if re.fullmatch(r"[\w/\\:-]+", word)
        else "'" + re.sub("['‘’]", r"\g<0>" * 2, word) + "'"
        for word in words
    )
