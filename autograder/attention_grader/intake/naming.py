"""Whether a name tells whose work it is, once the words that everyone uses are taken out."""

import re

from attention_grader.intake import filenames

_NUMBER = r"(?:[ _-]?\d{1,2}(?!\d)(?:[a-d](?![a-z]))?)?"
# Browsers and Canvas number a repeated name: `chapter3-1`.
_REPEAT = r"(?:-\d(?!\d))?"


def _words(latin: str, chinese: str, ending: str = "") -> re.Pattern[str]:
    """Latin words must stand alone, so that `old` is not found in `harold`."""
    # A Latin, Greek or Cyrillic one. Naming the Chinese ones instead takes 15 ms to compile.
    letter = r"(?-i:(?=[\x00-\u052f\u1e00-\u1eff])[^\W\d_])"
    whole = rf"(?<!{letter})(?:{latin})(?!{letter})"
    return re.compile(rf"(?:{whole}|{chinese}){ending}{_REPEAT}", re.I)


_ASSIGNMENT = _words(
    "chapter|hw|homework|assignment|lab|notebooks?|answers?|work|src|code",
    r"第[\d一二三四五六七八九十 ]{1,4}[章次]|作业|实验|代码",
    _NUMBER,
)
_VERSION = _words(
    r"zh|en|my|mine|copy of|copy|final|new|v(?=\d)|version|attempt|blank|template|handout"
    "|submission",
    r"的?副本|最终版?|\(\d+\)",
    r"(?:\d{1,2}(?!\d))?",
)
_SIDE_WORK = _words(
    "practice|untitled|scratch|draft|backup|old|notes|data", "练习|未命名|草稿|备份", _NUMBER
)
_CLASS = _words(
    r"submissions|downloads?|late|retakes?|resits?|class|section|gradebook|assignment_\d+_export",
    r"[\da-z一二三四五六七八九十]{0,4}班|补考|补交",
    r"(?:[ _-]?(?:\d{1,4}|[a-z])(?![a-z\d]))?",
)
_SEPARATORS = re.compile(r"[\s_.,()-]+")


def personal_part(name: str, assignment: str = "") -> str:
    """`ana` for `ana (1)`, `ana_v2` and `hw3-ana`. Nothing for `chapter3-en` or `section 2`."""
    rest = _as_homework(filenames.EXPORT_TIME.sub("", name), assignment)
    for words in (_CLASS, _ASSIGNMENT, _SIDE_WORK, _VERSION):
        rest = words.sub(" ", rest)
    return _SEPARATORS.sub(" ", rest).strip()


def is_assignments_name(name: str, assignment: str = "") -> bool:
    """Whether a name says what the work is, and not whose."""
    named = _ASSIGNMENT.search(_as_homework(name, assignment))
    return bool(named) and not personal_part(name, assignment)


def is_side_work(name: str) -> bool:
    """What a student keeps beside the notebook, Otter's exports included."""
    marked = filenames.EXPORT_TIME.search(name) or _SIDE_WORK.search(name)
    return bool(marked) and not personal_part(name)


def mentions_class(name: str) -> bool:
    return bool(_CLASS.search(name))


def _as_homework(name: str, assignment: str) -> str:
    """Whatever a course calls its assignment is a common word too."""
    return re.sub(re.escape(assignment), "hw0", name, flags=re.I) if assignment else name
