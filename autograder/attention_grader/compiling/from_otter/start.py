"""`init DIR --from MASTER.ipynb`."""

import json
import re
from pathlib import Path

from attention_grader.compiling.course import (
    FROM_OTTER,
    POINTS,
    check_is_free,
    ignore_private_files,
)
from attention_grader.compiling.from_otter.master import read_otter_master
from attention_grader.errors import Problems, UserError
from attention_grader.files import write_together
from attention_grader.intake.models import Cell
from attention_grader.intake.recognise import language_of_prose
from attention_grader.limits import OTTER_MEMORY_MB, OTTER_STATEMENT_S

_ID_CHARS = 64
_COURSE_FILE = f"""\
# The master beside this file is an ordinary Otter master, and is built and graded by Otter's rules.
format: 1

# What one statement of a student's notebook may take. A call from a test has a third of the time.
statement_seconds: {OTTER_STATEMENT_S}
memory_mb: {OTTER_MEMORY_MB}
"""
_POINTS_FILE = """\
# Each build takes the questions and their points from the master.
format: 1
languages: [{language}]
title: {title}

# There is no verdict unless you add a pass rule:
# pass_mark: 6
"""


def init_from(path: Path, master: Path) -> str:
    """Returns the master's place in the new course folder. With any obstacle, nothing is made."""
    check_is_free(path)
    if not master.is_file():
        raise UserError(f"There is no notebook at {master}. Name the master's .ipynb file.")
    if master.suffix.lower() != ".ipynb":
        raise UserError(f"{master} is not a Jupyter notebook. Only .ipynb masters can be graded.")
    problems = Problems()
    read = read_otter_master(master.parent, master.name, problems)
    problems.stop_if_any()

    name = re.sub(r"[^\w.-]+", "-", master.stem).strip("-.")[:_ID_CHARS] or "assignment"
    place = f"assignment/{name}.ipynb"
    language = language_of_prose([Cell(cell.cell_type, cell.source) for cell in read.master.cells])
    title = json.dumps(str(read.settings.get("name") or master.stem), ensure_ascii=False)
    files = {
        place: master.read_bytes(),
        FROM_OTTER: _COURSE_FILE.encode(),
        POINTS: _POINTS_FILE.format(language=language, title=title).encode(),
    }
    if config := read.settings.get("config_file"):
        files[f"assignment/{config}"] = (master.parent / config).read_bytes()
    read.materials.copy_into(path / "assignment")
    write_together({path / name: content for name, content in files.items()})
    ignore_private_files(path)
    return place
