"""What a copier does to hide a copy."""

import ast
import random
import re

from benchmarks.copying.grammar import PROSE

_NEW_NAMES = [
    "tmp",
    "val",
    "arr",
    "data",
    "item",
    "thing",
    "buf",
    "cur",
    "aux",
    "elem",
    "piece",
    "mat",
    "vec",
    "tensor",
    "block",
]
_WORDS = re.compile("|".join(rf"\b{w}\b" if w.isascii() else w for w in PROSE["synonyms"]), re.I)


def renamed(source: str, chance: random.Random) -> str:
    """Other names for its variables, another layout, and no comments or docstrings."""
    tree = ast.parse(source)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        if ast.get_docstring(function):
            function.body.pop(0)
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        given = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        own = sorted({node.id for node in names if isinstance(node.ctx, ast.Store)} - given)
        new = {old: f"{chance.choice(_NEW_NAMES)}_{at}" for at, old in enumerate(own)}
        for node in names:
            node.id = new.get(node.id, node.id)
    return ast.unparse(tree)


def rearranged(source: str, chance: random.Random) -> str:
    """Statements in another order where that is safe, temporaries, and a line that does nothing."""
    tree = ast.parse(renamed(source, chance))
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        body: list[ast.stmt] = []
        for at, statement in enumerate(function.body):
            if isinstance(statement, ast.Return | ast.Assign) and statement.value:
                body += ast.parse(f"step_{at} = {ast.unparse(statement.value)}").body
                statement.value = ast.Name(f"step_{at}", ast.Load())
            body.append(statement)
        for at in chance.choices(range(1, len(body)), k=len(body) * (len(body) > 1)):
            if _are_independent(body[at - 1], body[at]):
                body[at - 1], body[at] = body[at], body[at - 1]
        function.body = [
            *ast.parse(f"'My own version.'\nunused = {chance.randrange(9)}").body,
            *body,
        ]
    return ast.unparse(tree)


def reworded(text: str, chance: random.Random) -> str:
    """Synonyms, a word in twelve left out, and the points in another order."""
    text = _WORDS.sub(lambda found: PROSE["synonyms"][found[0].lower()], text)
    text = re.sub(r"[a-z]+ |[\u4e00-\u9fff]", lambda w: w[0] * (chance.random() > 1 / 12), text)
    points = [re.sub(r"^\d\. ", "", line) for line in text.split("\n")]
    chance.shuffle(points)
    return "\n".join(f"- {point}" for point in points)


def _are_independent(first: ast.stmt, second: ast.stmt) -> bool:
    def names(statement: ast.stmt) -> set[str]:
        return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)} - {"np"}

    simple = all(isinstance(each, ast.Assign | ast.Assert) for each in (first, second))
    return simple and not names(first) & names(second)
