import numpy as np
import pytest

import tui_dq

# Both bets pay 1 on average, so every learner's true reward is 1.
EVEN_BETS = """
map = "S"
[tiles.S]
actions = [{ name = "calm", reward = { mean = 1, sd = 1 }, to = "end" },
           { name = "wild", reward = { mean = 1, sd = 2 }, to = "end" }]
"""
UNEVEN_BETS = EVEN_BETS.replace("mean = 1, sd = 2", "mean = 0, sd = 0.1").replace("sd = 1", "sd = 0.1")


@pytest.mark.parametrize("runs", [3, 20])
def test_bands_hold_the_truth_95_percent_of_the_time(runs):
    settings = (tui_dq.Settings(seed=trial * runs, learners="double:epsilon=1") for trial in range(100))
    world = tui_dq.loads(EVEN_BETS)
    curves = [tui_dq.compare(world, each, runs=runs, steps=80, jobs=1).results[0].curves for each in settings]
    held = [abs(each["reward_per_step"].mean - 1) <= each["reward_per_step"].margin for each in curves]
    assert 0.935 < np.mean(held) < 0.965


def test_a_gaps_interval_holds_the_truth_95_percent_of_the_time(compare, level_file):
    def gap(runs, seed):
        flags = f"--learners q,q:epsilon=1 --steps 40 --points 1 --jobs 1 --runs {runs} --seed {seed}"
        return compare(level, flags)["differences"]["q:epsilon=1"]["earned"]

    level = level_file(UNEVEN_BETS)
    truth, gaps = gap(20_000, 10_000)["mean"], [gap(20, 20 * trial) for trial in range(100)]
    assert 0.88 < np.mean([abs(each["mean"] - truth) <= each["margin"] for each in gaps]) < 1


def test_the_spread_holds_the_middle_80_percent_of_runs():
    world = tui_dq.loads(EVEN_BETS.replace("sd = 2", "sd = 1"))
    low, high = tui_dq.compare(world, runs=500, steps=40)["q"].spread("reward_per_step")
    assert (low.mean(), high.mean()) == pytest.approx((1 - 1.2816, 1 + 1.2816), abs=0.05)
