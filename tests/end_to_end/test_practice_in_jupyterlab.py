"""The practice notebook as a student uses it: in JupyterLab, in chromium, with no network."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from assignment.practice import CONTENT, Practice
from tests.chapter3.answering import FILES
from tests.end_to_end.jupyterlab import PATIENCE_S, choose, serving, shows

PRACTICE = FILES.read(CONTENT, Practice)
# The two notebooks differ only in their text, and Chinese is the likelier to be garbled.
LANGUAGE = "zh"


@pytest.fixture(scope="module")
def jupyterlab(dist, tmp_path_factory):
    """The address and token of a private JupyterLab that holds the practice notebook."""
    home = tmp_path_factory.mktemp("jupyterlab")
    shutil.copy(dist / f"student/practice-{LANGUAGE}.ipynb", home)
    with serving(home) as server:
        yield server


def open_and_run(page, address, token):
    page.set_default_timeout(PATIENCE_S * 1000)
    page.goto(f"{address}doc/tree/practice-{LANGUAGE}.ipynb?token={token}")
    shows(page.locator("#jp-main-statusbar"), "Idle")
    choose(page, "Run", "Run All Cells")
    shows(page.locator(".jp-CodeCell").last, PRACTICE.words.checks["start"][LANGUAGE])


def opens(page, front, back):
    hidden = page.locator("details p", has_text=back[LANGUAGE])
    expect(hidden).to_be_hidden()
    front.click()
    expect(hidden).to_be_visible(timeout=PATIENCE_S * 1000)


def answer(page, function, code):
    """Type over the first exercise that calls `function`, run it, and return its output."""
    cell = page.locator(".jp-CodeCell", has_text=f"{function}(").first
    cell.locator(".cm-content").fill(code)
    page.keyboard.press("Control+Enter")
    return cell.locator(".jp-OutputArea")


def test_every_part_answers_a_click_offline(page, jupyterlab):
    address, token = jupyterlab
    outside, errors = [], []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    page.route(re.compile(f"^(?!{re.escape(address)})"), refuse)
    page.on("pageerror", lambda error: errors.append(error.message))
    open_and_run(page, address, token)

    item = PRACTICE.self_test[0]
    folds = {option.text: option.explanation for option in item.options}
    for front, back in folds.items():
        opens(page, page.get_by_text(front[LANGUAGE], exact=True).first, back)
    opens(page, page.locator("summary", has_text="2.1"), PRACTICE.hints["oral_1"])

    backwards = ", ".join(f"{name}=''" for name in reversed(PRACTICE.drills.flow))
    shows(answer(page, "check_flow", f"check_flow({backwards})"), "✗ ffn")
    code = "check_shapes(1, q_packed=dict(B=4, Tq=10, C=16), scores=dict(B=4, Tq=10, H=2, Tk=13))"
    shows(answer(page, "check_shapes", code), re.compile("✓ q_packed.*✗ scores: H", re.DOTALL))
    code = "check_numbers(1, qk=[[2, 5], [0, -3]], scaled=[[1, 2.5], [0, -1.5]])"
    shows(answer(page, "check_numbers", code), re.compile("✓ qk.*✗ scaled:.*√D", re.DOTALL))

    expect(page.locator(".jp-MarkdownCell").last.locator("mjx-container")).to_be_visible()
    assert (outside, errors) == ([], [])
