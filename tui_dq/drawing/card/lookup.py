"""The middle of an update's card: the rows at the next cell, and how the lookup comes from them."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from rich.segment import Segment

from tui_dq.drawing import figures as explanations
from tui_dq.drawing.card.rows import Columns, LabelledRow
from tui_dq.drawing.figures import figure
from tui_dq.drawing.styles import Role, Styles
from tui_dq.drawing.text import Block, Line, cut, first_fit, fit, width_of, wrapped
from tui_dq.learning.rows import Row
from tui_dq.runs.narration import Phase, how_chosen, weight
from tui_dq.runs.record import Record
from tui_dq.runs.row_names import name_of
from tui_dq.runs.selection import Kind, Selection, selection_of, working
from tui_dq.solver import Solution
from tui_dq.support.words import compact, number, place
from tui_dq.world.level.schema import OFFSETS

ROW_LINES = 3  # the actions' names, the row that selects and the row that evaluates
SHORT_NUMBER, NARROWEST_COLUMNS, MOST_TERMS = 5, 14, 4
SENTENCE_WIDTH = 44  # so that it does not run on into the next card's


def draw_lookup(
    record: Record, solution: Solution | None, width: int, styles: Styles, shown: Phase, is_asking: bool
) -> Block:
    """The rows up to the phase `shown`. With `is_asking`, they appear before their marks do."""
    if shown < Phase.SELECT and not is_asking:
        return []
    if record.lookup is None:
        return _ending(record, width, styles)
    selection = selection_of(record)
    cell = place(record.world.label(record.update.next))
    truth = [] if solution is None else [_true_row(selection, solution, cell, styles)]

    def laid_out(label: Callable[[str], str], as_text: Callable[[float], str]) -> _Table:
        rows = _rows(selection, styles, shown, label, as_text) + [
            replace(each, as_text=as_text) for each in truth
        ]
        label_width = min(max(width_of(row.label) for row in rows), width - NARROWEST_COLUMNS)
        return _Table(
            rows, label_width, Columns(selection.names, rows, selection.action, width - label_width)
        )

    # To show every action, the tables' names give way, and then the digits. A question needs all its digits.
    table = laid_out(str, number)
    if table.columns.hidden:
        table = laid_out(_without_tables, number)
    if table.columns.hidden and table.columns.might_all_fit and not is_asking:
        tight = laid_out(_without_tables, _short)
        table = tight if tight.columns.hidden < table.columns.hidden else table
    rows, label_width, columns = table

    share = f"{len(columns.widths)} of {len(selection.names)}"
    corners = (f"at {cell}, {share}", share) if columns.hidden else (f"at {cell}", cell, "")
    corner = first_fit(label_width, ([Segment(each, styles.dim)] for each in corners))
    bold = selection.action if shown >= Phase.SELECT and selection.kind is not Kind.MIX else None
    return [fit(corner, label_width, styles) + columns.names(styles, bold)] + [
        fit(row.label, label_width, styles) + columns.numbers(row, styles.text if index < 2 else styles.dim)
        for index, row in enumerate(rows if shown >= Phase.EVALUATE or is_asking else rows[:1])
    ]


class _Table(NamedTuple):
    rows: list[LabelledRow]
    label_width: int
    columns: Columns


def _ending(record: Record, width: int, styles: Styles) -> Block:
    """The sentence that replaces the rows when the episode ends. It names a tile's own action."""
    when, actions = "here", len(record.world.action_names(record.update.state))
    if record.action not in OFFSETS and actions > 1:
        when = f"after {cut(record.action, 16)}, one of this cell's {actions:,} actions"
    text = f"The episode ends {when}. With no next cell, the lookup is 0."
    return wrapped(text, min(width, SENTENCE_WIDTH), styles.dim)


def _rows(
    selection: Selection,
    styles: Styles,
    shown: Phase,
    label: Callable[[str], str],
    as_text: Callable[[float], str],
) -> list[LabelledRow]:
    """The row that selects and the row that evaluates. A mix's weights replace the row that they are from."""
    is_mix = selection.kind is Kind.MIX

    def marked(words: str, row: Row, role: Role, action: int | None) -> LabelledRow:
        is_marked = not is_mix and shown >= (Phase.SELECT if role is Role.SELECT else Phase.EVALUATE)
        marks = {action: (role.value, styles.chip[role])} if is_marked and action is not None else {}
        explain = partial(explanations.next_value, selection, row)
        return LabelledRow([Segment(label(words), styles.role[role])], row.at, marks, as_text, explain)

    selector, evaluator = name_of(selection.selector), name_of(selection.evaluator)
    if is_mix and shown >= Phase.SELECT:
        selecting = LabelledRow(
            [Segment(label(f"π from {selector}"), styles.role[Role.SELECT])],
            lambda each: selection.weights.get(each, 0),
            as_text=weight,
            explain=partial(explanations.next_weight, selection),
        )
    else:
        # a′ is chosen as an action is, and need not be the highest.
        words = f"a′ from {selector}" if selection.kind is Kind.NEXT_ACTION else f"{selector} selects"
        selecting = marked(words, selection.selector, Role.SELECT, selection.action)
    looked_up = next(iter(selection.looked_up), None)
    return [selecting, marked(f"{evaluator} evaluates", selection.evaluator, Role.EVALUATE, looked_up)]


def _true_row(selection: Selection, solution: Solution, cell: str, styles: Styles) -> LabelledRow:
    true_q = solution.q[selection.record.world.row(selection.record.update.next)]
    return LabelledRow(
        [Segment("true Q*", styles.dim)],
        true_q.item,
        explain=lambda each: explanations.true_value(true_q[each], selection.names[each], cell),
    )


def _without_tables(label: str) -> str:
    """`min(A,B) evaluates` becomes `min evaluates`."""
    return re.sub(r"\b(mean|min|mix|f)\([^()]*\)", r"\1", label)


def _short(value: float) -> str:
    """Fewer digits, but never without the leading zero or rounded to 0."""
    text = number(value)
    if len(text) <= SHORT_NUMBER or abs(value) <= 0.005:
        return text
    return f"{value:.2f}" if abs(value) < 1 else compact(value, SHORT_NUMBER)


def lookup_notes(selection: Selection, styles: Styles, shown: Phase) -> Iterator[list[Line]]:
    """Where the lookup is not simply a table's value of the highest action: notes, each in its wordings."""

    def said(*wordings: str) -> list[Line]:
        return [[Segment(each, styles.dim)] for each in wordings]

    evaluator, value = name_of(selection.evaluator), number(selection.value)
    if shown >= Phase.EVALUATE:
        if not selection.is_evaluated:
            yield said(f"the rule looked up {value} instead", f"{value} instead")
        elif selection.kind is Kind.MIX:
            yield _weighted_sums(selection, styles)
        elif worked := working(selection.evaluator, selection.action, number):
            short = working(selection.evaluator, selection.action, _short)
            yield said(f"{value} = {worked}", worked, short, short.replace(" ", ""))
    if selection.kind is Kind.NEXT_ACTION:
        yield said(
            f"a′ is {how_chosen(selection)}" if selection.tied == 1 else f"a′ from a tie of {selection.tied}"
        )
    elif selection.kind is Kind.OTHER:
        yield said(f"{selection.name} is not the highest", "not the highest")
    elif selection.kind is Kind.HIGHEST and selection.inputs and selection.passed_over is not None:
        name = selection.names[selection.passed_over]
        yield said(f"{evaluator} is highest for {name}", f"{evaluator} prefers {name}")


def _weighted_sums(selection: Selection, styles: Styles) -> list[Line]:
    wordings = [f"sum of π × {name_of(selection.evaluator)} = ", "sum = "]
    if len(selection.weights) <= MOST_TERMS:
        terms = (
            f"{weight(chance)}×{number(selection.evaluator.at(action))}"
            for action, chance in selection.weights.items()
        )
        wordings.insert(0, f"{' + '.join(terms)} = ")
    explain = partial(explanations.lookup, selection.record)
    value = figure(f"<{number(selection.value)}>", styles.chip[Role.EVALUATE], explain)
    return [[Segment(each, styles.dim), value] for each in wordings]
