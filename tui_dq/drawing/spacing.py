"""Margins, and the arithmetic of scrolling."""

MARGIN = 1  # columns, at each side of the playground


def clamp(value: int, lowest: int, highest: int) -> int:
    """`lowest` wins if the two cross, as they do for the places in an empty list."""
    return max(lowest, min(value, highest))


def first_around(middle: int, shown: int, count: int) -> int:
    """Where a window on `shown` of `count` things begins, to centre `middle` as nearly as it can."""
    return clamp(middle - shown // 2, 0, count - shown)
