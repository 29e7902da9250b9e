"""What markers need for each question that is marked by hand."""

from collections.abc import Mapping

from msgspec.structs import replace
from otter.assign.blocks import BlockType

from attention_grader.compiling.assign import Edition
from attention_grader.compiling.master import Master
from attention_grader.compiling.rubric_files import Guide, RubricFiles
from attention_grader.compiling.yaml_files import YamlFiles
from attention_grader.errors import Problems
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.loading import ENTRY
from attention_grader.scoring.rubric import ManualItem
from attention_grader.text import LANGUAGES, Language, Text


def manual_items(editions: dict[Language, Edition], files: RubricFiles) -> dict[str, ManualItem]:
    return {name: _manual_item(name, editions, files) for name in files.rubric.manual_points}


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
    prompts, models, any_edition = {}, {}, next(iter(editions.values()))
    for language in LANGUAGES:
        master = editions.get(language, any_edition).master
        question = master.questions[name]
        prompts[language] = "\n\n".join(question.sources(BlockType.QUESTION, "markdown"))
        parts = question.sources(BlockType.SOLUTION, "markdown")
        if name in files.model_answers:
            parts = [files.model_answers[name][language].strip()]
        parts += [f"```python\n{code}\n```" for code in _model_probes(master, guide.probe)]
        models[language] = "\n\n".join(parts)
    return ManualItem(
        title=guide.title,
        prompt=Text(en=prompts["en"], zh=prompts["zh"]),
        checklist=guide.checklist,
        model_answer=Text(en=models["en"], zh=models["zh"]) if models["en"] else None,
        written=name in any_edition.written_cells,
    )


def _model_probes(master: Master, probe: str | None) -> list[str]:
    return [
        "\n".join(line for line in source.splitlines() if not line.endswith(" SOLUTION"))
        for question in master.questions.values()
        for source in question.sources(BlockType.SOLUTION, "code")
        if probe and f"def {probe}(" in source
    ]
