"""What a course folder imports. docs/authoring.md is the guide; all else here may change."""

from attention_grader.authoring.practice import PracticeSetting
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.checks import Check, Shortfall
from attention_grader.judging.comparing import (
    TOLERANCE,
    Array,
    all_close,
    as_array,
    close,
    finite,
    same,
)
from attention_grader.judging.computed import ComputedItem
from attention_grader.judging.contract import ROUGHLY, lost_digits, only, side_effects, unusable
from attention_grader.judging.derivation import Derivation
from attention_grader.judging.draw import Draw
from attention_grader.judging.evidence import Kept
from attention_grader.judging.examples import smallest
from attention_grader.judging.functions import GradedFunction, Input
from attention_grader.judging.observing import Function, HiddenInput, Observation, StudentFunction
from attention_grader.judging.printing import Formula, wave, wave_source
from attention_grader.judging.quiz import QuizItem, QuizOption
from attention_grader.judging.shapes import Axis, Shapes, axis_cause, count_cause
from attention_grader.judging.versions import Suite
from attention_grader.judging.wording import Cause, Wording
from attention_grader.judging.work import StudentWork
from attention_grader.scoring.findings import Heatmap
from attention_grader.text import Language, Text, join

__all__ = [
    "ROUGHLY",
    "TOLERANCE",
    "Array",
    "Axis",
    "Cause",
    "Chapter",
    "Check",
    "ComputedItem",
    "Derivation",
    "Draw",
    "Formula",
    "Function",
    "GradedFunction",
    "Heatmap",
    "HiddenInput",
    "Input",
    "Kept",
    "Language",
    "Observation",
    "PracticeSetting",
    "QuizItem",
    "QuizOption",
    "Shapes",
    "Shortfall",
    "StudentFunction",
    "StudentWork",
    "Suite",
    "Text",
    "Wording",
    "all_close",
    "as_array",
    "axis_cause",
    "close",
    "count_cause",
    "finite",
    "join",
    "lost_digits",
    "only",
    "same",
    "side_effects",
    "smallest",
    "unusable",
    "wave",
    "wave_source",
]
