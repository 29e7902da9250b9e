"""The quiz bank, checked against the rubric."""

from collections.abc import Sequence
from pathlib import Path

from attention_grader.checks.given import Item
from attention_grader.checks.paper.variants import Bank
from attention_grader.compiling.course import BANK, REMEDIATION
from attention_grader.compiling.yaml_files import field_error, read_yaml
from attention_grader.scoring.rubric import Rubric


def read_bank(course: Path, rubric: Rubric) -> Bank:
    bank = read_yaml(course, BANK, Bank)
    for name, items in bank.questions.items():
        check_families(items, rubric, BANK, f"questions.{name}")
    return bank


def check_families(items: Sequence[Item], rubric: Rubric, file: str, field: str) -> None:
    for position, item in enumerate(items):
        for index, option in enumerate(item.options):
            if option.family is not None and option.family not in rubric.families:
                raise field_error(
                    file,
                    f"{field}[{position}].options[{index}].family",
                    f"{REMEDIATION} has no family `{option.family}`. Correct it or add it.",
                )
