"""What the feedback, the report and the page of similar work share: loading and style."""

import importlib.util
import os
import re
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from attention_grader.feedback.display import printable
from attention_grader.numerals import rounded
from attention_grader.text import Text

TEMPLATES = Path(__file__).with_name("templates")
_CODE = re.compile(r"`([^`\n]+)`")


def load_template(path: Path) -> jinja2.Template:
    return page_environment(path).get_template(path.name)


def page_environment(path: Path) -> jinja2.Environment:
    """For one page. Its `style` is `base.css`, then the stylesheet named like the template."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([path.parent, TEMPLATES]),
        auto_reload=False,
        bytecode_cache=_bytecode_cache(),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(rounded=rounded, printable=printable, prose=prose)
    sheets = (TEMPLATES / "base.css", path.with_suffix(".css"))
    style = Markup("".join(sheet.read_text(encoding="utf-8") for sheet in sheets))
    environment.globals["style"] = style
    return environment


def prose(text: str) -> Markup:
    """Messages put code between backticks, which reads well in plain text too."""
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(printable(text)))))


def both_languages(text: Text) -> Markup:
    """A page's language switch shows one of the two."""
    return Markup('<span lang="en">{}</span><span lang="zh">{}</span>').format(
        prose(text.en), prose(text.zh)
    )


def _bytecode_cache() -> jinja2.BytecodeCache | None:
    """Compiling costs more than grading a notebook, so it is kept beside Python's own bytecode."""
    folder = Path(importlib.util.cache_from_source(__file__)).parent
    return jinja2.FileSystemBytecodeCache(str(folder)) if os.access(folder, os.W_OK) else None
