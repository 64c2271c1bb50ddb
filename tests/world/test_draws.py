from itertools import combinations

import numpy as np
import pytest

from tui_dq.world.draws import MAX_SEED, NOISE, draws_at, pick, scramble, stream_of, uniform

STEPS = np.arange(20_000, dtype=object)  # Python's own integers, as in a single step


def test_the_generator_is_splitmix64():
    assert scramble(0x9E3779B97F4A7C15) == 0xE220A8397B1DCDAF  # its first output from the seed 0


@pytest.mark.parametrize("count", [1, 2, 3, 7, 171])
def test_picks_are_even(count):
    counts = np.bincount(pick(draws_at(stream_of(MAX_SEED), STEPS), 0, count).astype(int))
    assert counts == pytest.approx([len(STEPS) / count] * count, abs=4.5 * (len(STEPS) / count) ** 0.5)


def test_purposes_steps_and_seeds_are_uncorrelated():
    series = [
        uniform(draws_at(stream_of(seed), STEPS + later), purpose)
        for seed, later in [(0, 0), (0, 1), (1, 0)]
        for purpose in range(NOISE + 2)
    ]
    correlation = np.corrcoef(np.array(series, float))
    assert (
        max(abs(correlation[pair]) for pair in combinations(range(len(series)), 2)) < 4.5 / len(STEPS) ** 0.5
    )
