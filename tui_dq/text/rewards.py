"""A reward in a few characters."""

from tui_dq.level.schema import Reward, deviation, expected


def reward_in_brief(reward: Reward) -> str:
    """Its mean, and its standard deviation if it has any."""
    mean, spread = expected(reward), deviation(reward)
    text = f"{mean:+.3g}" if mean else "0"
    return f"{text}±{spread:.3g}" if spread > 0 else text
