"""Formats a mean with its 95% interval."""

import math

from tui_dq.comparing.statistics import ROUNDING, Estimate
from tui_dq.formatting import number


def to_margin(value: float, margin: float) -> str:
    """The value, with enough decimals to show the margin's first two digits."""
    if not 1e-6 < margin < 1e4 or abs(value) >= 1e7:
        return number(value)
    decimals = max(0, 1 - math.floor(math.log10(margin)))
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def with_margin(estimate: Estimate) -> str:
    margin = estimate.margin if estimate.margin > ROUNDING * abs(estimate.mean) else 0.0
    mean = to_margin(estimate.mean, margin)
    return f"{mean}±{to_margin(margin, margin)}" if margin > 0 else mean
