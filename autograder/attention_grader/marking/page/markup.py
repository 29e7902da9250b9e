"""Markdown with maths as HTML that runs nothing and loads nothing."""

import html
import re
from typing import Any
from xml.etree import ElementTree

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from attention_grader import limits
from attention_grader.intake.answers import has_unseen_picture
from attention_grader.intake.written import replace_pictures
from attention_grader.marking.wording import picture_notice
from attention_grader.scoring.answer_text import figure_mark, figure_names, replace_figures

_TAGS = """p br hr h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code em strong s div span
    table thead tbody tr th td math mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt
    mroot mover munder munderover mtable mtr mtd mstyle mpadded mphantom menclose"""
_ATTRIBUTES = """start display displaystyle mathvariant stretchy fence form accent
    linethickness columnalign"""


class Markup:
    def __init__(self) -> None:
        # HTML and links stay the text that the student typed.
        self._markdown = (
            MarkdownIt("js-default", {"breaks": True})
            .disable(["link", "image", "autolink", "reference"])
            .use(dollarmath_plugin, renderer=_maths, allow_labels=False, double_inline=True)
            .use(amsmath_plugin, renderer=lambda latex: _maths(latex, {"display_mode": True}))
        )
        self._cleaner = nh3.Cleaner(
            tags=set(_TAGS.split()), attributes={"*": set(_ATTRIBUTES.split())}
        )

    def render(self, source: str) -> str:
        """Each stored figure becomes an `img` whose `data-figure` is its name."""
        lacks_one = has_unseen_picture(source)

        def in_place(picture: str) -> str:
            marks = "".join(map(figure_mark, figure_names(picture)))
            return marks or (picture_notice(picture) if lacks_one else "")

        rest, parts = replace_pictures(source, in_place), []
        is_long = len(rest) > limits.RENDERED_ANSWER_CHARS
        # The text between figures is cleaned piece by piece, so it cannot reach into their tags.
        for name in dict.fromkeys(figure_names(rest)):
            text, _, rest = rest.partition(figure_mark(name))
            parts += [self._text(text, is_long), f'<img data-figure="{name}">']
        return "".join([*parts, self._text(rest, is_long)])

    def _text(self, source: str, is_long: bool) -> str:
        source = replace_figures(source)
        if is_long and source.strip():
            return f"<pre>{html.escape(source)}</pre>"
        return self._cleaner.clean(self._markdown.render(source))


def _maths(latex: str, options: dict[str, Any]) -> str:
    try:
        element = convert_to_element(latex, "", "block" if options["display_mode"] else "inline")
        element.attrib.pop("xmlns")
        markup = ElementTree.tostring(element, encoding="unicode")
    # The converter's errors share no base class, and a marker must see a broken formula too.
    except Exception:
        return f"<code>{html.escape(latex)}</code>"
    # It writes symbols as character references, which serialising has escaped.
    return re.sub(r"&amp;(#x[0-9A-Fa-f]+;)", r"&\1", markup)
