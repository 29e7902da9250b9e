"""Knowing an upload again by its bytes, so that a download can be graded again without parsing.

Only what reading it gave is cached. Whether that has a result is always asked of the record.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from attention_grader import limits
from attention_grader.classroom.cache import Cache
from attention_grader.grading.carried import Identity
from attention_grader.grading.local.tasks import Setting, TaskResult
from attention_grader.intake.storage import copy_in_memory
from attention_grader.intake.upload import Submission
from attention_grader.scoring.stored import digest, encode_stored

# A larger upload is mostly pictures, and the parser skips those about as fast as they are hashed.
_MOST_BYTES = 8 * limits.MB


class _Reading(Struct, array_like=True):
    notebook: Identity
    # For an upload without a notebook: the content that says why.
    refusal: str
    variant: int | None


def with_key(submission: Submission, setting: Setting) -> tuple[Submission, str]:
    """The upload in memory, where it cannot change, and a digest of all that it is read by.

    The key is empty if the upload is large, or one of its files cannot be read.
    """
    if sum(file.size for file in submission.files) > _MOST_BYTES:
        return submission, ""
    copies = [copy for file in submission.files if (copy := copy_in_memory(file))]
    if len(copies) < len(submission.files):
        return submission, ""
    files = [(file.name, file.size, content) for file, content in copies]
    assigned = setting.builds.papers(submission.people).assigned
    key = digest(encode_stored([files, submission.own_folder, assigned]))
    return replace(submission, files=tuple(file for file, _ in copies)), key


class KnownUploads:
    def __init__(self, cache: Cache, setting: Setting) -> None:
        self._cache, self._setting = cache, setting

    def note(self, result: TaskResult) -> None:
        if result.key:
            refusal = "" if result.has_notebook else result.content
            reading = _Reading(result.notebook, refusal, result.variant)
            self._cache.put(f"upload/{result.key}", self._setting.builds.ids, reading)

    def result(self, submission: Submission, entries: Sequence[str]) -> TaskResult | None:
        """What a worker would find, if that takes neither reading nor grading."""
        setting = self._setting
        if not any(entry in setting.entries.by_id for entry in entries):
            return None
        _, key = with_key(submission, setting)
        if not (reading := self._cache.get(f"upload/{key}", setting.builds.ids, _Reading)):
            return None
        content = reading.refusal or setting.known_content(entries, reading.notebook)
        if not (content and setting.is_settled(content)):
            return None
        earlier = setting.earlier_results(submission, reading.variant)
        return TaskResult(content, not reading.refusal, reading.notebook, earlier=earlier)
