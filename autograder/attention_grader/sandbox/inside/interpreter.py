"""The interpreter as student code finds it, and as it is put back between steps."""

import builtins
import io
import math
import mmap
import random
import sys
import threading
import warnings
from types import ModuleType
from typing import Any, Protocol

import numpy as np

from attention_grader.limits import MB, RunLimits
from attention_grader.sandbox.inside.failures import RestartError
from attention_grader.sandbox.inside.magics import Shell
from attention_grader.sandbox.inside.stand_ins import Imports
from attention_grader.sandbox.progress import Step

# Kept here because `np.random.seed = 42`, a common slip, replaces the function itself.
SEEDERS, _Random = (random.seed, np.random.seed), random.Random
_set_float_errors, _reset_warnings = np.seterr, warnings.resetwarnings
_get_recursion_limit, _set_recursion_limit = sys.getrecursionlimit, sys.setrecursionlimit

# Names that some release of NumPy dropped. They work here whichever release is installed.
_DROPPED_NAMES = {
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), np.inf),
    **dict.fromkeys(("NaN", "NAN"), np.nan),
    "NINF": -np.inf,
    "float_": np.float64,
    "float": float,
    "int": int,
    "bool8": np.bool_,
    "alltrue": np.all,
    "sometrue": np.any,
    "product": np.prod,
    "round_": np.round,
    "mat": np.asmatrix,
    "math": math,
    "row_stack": np.vstack,
    "trapz": vars(np).get("trapezoid") or vars(np)["trapz"],
    "in1d": lambda *args, **options: np.isin(*args, **options).ravel(),
    "asfarray": lambda values, dtype=float: np.asarray(values, dtype),
}
_RECURSION_LIMIT = 3000
_HEADROOM_BYTES = 64 * MB
# Stacks count against the memory limit, and their default size is the machine's choice.
_THREAD_STACK_BYTES = 4 * MB


class Output(io.TextIOBase):
    """Keeps the start of what is printed and counts the rest."""

    encoding = "utf-8"

    def __init__(self, keep_chars: int) -> None:
        self.text = ""
        self.chars = 0
        self._keep_chars = keep_chars

    def write(self, text: str) -> int:
        if self.chars < self._keep_chars:
            self.text += text[: self._keep_chars - self.chars]
        self.chars += len(text)
        return len(text)

    def close(self) -> None:
        return None

    def reconfigure(self, **options: Any) -> None:
        return None


class StepTimer(Protocol):
    """Whoever times the steps."""

    def mark(self, step: Step, *, is_answer: bool = False) -> None: ...


class Interpreter:
    # Set where a KeyboardInterrupt is how a step that takes too long is stopped.
    is_timed_by_interrupt = False

    def __init__(
        self, namespace: dict[str, Any], imports: Imports, progress: StepTimer, limits: RunLimits
    ) -> None:
        self.namespace = namespace
        self.imports = imports
        self.limits = limits
        self.progress = progress
        self._entropy: random.Random | None = None
        self._cell = 0

    @classmethod
    def fresh(cls, imports: Imports, progress: StepTimer, limits: RunLimits) -> "Interpreter":
        """Give this whole process to a notebook that is yet to run."""
        main = sys.modules["__main__"] = ModuleType("__main__")
        interpreter = cls(vars(main), imports, progress, limits)
        shell = Shell(vars(main))
        # `np` is here in case its cell was deleted. Finding `final_check`, the set-up cell does
        # not unpack the public checks.
        vars(builtins).update(
            np=np,
            grader=imports.silent,
            final_check=imports.silent,
            get_ipython=lambda: shell,
            display=lambda *values, **options: print(*values),
            breakpoint=lambda *args, **options: None,
            exit=sys.exit,
            quit=sys.exit,
        )
        vars(np).update(_DROPPED_NAMES)
        threading.stack_size(_THREAD_STACK_BYTES)
        sys.meta_path.insert(0, imports)
        # An unseeded generator must not make a regrade differ.
        vars(np.random.bit_generator)["randbits"] = interpreter._random_bits
        interpreter.restore_settings()
        interpreter.reseed()
        return interpreter

    def reseed(self) -> None:
        self._entropy = None
        for seed in SEEDERS:
            seed(0)

    def _random_bits(self, count: int) -> int:
        self._entropy = self._entropy or _Random(0)
        return self._entropy.getrandbits(count)

    def restore_settings(self) -> None:
        """Undo what earlier code left behind."""
        _set_recursion_limit(max(_get_recursion_limit(), _RECURSION_LIMIT))
        _set_float_errors(all="warn", under="ignore")
        _reset_warnings()
        sys.stderr = Output(0)

    def begin(self, step: Step, *, is_answer: bool = False) -> Output:
        """Tell the judge which step is running, and capture what it prints."""
        self.progress.mark(step, is_answer=is_answer)
        if step[0] != self._cell:
            self._cell = step[0]
            self.imports.end_cell(self.namespace)
        self.imports.plot_was_read = False
        output = sys.stdout = Output(self.limits.kept_output_chars)
        return output

    def require_memory(self) -> None:
        """Blame the step that took the memory, not the next one that needs some."""
        try:
            mmap.mmap(-1, _HEADROOM_BYTES, access=mmap.ACCESS_COPY).close()
        except (OSError, MemoryError):
            raise RestartError("memory") from None

    def require_no_plot_values(self) -> None:
        if self.imports.plot_was_read:
            raise RestartError("plots")
