"""What a rule's rows are called, in `trace` and on screen: B, min(A,B), Q−2(Q−P)."""

from typing import Any

from tui_dq.learning import rows
from tui_dq.learning.learner import table_names
from tui_dq.learning.rows import (
    Arithmetic,
    Blend,
    Mean,
    Minimum,
    Negated,
    Others,
    Row,
    SquareRoot,
    Table,
)

SIGNS = {rows.ADD: "+", rows.SUBTRACT: "−", rows.MULTIPLY: "×", rows.DIVIDE: "/"}
LONGEST_FORMULA = 12


def sources_of(row: Row) -> str:
    """The letters of the tables whose values at the next state the row is made from."""
    names = table_names(row.tables.count)
    match row:
        case Blend():
            return "".join(dict.fromkeys(sources_of(row.first) + sources_of(row.second)))
        case Arithmetic():
            operands = (each for each in (row.left, row.right) if isinstance(each, Row))
            return "".join(sorted({name for each in operands for name in sources_of(each)}))
        case Negated() | SquareRoot():
            return sources_of(row.row)
    return _tables_in(row, names) if row.tables.kind == rows.VALUES else ""


def name_of(row: Row) -> str:
    names = table_names(row.tables.count)
    match row:
        case Table() | Mean() | Minimum() | Others():
            plain = _combined("min" if isinstance(row, Minimum) else "mean", _tables_in(row, names))
            return _of_kind(plain, row.tables.kind)
        case Blend() if sources_of(row):
            return _combined("mix", sources_of(row))
        case SquareRoot():
            return f"√{_operand(row.row, in_brackets=True)}"
        case Arithmetic() | Negated():
            if len(formula := _formula(row)) <= LONGEST_FORMULA and "f(" not in formula:
                return formula
    sources = sources_of(row) or names
    return f"f({sources})" if len(sources) == 1 else _combined("f", sources)


def _tables_in(row: Row, names: str) -> str:
    if isinstance(row, Table):
        return names[row.index]
    return names.replace(names[row.without], "") if isinstance(row, Others) else names


def _combined(how: str, names: str) -> str:
    """Such as B, min(A,B), mean(ABDE), or with many tables mean(12)."""
    if len(names) == 1:
        return names
    return f"{how}({','.join(names) if len(names) == 2 else names if len(names) <= 5 else len(names)})"


def _of_kind(name: str, kind: int) -> str:
    return {
        rows.VALUES: name,
        rows.VALUES_HERE: f"{name} here",
        rows.PREVIOUS: "P" if name == "Q" else f"P({name})",
        rows.COUNTS: "n" if name == "Q" else f"n({name})",
        rows.COUNTS_HERE: "n here" if name == "Q" else f"n({name}) here",
    }[kind]


def _formula(row: Arithmetic | Negated) -> str:
    if isinstance(row, Negated):
        return f"−{_operand(row.row, in_brackets=True)}"
    is_product = row.operation in (rows.MULTIPLY, rows.DIVIDE)
    left = _operand(row.left, is_product and _is_sum(row.left))
    right = _operand(
        row.right, row.operation == rows.DIVIDE or (row.operation != rows.ADD and _is_sum(row.right))
    )
    is_multiple = (
        row.operation == rows.MULTIPLY and not hasattr(row.left, "__len__") and not right[0].isdigit()
    )
    return left + right if is_multiple and right[0] != "−" else f"{left}{SIGNS[row.operation]}{right}"


def _is_sum(operand: Any) -> bool:
    return isinstance(operand, Arithmetic) and operand.operation in (rows.ADD, rows.SUBTRACT)


def _operand(operand: Any, in_brackets: bool) -> str:
    if isinstance(operand, Arithmetic | Negated):
        return f"({_formula(operand)})" if in_brackets else _formula(operand)
    if isinstance(operand, Row):
        return name_of(operand)
    return f"{operand:.3g}"
