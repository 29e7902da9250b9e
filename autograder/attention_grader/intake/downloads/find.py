"""Which LMS's download a list of files is."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from attention_grader.intake.downloads import blackboard, brightspace, canvas, gradescope, moodle
from attention_grader.intake.models import HandedIn, Source
from attention_grader.intake.storage import File
from attention_grader.intake.upload import Download, Submission


def find_downloads(
    files: Sequence[File], origin: str, source: Source | None
) -> tuple[list[Download], list[str]]:
    """The downloads among `files`, and doubts about names that were not taken for an LMS's.

    Each download is looked for in the `others` of the one before it.
    """
    readers: dict[Source, Callable[[Sequence[File], str, bool], Download]] = {
        "gradescope": gradescope.read_export,
        "moodle": moodle.read_moodle,
        "blackboard": blackboard.read_blackboard,
        "brightspace": brightspace.read_brightspace,
        "canvas": canvas.read_canvas,
    }
    downloads, doubts = [], []
    for lms, reader in readers.items():
        if source not in (None, lms):
            continue
        download = reader(files, origin, source == lms)
        shared = _shared_numbers(download.submissions)
        clashes = [
            f"The names in {origin} give the one id {user} to {', '.join(sorted(names))}."
            for user, names in shared.items()
        ]
        if not download.submissions:
            doubts += download.warnings
        elif not source and 2 * sum(map(len, shared.values())) >= len(download.submissions):
            advice = f"So they are taken as plain files. --from {lms} or --from files settles it."
            doubts += [f"{clash} {advice}" for clash in clashes]
        else:
            download.warnings.extend(f"{clash} Check that they are one." for clash in clashes)
            downloads.append(download)
            files = download.others
    return downloads, doubts


def handed_in_from_origin(origin: str) -> HandedIn:
    """What the name of an upload, the last part of its `origin`, tells without its download."""
    name = origin.rpartition("/")[2]
    return blackboard.handed_in_by_name(name) or brightspace.handed_in_by_name(name) or HandedIn()


def _shared_numbers(submissions: Sequence[Submission]) -> dict[str, set[str]]:
    """The ids that come with several names. An LMS gives each user a number of their own."""
    names = defaultdict(set)
    for submission in submissions:
        if submission.handed_in.source in ("canvas", "moodle", "brightspace"):
            names[submission.people[0].id].add(submission.people[0].name)
    return {user: own for user, own in names.items() if len(own) > 1}
