"""The names of curves and bands, as charts and tables show them."""

import numpy as np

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
CURVE_MEANINGS = {
    "start_value": "the highest Q at the start",
    "reward_per_step": "earned while learning",
    "return_per_episode": "an episode's total reward",
    "steps_per_episode": "how long an episode lasts",
    "wrong_first_action": "% of episodes that begin with one",
    "bias": "highest Q less the true value",
    "error": "distance from the true values",
}


def why_empty(curve: str, series: list[Series]) -> str:
    """What to show in place of a curve of episodes that has no points; otherwise nothing."""
    if curve in EPISODE_CURVES and all(np.isnan(each.y).all() for each in series):
        return "No episode has finished."
    return ""


def bands_in_words(spread: bool) -> str:
    return "the middle 80% of runs" if spread else "95% intervals of the mean"
