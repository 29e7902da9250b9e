"""What markers need for each question that is marked by hand."""

import re
from collections import defaultdict
from collections.abc import Mapping

from msgspec.structs import replace
from otter.assign.blocks import BlockType

from attention_grader.compiling.master.assign import Edition, is_answer
from attention_grader.compiling.master.reading import Master
from attention_grader.compiling.sources.rubric_files import Guide, RubricFiles
from attention_grader.compiling.sources.yaml_files import YamlFiles
from attention_grader.errors import Problems
from attention_grader.intake.landmarks import QUESTION_START
from attention_grader.intake.models import QuestionCells
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.loading import ENTRY
from attention_grader.scoring.rubric import ManualItem
from attention_grader.text import LANGUAGES, Language, Text

# Otter's marks in a solution, and what students get in its place.
_DIRECTIVE = re.compile(
    r"^.*# BEGIN PROMPT\n(?:.*\n)*?.*# END PROMPT *$\n?"
    r"|^ *# (?:BEGIN|END) SOLUTION.*\n?| *# ?(?:SOLUTION(?: NO PROMPT)?|SEED) *$",
    re.M,
)


def manual_items(editions: dict[Language, Edition], files: RubricFiles) -> dict[str, ManualItem]:
    return {name: _manual_item(name, editions, files) for name in files.rubric.manual_points}


def question_cells(edition: Edition, files: RubricFiles) -> dict[str, QuestionCells]:
    """The manual questions whose answer is all their cells: Otter's, and those that ask for code.

    A probe is code too, but it has its own place on the marking page.
    """
    found, cells = {}, edition.student.cells
    for name, places in _places(edition).items():
        if name not in files.rubric.manual_points:
            continue
        answers = [at for at in places if is_answer(cells[at])]
        has_probe = name in files.guides and files.guides[name].probe
        has_code = any(cells[at].cell_type == "code" for at in answers)
        if files.rubric.from_otter or (has_code and not has_probe):
            # Its check cell, which Otter made, is still above the end marker.
            end = places[-1] + 1
            end += any(cell.source.startswith("grader.check(") for cell in cells[end : end + 1])
            found[name] = QuestionCells(places[0], end, tuple(answers))
    return found


def prompts(edition: Edition, files: RubricFiles) -> tuple[int, ...]:
    """See `Handout`. Some masters ask their questions outside the question blocks."""
    if not files.rubric.from_otter:
        return ()
    cells = edition.student.cells
    inside = {at for places in _places(edition).values() for at in places}
    prose = [
        at
        for at, cell in enumerate(cells)
        if cell.id in edition.master.numbers and cell.cell_type == "markdown"
    ]
    return tuple([at for at in prose if at in inside] or prose or [0])


def _places(edition: Edition) -> dict[str, list[int]]:
    """Each question's cells in the student's notebook, with the answer cell that Otter made."""
    places, cells, owners = defaultdict(list), edition.student.cells, edition.master.owners
    for at, cell in enumerate(cells):
        if cell.id in owners:
            places[owners[cell.id].name].append(at)
        elif QUESTION_START in cell.source and cells[at + 1 :] and cells[at + 1].id in owners:
            # Before a question that starts with code, the marker has a cell of its own.
            places[owners[cells[at + 1].id].name].append(at)
    for name, at in edition.written_cells.items():
        places[name] = sorted({*places[name], at})
    return places


def with_each_variants(by_variant: Mapping[int, dict[str, ManualItem]]) -> dict[str, ManualItem]:
    """The first variant's items. One that differs between variants has each one's wording."""
    merged = dict(next(iter(by_variant.values())))
    for name, first in merged.items():
        items = {variant: own[name] for variant, own in by_variant.items()}
        if any(item != first for item in items.values()):
            wording = ((variant, item.prompt, item.model_answer) for variant, item in items.items())
            merged[name] = replace(first, by_variant=tuple(wording))
    return merged


def probe_names(
    rubrics: RubricFiles, files: YamlFiles, edition: Edition, chapter: Chapter
) -> dict[str, str]:
    probes = {name: guide.probe for name, guide in rubrics.guides.items() if guide.probe}
    problems = Problems()
    for name, probe in probes.items():
        if probe not in edition.answer_names:
            lack = f"{edition.master.path} does not ask students for `{probe}`"
        elif probe not in chapter.probes:
            lack = f"{ENTRY} does not declare `{probe}` with `chapter.probe`"
        else:
            continue
        problem = f"{lack}. Correct the name, or remove the line."
        problems.add(files.error(rubrics.guide_files[name], f"questions.{name}.probe", problem))
    problems.stop_if_any()
    return probes


def _manual_item(name: str, editions: dict[Language, Edition], files: RubricFiles) -> ManualItem:
    guide = files.guides.get(name, Guide(title=Text(en=name, zh=name), checklist=()))
    asked, models, any_edition = {}, {}, next(iter(editions.values()))
    is_cells = name in question_cells(any_edition, files)
    for language in LANGUAGES:
        master = editions.get(language, any_edition).master
        question = master.questions[name]
        asked[language] = "\n\n".join(question.sources(BlockType.QUESTION, "markdown"))
        parts = question.sources(BlockType.SOLUTION, "markdown")
        if name in files.model_answers:
            parts = [files.model_answers[name][language].strip()]
        solved = question.sources(BlockType.SOLUTION, "code") if is_cells else []
        solved += _model_probes(master, guide.probe)
        parts += [f"```python\n{_without_directives(code)}\n```" for code in solved]
        models[language] = "\n\n".join(parts)
    return ManualItem(
        title=guide.title,
        prompt=Text(en=asked["en"], zh=asked["zh"]),
        checklist=guide.checklist,
        model_answer=Text(en=models["en"], zh=models["zh"]) if models["en"] else None,
        written=is_cells or name in any_edition.written_cells,
    )


def _without_directives(code: str) -> str:
    return _DIRECTIVE.sub("", code).rstrip()


def _model_probes(master: Master, probe: str | None) -> list[str]:
    return [
        source
        for question in master.questions.values()
        for source in question.sources(BlockType.SOLUTION, "code")
        if probe and f"def {probe}(" in source
    ]
