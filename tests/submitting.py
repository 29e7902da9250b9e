"""Handing in notebooks through each door, as its users do."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from attention_grader.grading.engine import notebook_or_findings
from attention_grader.scoring.findings import Findings

BIN = Path(sys.executable).parent
PROGRAM = BIN / "attention-grader"
WITHOUT_LANDLOCK = [sys.executable, str(Path(__file__).parent / "sandbox/without_landlock.py")]
# Root becomes an ordinary user who owns root's files, and so can still run this Python.
AS_ORDINARY_USER = (
    ["unshare", "--user", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
)


def run(*command, check=True, **options):
    done = subprocess.run(
        [str(part) for part in command], capture_output=True, encoding="utf-8", **options
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def grade_upload(engine, submission):
    notebook = notebook_or_findings(submission, engine.build)
    return notebook if isinstance(notebook, Findings) else engine.grade(notebook)


def grade_command(dist, paths, out, *options):
    zip_path = dist / "autograder.zip"
    return [PROGRAM, "grade", *paths, "--out", out, "--autograder", zip_path, *options]


def read_results(folder):
    return json.loads((folder / "results.json").read_bytes())


def summary(results):
    (entry,) = (test for test in results["tests"] if "summary" in test.get("tags", []))
    return entry["extra_data"]


def without_findings(results):
    """Gradescope's results, but for what they carry for `grade`."""
    summary(results).pop("findings", None)
    return results


def visible_text(results):
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    return "\n".join([results.get("output", ""), *(test.get("output", "") for test in shown)])


class Gradescope:
    """An /autograder folder with the zip unpacked. This Python stands in for setup.sh's."""

    def __init__(self, dist, root):
        self.root = root
        with zipfile.ZipFile(dist / "autograder.zip") as archive:
            archive.extractall(root / "source")
        (root / "submission").mkdir()
        self.environment = {
            **os.environ,
            "AUTOGRADER_DIR": str(root),
            "ATTENTION_GRADER_ENV": sys.prefix,
        }
        self.command = ["bash", root / "source/run_autograder"]

    def grade(self, *files, users=(), metadata=None, **assignment):
        for old in (self.root / "submission").iterdir():
            old.unlink()
        for file in files:
            (self.root / "submission" / file.name).write_bytes(file.read_bytes())
        metadata = {"id": 1, "users": list(users), "assignment": assignment, **(metadata or {})}
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata), encoding="utf-8")
        run(*self.command, env=self.environment)
        return read_results(self.root / "results")


def snapshot(folder):
    """Every file's content and time, to show that nothing was written."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return {
        file.relative_to(folder).as_posix(): (file.read_bytes(), file.stat().st_mtime_ns)
        for file in files
    }
