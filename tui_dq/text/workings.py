"""How a value in a rule's row comes from the tables' own."""

from collections.abc import Callable

from tui_dq.learning.rows import Arithmetic, Blend, Mean, Minimum, Others, Row, value_of
from tui_dq.runs.row_names import SIGNS


def working(row: Row, action: int, as_text: Callable[[float], str]) -> str:
    """Such as `min(1.50, 2.40)`. It is empty where the value is simply one table's."""
    match row:
        case Blend():
            first, second = as_text(row.first.at(action)), as_text(row.second.at(action))
            return f"{row.share:.2f} × {first} + {1 - row.share:.2f} × {second}"
        case Arithmetic():
            left, right = (as_text(value_of(each, action)) for each in (row.left, row.right))
            return f"{left} {SIGNS[row.operation]} {right}"
        case Mean() | Minimum() | Others():
            left_out = row.without if isinstance(row, Others) else None
            tables = [table for table in range(row.tables.count) if table != left_out]
            values = ", ".join(as_text(row.tables.value(table, action)) for table in tables)
            return f"{'min' if isinstance(row, Minimum) else 'mean'}({values})" if len(tables) > 1 else ""
    return ""
