"""Results of one call that the student keeps in variables."""

from collections.abc import Sequence

from attention_grader.judging.comparing import Array, as_array
from attention_grader.judging.slips import Slips, rebinding
from attention_grader.phrases import Phrase
from attention_grader.sandbox.calls import Rebinding, Student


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
            problems.append(reassigned(student, [name]) or Phrase("kept.not_numbers", name=name))
    return found, problems


def reassigned(student: Student, names: Sequence[str]) -> Phrase | None:
    """For values that are wrong: the later cell that replaced them, if one did."""
    origins = {name: binding.origin for name in names if (binding := student.binding(name))}
    later = [Rebinding(n, o.cells[-1], o.source) for n, o in origins.items() if len(o.cells) > 1]
    return rebinding(later) if later else None
