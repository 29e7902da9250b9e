"""The `otter run` door: a plugin that grades with this engine in place of Otter's kernel."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from otter.plugins import AbstractOtterPlugin
from otter.run.run_autograder.runners import python_runner
from otter.test_files import GradingResults

from attention_grader.grading.bundle import read_bundle
from attention_grader.grading.gradescope_layout import grade_unpacked
from attention_grader.templates import PACKAGE


class FinishedResults(GradingResults):  # type: ignore[misc]
    """Hands Otter a finished `results.json`."""

    def __init__(self, results: dict[str, Any]) -> None:
        super().__init__([])
        self._finished = results

    @property
    def total(self) -> float:
        return float(self._finished["score"])

    @property
    def possible(self) -> float:
        return float(sum(test.get("max_score", 0) for test in self._finished["tests"]))

    def to_gradescope_dict(self, config: Any) -> dict[str, Any]:
        return self._finished


class AttentionGrader(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, config: Any) -> None:
        submission = Path(self.submission_path).parent
        # Otter is about to unpickle the student's log, which would run their code unconfined.
        if (log := submission / ".OTTER_LOG").is_file():
            log.unlink()
        # Otter copied the hidden tests here, where they would pass for the student's own files.
        shutil.rmtree(submission / "tests", ignore_errors=True)

        # No plugin event can replace the kernel, so its caller is redirected for one call.
        stock = python_runner.grade_notebook

        def grade(*args: Any, **options: Any) -> FinishedResults:
            python_runner.grade_notebook = stock
            return FinishedResults(_results(submission.parent))

        python_runner.grade_notebook = grade


def _results(root: Path) -> dict[str, Any]:
    if not read_bundle(root / "source").needs.requirements:
        return grade_unpacked(root)
    # Otter has imported pandas and more, and the course may require other versions of them.
    door = [sys.executable, "-m", "attention_grader.grading.gradescope", str(root), "--for-otter"]
    subprocess.run(door, cwd=PACKAGE.parent, check=True)
    results: dict[str, Any] = json.loads((root / "results/results.json").read_bytes())
    return results
