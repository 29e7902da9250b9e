"""The files that the rubric is made from, checked on their own and against each other."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from attention_grader.compiling.course import MODEL_ANSWERS, POINTS, REMEDIATION
from attention_grader.compiling.sources.yaml_files import YamlFiles
from attention_grader.errors import Problems, UserError
from attention_grader.judging.wording import DEFAULTS
from attention_grader.scoring.findings import UNKNOWN_FAMILY
from attention_grader.scoring.rubric import Family, LateRule, RetakeRule, Route, Rubric, Section
from attention_grader.text import LANGUAGES, Language, Text

_MOST_GRACE_MINUTES = 100_000
_GUIDE_KEYS = ("questions", "every_checklist")
# A field, and what is wrong with it.
_Fault = tuple[str, str]


class Guide(Struct, frozen=True, forbid_unknown_fields=True):
    """How to mark one manual question."""

    title: Text
    checklist: tuple[Text, ...]
    probe: str | None = None


class _GuideFile(Struct, forbid_unknown_fields=True):
    format: Literal[1]
    questions: dict[str, Guide]
    every_checklist: tuple[Text, ...] = ()


class _PointsFile(Struct, forbid_unknown_fields=True):
    format: Literal[1]
    title: Text
    points: Decimal | None = None
    pass_mark: Decimal | None = None
    sections: dict[str, Section] | None = None
    languages: tuple[Language, ...] = LANGUAGES
    late: LateRule | None = None
    retakes: RetakeRule = RetakeRule()


class _RemediationFile(Struct, forbid_unknown_fields=True):
    format: Literal[1]
    routes: dict[str, Route]
    families: dict[str, Family] = {}
    review_plan: tuple[Text, ...] = ()


class _ModelAnswersFile(Struct, forbid_unknown_fields=True):
    format: Literal[1]
    answers: dict[str, Text]


@dataclass(frozen=True)
class RubricFiles:
    # Its `manual` is empty, because the prompts come from the master.
    rubric: Rubric
    guides: dict[str, Guide]
    # The file that each question's guide is in.
    guide_files: dict[str, str]
    model_answers: dict[str, Text]


def yaml_files_of(course: Path) -> YamlFiles:
    """A course has both languages, unless `languages` in its points file lists one."""
    files = YamlFiles(course)
    try:
        stated = files.load(POINTS)["languages"]
    except (UserError, KeyError, TypeError):
        # What is wrong with the file is reported when it is read in full.
        return files
    listed = files.convert(POINTS, stated, tuple[Language, ...], "languages")
    if not listed:
        raise files.error(POINTS, "languages", "it is empty. List `en`, `zh` or both.")
    return YamlFiles(course, [language for language in LANGUAGES if language in listed])


def read_rubric_files(
    files: YamlFiles, problems: Problems, sections: dict[str, Section] | None = None
) -> RubricFiles | None:
    """None if there is no rubric to go on with. Every mistake is added to `problems`.

    An Otter master's `sections` stand in where the points file has no `sections` or `points`.
    """
    points = remedies = None
    guides, guide_files, answers = {}, {}, {}
    with problems.noting():
        points = _read_points(files, sections)
    with problems.noting():
        remedies = _read_remediation(files)
    for name in _guide_files(files, (points and points.sections) or ()):
        with problems.noting():
            data = files.load(name)
            # Any other file may lie there too, such as last year's points.
            if isinstance(data, dict) and not data.keys().isdisjoint(_GUIDE_KEYS):
                file = files.convert(name, data, _GuideFile)
                for key, guide in file.questions.items():
                    guides[key] = replace(guide, checklist=guide.checklist + file.every_checklist)
                    guide_files[key] = name
    all_read = False
    with problems.noting():
        if files.exists(MODEL_ANSWERS):
            answers = files.read(MODEL_ANSWERS, _ModelAnswersFile).answers
        all_read = True
    if not (points and remedies):
        return None

    rubric = replace(_rubric(points, remedies), from_otter=sections is not None)
    if sections is not None and UNKNOWN_FAMILY not in remedies.families:
        # An Otter test says only that it failed, so every mistake is of this family.
        failed = Family(Text("A test failed", "测试未通过"))
        rubric = replace(rubric, families=rubric.families | {UNKNOWN_FAMILY: failed})
    faults = [(POINTS, *fault) for fault in _points_faults(points.points, rubric)]
    for key, family in remedies.families.items():
        unrouted = _no_route(f"families.{key}", family.route, remedies.routes)
        faults += [(REMEDIATION, *fault) for fault in unrouted]
    for question, name in guide_files.items():
        faults += [(name, *fault) for fault in _not_marked("questions", [question], rubric)]
    faults += [(MODEL_ANSWERS, *fault) for fault in _not_marked("answers", answers, rubric)]
    problems.add(*(files.error(*fault) for fault in faults))
    return RubricFiles(rubric, guides, guide_files, answers) if all_read else None


def _read_points(files: YamlFiles, sections: dict[str, Section] | None) -> _PointsFile:
    file = files.read(POINTS, _PointsFile)
    if file.sections is None and file.points is None:
        file = replace(file, sections=sections)
    if not file.sections:
        raise files.error(POINTS, "sections", "there are none. Add one, with its questions.")
    return file


def _read_remediation(files: YamlFiles) -> _RemediationFile:
    if files.exists(REMEDIATION):
        return files.read(REMEDIATION, _RemediationFile)
    return _RemediationFile(format=1, routes={})


def _guide_files(files: YamlFiles, sections: Iterable[str]) -> list[str]:
    """Those named after a section come last, and so win over a stray copy."""
    names = {f"rubrics/{file.name}" for file in (files.course / "rubrics").glob("[!.]*.yaml")}
    own = {f"rubrics/{section}.yaml" for section in sections}
    return sorted(names - {POINTS, REMEDIATION}, key=lambda name: (name in own, name))


def _rubric(points: _PointsFile, remedies: _RemediationFile) -> Rubric:
    # The judge itself finds mistakes of a few families, which a course need not list.
    built_in = {
        key.removeprefix("family."): Family(title)
        for key, title in DEFAULTS.entries.items()
        if key.startswith("family.") and key.removeprefix("family.") not in remedies.families
    }
    return Rubric(
        title=points.title,
        pass_mark=points.pass_mark,
        sections=points.sections or {},
        manual={},
        routes=remedies.routes,
        families=remedies.families | built_in,
        review_plan=remedies.review_plan,
        late=points.late,
        retakes=points.retakes,
    )


def _points_faults(stated: Decimal | None, rubric: Rubric) -> Iterator[_Fault]:
    owners: dict[str, str] = {}
    for key, section in rubric.sections.items():
        for name in section.questions:
            if owners.setdefault(name, key) != key:
                problem = f"it is in section {owners[name]} too. Keep one of the two."
                yield f"sections.{key}.questions.{name}", problem
        yield from _section_faults(f"sections.{key}", section)
        yield from _no_route(f"sections.{key}", section.route, rubric.routes)
        if section.required and rubric.pass_mark is None:
            problem = "there is no `pass_mark`. Add one, which may be 0, or remove this line."
            yield f"sections.{key}.required", problem
    most = rubric.points if stated is None else stated
    parts = (section.points for section in rubric.sections.values())
    yield from _wrong_sum("points", most, parts, "the sections")
    bounded = {"pass_mark": rubric.pass_mark, "retakes.cap": rubric.retakes.cap}
    for field, points in (bounded | {"late.per_day": rubric.late and rubric.late.per_day}).items():
        if isinstance(points, Decimal) and not (points.is_finite() and 0 <= points <= most):
            yield field, f"it is {points}. Use a number from 0 to {most}."
    if rubric.late and rubric.late.due.tzinfo is None:
        yield "late.due", "it has no time zone. Add one, as in 2026-10-16T23:59:00+08:00."
    if rubric.late and not 0 <= rubric.late.grace_minutes <= _MOST_GRACE_MINUTES:
        yield "late.grace_minutes", f"use a number from 0 to {_MOST_GRACE_MINUTES}."


def _section_faults(field: str, section: Section) -> Iterator[_Fault]:
    if not section.questions:
        yield f"{field}.questions", "it is empty. Add a question, or remove the section."
    for name, points in section.questions.items():
        if not (points.is_finite() and points > 0):
            yield f"{field}.questions.{name}", f"it is {points}. Give it points above 0."
    parts = section.questions.values()
    yield from _wrong_sum(f"{field}.points", section.points, parts, "its questions")
    count = len(section.questions)
    if section.required and section.minimum is None:
        yield f"{field}.required", "there is no `minimum` to require. Add one, or remove this line."
    if isinstance(section.minimum, int) and not 0 <= section.minimum <= count:
        problem = f"it is {section.minimum}. Use a number of questions from 0 to {count}, or `all`."
        yield f"{field}.minimum", problem


def _wrong_sum(field: str, stated: Decimal, parts: Iterable[Decimal], of: str) -> Iterator[_Fault]:
    total = sum(parts, Decimal())
    if total != stated:
        yield (
            field,
            f"it is {stated}, but {of} add up to {total.normalize():f}. Change one or the other.",
        )


def _no_route(field: str, route: str | None, routes: dict[str, Route]) -> Iterator[_Fault]:
    if route is not None and route not in routes:
        fix = f"Use one of: {', '.join(routes)}." if routes else "Add it, or remove this line."
        yield f"{field}.route", f"{REMEDIATION} has no route `{route}`. {fix}"


def _not_marked(field: str, names: Iterable[str], rubric: Rubric) -> Iterator[_Fault]:
    for name in names:
        if name not in rubric.manual_points:
            problem = f"no section of {POINTS} with `scored_by: rubric` lists it."
            yield f"{field}.{name}", f"{problem} Add it there, or correct or remove it here."
