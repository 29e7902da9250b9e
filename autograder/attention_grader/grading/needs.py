"""What a build needs besides its tests: data files and libraries. The files are in the zip."""

from msgspec import Struct

# The zip's folders. Not Otter's `files/`, which `otter run` would mix into the submission.
MATERIALS = "materials"
# For students, the sandbox and the judge.
SHARED = f"{MATERIALS}/files"
# For the judge alone.
PRIVATE = f"{MATERIALS}/autograder_files"
# What the solution hands in beside its notebook.
HANDED_IN = f"{MATERIALS}/student_files"
WHEELS = f"{MATERIALS}/wheels"


class Needs(Struct, frozen=True, omit_defaults=True):
    # A digest of the names and contents under `MATERIALS`, if there are any.
    files: str = ""
    # As pip reads them. Without any, students have only `readable.LIBRARIES`.
    requirements: tuple[str, ...] = ()
    # A digest of those under `WHEELS`, if there are any.
    wheels: str = ""
    # What the requirements and their dependencies came to at the build, by distribution.
    versions: dict[str, str] = {}
    # The libraries' modules that the master imports.
    imports: tuple[str, ...] = ()
