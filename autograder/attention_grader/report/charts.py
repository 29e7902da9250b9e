"""The report's charts, drawn by matplotlib as inline SVG.

Text stays text, so the reader's browser draws Chinese with its own fonts and none is needed here.
"""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from attention_grader.numerals import rounded
from attention_grader.report.columns import Distribution

_BLUE, _GREY = "#3d6db5", "#5b6775"
_STYLE = {
    "svg.fonttype": "none",
    # The same class gives the same file.
    "svg.hashsalt": "report",
    # A `$` in a label is a dollar sign.
    "text.parse_math": False,
    "font.size": 9,
    "text.color": "#1d2733",
    "xtick.color": _GREY,
    "xtick.major.size": 0,
    "axes.edgecolor": "#c3cad3",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_MOST_TICKS = 6


def ranking_chart(labels: Sequence[str], counts: Sequence[int], out_of: int) -> Markup:
    """A bar for each label, the first at the top."""
    rows = range(len(labels))
    with _house_style():
        axes = Figure(figsize=(4.2, 0.42 * len(labels))).add_axes((0, 0, 1, 1))
        bars = axes.barh(rows, counts, height=0.34, color=_BLUE)
        axes.bar_label(bars, [f"{count} ({count / out_of:.0%})" for count in counts], padding=4)
        # Above its bar, a label needs no measuring, which would take the reader's fonts.
        for row, label in enumerate(labels):
            axes.text(0, row - 0.27, label)
        axes.set(xlim=(0, max(counts) * 1.3), ylim=(len(labels) - 0.65, -0.65))
        axes.set_axis_off()
        return _svg(axes)


def histogram(scores: Distribution) -> Markup:
    bins, step = scores.bins(), float(scores.step)
    steps = int(scores.max_score / scores.step)
    every = next(n for n in range(1, steps + 1) if steps % n == 0 and steps // n < _MOST_TICKS)
    ticks = [scores.step * n for n in range(0, steps + 1, every)]
    with _house_style():
        axes = Figure(figsize=(3.1, 1.45)).add_axes((0.02, 0.15, 0.96, 0.85))
        bars = axes.bar(list(map(float, bins)), list(bins.values()), step * 0.82, color=_BLUE)
        axes.bar_label(bars, fontsize=8 if steps < 10 else 6.5, padding=1)
        if scores.pass_mark is not None:
            left_edge = float(scores.pass_mark) - step / 2
            axes.axvline(left_edge, color=_GREY, linewidth=0.8, linestyle="--")
        axes.set_xticks(list(map(float, ticks)), list(map(rounded, ticks)))
        axes.set(xlim=(-step, float(scores.max_score) + step), ylim=(0, max(bins.values()) * 1.18))
        axes.set_yticks([])
        return _svg(axes)


@contextmanager
def _house_style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        yield


def _svg(axes: Axes) -> Markup:
    """Matplotlib escapes the labels, so its output is safe to embed."""
    buffer = io.StringIO()
    axes.figure.figure.savefig(buffer, format="svg", transparent=True, metadata=_NO_METADATA)
    document = buffer.getvalue()
    return Markup(document[document.index("<svg") :])
