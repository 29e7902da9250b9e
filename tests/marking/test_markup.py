import pytest
from bs4 import BeautifulSoup

from attention_grader import limits
from attention_grader.marking.page.markup import Markup


def parsed(source):
    return BeautifulSoup(Markup().render(source), "html.parser")


def test_markdown_and_maths_are_rendered():
    page = parsed("1. **行和** $\\frac{a}{\\sqrt D} < 1$\n\n$$\\sum_j w_j$$")
    assert page.select_one("ol strong").text == "行和"
    assert page.select_one("math mfrac msqrt").text == "D"
    assert page.select_one("math").text.endswith("<1")
    assert page.select_one("math[display=block]").text.startswith("∑")


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("<script>alert(1)</script>", "<script>alert(1)</script>"),
        ("![x](https://example.org/x.png)", "https://example.org/x.png"),
        ("[x](javascript:alert(1))", "javascript:alert(1)"),
        ("$\\text{<video src=x onerror=alert(1)>}$", "<video"),
        ("$\\href{https://example.org}{x} \\style{position:fixed}{y}$", "xy"),
        ("$\\frac{<b>$", "<b>"),
        ("<b>" * limits.RENDERED_ANSWER_CHARS, "<b><b>"),
    ],
    ids=["script", "image", "link", "HTML in maths", "href", "broken maths", "very long"],
)
def test_anything_active_stays_text(source, shown):
    page = parsed(source)
    assert shown in page.text
    assert not page.select("script, img, a, b, [href], [src], [style], [onerror]")


@pytest.mark.parametrize("picture", ["![image.png](attachment:1f.png)", "<img src='image.png'>"])
def test_a_notice_stands_in_the_place_of_a_picture(picture):
    text = parsed(f"Before {picture} after").text.strip()
    assert text.startswith("Before [A picture, which cannot be shown")
    assert text.endswith("无法显示] after")
    assert "png" not in text
