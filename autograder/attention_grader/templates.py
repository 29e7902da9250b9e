"""The course folders that come with the program."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# Where a wheel keeps them. A checkout has them at its root.
PACKAGED = PACKAGE / "course"
# The folder of each, by the name that `init --template` takes. The first is the default.
TEMPLATES = {"chapter3": ".", "multi-head": "examples/multi-head", "blank": "examples/blank"}


def template_folder(name: str) -> Path:
    return (PACKAGED if PACKAGED.is_dir() else PACKAGE.parents[1]) / TEMPLATES[name]


def files_under(folder: Path) -> list[Path]:
    """Every file but for hidden ones and bytecode, in a fixed order."""
    return sorted(
        file
        for file in folder.rglob("*")
        if file.is_file()
        and not any(
            part.startswith((".", "__pycache__")) for part in file.relative_to(folder).parts
        )
    )
