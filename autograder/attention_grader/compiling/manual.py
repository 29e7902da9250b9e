"""What markers need for each question that is marked by hand."""

from otter.assign.blocks import BlockType

from attention_grader.compiling.assign import Edition
from attention_grader.compiling.course import GUIDES, MASTER
from attention_grader.compiling.master import Master
from attention_grader.compiling.rubric_files import Guide, RubricFiles
from attention_grader.errors import UserError
from attention_grader.scoring.rubric import ManualItem
from attention_grader.text import LANGUAGES, Language, Text


def manual_items(editions: dict[Language, Edition], files: RubricFiles) -> dict[str, ManualItem]:
    return {name: _manual_item(name, editions, files) for name in files.rubric.manual_points}


def probe_names(files: RubricFiles, answer_names: tuple[str, ...]) -> dict[str, str]:
    probes = {name: guide.probe for name, guide in files.guides.items() if guide.probe}
    for name, probe in probes.items():
        if probe not in answer_names:
            raise UserError(
                f"{GUIDES[0]}, field questions.{name}.probe: {MASTER} does not ask students "
                f"for `{probe}`. Correct the name, or remove the line."
            )
    return probes


def _manual_item(name: str, editions: dict[Language, Edition], files: RubricFiles) -> ManualItem:
    guide = files.guides.get(name, Guide(title=Text(en=name, zh=name), checklist=()))
    prompts, models = {}, {}
    for language in LANGUAGES:
        master = editions[language].master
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
        written=name in editions["en"].written_cells,
    )


def _model_probes(master: Master, probe: str | None) -> list[str]:
    return [
        "\n".join(line for line in source.splitlines() if not line.endswith(" SOLUTION"))
        for question in master.questions.values()
        for source in question.sources(BlockType.SOLUTION, "code")
        if probe and f"def {probe}(" in source
    ]
