"""A course folder: where its files are, and how to start one."""

import re
from pathlib import Path

from attention_grader.errors import UserError
from attention_grader.files import write_together
from attention_grader.templates import TEMPLATES, files_under, template_folder

FOLDERS = ("assignment", "solutions", "rubrics")
BANK = "assignment/quiz.yaml"
PRACTICE = "assignment/practice.py"
# Marks a course that was made from an ordinary Otter master.
FROM_OTTER = "assignment/from-otter.yaml"
POINTS = "rubrics/points.yaml"
REMEDIATION = "rubrics/remediation.yaml"
MODEL_ANSWERS = "solutions/model_answers.yaml"
SECRET = ".course-secret"
BUILDS = ".course-builds.json"

# What a notebook's stamp has room for.
_ASSIGNMENT_ID = re.compile(r"[\w.-]{1,64}")
_UNTRACKED = (
    SECRET,
    BUILDS,
    "/dist/",
    "/results/",
    "__pycache__/",
    ".ipynb_checkpoints/",
    ".OTTER_LOG",
)


def init(path: Path, template: str = next(iter(TEMPLATES))) -> None:
    """Copy a template's folders into `path`, which may exist but loses nothing."""
    check_is_free(path)
    source = template_folder(template)
    originals = [file for folder in FOLDERS for file in files_under(source / folder)]
    if not originals:
        raise UserError(f"The template {template} is not in {source}. Install the program again.")
    # Content only: an installed package may be read-only, and the copy is for editing.
    write_together({path / file.relative_to(source): file.read_bytes() for file in originals})
    ignore_private_files(path)


def check_is_free(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise UserError(f"{path} is a file. Name a new or empty folder.")
    for folder in FOLDERS:
        if (path / folder).exists():
            raise UserError(
                f"{path / folder} already exists, and init never overwrites. Name a new folder."
            )


def ignore_private_files(path: Path) -> None:
    with (path / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write("\n".join(("", *_UNTRACKED, "")))


def check_is_course(course: Path) -> None:
    course = course.resolve()
    if any((course / folder).is_dir() for folder in FOLDERS):
        return
    enclosing = next((folder for folder in course.parents if (folder / POINTS).is_file()), None)
    fix = (
        f"Run this in {enclosing}."
        if enclosing
        else "Run this in your course folder, or make one with `attention-grader init DIR`."
    )
    raise UserError(f"{course} is not a course folder: it has no assignment/. {fix}")


def find_master(course: Path) -> str:
    """The notebook in assignment/ that has Otter's settings. Its stem is the assignment's id."""
    notebooks = sorted((course / "assignment").glob("[!.]*.ipynb"))
    signs = (b"ASSIGNMENT CONFIG", b"# BEGIN QUESTION", b"")
    with_sign = ([file for file in notebooks if sign in file.read_bytes()] for sign in signs)
    masters = next(filter(None, with_sign), [])
    # Jupyter and file managers name a copy after its original: `week4-Copy1`, `week4 (1)`.
    copy_of = (rf"{re.escape(file.stem)}[^a-zA-Z0-9].*" for file in masters)
    is_copy = re.compile("|".join(copy_of)).fullmatch
    names = [file.name for file in masters if not is_copy(file.stem)]
    if not names:
        raise UserError("assignment/ has no master. Restore the .ipynb file that belongs there.")
    if len(names) > 1:
        raise UserError(
            f"assignment/ has several masters: {', '.join(names)}. Keep one there, since each "
            "assignment has a course folder of its own."
        )
    if not _ASSIGNMENT_ID.fullmatch(Path(names[0]).stem):
        raise UserError(
            f"assignment/{names[0]}: its name is the assignment's id. Rename it, with up to 64 "
            "letters, digits, `-`, `_` and `.`."
        )
    return f"assignment/{names[0]}"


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
