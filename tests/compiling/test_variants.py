"""Fifty variants, from the master's own cells to the score."""

import msgspec

from attention_grader.checks.chapter import Material
from attention_grader.checks.paper.printed import draw_hash
from attention_grader.checks.paper.variants import draw
from attention_grader.compiling.bank import read_bank
from attention_grader.compiling.fields import fields
from attention_grader.compiling.master import read_master, render
from attention_grader.compiling.rubric_files import read_rubric_files
from attention_grader.intake.stamp import Stamp
from tests.compiling.courses import ROOT

SECRET = b"the secret of a course with many retakes"


def solution_cells(saved, files, given):
    """Otter leaves a solution's cells as they are, so it is spared fifty runs."""
    master = render(saved, "en", fields(files, given, Stamp("chapter3", 0, "000000", "en")))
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
    files, saved = read_rubric_files(ROOT), read_master(ROOT)
    saved = [cell for cell in saved if not cell["id"].startswith("test-")]
    bank, bundle = read_bank(ROOT, files.rubric), compiled.bundle
    page, draws = solution_cells(saved, files, compiled.given), set()
    for variant in range(1, 51):
        given = draw(bank, variant, SECRET)
        draws.add(draw_hash(given, bank))
        material = Material(msgspec.to_builtins(given), f"{variant:064x}", bundle.solutions)
        with sandbox.run(solution_cells(saved, files, given)) as student:
            earned = earned_by(bundle, material.chapter(student, b"order"))
        assert {name for name, parts in earned.items() if min(parts) < 1} == set(), variant
        with sandbox.run(page) as student:
            chapter = material.chapter(student, b"order")
            assert chapter.shape("shape_elements").credit == 0
            assert chapter.shape("shape_scores").credit < 1
            assert chapter.hand("hand_output").credit < 1
    assert len(draws) == 50
