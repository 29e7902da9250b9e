"""The corpus of lab implementations, and grading one of them in the sandbox."""

import functools
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import yaml

from attention_grader.compiling.sources.code import read_sources
from attention_grader.judging.judge import Exam, Judge
from attention_grader.judging.loading import CourseModules
from attention_grader.text import lines_of
from solutions.paper.given import PAGE_SIZES, PAGE_TOKENS
from tests.chapter3.answering import MESSAGES

CORPUS = Path(__file__).parent
COURSE = CORPUS.parents[2]
SEEDS = range(20)
BATCHES = "right", "wrong", "several", "fresh", "whole"


def read_yaml(name):
    return yaml.safe_load((CORPUS / f"{name}.yaml").read_text(encoding="utf-8"))


BASE = read_yaml("base")


@dataclass
class Entry:
    name: str = ""
    families: list = field(default_factory=list)
    edit: dict = field(default_factory=dict)
    code: str = ""

    @property
    def source(self):
        source = BASE["functions"]
        for old, new in self.edit.items():
            assert old in source, f"{self.name}: nothing to replace for {old!r}"
            source = source.replace(old, new)
        return f"{source}\n{self.code}"

    def cells(self, last=""):
        return {1: self.source, 2: BASE["evidence"], 3: last}


def entries(name):
    return [Entry(**fields) for fields in read_yaml(name)]


@functools.cache
def exam(seed=0, tokens=PAGE_TOKENS):
    given = msgspec.to_builtins({"sizes": PAGE_SIZES, "tokens": tokens})
    chapter = CourseModules(read_sources(COURSE, "solutions")).chapter()
    return Exam(chapter, MESSAGES, given, {}, f"{seed:064x}")


@dataclass
class Graded:
    outcomes: dict

    @property
    def failed(self):
        return [name for name, outcome in self.outcomes.items() if outcome.credit != 1]

    @property
    def mistakes(self):
        """Merged and ordered as scoring does it."""
        found = (mistake for outcome in self.outcomes.values() for mistake in outcome.mistakes)
        return sorted(dict.fromkeys(found), key=lambda mistake: mistake.rank)

    @property
    def slips(self):
        problems = filter(None, (outcome.form_problem for outcome in self.outcomes.values()))
        return list(dict.fromkeys(line for problem in problems for line in lines_of(problem)))

    @property
    def labels(self):
        """As the corpus has them: a family for each mistake, and `slip` for each slip."""
        return sorted([*self.families, *["slip"] * len(self.slips)])

    @property
    def families(self):
        return [mistake.family for mistake in self.mistakes]


def grade(student, seed=0, tokens=PAGE_TOKENS):
    judge = Judge(exam(seed, tokens), student, bytes([seed]))
    return Graded({name: judge.evidence(name) for name in exam(seed, tokens).chapter.pieces})
