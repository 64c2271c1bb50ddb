import numpy as np
import pytest

import tui_dq
from tui_dq.comparing.judgement import judge
from tui_dq.comparing.measures import Measure
from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.runs.settings import Settings
from tui_dq.studies.charts import curve_chart
from tui_dq.studies.study import Study

# Both bets pay 1 on average, so every learner's true reward is 1 and every true difference is 0.
EVEN_BETS = """
map = "S"
[tiles.S]
actions = [{ name = "calm", reward = { mean = 1, sd = 1 }, to = "end" },
           { name = "wild", reward = { mean = 1, sd = 2 }, to = "end" }]
"""


def compared(world, settings, steps, runs):
    study = Study(Plan(world, settings, Horizon("step", steps), runs))
    study.run(1)
    return study.result


@pytest.mark.parametrize("runs", [3, 20])
def test_bands_and_paired_intervals_hold_the_truth_95_percent_of_the_time(level_file, runs):
    world, bands, gaps = tui_dq.load(level_file(EVEN_BETS)), [], []
    for trial in range(200):
        settings = Settings(seed=trial * runs, learners="q,double:epsilon=1")
        comparison = compared(world, settings, 40, runs)
        band = curve_chart(comparison, "reward_per_step").series[1]
        bands.append((band.low <= 1) & (band.high >= 1))
        gap = judge(comparison).paired(1)[Measure.EARNED].difference
        gaps.append(abs(gap.mean) <= gap.margin)
    assert 0.935 < np.mean(bands) < 0.965
    assert 0.91 < np.mean(gaps) < 0.99


def test_the_spread_holds_the_middle_80_percent_of_runs(level_file):
    world = tui_dq.load(level_file(EVEN_BETS.replace("sd = 2", "sd = 1")))
    band = curve_chart(compared(world, Settings(), 40, 500), "reward_per_step", spread=True).series[0]
    assert (band.low.mean(), band.high.mean()) == pytest.approx((1 - 1.2816, 1 + 1.2816), abs=0.05)
