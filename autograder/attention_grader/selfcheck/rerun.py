"""Running the notebook once more as the grader will: in a fresh Python, with only its libraries."""

import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from attention_grader.sandbox.calls import Failure
from attention_grader.sandbox.confinement.readable import site_paths
from attention_grader.sandbox.inside.failures import RestartError
from attention_grader.sandbox.inside.interpreter import Interpreter
from attention_grader.sandbox.inside.magics import transformer
from attention_grader.sandbox.inside.notebook import NotebookRun
from attention_grader.sandbox.inside.stand_ins import Imports
from attention_grader.sandbox.inside.statements import statements
from attention_grader.selfcheck import older_python
from attention_grader.selfcheck.grader_limits import keep_within
from attention_grader.selfcheck.local import LIMITS, LocalStudent, Timer

_ENVIRONMENT = {"MPLBACKEND": "agg", "PYTHONUTF8": "1", "PYTHONHASHSEED": "0", "PYTHONPATH": ""}
# Without `site`, Python starts with the standard library alone.
_START = """
import json, sys
request = json.load(sys.stdin)
request["standard_paths"], sys.path[:] = sys.path[1:], request["paths"]
sources, package = request["sources"], request["package"]
exec(sources[package + ".unpacking"])
load(sources, package + ".grader").start(sources, request["paper"], request)
"""


class RunNumber(int):
    """A cell that is known only by the number that Jupyter shows beside it."""

    def __str__(self) -> str:
        return f"[{-self}]"


def own_modules(code: Mapping[int, str]) -> dict[str, str]:
    """The student's scripts beside the notebook that it names."""
    lines = re.findall(r"(?m)^\s*(?:import|from|%run) .*", "\n".join(code.values()))
    files = (Path(f"{word}.py") for word in dict.fromkeys(re.findall(r"\w+", " ".join(lines))))
    return {file.name: file.read_text("utf-8", "replace") for file in files if file.is_file()}


def in_a_fresh_python(
    sources: Mapping[str, str],
    paper: Mapping[str, Any],
    code: Mapping[int, str],
    modules: Mapping[str, str],
) -> Any:
    """What `serve` made of the notebook, or None if it did not get to its end."""
    paths = [entry for entry in sys.path if entry and Path(entry).resolve() != Path.cwd().resolve()]
    request: dict[str, Any] = {"sources": sources, "package": __package__, "paper": paper}
    request |= {"code": [*code.items()], "paths": paths}
    for real_plots in False, True:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            scratch, result = Path(folder, "scratch"), Path(folder, "result.json")
            scratch.mkdir()
            for name, source in modules.items():
                (scratch / name).write_text(source, "utf-8")
            request |= {"real_plots": real_plots, "result": str(result)}
            with contextlib.suppress(subprocess.TimeoutExpired):
                subprocess.run(
                    [sys.executable, "-S", "-c", _START],
                    input=json.dumps(request).encode(),
                    cwd=scratch,
                    env=os.environ | _ENVIRONMENT,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    timeout=LIMITS.total_s,
                    check=False,
                )
            found = json.loads(result.read_bytes()) if result.exists() else None
        if found != "plots":
            break
    return None if isinstance(found, str) else found


def serve(
    request: Mapping[str, Any],
    answer_names: list[str],
    examine: Callable[[LocalStudent, list[Failure]], Any],
) -> None:
    """The fresh Python's side."""
    transformer()
    libraries = site_paths()
    imports, timer = Imports(libraries, real_plots=request["real_plots"]), Timer()
    sys.path[:] = [*request["standard_paths"], str(Path.cwd())]
    here = tempfile.tempdir = str(Path.cwd())
    os.environ.update(TMPDIR=here, MPLCONFIGDIR=here)
    sys.dont_write_bytecode = True
    keep_within(Path.cwd().parent, [*request["standard_paths"], *libraries])
    interpreter = Interpreter.fresh(imports, timer, LIMITS)
    interpreter.start()
    split = partial(statements, parse=older_python.parse)
    notebook = NotebookRun(interpreter, answer_names, split=split)
    student = LocalStudent(notebook, timer)
    try:
        with timer.watching():
            notebook.run({n if n > 0 else RunNumber(n): text for n, text in request["code"]})
        found = examine(student, [each for _, each in notebook.failures if each.kind != "missing"])
    except RestartError as error:
        found = error.reason
    Path(request["result"]).write_text(json.dumps(found), "utf-8")
    # A student's threads must not keep it alive.
    os._exit(0)
