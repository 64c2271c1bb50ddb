"""The middle of an update's card: the rows at the next cell, and how the lookup comes from them."""

import re
from functools import partial
from itertools import islice

from msgspec.structs import replace
from rich.cells import cell_len
from rich.segment import Segment

from tui_dq.drawing import figures as explanations
from tui_dq.drawing.card.rows import Columns, LabelledRow
from tui_dq.drawing.figures import figure
from tui_dq.drawing.styles import Role, Styles
from tui_dq.drawing.text import (
    Block,
    Line,
    cut,
    first_fit,
    fit,
    right,
    width_of,
    wrapped,
)
from tui_dq.learning.rows import COUNTS, PREVIOUS, VALUES, Row
from tui_dq.runs.narration import Phase, how_chosen, weight
from tui_dq.runs.record import Record
from tui_dq.runs.row_names import name_of
from tui_dq.runs.selection import Kind, Selection, selection_of, working
from tui_dq.solver import Solution
from tui_dq.support.words import compact, number, place
from tui_dq.world.level.schema import OFFSETS

ROW_LINES = 5
WIDTH_FOR_NEXT_CELL, FEW_ACTIONS = 52, 4  # Here the heading "next cell" fits beside all the actions.
INPUT_WORDS = {PREVIOUS: " previous", COUNTS: " updates"}


def draw_lookup(
    record: Record, solution: Solution | None, width: int, styles: Styles, shown: Phase, is_asking: bool
) -> Block:
    """The rows up to the phase `shown`. With `is_asking`, they appear before their marks do."""
    if shown < Phase.SELECT and not is_asking:
        return []
    if record.lookup is None:
        return _ending(record, width, styles)
    rows = LookupRows(selection_of(record), solution, width, styles, shown)
    return rows.draw(shows_values=shown >= Phase.EVALUATE or is_asking)


def _ending(record: Record, width: int, styles: Styles) -> Block:
    """The sentence that replaces the rows when the episode ends. It names a tile's own action."""
    when, actions = "here", len(record.world.action_names(record.update.state))
    if record.action not in OFFSETS and actions > 1:
        when = f"after {cut(record.action, 16)}, one of this cell's {actions:,} actions"
    text = f"The episode ends {when}. With no next cell to select at, the lookup is 0."
    return [[], *wrapped(text, width, styles.dim)]


class LookupRows:
    """The next cell's rows of values in aligned columns, with the selection and the lookup marked."""

    def __init__(
        self, selection: Selection, solution: Solution | None, width: int, styles: Styles, shown: Phase
    ) -> None:
        self.selection, self.solution, self.styles = selection, solution, styles
        self.width, self.shown = width, shown
        self._cell = place(selection.record.world.label(selection.record.update.next))

        is_roomy = width >= WIDTH_FOR_NEXT_CELL and len(selection.names) <= FEW_ACTIONS
        least = len(f"next cell {self._cell}") if is_roomy else 0

        def laid_out(is_short: bool) -> tuple[Columns, dict[str, LabelledRow], int]:
            rows = self._labelled(is_short)
            label_width = min(max(least, *(width_of(row.label) for row in rows.values())), width - 14)
            columns = Columns(selection.names, list(rows.values()), selection.action, width - label_width)
            return columns, rows, label_width

        # Use the short labels if the full ones take over half the card, or hide more actions.
        columns, rows, label_width = laid_out(is_short=False)
        if (is_long := label_width > width // 2) or (columns.hidden and columns.might_all_fit):
            short = laid_out(is_short=True)
            if is_long or short[0].hidden < columns.hidden:
                columns, rows, label_width = short
        self._columns, self._rows, self._label_width = columns, rows, label_width

    def draw(self, shows_values: bool) -> Block:
        selection, styles, has_selected = self.selection, self.styles, self.shown >= Phase.SELECT
        headings = [*(word + self._cell for word in ("next cell ", "next ", "at ", "")), "next"]
        at = first_fit(self._label_width, ([Segment(heading, styles.dim)] for heading in headings))
        bold = selection.action if has_selected and selection.kind is not Kind.MIX else None
        names = fit(at, self._label_width, styles) + self._columns.names(styles, bold)
        block = [names, *self._lines("input", "selector")]
        if selection.kind is Kind.MIX:
            block += self._lines("weights") if has_selected else [[]]
            block += self._lines("evaluator") if shows_values else []
            block.append(self._weighted_sum())
        else:
            block.append(self._link() if has_selected else [])
            block += self._lines("evaluator") if shows_values else []
        return block + self._lines("truth") if shows_values else block

    def draw_brief(self) -> Block:
        """The two rows that the lookup comes from."""
        if self.selection.kind is not Kind.MIX:
            return self._lines("selector", "evaluator")
        return self._lines("weights", "evaluator" if "evaluator" in self._rows else "selector")

    def _lines(self, *parts: str) -> Block:
        """Those of the named rows that this update has."""
        styles = self.styles
        return [
            fit(row.label, self._label_width, styles)
            + self._columns.numbers(row, styles.dim if part in ("input", "truth") else styles.text)
            for part in parts
            if (row := self._rows.get(part))
        ]

    def _labelled(self, is_short: bool) -> dict[str, LabelledRow]:
        selection, styles = self.selection, self.styles
        is_mix = selection.kind is Kind.MIX

        def marked(row: Row, role: Role, action: int | None) -> LabelledRow:
            is_marked = not is_mix and self.shown >= (Phase.SELECT if role is Role.SELECT else Phase.EVALUATE)
            marks = {action: (role.value, styles.chip[role])} if is_marked and action is not None else {}
            return LabelledRow(
                [Segment(_label(row, role, is_short), styles.role[role])],
                row.at,
                marks,
                explain=partial(explanations.next_value, selection, row),
            )

        rows = {
            "selector": marked(selection.selector, Role.SELECT, selection.action),
            "evaluator": marked(selection.evaluator, Role.EVALUATE, next(iter(selection.looked_up), None)),
        }
        if selection.kind is Kind.NEXT_ACTION:  # It is chosen as an action is, and need not be the highest.
            name = name_of(selection.selector)
            words = f"a′ from {name}" if len(name) == 1 or not is_short else f"a′: {name.partition('(')[0]}"
            rows["selector"] = replace(rows["selector"], label=[Segment(words, styles.role[Role.SELECT])])
        if is_mix:
            label = [Segment("π" if is_short else "π weights", styles.role[Role.SELECT])]
            rows["weights"] = LabelledRow(
                label,
                lambda each: selection.weights.get(each, 0),
                as_text=weight,
                explain=partial(explanations.next_weight, selection),
            )
            if selection.has_one_row:
                rows["selector"] = rows.pop("evaluator")
        elif row := next((row for row in selection.inputs if row.tables.kind != VALUES), None):
            word = "" if is_short else INPUT_WORDS.get(row.tables.kind, "")
            rows["input"] = LabelledRow(
                [Segment(name_of(row) + word, styles.dim)],
                row.at,
                explain=partial(explanations.next_value, selection, row),
            )
        # The actions' names and the working take a line each.
        if self.solution is not None and len(rows) + 2 < ROW_LINES:
            true_q = self.solution.q[selection.record.world.row(selection.record.update.next)]
            rows["truth"] = LabelledRow(
                [Segment("true Q*", styles.dim)],
                true_q.item,
                explain=lambda each: explanations.true_value(true_q[each], selection.names[each], self._cell),
            )
        return rows

    def _extents(self) -> list[str]:
        """Ways to say how many of the actions are shown, longest first."""
        if not self._columns.hidden:
            return [""]
        share = f"{len(self._columns.widths)} of {len(self.selection.names)}"
        return [f"({share} actions shown)", f"({share} shown)", share]

    def _weighted_sum(self) -> Line:
        selection, styles, extents = self.selection, self.styles, self._extents()
        if self.shown < Phase.EVALUATE:
            return [Segment(extents[0], styles.dim)]
        if not selection.is_evaluated:
            return self._worked(self._workings(), [*extents, ""])
        terms = " + ".join(
            f"{weight(chance)}×{number(selection.evaluator.at(action))}"
            for action, chance in islice(selection.weights.items(), self.width)
        )
        value = figure(
            f"<{number(selection.value)}>",
            styles.chip[Role.EVALUATE],
            partial(explanations.lookup, selection.record),
        )
        asides = [Segment(f"  {each}".rstrip(), styles.dim) for each in extents]
        wordings = (terms, f"sum of π × {name_of(selection.evaluator)}", "sum")
        return first_fit(
            self.width,
            (
                [Segment(f"{each} = ", styles.role[Role.EVALUATE]), value, aside]
                for each in wordings
                for aside in asides
            ),
        )

    def _link(self) -> Line:
        """The line from the selected action down to the lookup, with what else needs saying about the row."""
        styles, extents, notes = self.styles, self._extents(), self._notes()
        more = extents[-1]
        if self.shown >= Phase.EVALUATE and (workings := self._workings()):
            return self._worked(workings, [", ".join(filter(None, [more, *notes[-2:-1]])), more, ""])
        before = self._label_width + self._columns.middle(self.selection.action)
        leads = extents
        if not more and self.selection.kind is not Kind.NEXT_ACTION:
            leads = ["only looking ahead", "looking ahead"]
        # A tie has short wordings, so it can leave room for the lead.
        is_tie = "tie" in notes and self.selection.kind is Kind.HIGHEST
        rooms = before - len(leads[-1] if is_tie else more) - 3, self.width - before - 2
        note = next((each for each in notes if cell_len(each) <= max(rooms)), "")
        on_left, on_right = ("", note) if cell_len(note) <= rooms[1] else (note, "")
        room = before - 1 - (cell_len(on_left) + 2 if on_left else 0)
        lead = next((each for each in leads if len(each) <= room), more)
        link = Segment("▾" if self.shown >= Phase.EVALUATE else " ", styles.role[Role.EVALUATE])
        return [
            Segment(lead + right(f"{on_left} ", before - len(lead)), styles.dim),
            link,
            Segment(f" {on_right}", styles.dim),
        ]

    def _notes(self) -> list[str]:
        """Ways to say why this action was selected, longest first, unless it is simply the highest."""
        selection, tied = self.selection, self.selection.tied
        if selection.kind is Kind.NEXT_ACTION:
            how = how_chosen(selection)
            return [f"a′ is {how}" if tied == 1 else f"a′ from a tie of {tied}", f"a′ {how}", how.split()[-1]]
        if selection.kind is Kind.OTHER:
            return ["not the highest", "not highest", "not max"]
        is_repeated = selection.selector is selection.evaluator and self.shown >= Phase.EVALUATE
        evaluator = name_of(selection.evaluator)
        same = f"in {evaluator} itself" if len(evaluator) == 1 else "in that row"
        if tied > 1 and is_repeated:
            return [f"{same} (tie of {tied})", f"{same} (tie)", f"tie of {tied}", "tie"]
        if tied > 1:
            drawn = [f"tie of {tied}, drawn at random", f"tie of {tied}: drawn"]
            return [*(drawn if selection.draws_ties else []), f"tie of {tied}", "tie"]
        if selection.inputs and (other := selection.passed_over) is not None:
            name = selection.names[other]
            return [f"{evaluator} is highest for {name}", f"{evaluator} prefers {name}", f"not {name}"]
        return [same] if is_repeated else []

    def _worked(self, workings: list[str], asides: list[str]) -> Line:
        styles = self.styles
        lines = (
            [Segment(f"▾ {each}", styles.role[Role.EVALUATE]), Segment(f"  {aside}".rstrip(), styles.dim)]
            for aside in asides
            for each in workings
        )
        return first_fit(self.width, lines)

    def _workings(self) -> list[str]:
        """Ways to say how the lookup came about, if it is not simply one table's value of the action."""
        selection = self.selection
        if not selection.is_evaluated:
            return [f"the rule looked up {number(selection.value)} instead"]
        workings = [
            working(selection.evaluator, selection.action, text)
            for text in (number, partial(compact, width=5))
        ]
        return [*workings, workings[-1].replace(" ", "")] if workings[0] else []


def _label(row: Row, role: Role, is_short: bool) -> str:
    """Such as `min(A,B) evaluates`, or in short `min rates`. A formula cannot be cut, so it stands alone."""
    name = name_of(row)
    if not is_short:
        return f"{name} {'selects' if role is Role.SELECT else 'evaluates'}"
    if function := re.fullmatch(r"(mean|min|mix|f)\([^()]*\)", name):
        name = function[1]
    return name if len(name) > len("mean") else f"{name} {'picks' if role is Role.SELECT else 'rates'}"
