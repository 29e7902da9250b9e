"""A route's link, from `rubrics/remediation.yaml` to each reader."""

import json

import pytest
from msgspec.structs import replace

from attention_grader.compiling.compiler import compile_course
from attention_grader.compiling.course import REMEDIATION, init
from attention_grader.errors import UserError
from attention_grader.scoring.rubric import Route
from attention_grader.scoring.stored import encode_stored
from attention_grader.text import Text
from tests.records import RUBRIC, SCALE, findings, record, results_folder
from tests.report.classes import open_report

LINK = Text(en="https://example.org/english", zh="https://example.org/chinese")


def route_with(link, course):
    init(course)
    path = course / REMEDIATION
    written = path.read_text(encoding="utf-8")
    path.write_text(written.replace("  qkv:\n", f"  qkv:\n    link: {link}\n", 1), encoding="utf-8")
    return compile_course(course, 0).bundle.rubric.routes["qkv"]


@pytest.mark.parametrize(
    ("link", "expected"),
    [(LINK.en, [LINK.en, LINK.en]), (f'{{en: "{LINK.en}", zh: "{LINK.zh}"}}', [LINK.en, LINK.zh])],
)
def test_a_link_is_one_address_or_one_for_each_language(tmp_path, link, expected):
    route = route_with(link, tmp_path)
    assert [route.link_in("en"), route.link_in("zh")] == expected


@pytest.mark.parametrize(
    ("link", "fix"),
    [
        ("{en: a}", "Add the Chinese text"),
        ("{en: a, zh: 3}", "link.zh: .* Write text"),
        ("[a, b]", "Write text, in quotes or `{en: ..., zh: ...}`"),
    ],
)
def test_a_link_of_another_form_names_its_field_and_the_fix(tmp_path, link, fix):
    with pytest.raises(UserError, match=fix) as refusal:
        route_with(link, tmp_path)
    assert "routes.qkv.link" in str(refusal.value)


def test_one_address_is_stored_as_it_always_was():
    """A stored rubric is known by its digest, and earlier zips hold this form."""
    words = {"en": "a", "zh": "b"}
    stored = json.loads(encode_stored(Route(Text(**words), Text(**words), LINK.en)))
    assert stored == {"title": words, "advice": words, "link": LINK.en, "always": False}


def test_every_reader_gets_the_link_in_their_language(page, tmp_path):
    routes = RUBRIC.routes | {"pipeline": replace(RUBRIC.routes["pipeline"], link=LINK)}
    students = [record(code, findings(lab=SCALE, language=code)) for code in ("en", "zh")]
    open_report(page, results_folder(tmp_path, students, replace(RUBRIC, routes=routes)))
    page.click("#route-pipeline summary")
    for label, own, other in (("English", "en", "zh"), ("中文", "zh", "en")):
        page.get_by_label(label).check()
        assert page.locator("#route-pipeline p a:visible").get_attribute("href") == LINK[own]
        for name in ("feedback.html", "results.json"):
            written = (tmp_path / own / name).read_text(encoding="utf-8")
            assert LINK[own] in written
            assert LINK[other] not in written
