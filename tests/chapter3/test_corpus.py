"""Each entry is graded under one of the 20 seeds here; `make accuracy` tries them all."""

import pytest

from tests.chapter3.corpus.entries import BATCHES, SEEDS, Entry, entries, grade
from tests.chapter3.corpus.mutants import keeps_contract, mutants

CORPUS = [entry for batch in BATCHES for entry in entries(batch)]


@pytest.mark.parametrize("number", range(len(CORPUS)), ids=[entry.name for entry in CORPUS])
def test_an_implementation_gets_the_verdict_and_families_of_its_label(sandbox, number):
    entry = CORPUS[number]
    with sandbox.run(entry.cells()) as student:
        graded = grade(student, number % len(SEEDS))
    assert bool(graded.failed) == bool(entry.families)
    assert graded.labels == sorted(entry.families)


def test_a_best_key_that_happens_to_be_earlier_is_not_taken_for_a_mask(sandbox):
    entry = next(each for each in CORPUS if each.name == "attention picks the best key")
    with sandbox.run(entry.cells()) as student:
        assert all(grade(student, seed).labels == ["softmax-formula"] for seed in SEEDS)


@pytest.mark.parametrize("share", range(4))
def test_a_mutant_loses_points_exactly_when_it_breaks_the_contract(sandbox, share):
    sources = mutants()[share::4]
    assert len(sources) > 30
    for source in sources:
        with sandbox.run(Entry(code=source).cells()) as student:
            graded = grade(student, share)
        assert (not graded.failed) == keeps_contract(source), source
        assert bool(graded.labels) == bool(graded.failed), source
