"""Results of one call that the student keeps in variables."""

from collections.abc import Sequence

from attention_grader.judging.comparing import Array, as_array
from attention_grader.judging.slips import Slips
from attention_grader.phrases import Phrase
from attention_grader.sandbox.calls import Student


def read_kept(
    student: Student, slips: Slips, names: Sequence[str]
) -> tuple[list[Array], list[Phrase]]:
    """The values that are numbers, and why the others are not."""
    found, problems = [], []
    for name in names:
        binding = student.binding(name)
        if binding is not None and (array := as_array(binding.value)) is not None:
            found.append(array)
        elif binding is None or binding.value is ...:
            problems.append(slips.of_name(name))
        else:
            problems.append(slips.reassigned([name]) or Phrase("kept.not_numbers", name=name))
    return found, problems
