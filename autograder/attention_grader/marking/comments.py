"""Joining what several markers write in one comment."""

from difflib import SequenceMatcher

from attention_grader.scoring.history import has_lines


def merged_comment(current: str, new: str, previous: str = "") -> str:
    """Make the writer's changes to `previous` line by line, and keep those of others since."""
    if current == previous or (not previous and has_lines(new, current)):
        return new
    lines, seen, written = current.splitlines(), previous.splitlines(), new.splitlines()
    for kind, start, end, new_start, new_end in SequenceMatcher(None, seen, written).get_opcodes():
        if kind == "equal":
            continue
        added = [line for line in written[new_start:new_end] if not line or line not in lines]
        at = len(lines)
        for line in seen[start:end]:
            if line in lines:
                at = min(at, lines.index(line))
                lines.remove(line)
        lines[at:at] = added if any(added) else []
    return "\n".join(lines).strip()
