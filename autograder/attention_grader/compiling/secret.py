"""Noticing that the secret which drew a course's exams is lost."""

from pathlib import Path

from attention_grader.compiling.course import SECRET, hidden_seed, read_secret
from attention_grader.compiling.memory import Memory
from attention_grader.errors import UserError
from attention_grader.text import numbered


def secret_for(course: Path, memory: Memory, *, may_be_new: bool) -> bytes:
    """The course's secret. No new one is made or taken without being asked for, once it matters."""
    sittings = [sitting for each in memory.assignments.values() for sitting in each.sittings]
    exams = {variant for sitting in sittings for variant in sitting.variants if variant}
    fault = _fault(course, memory) if exams else ""
    if fault and not may_be_new:
        raise UserError(
            f"{SECRET} {fault}, so nothing was built. Restore the one that drew "
            f"{numbered('variant', exams)} from your backup.\nIf it is lost for good, add "
            "--new-secret. Built variants then keep their papers, and new ones are drawn with a "
            "new secret."
        )
    for sitting in sittings if fault else ():
        sitting.secret_is_lost = True
    secret = read_secret(course)
    memory.secret_sign = 0, hidden_seed(secret, 0)
    return secret


def _fault(course: Path, memory: Memory) -> str:
    if not (course / SECRET).exists():
        return "is missing"
    if memory.secret_sign is None:
        return ""
    variant, seed = memory.secret_sign
    return "" if hidden_seed(read_secret(course), variant) == seed else "has been replaced"
