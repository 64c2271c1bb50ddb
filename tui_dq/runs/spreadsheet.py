"""Values as cells of a CSV file."""

import math


def as_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading quote, and NaN becomes an empty cell."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return "" if isinstance(value, float) and math.isnan(value) else value
