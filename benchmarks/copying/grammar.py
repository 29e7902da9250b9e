"""Independent students, each drawn from the choices in code.yaml and prose.yaml."""

import random
import re
from pathlib import Path
from typing import Any

import yaml

_INNERMOST = re.compile(r"«([^«»]*)»")
_NUMBERS = re.compile(r"<(\w+)((?: \d+)*)>")
_USUAL_SEEDS = (0, 0, 0, 42, 42, 1, 123, 7, 2024)


def read(name: str) -> dict[str, Any]:
    found: dict[str, Any] = yaml.safe_load(Path(__file__).with_name(name).read_bytes())
    return found


CODE, PROSE = read("code.yaml"), read("prose.yaml")
_RULES = CODE["rules"] | PROSE["rules"]
_RULE = re.compile("@(" + "|".join(sorted(_RULES, key=len, reverse=True)) + ")")


class Writer:
    """One student, who keeps their names and their habits from one function to the next."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self._names: dict[str, str] = {}
        for key, names in CODE["names"].items():
            self._names[key] = self._usual([n for n in names if n not in self._names.values()])
        self._seed = chance.choice([*_USUAL_SEEDS, chance.randrange(10_000)])
        self._habits = {rule: self._usual(_RULES[rule]) for rule in ("qkv", "same", "show")}

    def function(self, name: str) -> str:
        return self._expanded(self._usual(CODE["functions"][name]))

    def answer(self, question: int, language: str) -> str:
        chance = self.chance
        points = chance.sample(PROSE[language][question], chance.choice((3, 3, 4)))
        aside = "@aside" if language == "en" else "@余"
        lines = (self._expanded(point + aside) for point in points)
        return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, start=1))

    def scratch(self) -> list[str]:
        return [self._expanded(each) for each in CODE["scratch"] if self.chance.random() < 0.25]

    def _usual(self, ways: list[str]) -> str:
        return self.chance.choices(ways, [1 / (at + 1.5) for at in range(len(ways))])[0]

    def _way(self, rule: str) -> str:
        keeps = rule in self._habits and self.chance.random() < 0.7
        return self._habits[rule] if keeps else self._usual(_RULES[rule])

    def _expanded(self, text: str) -> str:
        while _RULE.search(text):
            text = _RULE.sub(lambda found: self._way(found[1]), text)
        while "«" in text:
            text = _INNERMOST.sub(lambda found: self._usual(found[1].split("|")), text)
        text = _NUMBERS.sub(lambda found: str(self._numbers(*found.groups())), text)
        return re.sub(r"\$(\w)", lambda found: self._names[found[1]], text)

    def _numbers(self, kind: str, given: str) -> object:
        chance, sizes = self.chance, [int(size) for size in given.split()]
        if kind == "seed":
            return self._seed
        if kind == "large":
            return [chance.choice((1000.0, 1001.0, 999.0, 2000.0, 1e4, 0.0)) for _ in range(*sizes)]
        if kind == "tokens":
            return chance.sample(range(1, 20), *sizes)
        if kind == "matrix":
            rows, columns = sizes
            counting = chance.random() < 0.4
            return [
                [
                    float(row * columns + column + 1 if counting else chance.randint(-2, 4))
                    for column in range(columns)
                ]
                for row in range(rows)
            ]
        return chance.randint(int(kind), *sizes)
