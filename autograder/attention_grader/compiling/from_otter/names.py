"""Whose each name in a test is.

A library, or a helper that the handout defines from libraries alone, is the judge's own: a student
could otherwise replace `np.isclose` or `check_answer`. Any other name is the student's.
"""

import ast
import builtins
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from attention_grader.compiling.sources.code import undefined_names
from attention_grader.grading.bundle import ScoredCase, ScoredQuestion
from attention_grader.grading.otter_tests.formats import examples_in
from attention_grader.sandbox.inside.magics import to_python
from attention_grader.sandbox.inside.statements import Statement, statements

# What these hold is the notebook's own state, such as its figures. And nearly every function of
# SymPy runs text that it is given as Python.
_IN_THE_SANDBOX = frozenset({"matplotlib", "pylab", "seaborn", "otter", "sympy"})
_SETS_DISPLAY = re.compile(r"\w+\.(set_printoptions\(|set_option\(.display\.|options\.display\.)")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


class Names:
    def __init__(
        self, solution: Sequence[str], blank: Sequence[str], own_modules: Collection[str]
    ) -> None:
        """Both are code cells. `own_modules` are those that students write themselves."""
        self.in_sandbox = tuple(sorted({*_IN_THE_SANDBOX, *own_modules}))
        self._imports: dict[str, str] = {}
        self._helpers: dict[str, str] = {}
        self.starred: list[str] = []
        self._assigned: Counter[str] = Counter()
        for source in solution:
            for statement in statements(source):
                imported = dict(self._imports_in(statement))
                self._imports |= imported
                self._assigned.update({*statement.names} - imported.keys())
                if source in blank and statement.source.startswith("def "):
                    self._helpers[statement.names[0]] = statement.source
        self._used: dict[str, str] = {}

    @property
    def given(self) -> dict[str, str]:
        """The judge's names that have been asked about."""
        return dict(sorted(self._used.items()))

    def tested_by(self, question: ScoredQuestion) -> tuple[str, ...]:
        """With those in strings, for `env["total"]` and `"total" in globals()`."""
        trees = [ast.parse(question.source), *map(_tree, question.cases)]
        nodes = [node for tree in trees for node in ast.walk(tree)]
        quoted = {node.value for node in nodes if isinstance(node, ast.Constant)}
        parameters = {a.arg for function in trees[0].body for a in function.args.args}  # type: ignore[attr-defined]
        read = {name for tree in trees[1:] for name in _loaded(tree)}
        named = (read | quoted) & {*self._assigned, *self._imports} | parameters - {"env"}
        return tuple(name for name in sorted(map(str, named)) if not self._is_given(name))

    def needed_by(self, case: ScoredCase, tested: Collection[str]) -> tuple[str, ...]:
        source = ast.unparse(_tree(case))
        own = {name for statement in statements(source) for name in statement.names}
        needed = {*undefined_names(source)} - own
        return tuple(name for name in tested if name in needed)

    def display_settings(self, cells: Iterable[str]) -> tuple[str, ...]:
        found = (
            s.source for cell in cells for s in statements(cell) if _SETS_DISPLAY.match(s.source)
        )
        return tuple(source for source in found if self._needs_only_given(source, ()))

    def _is_given(self, name: str, via: tuple[str, ...] = ()) -> bool:
        if name in self._imports and not self._assigned[name]:
            self._used[name] = self._imports[name]
        elif name in self._helpers and self._assigned[name] == 1 and name not in via:
            source = self._helpers[name]
            if "global " not in source and self._needs_only_given(source, (*via, name)):
                self._used[name] = source
        return name in self._used or name in via[-1:]

    def _needs_only_given(self, source: str, via: tuple[str, ...]) -> bool:
        tree = ast.parse(source)
        outer = {*undefined_names(source)} | (_loaded(tree) & vars(builtins).keys())
        return all(
            self._is_given(name, via) or not (self._assigned[name] or name in self._imports)
            for name in outer
        )

    def _imports_in(self, statement: Statement) -> Iterator[tuple[str, str]]:
        """Each name, with a statement that imports only it. Also inside `try` or `with`."""
        if isinstance(statement.code, SyntaxError) or "import" not in statement.source:
            return
        waiting: list[ast.AST] = [*_parsed(statement.source).body]
        while waiting:
            node = waiting.pop(0)
            if not isinstance(node, _SCOPES):
                waiting += ast.iter_child_nodes(node)
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
                module = getattr(node, "module", None) or alias.name
                name = alias.asname or alias.name.partition(".")[0]
                if module.partition(".")[0] in self.in_sandbox:
                    continue
                if name == "*":
                    self.starred.append(module)
                    continue
                line = ast.unparse(type(node)(**{**vars(node), "names": [alias]}))
                # `import a.b` and `import a.c` both bind `a`.
                is_package = isinstance(node, ast.Import) and not alias.asname
                earlier = self._imports.get(name, "") if is_package else ""
                yield name, earlier if line in earlier.split("\n") else f"{earlier}\n{line}".strip()


def _parsed(source: str) -> ast.Module:
    try:
        return ast.parse(to_python(source))
    except SyntaxError:
        return ast.Module([], [])


def _tree(case: ScoredCase) -> ast.Module:
    examples = examples_in(case.doctest) if case.doctest else []
    return ast.Module([node for each in examples for node in _parsed(each.source).body], [])


def _loaded(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
