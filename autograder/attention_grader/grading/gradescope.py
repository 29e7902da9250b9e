"""Gradescope's door: `python -m attention_grader.grading.gradescope ROOT [OPTION]`.

`--self-test` grades the solution. `--for-otter` grades for `otter run`, outside any image.
"""

import gc
import json
import sys
from pathlib import Path

from attention_grader.errors import UserError
from attention_grader.files import write_atomically
from attention_grader.sandbox.launch import ZygoteProcess


def main(root: Path, *, self_test: bool, for_otter: bool) -> None:
    # Started first, so that its imports run beside ours.
    zygote = ZygoteProcess()
    # The collector would find no garbage among the modules, now or at exit.
    gc.disable()
    from attention_grader.grading.gradescope_layout import check_solution, grade_unpacked

    gc.freeze()
    gc.enable()
    jail = Path(sys.prefix, "jail")
    if self_test:
        check_solution(root, zygote, jail)
        print("The solution earns in the sandbox what it did at the build. This image is ready.")
    else:
        results = grade_unpacked(root, zygote, None if for_otter else jail, carry=not for_otter)
        write_atomically(root / "results/results.json", json.dumps(results, indent=1).encode())


if __name__ == "__main__":
    try:
        folder, *options = sys.argv[1:]
        main(Path(folder), self_test="--self-test" in options, for_otter="--for-otter" in options)
    except UserError as error:
        sys.exit(str(error))
