"""Which modules a master's code imports, and which distributions those come from."""

import re
import sys
from collections.abc import Iterable

from attention_grader.grading.libraries import GRADERS, installed_in, own_sites

# By the line, since a cell may hold magics and a test may be a doctest.
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:(?:>>>|\.\.\.)[ \t]+)?"
    r"(?:from[ \t]+(\w[\w.]*)[ \t]+)?import[ \t]+(\([^)]*\)|[\w., \t*]+)",
    re.MULTILINE,
)
# What libraries import only when they are used so, and do not require.
_ON_USE = {
    re.compile(r"\.(plot|hist|boxplot)\b"): ("matplotlib.pyplot", "pandas.plotting._matplotlib"),
    re.compile(r"(?<!plt)\.(style|to_latex)\b"): ("jinja2",),
    re.compile(r"\.(read|to)_excel\b"): ("openpyxl",),
    re.compile(r"\btqdm[._]notebook\b"): ("ipywidgets",),
}

# What masters import without requiring it: Otter's default environments, present and past, and
# what course hubs commonly add. No other name is ever taken for a distribution's.
_USUAL = {
    **{
        name: name
        for name in """
            click datascience dill gspread ipywidgets jinja2 nbconvert nbformat networkx openpyxl
            plotly pypdf pytz requests seaborn statsmodels sympy tqdm wrapt
            """.split()  # noqa: SIM905
    },
    "IPython": "ipython",
    "bs4": "beautifulsoup4",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}


def imports_in(sources: Iterable[str]) -> set[str]:
    """Full names. `from a import b` gives `a` and `a.b`, which may be no module."""
    found: set[str] = set()
    for source in sources:
        for package, listed in _IMPORT.findall(source):
            parts = re.sub(r"#.*", "", listed).strip("()").split(",")
            names = [words[0] for part in parts if (words := part.split()) and words[0] != "*"]
            found.update([package, *(f"{package}.{name}" for name in names)] if package else names)
        found.update(*(modules for use, modules in _ON_USE.items() if use.search(source)))
    return found


def distributions_of(modules: Iterable[str]) -> dict[str, str]:
    """By top-level module: a usual library, or the one that the running Python has it from."""
    wanted = set(modules) - sys.stdlib_module_names
    found = {module: _USUAL[module] for module in wanted & _USUAL.keys()}
    for name, each in installed_in(own_sites()).items():
        # A namespace such as `google` does not say which of its distributions is meant.
        held = (m for m in wanted - found.keys() if (each.site / m / "__init__.py").exists())
        alone = (m for m in wanted - found.keys() if (each.site / f"{m}.py").exists())
        if (here := {*held, *alone}) and name not in GRADERS and each.is_from_an_index:
            found |= dict.fromkeys(here & each.modules, name)
    return found
