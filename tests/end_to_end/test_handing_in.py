"""The hand-in steps in their written order, in JupyterLab, with an edit at the last minute."""

import time

import nbformat
from playwright.sync_api import expect

from attention_grader.intake.collect import single
from attention_grader.scoring.marks import Marks
from attention_grader.scoring.score import score
from tests.end_to_end.jupyterlab import PATIENCE_S, choose, serving, shows
from tests.selfcheck.notebooks import edit, filled_in
from tests.submitting import grade_upload

MASK = "def causal_mask(tq, tk):\n    return np.tri(tq, tk, dtype=bool)"
# So that all cells are in the page, and no save comes by itself.
SETTINGS = {
    "notebook-extension/tracker": '{"windowingMode": "none"}',
    "docmanager-extension/plugin": '{"autosave": false}',
}


def save(page, file):
    before, deadline = file.stat().st_mtime_ns, time.monotonic() + PATIENCE_S
    choose(page, "File", "Save Notebook")
    while file.stat().st_mtime_ns == before:
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0, timeout=PATIENCE_S * 1000)


def test_the_file_that_is_uploaded_is_the_one_that_was_checked(page, dist, engine, tmp_path):
    for name, settings in SETTINGS.items():
        file = tmp_path / f"config/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(settings, encoding="utf-8")
    notebook, file = filled_in(dist), tmp_path / "chapter3-en.ipynb"
    edit(notebook, "np.arange(tq)[:, None]", "np.arange(tq)[:, None] + max(tk - tq, 0)")
    nbformat.write(notebook, file)
    nbformat.write(filled_in(dist, filled=False), tmp_path / "chapter3-en (1).ipynb")

    with serving(tmp_path) as (address, token):
        page.set_default_timeout(PATIENCE_S * 1000)
        page.goto(f"{address}lab/tree/{file.name}?token={token}")
        shows(page.locator("#jp-main-statusbar"), "Idle")
        save(page, file)
        choose(page, "Kernel", "Restart Kernel and Run All Cells…")
        page.get_by_role("button", name="Confirm Kernel Restart").click()
        last = page.locator(".jp-CodeCell").last
        shows(last, "1. `causal_mask` fails on sizes that differ")
        shows(last, "False")

        answer = page.locator(".jp-CodeCell", has_text="def causal_mask(").locator(".cm-content")
        answer.fill(MASK)
        page.keyboard.press("Control+Enter")
        last.locator(".cm-content").click()
        page.keyboard.press("Control+Enter")
        shows(last, "NOT SAVED yet. Save now, and then upload chapter3-en.ipynb.")
        shows(last, "True")
        save(page, file)
        page.screenshot(path=tmp_path / "final.png")

    findings = grade_upload(engine, single(file))
    assert (score(engine.bundle.rubric, findings, Marks()).total, findings.notes) == (6, ())
