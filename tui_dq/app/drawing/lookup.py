"""The middle of an update's card: the selecting row, the link into the evaluating row, and the truth."""

from functools import partial

from rich.segment import Segment

from tui_dq.app.drawing.ink import Ink, Role
from tui_dq.app.drawing.rows import Columns, LabelledRow
from tui_dq.app.drawing.text import (
    Block,
    Line,
    first_fit,
    fit,
    width_of,
    wrapped,
)
from tui_dq.formatting import compact, number, place
from tui_dq.learning.rows import Lookup, Row
from tui_dq.runs.record import Record, ties
from tui_dq.runs.row_names import name_of
from tui_dq.solver import Solution
from tui_dq.text.narration import Phase
from tui_dq.text.workings import working


class LookupRows:
    def __init__(self, record: Record, solution: Solution | None, width: int, ink: Ink) -> None:
        self.record, self.solution, self.width, self.ink = record, solution, width, ink

    def draw(self, shown: Phase, is_asking: bool = False) -> Block:
        record, ink = self.record, self.ink
        if shown < Phase.SELECT and not is_asking:
            return []
        if record.lookup is None or record.next is None:
            text = "The episode ends here. With no next cell there is nothing to select, and the lookup is 0."
            return [[], *wrapped(text, self.width, ink.dim)]
        lookup, names = record.lookup, record.world.action_names(record.update.next)

        def laid_out(*words: str) -> tuple[Columns, list[LabelledRow], int]:
            rows = self._labelled(lookup, words, shown)
            label_width = min(max(width_of(row.label) for row in rows), self.width - 14)
            return Columns(names, rows, lookup.selected, self.width - label_width), rows, label_width

        # The full words, unless they take half the card, or the short ones let a few actions all show.
        columns, rows, label_width = laid_out("selects", "evaluates")
        if (is_long := label_width > self.width // 2) or (columns.is_cramped and columns.might_all_fit):
            short = laid_out("sel.", "eval.")
            if is_long or not short[0].hidden:
                columns, rows, label_width = short

        def line(label: Line, rest: Line) -> Line:
            return fit(label, label_width, ink) + rest

        at = first_fit(label_width, ([Segment(word + place(record.next), ink.dim)] for word in ("at ", "")))
        selecting, evaluating, *truth = rows
        block = [
            line(at, columns.names(ink, lookup.selected if shown >= Phase.SELECT else None)),
            line(selecting.label, columns.numbers(selecting, ink.text)),
            self._link(columns, label_width, lookup, shown) if shown >= Phase.SELECT else [],
        ]
        if shown >= Phase.EVALUATE or is_asking:
            block.append(line(evaluating.label, columns.numbers(evaluating, ink.text)))
            block += [line(row.label, columns.numbers(row, ink.dim)) for row in truth]
        return block

    def _labelled(self, lookup: Lookup, words: tuple[str, ...], shown: Phase) -> list[LabelledRow]:
        ink = self.ink

        def marked(row: Row, word: str, role: Role) -> LabelledRow:
            name = name_of(row).partition("(")[0] if word.endswith(".") else name_of(row)
            label = [Segment(f"{name} {word}", ink.role[role])]
            action = lookup.selected if role is Role.SELECT else self.record.looked_up_action
            if shown < (Phase.SELECT if role is Role.SELECT else Phase.EVALUATE):
                action = None
            return LabelledRow(
                label, row.at, {} if action is None else {action: (role.value, ink.chip[role])}
            )

        rows = [
            marked(lookup.selector, words[0], Role.SELECT),
            marked(lookup.evaluator, words[1], Role.EVALUATE),
        ]
        if self.solution is not None:
            true_q = self.solution.q[self.record.world.row(self.record.update.next)]
            rows.append(LabelledRow([Segment("true Q*", ink.dim)], true_q.item))
        return rows

    def _link(self, columns: Columns, label_width: int, lookup: Lookup, shown: Phase) -> Line:
        """The line from the argmax down to the lookup, with what else needs saying about the row."""
        ink = self.ink
        before = label_width + columns.middle(lookup.selected)
        more = f"+{columns.hidden} more" if columns.hidden else ""
        tied = ties(lookup.selector, lookup.selected)
        if shown >= Phase.EVALUATE and (workings := self._workings(lookup)):
            asides = (", ".join(filter(None, [more, f"tie of {tied}" * (tied > 1)])), more, "")
            lines = (
                [Segment(f"▾ {each}", ink.role[Role.EVALUATE]), Segment(f"  {aside}".rstrip(), ink.dim)]
                for aside in asides
                for each in workings
            )
            return first_fit(self.width, lines)
        rooms = before - len(more) - 2, self.width - before - 2
        wordings = (f"tie of {tied}, drawn at random", f"tie of {tied}: drawn", f"tie of {tied}", "tie")
        tie = next((each for each in wordings if len(each) <= max(rooms)), "") if tied > 1 else ""
        on_left, on_right = ("", tie) if len(tie) <= rooms[1] else (tie, "")
        link = Segment("▾" if shown >= Phase.EVALUATE else " ", ink.role[Role.EVALUATE])
        return [
            Segment(more + f"{on_left} ".rjust(before - len(more)), ink.dim),
            link,
            Segment(f" {on_right}", ink.dim),
        ]

    def _workings(self, lookup: Lookup) -> list[str]:
        """Ways to say how the lookup came about, if it is not simply one table's value of the argmax."""
        if self.record.looked_up_action != lookup.selected:
            return [f"the rule looked up {number(lookup.value)} instead"]
        workings = [
            working(lookup.evaluator, lookup.selected, text) for text in (number, partial(compact, width=5))
        ]
        return [*workings, workings[-1].replace(" ", "")] if workings[0] else []
