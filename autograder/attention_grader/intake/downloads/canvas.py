"""Canvas's download: `name[_LATE]_user_file_original`, where user and file are numbers.

People name files much like that themselves, with student numbers, dates and times, so the names
have to prove that they are Canvas's.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple

from attention_grader.intake import filenames, naming
from attention_grader.intake.class_or_student import rival_notebooks
from attention_grader.intake.models import HandedIn
from attention_grader.intake.storage import File
from attention_grader.intake.upload import Download, Submission, lms_submission

# Canvas keeps letters, combining marks, digits and `_` of a name, and writes it in lower case.
# So of ASCII, only lower case letters, digits and `_` are let through.
_OWNER = r"(?P<owner>[^\s!-/:-^`{-~]*?)"
_REST = (
    r"(?:(?P<late>LATE|late)_)?(?P<user>anon_[A-Za-z0-9]+|[1-9]\d{0,18}))"
    r"_(?:(?P<number>[1-9]\d{0,18})_(?P<original>.+)|(?:text|link)\.html$)"
)
# Anonymous grading leaves the name out.
_NAME = re.compile(rf"(?P<upload>(?:(?=(?:LATE_|late_)?anon_)|{_OWNER}_){_REST}")
# A group's name may end in a number: `team_1`. Canvas takes the `_` off any other number in it.
_NUMBERED_GROUP = re.compile(rf"(?P<upload>(?P<owner>[^/]*?_\d+)_{_REST}")
# Canvas adds -1, -2 to a name that it has seen before.
_REPEAT = re.compile(r"-\d\d?(?=\.)")

_MONTH, _DAY, _YEAR = r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])", r"20[1-4]\d"
_TIME = r"(?:[01]?\d|2[0-3])[0-5]\d(?:[0-5]\d)?"
# Numbers that people put in names. One that starts with a year is a date or a student number.
_ORDINARY = re.compile(
    rf"\d{{1,3}}|{_YEAR}(?:\d\d|\d{{4,}})?|(?:{_MONTH}{_DAY}|{_DAY}{_MONTH})(?:{_YEAR}|[23]\d)?"
    rf"|[23]\d{_MONTH}{_DAY}(?:{_TIME})?|(?=\d{{4}}$|\d{{6}}$){_TIME}|1[5-9]\d{{8}}(?:\d{{3}})?"
)
_DATE_OR_STUDENT = re.compile(rf"{_YEAR}(?:\d{{4,8}})?")
# A user from another institution has that institution's number before their own.
_FOREIGN_USER = 10**13


class _Name(NamedTuple):
    upload: str
    owner: str
    late: str
    user: str
    # Canvas numbers files as they arrive. 0 for a text or a link, which is no file.
    number: int
    # Named as the student named it.
    file: File

    @property
    def is_marked(self) -> bool:
        """Whether it has one of Canvas's own words: LATE, anon, text or link."""
        return self.late == "LATE" or self.user.startswith("anon_") or not self.number

    @property
    def is_telling(self) -> bool:
        """Whether it is more than a word, a student number, a date or a time would give."""
        if _DATE_OR_STUDENT.fullmatch(self.user) or naming.is_assignments_name(self.owner):
            return False
        return self.is_marked or not (
            # Every Canvas holds more files than users.
            _ORDINARY.fullmatch(str(self.number)) or self.number <= int(self.user) < _FOREIGN_USER
        )


def read_canvas(files: Sequence[File], origin: str, forced: bool) -> Download:
    names = _read_names(files)
    if names and not forced:
        if not _is_canvas(list(names.values()), files):
            doubt = (
                f"Some names in {origin} have the form of a Canvas download's, but could be "
                "ordinary, and are taken as plain files. --from canvas or --from files settles it."
            )
            return Download([], list(files), [doubt])
        names = _without_strangers(names)
    uploads = defaultdict(list)
    for name in names.values():
        uploads[name.upload].append(name)
    warnings: list[str] = []
    submissions = [s for upload in uploads.values() for s in _attempts(upload, origin, warnings)]
    warnings += [
        f"{submission.origin} is taken for one student's upload, so only one of these is graded: "
        f"{', '.join(sorted(rivals))}. If they are several students', use --from files."
        for submission in submissions
        if not forced and (rivals := rival_notebooks(submission.files))
    ]
    return Download(submissions, [f for at, f in enumerate(files) if at not in names], warnings)


def _read_names(files: Sequence[File]) -> dict[int, _Name]:
    """By position in `files`.

    Three numbers in a row are `team_1`, a user and a file, or else a user, a file and the start of
    the student's own name for it. The reading whose numbers are like the others' is taken.
    """
    readings = {at: found for at, file in enumerate(files) if (found := _readings(file))}
    sure = [first for first, *other in readings.values() if not other]
    sure = [name for name in sure if name.number and name.user.isdecimal()]
    users = defaultdict(set)
    for first, *_ in readings.values():
        users[first.owner].add(first.user)
    usual_user = median_low([int(name.user) for name in sure] or [1])
    usual_number = median_low([name.number for name in sure] or [1])

    def distance(name: _Name) -> float:
        ratios = int(name.user) / usual_user, name.number / usual_number
        return sum(abs(math.log(ratio)) for ratio in ratios)

    def choose(first: _Name, group: _Name | None = None) -> _Name:
        if not group:
            return first
        if not group.number or group.late:
            return group
        if sure:
            return min(first, group, key=distance)
        counted = len(first.user) <= 2 or len(users[first.owner]) > 1
        return group if group.is_telling and (counted or not first.is_telling) else first

    return {at: choose(*found) for at, found in readings.items()}


def _readings(file: File) -> list[_Name]:
    first = _NAME.match(file.name)
    if not first:
        return []
    matches = [first]
    group = _NUMBERED_GROUP.match(file.name)
    if group and group["owner"] == f"{first['owner']}_{first['user']}" and group["user"].isdigit():
        matches.append(group)
    return [
        _Name(
            match["upload"],
            match["owner"] or "",
            match["late"] or "",
            match["user"],
            int(match["number"] or 0),
            file.named(match["original"] or file.name),
        )
        for match in matches
    ]


def _is_canvas(names: Sequence[_Name], files: Sequence[File]) -> bool:
    telling = [name for name in names if name.is_telling]
    if any(name.is_marked for name in telling):
        return True
    tops = {file.name.partition("/")[0] for file in files if filenames.may_hold_notebook(file.name)}
    # Some of Canvas's numbers read as a time by chance, but not nearly all.
    if 2 * len(names) < len(tops) or 3 * len(telling) < len(names):
        return False
    # A file has one owner. A number that several have is a course's or a room's.
    if len({name.number for name in telling}) < len({(name.number, name.user) for name in telling}):
        return False
    # The 3 in `li_3_7700101_hw` is a chapter.
    if len({name.user for name in names}) == 1 and len(names[0].user) <= 2:
        return False
    # `cs_101_7700101_li` and `cs_101_7700102_wang` are two students, not one with two files.
    firsts: dict[str, list[File]] = defaultdict(list)
    for name in names:
        firsts[name.user] += [] if _REPEAT.search(name.file.name) else [name.file]
    rivals = [rival_notebooks(own) for own in firsts.values()]
    if len({name.owner for name in names}) == 1:
        return not any(rivals)
    # In a real class, few upload several notebooks under several personal names.
    personal = ({naming.personal_part(filenames.stem(name)) for name in own} for own in rivals)
    return 3 * sum(len(own) for own in personal if len(own - {""}) > 1) < len(names)


def _without_strangers(names: dict[int, _Name]) -> dict[int, _Name]:
    """Leave out ordinary names that were put among Canvas's."""
    telling = [name for name in names.values() if name.is_telling]
    known = {(name.owner, name.user) for name in telling}
    users = {name.user for name in telling}
    lengths = {len(str(name.number)) for name in telling}
    return {
        at: name
        for at, name in names.items()
        if (name.owner, name.user) in known
        or not name.number
        or (
            len(str(name.number)) in lengths
            and name.user not in users
            and not all(map(_DATE_OR_STUDENT.fullmatch, (name.user, str(name.number))))
            and not naming.is_assignments_name(name.owner)
        )
    }


def _attempts(upload: list[_Name], origin: str, warnings: list[str]) -> list[Submission]:
    """Several if a notebook was uploaded again, as when one download is unpacked over another."""
    versions = defaultdict(list)
    for name in sorted(upload, key=lambda name: -name.number):
        versions[_REPEAT.sub("", name.file.name, count=1)].append(name)
    notebooks = [own for original, own in versions.items() if filenames.may_hold_notebook(original)]
    count = max(map(len, notebooks), default=1)
    first = upload[0]
    warnings += [
        f"{origin}/{first.upload}_{name.number}_{name.file.name} is left out, since a later "
        "upload has its name."
        for own in versions.values()
        for name in own[count:]
    ]
    attempts = []
    for age in range(count):
        number = max(own[age].number for own in versions.values() if age < len(own))
        current = {original: own[min(age, len(own) - 1)] for original, own in versions.items()}
        # The notebook imports a helper by the name that the student gave it.
        files = [
            n.file.named(key) if filenames.is_script(key) else n.file for key, n in current.items()
        ]
        numbers = tuple((name.file.name, name.number) for name in current.values() if name.number)
        handed_in = HandedIn("canvas", None, (number,) if number else (), bool(first.late), numbers)
        where = f"{origin}/{first.upload}" + (f"_{number}" if age else "")
        attempts.append(lms_submission(first.user, first.owner, where, files, handed_in))
    return attempts
