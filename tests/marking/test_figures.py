"""A manual question that asks for a plot, from the build to the marking page and a workbook."""

import sqlite3
from contextlib import closing

import nbformat
import openpyxl
import pytest
from nbformat.v4 import new_output
from playwright.sync_api import expect

from attention_grader.compiling.course import POINTS
from attention_grader.compiling.dist import build
from attention_grader.marking.workbooks import export_workbooks
from tests.compiling.courses import Course, code, markdown, raw
from tests.marking.client import Client
from tests.marking.conftest import Server
from tests.marking.marker import Marker
from tests.pictures import plotted, png
from tests.records import Folder
from tests.submitting import grade_command, run

CODE = "for row in range(2):\n    print('<b>', row)"
SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="50" height="20">
<script>document.documentElement.id = "ran"</script></svg>"""
SECTION = """sections:
  plots:
    {title: {en: Plots, zh: 作图}, points: 4, questions: {plot: 4}, scored_by: rubric}
"""


@pytest.fixture(scope="module")
def plot_dist(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("plots"), template="blank")
    question = [raw("# BEGIN QUESTION\nname: plot\nmanual: true"), markdown("Plot the rows.")]
    question += [raw("# BEGIN SOLUTION"), code("print('bars') # SOLUTION", id="plot")]
    question += [raw("# END SOLUTION"), raw("# END QUESTION")]
    course.splice("hand-in", lambda cell: [*question, cell])
    course.edit(POINTS, "\npoints: 1\n", "\npoints: 5\n")
    course.edit(POINTS, "sections:\n", SECTION)
    build(course.path, course.path / "dist")
    return course.path / "dist"


@pytest.fixture
def hand_in(plot_dist, tmp_path):
    def hand_in(**outputs):
        notebook = nbformat.read(plot_dist / "student/blank-en.ipynb", 4)
        [cell] = (cell for cell in notebook.cells if cell.id == "plot")
        for student, own in outputs.items():
            cell.update(source=CODE, outputs=own)
            nbformat.write(notebook, tmp_path / f"{student}.ipynb")
        paths = [tmp_path / f"{student}.ipynb" for student in outputs]
        run(*grade_command(plot_dist, paths, tmp_path / "results"))
        return tmp_path / "results"

    return hand_in


def test_the_marker_sees_code_and_figures_and_no_script_runs(hand_in, page):
    drawing = new_output("display_data", {"image/svg+xml": SVG})
    server, marker = Server(hand_in(ann=[plotted(png()), drawing]), 0), Marker(page)
    try:
        marker.open(server)
        marker.sees("#answer pre", CODE)
        marker.sees("#rubric", "print('bars')")
        marker.sees("#questions", "out of 4")
        for image, width in zip(page.locator("#answer img").all(), (40, 50), strict=True):
            expect(image).to_have_js_property("naturalWidth", width)
        marker.click("Other points")
        expect(page.locator("#adjust-question")).to_have_value("plot")
        page.locator("#adjust-points").fill("3")
        page.locator("#adjust-reason").fill("No labels")
        marker.press("Enter")
        marker.sees("#answer-mark", "75%")
        marker.sees("body", "1 of 1 marked")
        assert marker.errors == []
        page.goto(page.locator("#answer img").last.get_attribute("src"))
        assert page.evaluate("document.documentElement.id") == ""
    finally:
        server.kill()


def test_a_figure_is_stored_once_and_another_makes_the_mark_stale(hand_in, tmp_path):
    large = png(width=1000, height=1000)
    results = hand_in(ann=[plotted(large)], bo=[plotted(large)])
    with closing(sqlite3.connect(results / "marks.sqlite")) as record:
        stored = [name for (name,) in record.execute("SELECT digest FROM contents")]
    client = Client(results)
    for student, view in client.students().items():
        client.save(student, "plot", credit=1, answer=view["answers"]["plot"])
    replies = [client.http.get(f"/secret/api/figure?student=bo&name={name}") for name in stored]
    client.state.close()
    assert [reply.data for reply in replies if reply.status_code != 404] == [large]

    hand_in(ann=[plotted(png(1))], bo=[plotted(large), new_output("stream", text="again")])
    stale = {key: own.latest.marks.stale for key, own in Folder(results).standings().items()}
    assert stale == {"ann": ("plot",), "bo": ()}
    export_workbooks(results, tmp_path / "marks.xlsx", 1, None)
    answer = openpyxl.load_workbook(tmp_path / "marks-1.xlsx")["plot"]["E3"].value
    assert answer.startswith(f"{CODE}\n\n[A picture, which the marking page shows")
