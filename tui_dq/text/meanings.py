"""What each chart's vertical axis measures, in a few words that follow its title."""

from tui_dq.comparing.measures import Measure

CURVE_MEANINGS = {
    "start_value": "the highest Q at the start",
    "reward_per_step": "earned while learning",
    "return_per_episode": "an episode's total reward",
    "steps_per_episode": "how long an episode lasts",
    "wrong_first_action": "% of episodes that begin with one",
    "bias": "highest Q less the true value",
    "error": "distance from the true values",
}
LEAD_MEANING = "above 0 is better"
MEASURE_MEANINGS = {
    Measure.START_ERROR: "distance from its true value",
    Measure.TABLE_ERROR: CURVE_MEANINGS["error"],
    Measure.EARNED: "reward while learning",
    Measure.RETURN: "reward while learning",
    Measure.POLICY_VALUE: "what acting greedily earns",
}
