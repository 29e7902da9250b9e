"""IPython's syntax without IPython's shell: Python under a magic runs, shell lines do not."""

import functools
import importlib
import importlib.util
import re
import runpy
import sys
from pathlib import Path
from typing import Any

_RUNS_ITS_BODY = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*")
# In a cell of one line, Jupyter takes these for magics even without their `%`.
_BARE_MAGIC = re.compile(
    r"\A\s*(?=(?:pip|conda|mamba|uv|cd|ls|mkdir|cat|run|time|timeit|matplotlib|load_ext) .*\s*\Z)"
)


@functools.cache
def transformer() -> Any:
    """IPython's own translator, loaded without the quarter second of `IPython/__init__.py`."""
    if "IPython" in sys.modules:
        # In a student's own kernel.
        return importlib.import_module("IPython.core.inputtransformer2").TransformerManager()
    spec = importlib.util.find_spec("IPython")
    assert spec is not None
    sys.modules["IPython"] = importlib.util.module_from_spec(spec)
    module = importlib.import_module("IPython.core.inputtransformer2")
    for name in [name for name in sys.modules if name.partition(".")[0] == "IPython"]:
        del sys.modules[name]
    return module.TransformerManager()


def to_python(source: str) -> str:
    while (unwrapped := _RUNS_ITS_BODY.sub("", source)) != source:
        source = unwrapped
    source = _BARE_MAGIC.sub("%", source, count=1)
    try:
        return str(transformer().transform_cell(source))
    except (SyntaxError, RuntimeError, ValueError):
        # The compiler's own message on the untouched text is the more useful one.
        return source


class Shell:
    """What `get_ipython()` returns, and so what translated magics call."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.user_ns = namespace

    def run_line_magic(self, name: str, line: str) -> Any:
        if name == "run" and line.strip():
            self.user_ns.update(runpy.run_path(line.split()[-1], run_name="__main__"))
        if name not in ("time", "prun"):
            return None
        caller = sys._getframe(1)
        try:
            code = compile(line.strip(), "<magic>", "eval")
        except SyntaxError:
            code = compile(line.strip(), "<magic>", "exec")
        return eval(code, caller.f_globals, caller.f_locals)

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("writefile", "file"):
            *options, target = line.split()
            with Path(target).open("a" if "-a" in options else "w", encoding="utf-8") as file:
                file.write(cell)
            importlib.invalidate_caches()

    def getoutput(self, command: str) -> list[str]:
        return []

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None
