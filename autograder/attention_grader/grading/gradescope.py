"""Gradescope's door: `python -m attention_grader.grading.gradescope ROOT [--self-test]`."""

import json
import sys
from pathlib import Path

from attention_grader.errors import UserError
from attention_grader.files import write_atomically
from attention_grader.sandbox.launch import ZygoteProcess


def main(root: Path, *, self_test: bool) -> None:
    # Started before the slow imports, so that its own run beside them.
    zygote = ZygoteProcess()
    from attention_grader.grading.gradescope_layout import check_solution, grade_unpacked

    jail = Path(sys.prefix, "jail")
    if self_test:
        check_solution(root, zygote, jail)
        print("The solution earns full marks in the sandbox. This image is ready.")
    else:
        results = grade_unpacked(root, zygote, jail, carry=True)
        write_atomically(root / "results/results.json", json.dumps(results, indent=1).encode())


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), self_test="--self-test" in sys.argv[2:])
    except UserError as error:
        sys.exit(str(error))
