"""The names of curves, measures and bands, as charts and tables show them."""

import numpy as np

from tui_dq.comparing.measures import Measure
from tui_dq.comparing.plan import Plan
from tui_dq.runs.curves import EPISODE_CURVES, Series

CURVE_TITLES = {
    "start_value": "Start value",
    "reward_per_step": "Reward per step",
    "return_per_episode": "Return per episode",
    "steps_per_episode": "Steps per episode",
    "wrong_first_action": "Wrong first action",
    "bias": "Signed bias",
    "error": "Error against Q*",
}


def why_empty(curve: str, series: list[Series]) -> str:
    """What to show in place of a curve of episodes that has no points; otherwise nothing."""
    if curve in EPISODE_CURVES and all(np.isnan(each.y).all() for each in series):
        return "No episode has finished."
    return ""


def measure_title(measure: Measure, plan: Plan, finite_only: bool = False) -> str:
    title = {
        Measure.START_ERROR: "Error at the start",
        Measure.TABLE_ERROR: "Error against Q*",
        Measure.EARNED: f"Reward per {plan.horizon.axis}",
        Measure.POLICY_VALUE: "Final policy's value",
        Measure.RETURN: "Reward per episode",
    }[measure]
    return f"{title}, if finite" if finite_only else title


def bands_in_words(spread: bool) -> str:
    return "the middle 80% of runs" if spread else "95% intervals of the mean"
