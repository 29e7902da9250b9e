"""The bundle that grading reads, from each variant's compiled notebooks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from attention_grader.compiling.compiled import ByVariant, in_main_language
from attention_grader.compiling.master.assign import Edition, plain_cells
from attention_grader.compiling.master.manual import (
    manual_items,
    probe_names,
    prompts,
    question_cells,
    with_each_variants,
)
from attention_grader.compiling.parts import Parts
from attention_grader.compiling.sources.yaml_files import YamlFiles
from attention_grader.compiling.variants import Variant
from attention_grader.grading.bundle import BUNDLE_FORMAT, Bundle, ScoredQuestion
from attention_grader.intake.models import Handout
from attention_grader.judging.computed import MESSAGE_PREFIX
from attention_grader.scoring.rubric import Rubric
from attention_grader.text import Language


@dataclass
class Bundler:
    name: str
    seed: str
    parts: Parts
    files: YamlFiles
    by_language: Mapping[Language, ByVariant]
    questions_of: Callable[[dict[Language, Edition], Rubric], tuple[ScoredQuestion, ...]]
    # By the master's tests, which most variants share.
    _questions: dict[str, tuple[ScoredQuestion, ...]] = field(default_factory=dict)

    def of_all(self) -> Bundle:
        papers = map(self._of_one, self.parts.variants.values())
        first, further = next(papers), {}
        manual = {first.handout.variant: first.rubric.manual}
        for paper in papers:
            manual[paper.handout.variant] = paper.rubric.manual
            further[paper.handout.variant] = first.as_further(replace(paper, rubric=first.rubric))
        rubric = replace(first.rubric, manual=with_each_variants(manual))
        return replace(first, rubric=rubric, further=further)

    def _of_one(self, variant: Variant) -> Bundle:
        parts, rubrics = self.parts, self.parts.rubrics
        assert rubrics and parts.chapter
        editions = {language: own.of(variant.number) for language, own in self.by_language.items()}
        main = in_main_language(editions)
        cells = {language: plain_cells(edition.student) for language, edition in editions.items()}
        blank = {cell.source for own in cells.values() for cell in own}
        solved = (cell for edition in editions.values() for cell in plain_cells(edition.solution))
        tests = repr([edition.tests for edition in editions.values()])
        if tests not in self._questions:
            self._questions[tests] = self.questions_of(editions, rubrics.rubric)
        messages = (parts.messages or {}).items()
        return Bundle(
            format=BUNDLE_FORMAT,
            handout=Handout(
                self.name,
                variant.number,
                variant.draw,
                main.answer_names,
                cells,
                main.written_cells,
                question_cells(main, rubrics),
                prompts(main, rubrics),
            ),
            rubric=replace(rubrics.rubric, manual=manual_items(editions, rubrics)),
            questions=self._questions[tests],
            seed=self.seed,
            given=variant.given,
            items=variant.items,
            solutions=parts.solutions or {},
            # The items hold what they need of their own.
            messages={key: text for key, text in messages if not key.startswith(MESSAGE_PREFIX)},
            probes=probe_names(rubrics, self.files, main, parts.chapter),
            solution=tuple(dict.fromkeys(cell for cell in solved if cell.source not in blank)),
        )
