"""A course's messages, and the proof that whatever the judge may say is there to be said."""

import re
from collections.abc import Collection, Iterator, Mapping
from string import Formatter

from attention_grader.compiling.course import REMEDIATION
from attention_grader.compiling.sources.yaml_files import YamlFiles
from attention_grader.errors import Problems, UserError
from attention_grader.judging.chapter import Chapter
from attention_grader.judging.wording import DEFAULTS
from attention_grader.templates import files_under
from attention_grader.text import LANGUAGES, Text

MESSAGES_FILE = "messages.yaml"
_FORMAT = 1
_WRITTEN_CAUSE = re.compile(r"""\bCause\(\s*["']([\w.-]+)["']\s*[,)]""")
# The judge says these without filling anything in.
_PLAIN_PREFIXES = ("title.", "hidden.", "bug.", "case.", "dist.")


def read_messages(files: YamlFiles) -> dict[str, Text]:
    """Those of every `messages.yaml` under solutions/."""
    messages: dict[str, Text] = {}
    problems = Problems()
    for file in files_under(files.course / "solutions"):
        if file.name != MESSAGES_FILE:
            continue
        name = file.relative_to(files.course).as_posix()
        with problems.noting():
            data = files.load(name)
            if not isinstance(data, dict) or data.pop("format", None) != _FORMAT:
                raise files.error(name, "format", f"start the file with `format: {_FORMAT}`.")
            for key, text in files.convert(name, data, dict[str, Text]).items():
                twice = [f"another {MESSAGES_FILE} has it too. Keep one."] * (key in messages)
                problems.add(*(files.error(name, key, p) for p in (*twice, *_faults(key, text))))
                messages[key] = text
    problems.stop_if_any()
    return messages


def _faults(key: str, text: Text) -> Iterator[str]:
    try:
        used = _placeholders(text)
    except ValueError:
        yield "a brace is not closed. To show a brace, write it twice: `{{`."
        return
    if key in DEFAULTS.entries:
        offered = _placeholders(DEFAULTS.entries[key])
    else:
        offered = set() if key.startswith(_PLAIN_PREFIXES) else set(filter(str.isidentifier, used))
    for name in sorted(used - offered):
        yield f"nothing fills in `{{{name}}}`. To show a brace, write it twice: `{{{{`."


def _placeholders(text: Text) -> set[str]:
    parts = (part for language in LANGUAGES for part in Formatter().parse(text[language]))
    return {name for _, name, _, _ in parts if name is not None}


def key_problems(
    chapter: Chapter,
    sources: Mapping[str, str],
    messages: Mapping[str, Text],
    families: Collection[str] | None,
) -> Iterator[UserError]:
    """Each declared key that lacks its message or its family. `families` is None if unknown."""
    known = {**DEFAULTS.entries, **messages}
    for place, key, offered, is_cause in _declared_keys(chapter, sources, known):
        if key not in known:
            yield UserError(f"{place}: solutions/{MESSAGES_FILE} has no message `{key}`. Add it.")
        elif offered is not None and (unfilled := _placeholders(known[key]) - offered):
            yield UserError(
                f"{place}: nothing fills in `{{{min(unfilled)}}}` in the message `{key}`. To show "
                "a brace, write it twice: `{{`."
            )
        family = key.partition(".")[0]
        if is_cause and families is not None and family not in families:
            yield UserError(
                f"{place}: `{key}` is of the family `{family}`, which {REMEDIATION} does not "
                "have. Add it under `families`, or correct the key."
            )


def _declared_keys(
    chapter: Chapter, sources: Mapping[str, str], known: Collection[str]
) -> Iterator[tuple[str, str, set[str] | None, bool]]:
    """Where, which key, the placeholders that are filled in if known, and whether it is a cause."""
    for function in chapter.functions.values():
        for version in function.wrong_versions:
            yield from ((version.place, key, {"name"}, True) for key in version.keys)
        kinds = [f"result_of_{function.name}", *(case.feature for case in function.hidden)]
        for key in (f"interface.{kind}" for kind in kinds if f"interface.{kind}" in known):
            yield function.place, key, {"name"}, True
    for suite in chapter.suites:
        for bug in suite.bugs:
            yield suite.place, f"bug.{bug.__name__}", set(), False
    for name, step in (pair for each in chapter.derivations for pair in each.steps.items()):
        own = [f"unknown.{name}"] if f"unknown.{name}" in known else []
        yield from ((step.place, key, set(), True) for key in (*step.slips, *own))
    # A hook names its causes only when it runs, but mostly by a key that is written out.
    for path, source in sources.items():
        for cause in _WRITTEN_CAUSE.finditer(source):
            line = source.count("\n", 0, cause.start()) + 1
            yield f"{path}, line {line}", cause[1], None, True
