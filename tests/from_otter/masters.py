"""Ordinary Otter masters, written as an instructor would, and students' copies of them."""

import json
from textwrap import dedent

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output, new_raw_cell

from attention_grader.compiling.dist import build
from attention_grader.compiling.from_otter.start import init_from
from attention_grader.grading.bundle import read_bundle
from attention_grader.grading.engine import Engine
from attention_grader.intake.collect import single
from tests.submitting import BIN, grade_upload, read_results, run


def code(source, output=None):
    outputs = [] if output is None else [new_output("execute_result", {"text/plain": output})]
    return new_code_cell(dedent(source).strip(), outputs=outputs)


def case(source, output=None, **settings):
    config = f'""" # BEGIN TEST CONFIG\n{json.dumps(settings)}\n""" # END TEST CONFIG\n'
    return code(config * bool(settings) + dedent(source).strip(), output)


def block(kind, *cells):
    return [new_raw_cell(f"# BEGIN {kind}"), *cells, new_raw_cell(f"# END {kind}")]


def question(name, solution, *tests, **settings):
    """A solution that is text is hidden whole, under a comment by which `answering` finds it."""
    if isinstance(solution, str):
        hidden = f"# answer {name}\n# BEGIN SOLUTION\n{dedent(solution).strip()}\n# END SOLUTION"
        solution = code(hidden)
    cases = [case(test) if isinstance(test, str) else test for test in tests]
    return [
        new_raw_cell(f"# BEGIN QUESTION\n{json.dumps({'name': name, **settings})}"),
        new_markdown_cell(f"**Question {name}.** Work out what is asked for under {name}."),
        *block("SOLUTION", solution),
        *(block("TESTS", *cases) if cases else ()),
        new_raw_cell("# END QUESTION"),
    ]


def write_master(path, *parts, **settings):
    cells = [new_raw_cell(f"# ASSIGNMENT CONFIG\n{json.dumps(settings)}")] if settings else []
    for part in parts:
        cells += [code(part)] if isinstance(part, str) else part
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
    return path


def answering(notebook, path, *added, **answers):
    """A copy of the notebook with these answers, and `added` cells at its end."""
    copy = nbformat.read(notebook, 4)
    for cell in copy.cells:
        if (name := cell.source.partition("\n")[0].removeprefix("# answer ")) in answers:
            cell.source = dedent(answers.pop(name)).strip()
    assert not answers
    copy.cells += map(code, added)
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(copy, path)
    return path


class Course:
    """Made and built from a master. Use it in `with` to grade."""

    def __init__(self, master):
        self.master, self.folder = master, master.parent.parent / "course"
        init_from(self.folder, master)
        self.dist = self.folder / "dist"
        self.student, self.solution = (self.dist / k / master.name for k in ("student", "solution"))
        self.built = build(self.folder, self.dist)

    def __enter__(self):
        zip_path = self.dist / "autograder.zip"
        self.engine = Engine(read_bundle(zip_path), zip_path)
        return self

    def __exit__(self, *error):
        self.engine.__exit__()

    def findings(self, *added, **answers):
        notebook = answering(self.solution, self.folder / "handed-in.ipynb", *added, **answers)
        findings = grade_upload(self.engine, single(notebook))
        assert findings.status == "graded", findings
        return findings

    def failing(self, *added, **answers):
        return {t.question for t in self.findings(*added, **answers).tests if not t.outcome.credit}


def stock_assign(master):
    out = master.parent.parent / "stock"
    run(BIN / "otter", "assign", master, out, "--no-pdfs", "--no-run-tests")
    return out


def stock_scores(stock, notebook):
    [zip_path] = stock.glob("autograder/*.zip")
    run(BIN / "otter", "run", "-a", zip_path, "-o", notebook.parent, notebook)
    return scores(read_results(notebook.parent))


def scores(results):
    return {t["name"]: round(t["score"], 4) for t in results["tests"] if t.get("score") is not None}
