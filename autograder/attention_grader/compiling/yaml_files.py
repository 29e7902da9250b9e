"""Reading a course's YAML into typed records, with errors that name the file and the field."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect as types

from attention_grader.compiling.course import read_text
from attention_grader.errors import UserError
from attention_grader.text import LANGUAGES

_Record = TypeVar("_Record")

_STEP = re.compile(r"\.(\w+)|\[(\d+|\.\.\.)\]")
_FIXES = {
    "unknown field": "Check its spelling and indentation",
    "missing required field `en`": "Add the English text",
    "missing required field `zh`": "Add the Chinese text",
    "missing required field": "Add it",
}
_FORMS: dict[type[types.Type], str] = {
    types.StrType: "text, in quotes",
    types.BoolType: "`true` or `false`",
    types.IntType: "a whole number",
    types.FloatType: "a number such as 0.5",
    types.DecimalType: "a number such as 0.5",
    types.DateTimeType: "a time with seconds and a zone, such as 2026-10-16T23:59:00+08:00",
    types.VarTupleType: "a list, `[a, b]`",
}


class _Loader(yaml.CSafeLoader):
    """YAML lets a repeated key replace the first without a word, which would drop a question."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"`{key.value}` is given twice", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(course: Path, name: str, kind: type[_Record]) -> _Record:
    try:
        data = yaml.load(read_text(course, name), _Loader)
    except (yaml.YAMLError, ValueError) as error:
        raise UserError(_syntax_message(name, error)) from None
    for field in _empty_translations(data, ""):
        raise field_error(name, field.lstrip("."), "it is empty. Write it in both languages.")
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        message = str(error)

    def fails_alike() -> bool:
        try:
            msgspec.convert(data, kind)
        except msgspec.ValidationError as error:
            return str(error) == message
        return False

    problem, _, path = message.partition(" - at ")
    fix = next((f" {fix}." for sign, fix in _FIXES.items() if sign in problem), "")
    if problem.startswith(("Expected", "Invalid")):
        fix = f" Write {_form(_type_at(path, types.type_info(kind)))}."
    raise field_error(name, _spell_out(path, data, fails_alike), f"{problem}.{fix}")


def field_error(name: str, field: str, problem: str) -> UserError:
    return UserError(f"{name}, field {field}: {problem}" if field else f"{name}: {problem}")


def _empty_translations(data: Any, field: str) -> Iterator[str]:
    if isinstance(data, list):
        for index, entry in enumerate(data):
            yield from _empty_translations(entry, f"{field}[{index}]")
    elif isinstance(data, dict):
        for key, entry in data.items():
            if key in LANGUAGES and (entry is None or not str(entry).strip()):
                yield f"{field}.{key}"
            yield from _empty_translations(entry, f"{field}.{key}")


def _syntax_message(name: str, error: Exception) -> str:
    place, problem = name, " ".join(str(error).split())
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        place, problem = f"{name}, line {error.problem_mark.line + 1}", str(error.problem)
    return (
        f"{place}: {problem}. Check the keys, indentation and brackets there, "
        "and put text that holds a colon in quotes."
    )


def _type_at(path: str, kind: types.Type) -> types.Type:
    for attribute, _ in _STEP.findall(path):
        if isinstance(kind, types.UnionType):
            # The form that has parts, of an optional `late` or a `link` in two languages.
            kind = next((k for k in kind.types if isinstance(k, types.StructType)), kind.types[0])
        match kind:
            case types.StructType():
                kind = next(field.type for field in kind.fields if field.name == attribute)
            case types.DictType():
                kind = kind.value_type
            case types.VarTupleType():
                kind = kind.item_type
    return kind


def _form(kind: types.Type) -> str:
    """How a value of this type is written in YAML."""
    match kind:
        case types.UnionType():
            return " or ".join(_form(each) for each in kind.types if each != types.NoneType())
        case types.LiteralType():
            return " or ".join(f"`{value}`" for value in kind.values)
        case types.StructType():
            keys = (f"{field.name}: ..." for field in kind.fields if field.required)
            return f"`{{{', '.join(keys)}}}`"
        case types.DictType():
            return f"`{{name: value, ...}}`, each value {_form(kind.value_type)}"
    return _FORMS[type(kind)]


def _spell_out(path: str, data: Any, fails_alike: Callable[[], bool]) -> str:
    """Turn `$.sections[...].points` into `sections.quiz.points`.

    msgspec leaves out dictionary keys and stops at the first bad entry, so the key is the last
    one that has to stay for the same error to occur. This prunes `data`.
    """
    field = ""
    for attribute, index in _STEP.findall(path):
        if index.isdigit():
            field, data = f"{field}[{index}]", data[int(index)]
            continue
        key = attribute
        while not attribute:
            key, entry = data.popitem()
            if not data or not fails_alike():
                data[key] = entry
                break
        field, data = f"{field}.{key}", data[key]
    return field.lstrip(".")
