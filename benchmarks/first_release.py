"""Release 1.0.0, taken from this repository's history and run in today's environment."""

import io
import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from benchmarks.students import made_up_class, save
from benchmarks.timing import seconds

COMMIT = "e8fd5d3"
# Its grading is not what is timed, so a larger class repeats the results of so many students.
_GRADED = 150


def check_out(folder: Path) -> tuple[object, ...] | None:
    """The command that runs it, or None where the history is not at hand."""
    command = ["git", "-C", str(Path(__file__).parents[1]), "archive", COMMIT]
    if not shutil.which("git") or (done := subprocess.run(command, capture_output=True)).returncode:
        return None
    with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    seconds(sys.executable, "-m", "compileall", "-q", folder / "autograder")
    main = "import sys; from attention_grader.cli import main; sys.exit(main())"
    return "env", f"PYTHONPATH={folder / 'autograder'}", sys.executable, "-c", main


def graded_class(program: tuple[object, ...], folder: Path, size: int) -> Path:
    """A results folder of that release, with the students s0, s1 and so on."""
    seconds(*program, "dist", cwd=folder)
    for number, notebook in enumerate(made_up_class(folder / "dist", _GRADED)):
        save(notebook, folder / "handed-in" / f"s{number}.ipynb")
    seconds(*program, "grade", "handed-in", "--out", "results", cwd=folder)
    results = folder / "results"
    for number in range(_GRADED, size):
        own = shutil.copytree(results / f"s{number % _GRADED}", results / f"s{number}")
        stored = json.loads((own / "findings.json").read_bytes())
        if stored["findings"]["status"] != "graded":
            sys.exit(f"{COMMIT} could not grade {own}.")
        stored["person"]["id"] = own.name
        (own / "findings.json").write_text(json.dumps(stored, ensure_ascii=False), encoding="utf-8")
    return results
