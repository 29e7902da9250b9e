"""Two hundred variants, from the master's own cells to the score."""

from attention_grader.compiling.master.fields import fields
from attention_grader.compiling.master.reading import read_master, render
from attention_grader.compiling.sources.rubric_files import read_rubric_files
from attention_grader.compiling.variants import draw_variant
from attention_grader.errors import Problems
from attention_grader.intake.stamp import Stamp
from attention_grader.judging.judge import Exam, Judge
from attention_grader.judging.loading import CourseModules
from tests.compiling.courses import MASTER, ROOT

SECRET = b"the secret of a course with many retakes"


def solution_cells(saved, files, variant):
    """Otter leaves a solution's cells as they are, so it is spared those runs."""
    stamp = Stamp("chapter3", 0, "000000", "en")
    master = render(saved, stamp, variant.fields("en") | fields(files, stamp), ["en"])
    wanted = (cell for cell in master.cells if cell.id.endswith(("imports", "-given", "-answer")))
    return {n: cell.source for n, cell in enumerate(wanted, 1) if cell.cell_type == "code"}


def earned_by(bundle, chapter):
    earned = {}
    for question in bundle.questions:
        tests = {}
        exec(question.source, tests)
        earned[question.name] = [tests[case.function](chapter).credit for case in question.cases]
    return earned


def test_each_variants_solution_earns_full_marks_and_the_pages_numbers_do_not(compiled, sandbox):
    files, saved = read_rubric_files(compiled.files, Problems()), read_master(ROOT, MASTER)
    saved.cells[:] = [cell for cell in saved.cells if not cell["id"].startswith("test-")]
    bundle, chapter = compiled.bundle, CourseModules(compiled.bundle.solutions).chapter()
    page, draws = solution_cells(saved, files, compiled.variant), set()
    for number in range(1, 201):
        variant = draw_variant(chapter, compiled.bank, number, SECRET)
        draws.add(variant.draw)
        exam = Exam(chapter, bundle.messages, variant.given, variant.items, f"{number:064x}")
        with sandbox.run(solution_cells(saved, files, variant)) as student:
            earned = earned_by(bundle, Judge(exam, student, b"order"))
        assert {name for name, parts in earned.items() if min(parts) < 1} == set(), number
        with sandbox.run(page) as student:
            judge = Judge(exam, student, b"order")
            assert judge.shape("shape_elements").credit == 0
            assert judge.shape("shape_scores").credit < 1
            assert judge.hand("hand_output").credit < 1
    assert len(draws) == 200
