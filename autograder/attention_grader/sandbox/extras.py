"""What a course adds to the sandbox: its libraries and its data files. It holds no key."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from attention_grader.limits import MB, RunLimits

# A table takes several times its file's size while it is read and worked on.
_MEMORY_PER_BYTE = 8
# For libraries that a student imports and the master does not.
_IMPORTED_BYTES = 256 * MB


@dataclass(frozen=True)
class Extras:
    # By top-level name: the folders that it is imported from.
    modules: dict[str, list[str]] = field(default_factory=dict)
    # Those libraries' packages and files, and their folders of metadata.
    readable: list[str] = field(default_factory=list)
    metadata: list[str] = field(default_factory=list)
    # Imported once for all submissions.
    preloaded: list[str] = field(default_factory=list)
    # Each submission finds a copy of this folder's content in its working folder.
    files: str = ""

    @property
    def sites(self) -> list[str]:
        return [*dict.fromkeys(site for sites in self.modules.values() for site in sites)]

    def widened(self, limits: RunLimits) -> RunLimits:
        """What the course brings does not count against a student, nor does a changed copy."""
        paths = Path(self.files).rglob("*") if self.files else ()
        sizes = [path.stat().st_size if path.is_file() else 0 for path in paths]
        for_libraries = _IMPORTED_BYTES if self.modules else 0
        return replace(
            limits,
            memory_bytes=limits.memory_bytes + for_libraries + _MEMORY_PER_BYTE * sum(sizes),
            file_bytes=limits.file_bytes + 2 * max(sizes, default=0),
            scratch_bytes=limits.scratch_bytes + 3 * sum(sizes),
            scratch_files=limits.scratch_files + 2 * len(sizes),
        )
