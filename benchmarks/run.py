"""`make bench [ONLY="name ..."]`: every target, beside stock Otter, as a Markdown table."""

import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import exams, grading, marking, stages

BENCHMARKS = {
    "one": grading.one_notebook,
    "class": grading.a_class,
    "large": grading.a_large_class,
    "heavy": grading.heavy_notebooks,
    "dist": grading.building,
    "exam": exams.many_papers,
    "help": grading.start_up,
    "commands": marking.commands,
    "release": marking.beside_first_release,
    "growth": marking.record_growth,
    "page": marking.page,
}


def main(names: list[str]) -> None:
    if unknown := set(names) - {*BENCHMARKS, "profile"}:
        sys.exit(
            f"No benchmark is called {min(unknown)}. Choose from: {' '.join(BENCHMARKS)} profile"
        )
    print(f"{grading.CORES} cores, {platform.machine()}, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        grading.prepare(work)
        print("| Work | Measured | Target | Met |\n|---|---|---|---|")
        for key, benchmark in BENCHMARKS.items():
            for row in benchmark(work) if key in names or not names else ():
                print("|", " | ".join([*row[:3], "yes" if row.met else "**no**"]), "|", flush=True)
        if "profile" in names or not names:
            print("\n| Stage | ms a notebook |\n|---|---|")
            for stage, taken_s in stages.profile(work).items():
                print(f"| {stage} | {taken_s * 1000:.1f} |")


if __name__ == "__main__":
    main(sys.argv[1:])
