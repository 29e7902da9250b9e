"""The command and its page."""

import sys

import pytest

from benchmarks.copying.classes import plant
from tests.submitting import PROGRAM, run, snapshot

MARKUP = "<img src=x onerror=alert(1)> </pre><script>document.title = 'mine'</script>"


@pytest.fixture
def copied(students):
    scripts = students.enrol(["=a", "b", "c", "d", "e"])
    scripts["=a"].answers[0] += f" {MARKUP}"
    plant("all rearranged", scripts["=a"], scripts["b"], students.chance)
    students.hand_in()
    return students


def test_the_page_shows_both_sides_as_text_and_nothing_else_changes(copied, page):
    out, report = copied.root / "similar.html", copied.root / "report.html"
    run(PROGRAM, "report", copied.results, "--out", report)
    before = snapshot(copied.results), report.read_bytes()
    assert "1 pair among 5 students" in run(PROGRAM, "similar", copied.results, "--out", out).stdout
    first = out.read_bytes()
    run(PROGRAM, "similar", copied.results, "--out", out)
    run(PROGRAM, "report", copied.results, "--out", report)
    assert (snapshot(copied.results), report.read_bytes()) == before
    assert out.read_bytes() == first

    page.goto(out.as_uri())
    left, right = (each.bounding_box() for each in page.locator(".sides figure").all()[:2])
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    assert page.locator("mark").count() and not page.locator("main img, main script").count()
    assert MARKUP in page.locator("main").text_content()
    assert "Same code" in page.locator("table").inner_text()
    page.check("#chinese")
    assert "代码相同" in page.locator("table").inner_text()


def test_another_sheet_is_kept_and_a_students_folder_is_refused(copied):
    sheet = copied.root / "pairs.csv"
    sheet.write_text("student,oral_1\nb,1\n", encoding="utf-8")
    assert len(copied.pairs()) == len(copied.pairs()) == 1
    [kept] = copied.root.glob("pairs-before-*.csv")
    assert kept.read_text(encoding="utf-8") == "student,oral_1\nb,1\n"
    assert "\n=" not in sheet.read_text(encoding="utf-8")

    done = run(PROGRAM, "similar", copied.results, "--out", copied.results / "b/x.csv", check=False)
    assert done.returncode == 1 and "handed back to a student" in done.stderr


@pytest.mark.parametrize(("out", "cause"), [("a.pdf", "ending in .html"), ("a.csv", "no results")])
def test_a_wrong_call_names_its_cause(tmp_path, out, cause):
    done = run(PROGRAM, "similar", tmp_path, "--out", tmp_path / out, check=False)
    assert done.returncode == 1 and cause in done.stderr and not list(tmp_path.iterdir())


def test_no_other_command_imports_its_libraries():
    others = "cli", "grading.local.command", "grading.gradescope", "compiling.dist", "report.page"
    imports = "".join(f"import attention_grader.{name}; " for name in others)
    loaded = run(sys.executable, "-c", f"{imports}import sys; print(*sys.modules)").stdout.split()
    assert "numpy" in loaded and not {"scipy", "rapidfuzz", "pypinyin", "spellchecker"} & {*loaded}
