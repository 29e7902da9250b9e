"""The figures of solutions/README.md: `python -m tests.chapter3.corpus.measure [BATCH ...]`."""

import sys
from collections import Counter

from attention_grader.sandbox.host import Sandbox
from tests.chapter3.corpus.entries import BATCHES, SEEDS, Entry, entries, grade
from tests.chapter3.corpus.mutants import keeps_contract, mutants

CLASSIC_CHECKS = """
def passes_classic_checks():
    assert np.allclose(baseline_weights, [[1, 0], [0.3302, 0.6698]], atol=1e-3)
    assert np.allclose(baseline_output, [[2, 0], [0.6605, 2.6790]], atol=1e-3)
    check_future_zero(single_head_attention)
    check_rows_sum_to_one(single_head_attention)
    check_mask_ablation(single_head_attention)
    check_stable_softmax(stable_softmax)
    return True

passed_classic_checks = passes_classic_checks()
"""


def mutant_entries():
    return [
        Entry(f"mutant {number}", [] if keeps_contract(source) else None, code=source)
        for number, source in enumerate(mutants())
    ]


def measure(sandbox, batch):
    """An entry counts only if it is graded rightly under every seed."""
    counts = Counter()
    for entry in mutant_entries() if batch == "mutants" else entries(batch):
        with sandbox.run(entry.cells(CLASSIC_CHECKS)) as student:
            classic = student.binding("passed_classic_checks") is not None
            grades = [grade(student, seed) for seed in SEEDS]
        if entry.families == []:
            results = {"right": True, "accepted": not any(graded.failed for graded in grades)}
        else:
            results = {"wrong": True, "caught": all(graded.failed for graded in grades)}
            counts["caught by the classic checks"] += not classic
        if entry.families:
            label = sorted(entry.families)
            results["named"] = all(graded.labels == label for graded in grades)
        counts.update(name for name, holds in results.items() if holds)
        if not all(results.values()):
            print(f"  {entry.name}: {dict(Counter(str(graded.labels) for graded in grades))}")
    return counts


if __name__ == "__main__":
    with Sandbox() as sandbox:
        for batch in sys.argv[1:] or (*BATCHES, "mutants"):
            counts = measure(sandbox, batch)
            print(f"{batch}: " + ", ".join(f"{count} {name}" for name, count in counts.items()))
