"""Reading a course's YAML into typed records. Every mistake is named by file, line and field."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin

import msgspec
import yaml

from attention_grader.compiling.course import POINTS, read_text
from attention_grader.errors import UserError, refuse
from attention_grader.text import LANGUAGES, Language, Text

_Record = TypeVar("_Record")

_LANGUAGE_NAMES = {"en": "English", "zh": "Chinese"}
_FORMS: dict[object, str] = {
    str: "text, in quotes",
    bool: "`true` or `false`",
    int: "a whole number",
    float: "a number such as 0.5",
    Decimal: "a number such as 0.5",
    datetime: "a time with seconds and a zone, such as 2026-10-16T23:59:00+08:00",
    tuple: "a list, `[a, b]`",
    list: "a list, `[a, b]`",
}
_fields = cache(msgspec.structs.fields)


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


class YamlFiles:
    """The YAML files of one course folder, whose texts must be in each of its languages."""

    def __init__(self, course: Path, languages: Sequence[Language] = LANGUAGES) -> None:
        self.course = course
        self.languages = languages

    def exists(self, name: str) -> bool:
        return (self.course / name).exists()

    def read(self, name: str, kind: type[_Record]) -> _Record:
        return self.convert(name, self.load(name), kind)

    def load(self, name: str) -> Any:
        try:
            return yaml.load(read_text(self.course, name), _Loader)
        except (yaml.YAMLError, ValueError) as error:
            place, problem = name, " ".join(str(error).split())
            if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
                place, problem = f"{name}, line {error.problem_mark.line + 1}", str(error.problem)
            raise UserError(
                f"{place}: {problem}. Check the keys, indentation and brackets there, "
                "and put text that holds a colon or starts with a backtick in quotes."
            ) from None

    def convert(self, name: str, data: Any, kind: type[_Record], field: str = "") -> _Record:
        conversion = _Conversion(self.languages)
        record = conversion.value(data, kind, field)
        refuse(self.error(name, *fault) for fault in conversion.faults)
        return cast(_Record, record)

    def error(self, name: str, field: str, problem: str, key: str = "") -> UserError:
        """About a field such as `sections.quiz.points`. `key` is a line inside it to point at."""
        lines = dict(_lines(yaml.compose(read_text(self.course, name), yaml.CSafeLoader), ""))
        line = lines.get(_within(field, key)) or lines.get(field)
        place = [name, f"line {line}" if line else "", field and f"field {field}"]
        return UserError(f"{', '.join(filter(None, place))}: {problem}")


def _within(field: str, key: object) -> str:
    return f"{field}.{key}" if field else str(key)


def _lines(node: yaml.Node | None, field: str) -> Iterator[tuple[str, int]]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield _within(field, key.value), key.start_mark.line + 1
            yield from _lines(value, _within(field, key.value))
    elif isinstance(node, yaml.SequenceNode):
        for index, value in enumerate(node.value):
            yield f"{field}[{index}]", value.start_mark.line + 1
            yield from _lines(value, f"{field}[{index}]")


class _Conversion:
    """msgspec stops at the first mistake and omits a dict's keys, so it gets only the leaves."""

    def __init__(self, languages: Sequence[Language]) -> None:
        self.languages = languages
        # The arguments of `YamlFiles.error`.
        self.faults: list[tuple[str, ...]] = []

    def value(self, data: Any, kind: Any, field: str) -> Any:
        origin, parts = get_origin(kind), get_args(kind)
        if origin in (Union, UnionType) and data is not None:
            # An optional part, or the form with fields of a `link` that may also be one string.
            forms = [each for each in parts if each is not NoneType]
            with_fields = [each for each in forms if _is_struct(each) and isinstance(data, dict)]
            if len(chosen := with_fields or forms) == 1:
                return self.value(data, chosen[0], field)
        if kind is Text and isinstance(data, str) and len(self.languages) == 1:
            data = dict.fromkeys(self.languages, data)
        if _is_struct(kind) and isinstance(data, dict):
            return self._text(data, field) if kind is Text else self._struct(data, kind, field)
        if origin is dict and isinstance(data, dict):
            return {
                self.value(key, parts[0], field): self.value(entry, parts[1], _within(field, key))
                for key, entry in data.items()
            }
        if origin is tuple and parts[1:] == (...,) and isinstance(data, list):
            return tuple(self.value(v, parts[0], f"{field}[{at}]") for at, v in enumerate(data))
        try:
            return msgspec.convert(data, kind)
        except msgspec.ValidationError:
            found = "empty" if data is None else f"`{str(data)[:40]}`".replace("\n", " ")
            self.faults.append((field, f"it is {found}. Write {_form(kind)}."))
            return None

    def _text(self, data: dict[Any, Any], field: str) -> Text | None:
        before = len(self.faults)
        self._note_unknown(data, LANGUAGES, field)
        for language in self.languages:
            words, name = data.get(language), _LANGUAGE_NAMES[language]
            if language not in data:
                hint = f", or list the course's `languages` in {POINTS}"
                self.faults.append((field, f"`{language}` is missing. Add the {name} text{hint}."))
            elif words is None or not str(words).strip():
                self.faults.append((_within(field, language), f"it is empty. Write it in {name}."))
            else:
                self.value(words, str, _within(field, language))
        if len(self.faults) > before:
            return None
        # Pages for staff have both languages, and show the course's own text in either.
        own = data[self.languages[0]]
        return Text(**{each: data[each] if each in self.languages else own for each in LANGUAGES})

    def _struct(self, data: dict[Any, Any], kind: Any, field: str) -> Any:
        before, fields = len(self.faults), {each.name: each for each in _fields(kind)}
        unknown = self._note_unknown(data, list(fields), field)
        # A misspelt key is one mistake, not also a missing one.
        for name in () if unknown else (n for n in fields if fields[n].required and n not in data):
            self.faults.append((field, f"`{name}` is missing. Add it."))
        values = {
            name: self.value(entry, fields[name].type, _within(field, name))
            for name, entry in data.items()
            if name in fields
        }
        try:
            return kind(**values) if len(self.faults) == before else None
        except ValueError as error:
            self.faults.append((field, f"{error}."))
            return None

    def _note_unknown(self, data: dict[Any, Any], known: Sequence[str], field: str) -> bool:
        unknown = [key for key in data if key not in known]
        for key in unknown:
            problem = f"unknown field `{key}`. Check its spelling and indentation."
            self.faults.append((field, problem, str(key)))
        return bool(unknown)


def _is_struct(kind: Any) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, msgspec.Struct)


def _form(kind: Any) -> str:
    """How a value of this type is written in YAML."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join(_form(each) for each in parts if each is not NoneType)
    if origin is Literal:
        return " or ".join(f"`{value}`" for value in parts)
    if origin is dict:
        return f"`{{name: value, ...}}`, each value {_form(parts[1])}"
    if _is_struct(kind):
        return f"`{{{', '.join(f'{each.name}: ...' for each in _fields(kind) if each.required)}}}`"
    return _FORMS.get(origin or kind, "another kind of value")
