"""Manual questions with code and figures, in our notebook and in stock Otter's."""

import copy
import json

import nbformat
import pytest
from msgspec.structs import replace
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_output

from attention_grader import limits
from attention_grader.intake.answers import as_text
from attention_grader.intake.models import RefusalError
from attention_grader.scoring.answer_text import figure_mark, figure_names
from attention_grader.scoring.findings import Findings
from attention_grader.scoring.marks import fingerprint
from tests.intake.otter_notebooks import RAIN, our_handout, stock_notebook
from tests.intake.uploads import filled, index, ipynb, read_folder, zipped
from tests.pictures import encoded, plotted, png

ANSWERS = {"plot": "bar(rain)\n\n[picture]", "why": "The monsoon.", "why_not": "Units differ."}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    handout, ours = our_handout(tmp_path_factory.mktemp("ours"))
    return handout, {"ours": ours, "stock": stock_notebook(tmp_path_factory.mktemp("stock"))}


class Student:
    def __init__(self, folder, handout, notebook):
        self.folder, self.handout, self.notebook = folder, handout, copy.deepcopy(notebook)
        self.cells = self.notebook.cells
        tagged = [
            cell for cell in self.cells if "otter_answer_cell" in cell.metadata.get("tags", ())
        ]
        self.answer = dict(zip(RAIN, tagged, strict=True))

    def work(self):
        self.answer["q1"].source = "answer = 7"
        self.answer["plot"].update(source="bar(rain)", outputs=[plotted(png())])
        self.answer["why"].source, self.answer["why_not"].source = (
            ANSWERS["why"],
            ANSWERS["why_not"],
        )
        return self

    def at(self, question, offset=0):
        return self.cells.index(self.answer[question]) + offset

    def read(self):
        return read_folder(
            self.folder, {"hw.ipynb": json.dumps(self.notebook).encode()}, self.handout
        )

    def texts(self):
        return {q: as_text(text, lambda _: "[picture]") for q, text in self.read().written.items()}

    def fingerprint(self):
        return fingerprint(Findings("graded", "en", 0, written=self.read().written), "plot")


@pytest.fixture(params=["ours", "stock"])
def student(request, built, tmp_path):
    return Student(tmp_path, built[0], built[1][request.param])


@pytest.fixture
def stock(built, tmp_path):
    return Student(tmp_path, built[0], built[1]["stock"])


def test_answers_are_found_with_no_doubt(student):
    notebook = student.work().read()
    assert student.texts() == ANSWERS
    assert (notebook.notes, notebook.needs_a_look, notebook.untouched) == ((), False, False)
    assert [(f.media_type, f.data) for f in notebook.figures.values()] == [("image/png", png())]


def test_the_blank_notebook_is_untouched(student):
    notebook = student.read()
    assert (notebook.written, notebook.untouched, notebook.needs_a_look) == ({}, True, False)


def test_work_that_defines_no_name_is_work(student):
    student.answer["q4"].source = "rain[0] = 2"
    assert not student.read().untouched


def test_added_cells_belong_to_the_question_that_they_stand_in(student):
    student.work()
    student.cells.insert(student.at("plot"), code("rain = [1, 7]"))
    student.cells.insert(student.at("plot", 1), markdown(f"> {RAIN['q4']}\n\nSee above."))
    student.cells.insert(student.at("why", 1), code("max(rain)", outputs=[plotted(png(9))]))
    student.cells.insert(student.at("q4", 1), code("plot(rain)", outputs=[plotted(png(5))]))
    assert student.texts() == ANSWERS | {
        "plot": f"rain = [1, 7]\n\n{ANSWERS['plot']}\n\n> {RAIN['q4']}\n\nSee above.",
        "why": "The monsoon.\n\nmax(rain)\n\n[picture]",
    }
    assert len(student.read().figures) == 2


def test_an_earlier_editions_prompts_are_no_answer(stock):
    for cell in stock.work().cells:
        cell.source = cell.source.replace("Question 2.", "Question 1.2:").replace(
            "-->\n\n<", "--><"
        )
        cell.source = cell.source.replace("wettest", "rainiest").replace("inches", "feet")
        cell.pop("id")
    assert stock.texts() == ANSWERS
    stock.answer["why"].source = ""
    assert "why" not in stock.texts() and not stock.read().needs_a_look


@pytest.mark.parametrize("offset", [-1, 0, 1])
def test_an_answer_may_be_typed_after_the_prompt_the_placeholder_or_the_end(stock, offset):
    stock.cells[stock.at("why_not", offset)].source += " Units differ."
    assert stock.texts() == {"why_not": "Units differ."}


def test_without_its_prompt_an_answer_is_shown_for_a_look(stock):
    del stock.work().cells[stock.at("plot", -1)]
    assert ANSWERS["plot"] in stock.texts()["plot"]
    assert stock.read().needs_a_look


def test_an_answer_below_the_question_is_shown_for_a_look(stock):
    stock.cells.insert(stock.at("why_not", 2), markdown("Units differ."))
    assert stock.texts()["why_not"].endswith("Units differ.")
    assert stock.read().needs_a_look


def test_pasted_pictures_are_kept_cell_by_cell(student):
    for shade, question in enumerate(("why", "why_not")):
        attached = {"my image.png": {"image/jpeg": encoded(png(shade))}}
        student.answer[question].update(
            source="![](attachment:my%20image.png)", attachments=attached
        )
    student.cells.insert(
        student.at("plot"), markdown(f"![](data:image/png;base64,{encoded(png(2))})")
    )
    notebook = student.read()
    own = (figure_names(notebook.written[question]) for question in ("why", "why_not", "plot"))
    assert [notebook.figures[name].data for [name] in own] == [png(0), png(1), png(2)]
    assert {figure.media_type for figure in notebook.figures.values()} == {"image/png"}
    assert notebook.notes == ()


def test_a_picture_in_a_written_answer_keeps_its_earlier_mark(tmp_path):
    cells = filled()
    at = index(cells, "answer-2")
    cells[at] = replace(cells[at], source="![a](attachment:a.png)")
    document = json.loads(ipynb(cells))
    document["cells"][at]["attachments"] = {"a.png": {"image/png": encoded(png())}}
    notebook = read_folder(tmp_path, {"a.ipynb": json.dumps(document).encode()})
    assert (len(notebook.figures), notebook.notes) == (1, ())
    now, earlier = (
        fingerprint(Findings("graded", "en", 0, written=written), "diagnosis_2")
        for written in (notebook.written, {"diagnosis_2": cells[at].source})
    )
    assert now.startswith(earlier) and now != earlier


@pytest.mark.parametrize("data", [encoded(b"<html><script>"), "not base64 é", 7, [None]])
def test_what_is_no_picture_is_not_kept(stock, data):
    stock.work().answer["plot"].outputs[0].data["image/png"] = data
    notebook = stock.read()
    assert (notebook.figures, notebook.needs_a_look) == ({}, True)
    assert "cannot see" in notebook.notes[0].en


def test_figures_past_the_limit_are_pointed_out(stock):
    shades = range(limits.FIGURE_COUNT + 1)
    stock.work().answer["plot"].outputs = [plotted(png(shade)) for shade in shades]
    notebook = stock.read()
    assert (len(notebook.figures), len(notebook.notes)) == (limits.FIGURE_COUNT, 1)


def test_a_notebook_that_is_not_strict_json_keeps_its_figures(stock):
    stock.work().notebook.metadata["width"] = float("nan")
    assert len(stock.read().figures) == 1


def test_a_typed_mark_is_no_figure(stock):
    stock.answer["why"].source = f"![](a{figure_mark('0' * 32)})"
    assert figure_names(stock.read().written["why"]) == []


def test_code_and_figures_change_the_fingerprint_and_other_output_does_not(stock):
    cell, seen = stock.work().answer["plot"], [stock.fingerprint()]
    cell.outputs.append(new_output("stream", text="a warning"))
    assert stock.fingerprint() == seen[0]
    for change in (
        {"outputs": [plotted(png(1))]},
        {"outputs": []},
        {"source": "for x in rain:\n    bar(x)\n    show()"},
        {"source": "for x in rain:\n    bar(x)\nshow()"},
    ):
        cell.update(change)
        now = stock.fingerprint()
        assert not now.startswith(tuple(seen))
        seen.append(now)


def test_an_export_is_read(stock):
    files = {"hw.ipynb": nbformat.writes(stock.work().notebook), ".OTTER_LOG": "", "hw.pdf": ""}
    upload = {"hw_2026_10_16T10_00_00_000000.zip": zipped(files)}
    notebook = read_folder(stock.folder, upload, stock.handout)
    assert (len(notebook.figures), notebook.needs_a_look) == (1, False)


def test_it_is_recognised_where_no_answer_has_a_name(student):
    student.handout = replace(student.handout, answer_names=())
    assert student.work().texts() == ANSWERS


def test_it_is_recognised_without_its_markdown(stock):
    stock.work().cells[:] = [cell for cell in stock.cells if cell.cell_type == "code"]
    assert not stock.read().untouched


@pytest.mark.parametrize("names", [(), ("answer",)])
def test_another_week_with_the_same_names_and_policy_is_refused(built, tmp_path, names):
    asked = RAIN | {
        "q1": "**Question 1.** Set `answer` to the number of trains that left the station late.",
        "plot": "**Question 2.** Draw the delays as a histogram, with labels on both axes.",
        "q4": "**Question 4.** Drop each train that was cancelled before it reached the border.",
    }
    handout = replace(built[0], answer_names=names)
    with pytest.raises(RefusalError, match="another assignment"):
        Student(tmp_path, handout, stock_notebook(tmp_path, asked)).work().read()


def test_another_week_with_the_same_prompts_and_other_names_is_refused(stock):
    for cell in stock.work().cells:
        if cell.cell_type == "code":
            cell.source = cell.source.replace("answer", "delay").replace("rain", "trains")
    with pytest.raises(RefusalError, match="another assignment"):
        stock.read()


@pytest.mark.parametrize(
    ("name", "month", "outcome"),
    [
        ("cs1-hw02", "driest", "refused"),
        ("cs1-hw02", "wettest", "flagged"),
        ("drought", "driest", "flagged"),
        ("cs1-hw01", "driest", "graded"),
        ("CS1 HW 1", "driest", "graded"),
        ("Copy of cs1-hw01 (2)", "driest", "graded"),
    ],
)
def test_the_name_in_otters_first_cell_tells_weeks_that_differ_in_one_word_apart(
    built, tmp_path, name, month, outcome
):
    asked = RAIN | {"q1": RAIN["q1"].replace("wettest", month)}
    notebook = stock_notebook(tmp_path, asked, f"{name}.ipynb")
    (tmp_path / "upload").mkdir()
    student = Student(tmp_path / "upload", replace(built[0], name="cs1-hw01"), notebook).work()
    try:
        found = "flagged" if student.read().needs_a_look else "graded"
    except RefusalError as refusal:
        found = "refused" if refusal.status == "wrong-variant" else refusal.status
    assert found == outcome
