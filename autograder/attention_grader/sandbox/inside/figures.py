"""The real matplotlib as Jupyter runs it, except that a figure is drawn only to be saved."""

import importlib
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_BACKEND = "unseen_figures"


class _Backend:
    """Agg, where showing figures closes them. It is made only if matplotlib asks for it."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name == _BACKEND else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        agg = importlib.import_module("matplotlib.backends.backend_agg")
        vars(module).update(FigureCanvas=agg.FigureCanvasAgg, show=close_all)


def use_inline_backend() -> None:
    sys.meta_path.append(_Backend())
    os.environ.update(MPLBACKEND=f"module://{_BACKEND}", MPL_IGNORE_SYSTEM_FONTS="1")


def close_all(*args: Any, **options: Any) -> None:
    if helpers := sys.modules.get("matplotlib._pylab_helpers"):
        helpers.Gcf.destroy_all()


def prepare() -> None:
    """In the zygote, once the course's libraries are imported."""
    if not (pyplot := sys.modules.get("matplotlib.pyplot")):
        return
    # Older releases list the system's fonts, which student code cannot read.
    fonts = sys.modules["matplotlib.font_manager"].fontManager
    own = sys.modules["matplotlib"].get_data_path()
    fonts.ttflist = [font for font in fonts.ttflist if font.fname.startswith(own)]
    # The first figure fills caches that would otherwise be filled for each submission.
    pyplot.plot([0, 1])
    close_all()
