"""A term of real commands in any order, some killed half way, against a small model."""

import json
import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from attention_grader.marking.page.state import MarkingState
from attention_grader.report.page import class_figures
from tests.classroom.term import Instructor, blackboard_name, notebook, save
from tests.submitting import snapshot, summary

STUDENTS = ("ada", "bo")
KINDS = ("right", "overflows", "no quiz_1", "blank", "unreadable")
SITTING = {"exam": 1, "mended": 1, "retake": 2}
DUE = {1: 16, 2: 26}
# Each student's uploads: two before and two after the due day of each sitting.
UPLOADS = [(who, n, DUE[n] + day) for who in STUDENTS for n in DUE for day in (-1, 0, 1, 2)]
RANK = {"fail": 0, "pending": 1, "pass": 2}
KILLS = st.none() | st.integers(1, 9)


class Model:
    """Keys are (student, sitting). It shares no code with the product."""

    def __init__(self):
        self.mended = False
        self.work = defaultdict(dict)
        self.marks = defaultdict(dict)
        # The kind of notebook whose lab was given its points on appeal.
        self.appeals = {}
        self.extended = set()

    def attempts(self, student):
        """By sitting: the total, the verdict and the kind of notebook that stands."""
        found, carried = {}, {}
        for sitting in DUE:
            key = (student, sitting)
            if not self.work[key]:
                continue
            marks = carried | self.marks[key]
            due = DUE[sitting] + 5 * (key in self.extended)
            cap = 9 if found else 10
            days = sorted(self.work[key])
            candidates = [day for day in days if day <= due][-1:] + days[-1:]
            hopeful = {"diagnosis": 5, "oral": 8} | marks
            day = max(candidates, key=lambda day: ranked(self.score(key, day, due, hopeful, cap)))
            found[sitting] = (*self.score(key, day, due, marks, cap), self.work[key][day])
            minimums = {"diagnosis": 4, "oral": 6}
            carried = {name: right for name, right in marks.items() if right >= minimums[name]}
        return found

    def score(self, key, day, due, marks, cap):
        kind = self.work[key][day]
        lab = kind != "overflows" or self.appeals.get(key) == kind
        quiz_1 = Fraction("0.8" if self.mended or key[1] == 2 else "0.6")
        total = 6 - Fraction("0.2") * (not lab) - quiz_1 * (kind == "no quiz_1")
        total += Fraction("0.4") * marks.get("diagnosis", 0) + Fraction(marks.get("oral", 0), 4)
        total -= max(0, day - due)
        verdict = "pending" if len(marks) < 2 else "pass" if lab and total >= 8 else "fail"
        return min(total, cap), verdict


def ranked(result):
    return RANK[result[1]], result[0]


class Term(RuleBasedStateMachine):
    def __init__(self, instructor):
        super().__init__()
        self.instructor, self.model = instructor, Model()
        self.facts, self.grades = [], {}

    @initialize(kinds=st.tuples(*[st.sampled_from(KINDS[:3] + KINDS)] * len(UPLOADS)))
    def students_work(self, kinds):
        self.kinds = dict(zip(UPLOADS, kinds, strict=True))

    @rule(
        build=st.sampled_from(list(SITTING)),
        uploads=st.sets(st.sampled_from(UPLOADS), min_size=2, max_size=5),
        kill=KILLS,
    )
    def grade(self, build, uploads, kill):
        folder = self.instructor.root / f"download {len(list(self.instructor.root.iterdir()))}"
        for upload in uploads:
            (student, sitting, day), kind = upload, self.kinds[upload]
            handout = self.instructor.builds / ("exam" if sitting == 1 else "retake")
            save(notebook(handout, kind), folder / blackboard_name(student, day))
            if sitting == SITTING[build] and kind in KINDS[:3]:
                self.model.work[student, sitting][day] = kind
        self.model.mended |= build == "mended"
        self.do((*self.instructor.grading(folder, build=build), "--from", "blackboard"), kill)

    def attempted(self):
        return sorted(key for key, work in self.model.work.items() if work)

    @precondition(attempted)
    @rule(
        data=st.data(),
        diagnosis=st.sampled_from([None, 3, 5]),
        oral=st.sampled_from([None, 4, 8]),
        kill=KILLS,
    )
    def mark(self, data, diagnosis, oral, kill):
        student, sitting = key = data.draw(st.sampled_from(self.attempted()))
        given = {"diagnosis": diagnosis, "oral": oral}
        self.model.marks[key] |= {name: right for name, right in given.items() if right}
        is_latest = sitting == max(self.model.attempts(student))
        words = self.instructor.marking(student, **given)
        self.do((*words, *(() if is_latest else ("--sitting", sitting))), kill)

    @precondition(attempted)
    @rule(data=st.data(), appeal=st.booleans(), granted=st.booleans(), kill=KILLS)
    def adjust(self, data, appeal, granted, kill):
        student, sitting = key = data.draw(st.sampled_from(self.attempted()))
        before = self.model.attempts(student)[sitting][2]
        if appeal:
            question = "overflow" if self.model.mended or sitting == 2 else "stability"
            change = ("--set", f"{question}={'0.2' if granted else ''}")
            self.model.appeals[key] = before if granted else None
        else:
            change = ("--due", f"2026-10-{DUE[sitting] + 5} 23:59" if granted else "")
            (self.model.extended.add if granted else self.model.extended.discard)(key)
        words = ("adjust", self.instructor.results, student, *change, "--reason", "Agreed")
        self.do((*words, "--sitting", sitting), kill)

    @precondition(attempted)
    @rule(kill=KILLS)
    def export_and_import(self, kill):
        sheet = self.instructor.root / "sheet.csv"
        self.instructor.run("mark", self.instructor.results, "--export", sheet)
        self.do(("mark", self.instructor.results, "--import", sheet), kill)

    def do(self, words, kill):
        printed = self.instructor.killed(kill, *words).stdout if kill else ""
        printed += self.instructor.run(*words)
        before = snapshot(self.instructor.results)
        assert "Changed" not in self.instructor.run(*words)
        book = self.instructor.gradebook()
        assert snapshot(self.instructor.results) == before
        self.no_fact_is_lost()
        self.every_change_was_printed(book, printed)
        self.all_agree_with_the_model(book)

    def no_fact_is_lost(self):
        with closing(sqlite3.connect(self.instructor.results / "marks.sqlite")) as database:
            facts = database.execute("SELECT * FROM facts ORDER BY number").fetchall()
        assert facts[: len(self.facts)] == self.facts
        self.facts = facts

    def every_change_was_printed(self, book, printed):
        grades = {key: f"{row['total']} {row['verdict']}".strip() for key, row in book.items()}
        for student, old in self.grades.items():
            if (new := grades[student]) != old:
                assert re.search(rf"Changed: {student}: from {old}\b.* to {new}\b", printed)
        self.grades = grades

    def all_agree_with_the_model(self, book):
        report = class_figures(self.instructor.results).verdicts
        page = MarkingState(self.instructor.results, "tester")
        views = {key: json.loads(bytes(view)) for key, view in page.feed(0)["students"].items()}
        page.close()
        for student, row in book.items():
            assert student in [person.id for person in report[row["verdict"]]]
            if not (attempts := self.model.attempts(student)):
                assert (row["verdict"], row["total"] or "0") == ("pending", "0")
                continue
            total, verdict, _ = max(attempts.values(), key=ranked)
            assert (Fraction(row["total"]), row["verdict"]) == (total, verdict)
            assert int(row["attempts"]) == len(attempts)
            counting = views[student]["counting"]
            assert (counting["total"], counting["verdict"]) == (float(total), verdict)
            total, verdict, _ = attempts[max(attempts)]
            results = self.instructor.results_of(student)
            for shown in (views[student], summary(results)):
                assert (shown["total"], shown["verdict"]) == (float(total), verdict)
            assert sum(test.get("score", 0) for test in results["tests"]) == pytest.approx(total)
            assert f'class="verdict {verdict}"' in self.instructor.page_of(student)
        assert {student for student, _ in self.attempted()} <= book.keys()


def test_a_term_in_any_order(builds, tmp_path_factory):
    @seed(12)
    def term():
        return Term(Instructor(builds, tmp_path_factory.mktemp("instructor")))

    quick = settings(
        max_examples=6,
        stateful_step_count=14,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        phases=["generate"],
    )
    run_state_machine_as_test(term, settings=quick)
