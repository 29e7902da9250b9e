"""`dist --roster`: sharing a sitting's variants out among a class."""

from collections import Counter
from collections.abc import Sequence

from attention_grader.classroom.assigned import without_names
from attention_grader.classroom.keys import LOGIN
from attention_grader.classroom.matching import Directory, match
from attention_grader.compiling.history.memory import BuiltSitting
from attention_grader.intake.models import Person
from attention_grader.judging.draw import Draw
from attention_grader.numerals import counted
from attention_grader.tables import delimited
from attention_grader.terminal import headed

PAPERS_FILE = "papers.csv"


def share_out(
    sitting: BuiltSitting, people: Sequence[Person], variants: Sequence[int], secret: bytes
) -> list[str]:
    """Returns what to tell the instructor.

    Papers may have been handed out, so whoever has one keeps it. Only when there are other variants
    to share do students move, and then as few as make the shares even.
    """
    had = _variants_so_far(sitting, people)
    # A class list is in the order in which students sit or work together.
    order = Draw(f"roster/{sitting.variants[0]}", secret).shuffled(range(len(people)))
    given: dict[int, int] = {}
    load = Counter(dict.fromkeys(variants, 0))
    is_as_before = set(variants) <= set(sitting.shared)
    if is_as_before:
        given, load = dict(had), Counter(dict.fromkeys(sitting.shared, 0))
        load.update(had.values())
    else:
        least, spare = divmod(len(people), len(variants))
        for line in (line for line in order if had.get(line) in load):
            if load[had[line]] < least + (spare > 0):
                spare -= load[had[line]] == least
                given[line] = had[line]
                load[had[line]] += 1
        sitting.shared = tuple(variants)
    for line in (line for line in order if line not in given):
        given[line] = min(variants, key=load.__getitem__)
        load[given[line]] += 1

    said = []
    if sitting.roster and (new := len(people) - len(had)):
        said.append(f"New on the roster: {counted(new, 'student')}.")
    if gone := len(sitting.roster) - len(had):
        said.append(f"No longer on the roster: {counted(gone, 'student')}.")
    moves = [
        f"{_key(people[line])}: from variant {old} to {given[line]}"
        for line, old in had.items()
        if given[line] != old
    ]
    if moves:
        said += headed("Moved to another paper, to make the shares even", moves)
        said.append("Give them the new one. The old one would be graded, but flagged as another's.")
    sitting.roster = [(person, given[line]) for line, person in enumerate(people)]
    sitting.assigned = without_names(sitting.roster)
    return said


def papers_csv(sitting: BuiltSitting) -> bytes:
    rows = ((_key(person), person.name, variant) for person, variant in sitting.roster)
    return delimited.write([["student", "name", "variant"], *rows])


def _variants_so_far(sitting: BuiltSitting, people: Sequence[Person]) -> dict[int, int]:
    """By line of the new roster."""
    listed = {repr(person): line for line, person in enumerate(people)}
    had = {listed[repr(p)]: variant for p, variant in sitting.roster if repr(p) in listed}
    changed = {str(at): [p] for at, (p, _) in enumerate(sitting.roster) if repr(p) not in listed}
    others = Directory((line, person) for line, person in enumerate(people) if line not in had)
    found = match(changed, others).sure
    return had | {line: sitting.roster[int(at)][1] for at, line in found.items()}


def _key(person: Person) -> str:
    keys = person.student_id, person.email, person.lms_ids.get(LOGIN), *person.lms_ids.values()
    return next(filter(None, keys), person.name)
