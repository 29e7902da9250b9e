"""The interpreter as student code finds it, and as it is put back between steps."""

import builtins
import math
import random
import sys
import threading
import warnings
from types import ModuleType
from typing import Any, Protocol

import numpy as np

from attention_grader.limits import MB, RunLimits
from attention_grader.sandbox.inside.failures import RestartError
from attention_grader.sandbox.inside.headroom import Headroom
from attention_grader.sandbox.inside.magics import Shell
from attention_grader.sandbox.inside.output import Output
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
# Stacks count against the memory limit, and their default size is the machine's choice.
_THREAD_STACK_BYTES = 4 * MB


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
        self.headroom = Headroom()
        self._entropy: random.Random | None = None
        self._cell = 0
        self._output, self._errors = Output(), Output()

    @classmethod
    def fresh(cls, imports: Imports, progress: StepTimer, limits: RunLimits) -> "Interpreter":
        """Give this whole process to a notebook that is yet to run. `start` must follow."""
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
        return interpreter

    def start(self) -> None:
        self.restore_settings()
        self.reseed()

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
        sys.stderr = self._errors.restart(0)

    def begin(self, step: Step, *, is_answer: bool = False, is_read: bool = False) -> Output:
        """Tell the judge which step is running, and capture what it prints if that `is_read`."""
        self.progress.mark(step, is_answer=is_answer)
        if step[0] != self._cell:
            self._cell = step[0]
            self.imports.end_cell(self.namespace)
        self.imports.plot_was_read = False
        output = sys.stdout = self._output.restart(self.limits.kept_output_chars * is_read)
        return output

    def require_no_plot_values(self) -> None:
        if self.imports.plot_was_read:
            raise RestartError("plots")
