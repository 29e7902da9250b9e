"""The master's ASSIGNMENT CONFIG: what Otter Assign gets of it, and what is left out."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

import yaml
from msgspec import Struct

from attention_grader.compiling.course import FROM_OTTER, read_text
from attention_grader.compiling.materials.gathering import MATERIAL_KEYS
from attention_grader.compiling.sources.yaml_files import YamlFiles
from attention_grader.errors import UserError, refuse
from attention_grader.limits import OTTER_MEMORY_MB, OTTER_STATEMENT_S

Settings = Mapping[str, Any]

# These shape the notebooks, or the tests.
_FOR_ASSIGN = """name init_cell check_all_cell export_cell seed tests show_question_points runs_on
    strip_solutions_from_all_cells save_environment ignore_modules""".split()  # noqa: SIM905
_SEEDS = ("seed", "seed_variable")
_READ_HERE = ("generate", "config_file", "run_tests", *MATERIAL_KEYS)
# Under Otter these change a score, so it is not enough to list them.
_IN_THEIR_PLACE = {
    "points_possible": "scores stay out of the questions' own points",
    "score_threshold": "for a verdict, add `pass_mark` to rubrics/points.yaml",
    "plugins": "whatever they did to scores is not done",
    "grade_from_log": "every notebook is run",
}
_RANGES = {"statement_seconds": (1, 200), "memory_mb": (256, 65_536)}


class CourseFile(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1]
    statement_seconds: float = OTTER_STATEMENT_S
    memory_mb: int = OTTER_MEMORY_MB


def read_course_file(files: YamlFiles) -> CourseFile:
    file = files.read(FROM_OTTER, CourseFile)
    refuse(
        files.error(FROM_OTTER, key, f"use a number from {least} to {most}.")
        for key, (least, most) in _RANGES.items()
        if not least <= getattr(file, key) <= most
    )
    return file


def with_config_file(own: Settings, folder: Path) -> Settings:
    if not (name := own.get("config_file")):
        return own
    if not (folder / str(name)).resolve().is_relative_to(folder.resolve()):
        raise UserError(f"`config_file` names {name}, which is outside the master's folder.")
    try:
        shared = yaml.load(read_text(folder, str(name)), yaml.CSafeLoader)
    except yaml.YAMLError:
        shared = None
    if not isinstance(shared, dict):
        raise UserError(f"{name}: write each setting as `key: value`.")
    # As in Otter, a group such as `generate` is merged key by key.
    groups = {k: shared[k] | own[k] for k in own if _is_group(own[k]) and _is_group(shared.get(k))}
    return {**shared, **own, **groups}


def group(settings: Settings, key: str) -> dict[str, Any]:
    """Such as `generate`, which may also be `true` or `false`."""
    return dict(settings[key]) if _is_group(settings.get(key)) else {}


def seed_of(settings: Settings) -> tuple[int | None, str | None]:
    own, generate = group(settings, "seed"), group(settings, "generate")
    seed, variable = generate.get("seed"), generate.get("seed_variable")
    if own.get("variable"):
        seed, variable = own.get("autograder_value"), own["variable"]
    if seed is not None and not (type(seed) is int and (variable or 0 <= seed < 2**32)):
        raise UserError(f"the seed is {seed!r}. Make it a whole number from 0 to {2**32 - 1}.")
    return seed, variable and str(variable)


def for_assign(settings: Settings) -> dict[str, Any]:
    """Never `token` or `course_id`, with which Otter would log in to Gradescope."""
    kept = {key: settings[key] for key in _FOR_ASSIGN if key in settings}
    seeds = {key: value for key, value in group(settings, "generate").items() if key in _SEEDS}
    kept |= {"generate": seeds or True, "suppress_no_tests_warning": True}
    if (handed_in := settings.get("student_files")) and kept.get("export_cell") is not False:
        export = group(kept, "export_cell")
        kept["export_cell"] = export | {"files": [*export.get("files", ()), *handed_in]}
    return kept


def say_ignored(settings: Settings) -> Iterator[str]:
    generate = group(settings, "generate")
    ignored = {key: str(key) for key in settings if settings[key] and key not in _FOR_ASSIGN}
    ignored |= {key: f"generate.{key}" for key in generate if generate[key] and key not in _SEEDS}
    plain = [name for key, name in ignored.items() if key not in (*_READ_HERE, *_IN_THEIR_PLACE)]
    if plain:
        yield f"Otter's settings that are not needed here, and are ignored: {', '.join(plain)}."
    for key, instead in _IN_THEIR_PLACE.items():
        if key in ignored:
            yield f"Otter's `{ignored[key]}` is ignored: {instead}."


def _is_group(value: object) -> bool:
    return isinstance(value, dict)
