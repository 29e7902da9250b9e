"""A compiled course: its notebooks and its bundle, in memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from attention_grader.compiling.master.assign import Edition
from attention_grader.compiling.materials.gathering import Materials
from attention_grader.compiling.quiz.bank import Bank
from attention_grader.compiling.sources.yaml_files import YamlFiles
from attention_grader.compiling.variants import Variant
from attention_grader.grading.bundle import Bundle
from attention_grader.text import Language


class ByVariant(Protocol):
    def of(self, variant: int) -> Edition: ...


@dataclass(frozen=True)
class Compiled:
    bundle: Bundle
    files: YamlFiles
    bank: Bank
    # By number. The bundle's own is the first.
    variants: dict[int, Variant]
    by_language: Mapping[Language, ByVariant]
    materials: Materials = field(default_factory=Materials)

    @property
    def variant(self) -> Variant:
        return self.variants[self.bundle.handout.variant]

    @property
    def editions(self) -> dict[Language, Edition]:
        return self.editions_of(self.bundle.handout.variant)

    def editions_of(self, variant: int) -> dict[Language, Edition]:
        return {language: each.of(variant) for language, each in self.by_language.items()}

    @property
    def main_edition(self) -> Edition:
        """Otter's own files in the zip are made from it."""
        return in_main_language(self.editions)


def in_main_language(editions: Mapping[Language, Edition]) -> Edition:
    return editions.get("en") or editions["zh"]
