"""Printing for the instructor."""

from collections.abc import Sequence


def headed(heading: str, entries: Sequence[str]) -> list[str]:
    """Lines to print: the heading with a count, and the entries indented below it."""
    return [f"{heading}: {len(entries)}", *(f"  {entry}" for entry in entries)]


def for_terminal(text: str) -> str:
    """Names come from students and sheets, and must not steer the terminal."""
    if text.isprintable():
        return text
    return "".join(
        each if each.isprintable() or each == "\n" else " " if each.isspace() else "?"
        for each in text
    )


def tell(*lines: str) -> bool:
    """Print at once. False if nobody reads any more, as after `| head`, which stops no command."""
    try:
        print("".join(f"{for_terminal(line)}\n" for line in lines), end="", flush=True)
    except BrokenPipeError:
        return False
    return True
