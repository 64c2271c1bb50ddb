"""One learner's update, with every number filled in. It shows the record and computes no learning."""

from collections.abc import Iterator
from functools import partial

from rich.cells import cell_len
from rich.segment import Segment

from tui_dq.app.drawing.ink import Ink, Role
from tui_dq.app.drawing.rows import Columns, LabelledRow
from tui_dq.app.drawing.text import (
    Block,
    Line,
    badge,
    cut,
    first_fit,
    fit,
    padded,
    ruled,
    space,
    width_of,
    wrapped,
)
from tui_dq.learning.rows import Lookup, Row
from tui_dq.runs.narration import Phase, choice, journey, sentence
from tui_dq.runs.numbers import compact, factor, number, place, signed, tally
from tui_dq.runs.record import Record, ties
from tui_dq.solver import Solution

CARD_WIDTH, CARD_HEIGHT = 39, 12
SENTENCE_LINES = 3
ROW_LINES = 5


class Card:
    def __init__(self, record: Record, index: int, solution: Solution | None, width: int, ink: Ink) -> None:
        self.record, self.index, self.solution, self.width, self.ink = record, index, solution, width, ink

    def draw(
        self,
        phase: Phase | None,
        tosses: list[int],
        standing: Line,
        narrates: bool = True,
        is_asking: bool = False,
    ) -> Block:
        """The whole update, or in slow mode as far as `phase`. `standing` is shown if a line is left."""
        record, ink, shown = self.record, self.ink, Phase.WRITE if phase is None else phase
        title = [
            badge(self.index, ink),
            Segment(f" {record.learner.title}", ink.learner(self.index, bold=True)),
        ]
        cut_off = " cut off" * record.truncated
        ending = first_fit(
            self.width - width_of(title) - 3,
            ([Segment(f"{word} {record.episode:,}{cut_off}")] for word in ("episode", "ep")),
        )
        block = [ruled(title, self.width, ink, ending[0].text), *self._move(), self._coin(shown, tosses)]
        block += padded(self._rows(shown, is_asking), ROW_LINES)
        block.append(self._target() if shown >= Phase.EVALUATE else [])
        block += self._write() if shown == Phase.WRITE else [[], []]
        if phase is not None and narrates:
            step = Segment(f"{phase + 1}/{len(Phase)} {phase.name.lower()}", ink.key)
            words = wrapped(f"{step.text.replace(' ', '_')} {sentence(record, phase)}", self.width, ink.text)
            words[0] = [step, Segment(words[0][0].text[len(step.text) :], ink.text)]
            return padded(block + words, CARD_HEIGHT + SENTENCE_LINES - 1)
        if shown < Phase.WRITE:
            standing = []
        elif record.truncated:
            standing = [Segment("Step limit, no ending: still looks up.", ink.warning)]
            if len(block) == CARD_HEIGHT:
                del block[-6]  # The move took two lines, so the link gives way.
        return padded([*block, standing], CARD_HEIGHT)

    def draw_brief(self) -> Block:
        """The update in half the lines, for when many learners share a small screen."""
        record, ink, update = self.record, self.ink, self.record.update
        title = [
            badge(self.index, ink),
            Segment(f" {record.learner.title}", ink.learner(self.index, bold=True)),
        ]
        rows = self._rows(Phase.WRITE)
        looked = (
            [rows[1], rows[3]]
            if record.lookup
            else [[Segment("The episode ends: the lookup is 0.", ink.dim)], []]
        )
        written = [
            Segment(f"{record.updated} ", ink.role[Role.WRITE]),
            Segment(f"{number(update.old, 3)} → ", ink.text),
            Segment(f"{{{number(update.new, 3)}}}", ink.chip[Role.WRITE]),
        ]
        return [
            ruled(title, self.width, ink, "cut off" * record.truncated),
            self._move()[0],
            *looked,
            self._target(),
            written,
        ]

    def _move(self) -> Block:
        record = self.record
        text = f"{place(record.state)} {choice(record)}: {journey(record)}"
        terse = text.replace("greedy tie:", "tie:").replace(" → ", "→")
        first, *rest = wrapped(text if cell_len(text) <= self.width else terse, self.width, self.ink.text)
        return [first, [Segment(" ".join(line[0].text for line in rest), self.ink.text)]] if rest else [first]

    def _coin(self, shown: Phase, tosses: list[int]) -> Line:
        record, ink = self.record, self.ink
        reward = [Segment("r = ", ink.dim), Segment(signed(record.move.reward), ink.bold), space(2, ink)]
        names = record.learner.table_names
        if shown < Phase.COIN:
            return reward
        if len(names) == 1:
            return [*reward, Segment("one table, no coin", ink.dim)]
        coin = [*reward, Segment("coin ", ink.dim), Segment(f"({names[record.coin]})", ink.chip[Role.WRITE])]
        counts = [tally(count) for count in tosses]
        wordings = [
            " ".join(f"{name} {count}" for name, count in zip(names, counts, strict=False)),
            ":".join(counts),
            "",
        ]
        if record.is_coin_forced or not tosses:
            wordings = ["forced" * record.is_coin_forced]
        elif len(names) == 2:
            wordings[:1] = [
                f"{heads} {counts[0]} {tails} {counts[1]}"
                for heads, tails in (("heads", "tails"), ("H", "T"))
            ]
        return first_fit(self.width, ([*coin, Segment(f" {wording}", ink.dim)] for wording in wordings))

    def _rows(self, shown: Phase, is_asking: bool = False) -> Block:
        record, ink = self.record, self.ink
        if shown < Phase.SELECT and not is_asking:
            return []
        if record.lookup is None or record.next is None:
            text = "The episode ends here. With no next cell there is nothing to select, and the lookup is 0."
            return [[], *wrapped(text, self.width, ink.dim)]
        lookup, names = record.lookup, record.world.action_names(record.move.next)
        layouts = []
        for words in (("selects", "evaluates"), ("sel.", "eval.")):
            rows = self._labelled(lookup, words, shown)
            label_width = min(max(width_of(row.label) for row in rows), self.width - 14)
            layouts.append(
                (Columns(names, rows, lookup.selected, self.width - label_width), rows, label_width)
            )
        # The full words, unless the short ones let a few actions all show.
        is_cramped = layouts[0][0].is_cramped and not layouts[1][0].hidden
        columns, rows, label_width = layouts[1 if is_cramped or layouts[0][2] > self.width // 2 else 0]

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

    def _labelled(self, lookup: Lookup, words: tuple[str, str], shown: Phase) -> list[LabelledRow]:
        ink = self.ink

        def marked(row: Row, word: str, role: Role) -> LabelledRow:
            name = row.name.partition("(")[0] if word.endswith(".") else row.name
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
            true_q = self.solution.q[self.record.world.row(self.record.move.next)]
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
            lookup.evaluator.working(lookup.selected, text) for text in (number, partial(compact, width=5))
        ]
        return [*workings, workings[-1].replace(" ", "")] if workings[0] else []

    def _target(self) -> Line:
        record, ink = self.record, self.ink

        def wordings() -> Iterator[Line]:
            for label, gap in (("target = ", " "), ("target ", " "), ("target ", ""), ("", "")):
                yield [
                    Segment(label, ink.dim),
                    Segment(
                        f"{number(record.move.reward)} + {factor(record.learner.gamma)}{gap}×{gap}", ink.text
                    ),
                    Segment(number(record.looked_up), ink.role[Role.EVALUATE]),
                    Segment(f"{gap}={gap}", ink.text),
                    Segment(number(record.update.target), ink.bold),
                ]

        return first_fit(self.width, wordings())

    def _write(self) -> Block:
        record, ink, update = self.record, self.ink, self.record.update

        def sums() -> Iterator[Line]:
            for decimals, gap, brackets in (
                (3, " ", update.old < 0),
                (3, " ", False),
                (3, "", False),
                (2, "", False),
            ):
                old, target = number(update.old, decimals), number(update.target)
                formula = (
                    f"{old} + {factor(update.alpha)}{gap}×{gap}({target} − {f'({old})' if brackets else old})"
                )
                yield [
                    Segment(f"{record.updated} ← " if gap else f"{record.updated}←", ink.role[Role.WRITE]),
                    Segment(formula, ink.text),
                ]
            yield [Segment(formula.replace(" ", ""), ink.text)]

        result = [Segment("  = ", ink.text), Segment(f"{{{number(update.new, 3)}}}", ink.chip[Role.WRITE])]
        own = number(record.own_max_new, 3)
        asides = [f"  its own max would write {own}", f"  own max writes {own}", f" own max {own}"]
        if record.lookup is None or record.learner.tables == 1:
            asides = [cut(f"  for {record.action} at {place(record.state)}", self.width - width_of(result))]
        return [
            first_fit(self.width, sums()),
            first_fit(self.width, ([*result, Segment(aside, ink.dim)] for aside in asides)),
        ]
