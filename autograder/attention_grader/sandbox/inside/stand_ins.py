"""Stand-ins for libraries that only show things. Nobody sees a figure during grading."""

import dis
import functools
import importlib
import sys
from collections.abc import Collection, Iterable, Iterator
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

import numpy as np

from attention_grader.sandbox.confinement.readable import LIBRARIES
from attention_grader.sandbox.inside import figures
from attention_grader.sandbox.inside.failures import MissingLibraryError, RestartError

_PLOTTING = frozenset({"matplotlib", "mpl_toolkits", "pylab"})
DISPLAY = frozenset(
    {"otter", "IPython", "ipywidgets", "seaborn", "plotly", "pandas", "tqdm", "pdb", "ipdb"}
)


class Ghost:
    """Takes any attribute, call or operation. `on_read` hears when its value is relied on.

    Where it stands for a `missing` library, it never passes for numbers.
    """

    def __init__(self, on_read: Any, missing: str = "") -> None:
        self._on_read = on_read
        self._missing = missing
        self._last_use = "", 0

    def _require_library(self) -> None:
        if self._missing:
            raise MissingLibraryError(self._missing, *self._last_use)

    def _same(self, *args: Any, **kwargs: Any) -> Any:
        return self

    __call__ = __getitem__ = __setitem__ = __enter__ = __neg__ = _same
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _same
    __pow__ = __mod__ = __floordiv__ = __abs__ = __round__ = __or__ = __and__ = _same
    __truediv__ = __rtruediv__ = __lt__ = __le__ = __gt__ = __ge__ = _same

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        caller = sys._getframe(1)
        self._last_use = caller.f_code.co_filename, caller.f_lineno
        return self

    def _read(self, value: Any) -> Any:
        self._on_read()
        return value

    def __iter__(self) -> Iterator[Any]:
        # `line, = ax.plot(...)`: give as many as the caller is unpacking.
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        unpacking = dis.opname[operation] == "UNPACK_SEQUENCE"
        return iter([self] * count if unpacking else self._read([]))

    def __eq__(self, other: object) -> Any:
        return self._read(self is other)

    def __hash__(self) -> int:
        return id(self)

    def __bool__(self) -> Any:
        return self._read(True)

    def __len__(self) -> Any:
        return self._read(0)

    def __index__(self) -> Any:
        self._require_library()
        return self._read(0)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        self._require_library()
        return self._read(np.array(np.nan))

    def __format__(self, spec: str) -> str:
        return ""

    def __repr__(self) -> str:
        return ""

    def __exit__(self, *error: object) -> None:
        return None


def require_real(namespace: dict[str, Any], answer: str) -> None:
    """An answer that a missing library was to compute has no value."""
    if isinstance(value := namespace.get(answer), Ghost) and value._missing:
        del namespace[answer]
        value._require_library()


class _ProgressBar(Ghost):
    def __init__(self, iterable: Iterable[Any] = (), *args: Any, **options: Any) -> None:
        super().__init__(lambda: None)
        self._iterable = iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(self._iterable)


class Imports:
    """Finds the stand-ins, and keeps other packages to those that the Gradescope image holds.

    A notebook therefore imports the same things through every door. Where a course has libraries,
    named in `real`, only Otter is found here, and the rest in `libraries.py`.
    """

    def __init__(
        self, site_paths: list[str], *, real_plots: bool, real: Collection[str] = ()
    ) -> None:
        self._site_paths = site_paths
        self.has_libraries = bool(real)
        self.real_plots = real_plots
        # Set when code relies on a value that only the real matplotlib could give.
        self.plot_was_read = False
        self.silent = Ghost(lambda: None)
        self._plot = Ghost(lambda: setattr(self, "plot_was_read", True))

    def end_cell(self, namespace: dict[str, Any]) -> None:
        """Jupyter closes a cell's figures when it ends."""
        if self.has_libraries:
            figures.close_all()
            # The real IPython's finds no shell, and the next magic would fail on that.
            namespace.pop("get_ipython", None)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        library = name.partition(".")[0]
        if self.has_libraries and library != "otter":
            return None
        if library in DISPLAY or (library in _PLOTTING and not self.real_plots):
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        return PathFinder.find_spec(name, self._site_paths) if name in LIBRARIES else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        library = module.__name__.partition(".")[0]
        is_plotting = library in _PLOTTING
        ghost = self._plot if is_plotting else Ghost(lambda: None, library)
        if not is_plotting:
            vars(module)["__all__"] = []
        vars(module).update(
            __getattr__=functools.partial(_attribute, ghost),
            __version__="0",
            get_ipython=lambda: sys.modules["builtins"].get_ipython(),
            subplots=functools.partial(_subplots, ghost),
            tqdm=_ProgressBar,
            trange=lambda *bounds, **options: _ProgressBar(range(*bounds)),
        )


def _attribute(ghost: Ghost, name: str) -> Any:
    # `from matplotlib import pyplot` must give a module, because only modules have `subplots`.
    if name in ("pyplot", "pylab"):
        return importlib.import_module(f"matplotlib.{name}")
    if name == "__all__":
        # Only the real library knows what `from pylab import *` binds.
        raise RestartError("plots")
    return getattr(ghost, name)


def _subplots(ghost: Ghost, nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[Ghost, Any]:
    """As many panels as were asked for, since a loop over them may do more than draw."""
    grid = np.empty((nrows, ncols), object)
    grid.fill(ghost)
    if not options.get("squeeze", True):
        return ghost, grid
    return ghost, ghost if grid.size == 1 else grid.squeeze()
