"""The secret from which a course's exams are drawn, and noticing that it is lost."""

import hmac
import secrets
from pathlib import Path

from attention_grader.compiling.course import SECRET
from attention_grader.compiling.history.memory import Memory
from attention_grader.errors import UserError
from attention_grader.files import write_together
from attention_grader.numerals import numbered

_SECRET_BYTES = 32


def read_secret(course: Path) -> bytes:
    """The course's secret, made on first use and readable by its owner only."""
    path = course / SECRET
    if not path.exists():
        write_together({path: f"{secrets.token_hex(_SECRET_BYTES)}\n".encode()}, private=[path])
    secret = path.read_bytes().strip()
    if len(secret) < _SECRET_BYTES:
        raise UserError(
            f"{path} is damaged. Restore it from your backup. If you have none, delete it."
        )
    return secret


def hidden_seed(secret: bytes, variant: int) -> str:
    """For the hidden inputs of the sitting that starts with this variant."""
    return hmac.digest(secret, f"hidden inputs/{variant}".encode(), "sha256").hex()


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
