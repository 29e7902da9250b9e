"""The final check's figures in solutions/README.md: `python -m tests.selfcheck.measure`."""

import tempfile
from collections import Counter
from pathlib import Path

from attention_grader.compiling.course import init
from attention_grader.compiling.dist import build
from attention_grader.grading.engine import Engine
from tests.selfcheck.agreement import CHECK_SETS, Comparison, implementations


def measure(comparison, notebooks):
    counts = Counter()
    for name, notebook in notebooks:
        passes, (faults, _) = comparison.lab(notebook).met, comparison.final_check(notebook)
        counts.update({"notebooks": 1, "pass the lab": passes, "agree": passes != bool(faults)})
        if passes == bool(faults):
            print(f"  {name}: lab passed: {passes}; {faults}")
    return ", ".join(f"{count} {what}" for what, count in counts.items())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        init(course := Path(folder))
        with Engine(build(course, course / "dist").bundle) as engine:
            both = Comparison(course / "dist", engine)
            checks = ((each.name, both.with_checks(each)) for each in CHECK_SETS)
            print(f"sets of checks: {measure(both, checks)}")
            labs = ((name, both.with_functions(code)) for name, code in implementations().items())
            print(f"corpus and mutants: {measure(both, labs)}")
