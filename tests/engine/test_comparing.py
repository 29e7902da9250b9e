"""The short cuts of a comparison never change its answer."""

import numpy as np
import pytest

from attention_grader.judging.comparing import close, quietly


@pytest.mark.parametrize("relative", [True, False])
@quietly()
def test_arrays_are_close_exactly_if_each_number_is(relative):
    chance, answers = np.random.default_rng(0), []
    for _ in range(4000):
        size, tolerance = chance.choice([0, 1, 2, 50]), chance.choice([1e-6, 0.01])
        wanted = chance.normal(size=size) * 10.0 ** chance.choice([-200, -3, 0, 6, 200])
        allowed = tolerance * (1 + relative * abs(wanted))
        gaps = allowed * chance.choice([0.01, 0.99, 1.01, 3, 100]) * chance.choice([-1, 1], size)
        found = wanted + gaps * (chance.random(size) < chance.choice([0.1, 1]))
        for array in found, wanted:
            array[: chance.choice([0, 0, 0, 1])] = chance.choice([np.inf, -np.inf, np.nan])
        each = np.where(np.isfinite(wanted), abs(found - wanted) <= allowed, found == wanted)
        answers.append(close(found, wanted, tolerance, relative=relative))
        assert answers[-1] == each.all(), (found, wanted)
    assert 0.2 < np.mean(answers) < 0.8
