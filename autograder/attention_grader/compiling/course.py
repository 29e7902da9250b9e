"""A course folder: where its files are, its secret, and how to start one."""

import ast
import secrets
import shutil
from pathlib import Path

from attention_grader.compiling.judge_code import IMPORT_RULE, foreign_imports
from attention_grader.errors import UserError
from attention_grader.files import write_atomically

NAME = "chapter3"
FOLDERS = ("assignment", "solutions", "rubrics")
MASTER = f"assignment/{NAME}.ipynb"
BANK = "assignment/quiz.yaml"
POINTS = "rubrics/points.yaml"
REMEDIATION = "rubrics/remediation.yaml"
GUIDES = ("rubrics/diagnosis.yaml", "rubrics/oral.yaml")
MODEL_ANSWERS = "solutions/model_answers.yaml"
SECRET = ".course-secret"
BUILDS = ".course-builds.json"

PACKAGE = Path(__file__).resolve().parents[1]
# Where a wheel keeps the course folders. A checkout has them at its root.
PACKAGED_COURSE = PACKAGE / "course"

_SECRET_BYTES = 32
_UNTRACKED = (
    SECRET,
    BUILDS,
    "/dist/",
    "/results/",
    "__pycache__/",
    ".ipynb_checkpoints/",
    ".OTTER_LOG",
)


def init(path: Path) -> None:
    """Copy the course folders into `path`, which may exist but loses nothing."""
    if path.exists() and not path.is_dir():
        raise UserError(f"{path} is a file. Name a new or empty folder.")
    for folder in FOLDERS:
        if (path / folder).exists():
            raise UserError(
                f"{path / folder} already exists, and init never overwrites. Name a new folder."
            )
    template = PACKAGED_COURSE if PACKAGED_COURSE.is_dir() else PACKAGE.parents[1]
    for file in sorted(file for folder in FOLDERS for file in files_under(template / folder)):
        copy = path / file.relative_to(template)
        copy.parent.mkdir(parents=True, exist_ok=True)
        # Content only: an installed package may be read-only, and the copy is for editing.
        shutil.copyfile(file, copy)
    with (path / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write("\n".join(("", *_UNTRACKED, "")))


def files_under(folder: Path) -> list[Path]:
    """Every file but for hidden ones and bytecode, in a fixed order."""
    return sorted(
        file
        for file in folder.rglob("*")
        if file.is_file()
        and not any(
            part.startswith((".", "__pycache__")) for part in file.relative_to(folder).parts
        )
    )


def check_is_course(course: Path) -> None:
    course = course.resolve()
    if any((course / folder).is_dir() for folder in FOLDERS):
        return
    enclosing = next((folder for folder in course.parents if (folder / MASTER).is_file()), None)
    fix = (
        f"Run this in {enclosing}."
        if enclosing
        else "Run this in your course folder, or make one with `attention-grader init DIR`."
    )
    raise UserError(f"{course} is not a course folder: it has no {MASTER}. {fix}")


def read_text(course: Path, name: str) -> str:
    try:
        return (course / name).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise UserError(
            f"{name} is missing from {course.resolve()}. Restore it, or copy it from a new "
            "`attention-grader init` folder."
        ) from None
    except UnicodeDecodeError:
        raise UserError(f"{name} is not UTF-8 text. Save it again as UTF-8.") from None


def read_python(course: Path, name: str) -> str:
    source = read_text(course, name)
    try:
        compile(source, name, "exec")
    except SyntaxError as error:
        raise UserError(f"{name}, line {error.lineno}: {error.msg}. Mend that line.") from None
    return source


def read_solutions(course: Path) -> dict[str, str]:
    """The source of each `solutions/*.py`, by module name."""
    sources = {}
    for file in sorted((course / "solutions").glob("[!.]*.py")):
        name = f"solutions/{file.name}"
        sources[file.stem] = read_python(course, name)
        for statement in foreign_imports(sources[file.stem]):
            raise UserError(
                f"{name}, line {statement.lineno}: remove `{ast.unparse(statement)}`. "
                f"{IMPORT_RULE}."
            )
    return sources


def read_secret(course: Path) -> bytes:
    """The course's secret, made on first use and readable by its owner only."""
    path = course / SECRET
    if not path.exists():
        write_atomically(path, f"{secrets.token_hex(_SECRET_BYTES)}\n".encode())
        path.chmod(0o600)
    secret = path.read_bytes().strip()
    if len(secret) < _SECRET_BYTES:
        raise UserError(
            f"{path} is damaged. Restore it from your backup; or delete it to get a new one, "
            "which changes every variant but 0."
        )
    return secret
