"""One learner's update, with every number filled in. It shows the record and computes no learning."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.segment import Segment

from tui_dq.drawing.lookup import ROW_LINES, LookupRows, draw_lookup
from tui_dq.drawing.styles import Role, Styles
from tui_dq.drawing.text import (
    Block,
    Line,
    badge,
    cut,
    first_fit,
    padded,
    ruled,
    space,
    width_of,
    wrapped,
)
from tui_dq.formatting import factor, number, place, short_count, signed
from tui_dq.runs.record import Record
from tui_dq.runs.selection import Kind, Selection
from tui_dq.solver import Solution
from tui_dq.text.lookups import how_chosen
from tui_dq.text.narration import Phase, choice, journey, sentence

CARD_WIDTH, CARD_HEIGHT = 39, 12
SENTENCE_LINES = 3


class Card:
    def __init__(
        self, record: Record, index: int, solution: Solution | None, width: int, styles: Styles
    ) -> None:
        self.record, self.index, self.solution, self.width, self.styles = (
            record,
            index,
            solution,
            width,
            styles,
        )

    def draw(
        self,
        phase: Phase | None,
        tosses: list[int],
        standing: Line,
        narrates: bool = True,
        is_asking: bool = False,
    ) -> Block:
        """The whole update, or in slow mode as far as `phase`. `standing` is shown if a line is left."""
        record, styles, shown = self.record, self.styles, Phase.WRITE if phase is None else phase
        title = self._title()
        cut_off = " cut off" if record.truncated else ""
        ending = first_fit(
            self.width - width_of(title) - 3,
            ([Segment(f"{word} {record.episode:,}{cut_off}")] for word in ("episode", "ep")),
        )
        block = [ruled(title, self.width, styles, ending[0].text), *self._move(), self._coin(shown, tosses)]
        block += padded(draw_lookup(record, self.solution, self.width, styles, shown, is_asking), ROW_LINES)
        last_row = len(block) - 1
        block.append(self._target() if shown >= Phase.EVALUATE else [])
        block += self._write() if shown == Phase.WRITE else [[], []]
        if phase is not None and narrates:
            step = Segment(f"{phase + 1}/{len(Phase)} {phase.name.lower()}", styles.key)
            words = wrapped(
                f"{step.text.replace(' ', '_')} {sentence(record, phase)}", self.width, styles.text
            )
            words[0] = [step, Segment(words[0][0].text[len(step.text) :], styles.text)]
            height = CARD_HEIGHT + SENTENCE_LINES - 1
            while len(block) + len(words) > height and not block[-1]:
                block.pop()
            if len(block) + len(words) > height:
                del block[last_row]
            return padded(block + words, height)
        if shown < Phase.WRITE:
            standing = []
        elif record.truncated:
            standing = [Segment("Step limit, no ending: still looks up.", styles.warning)]
            if len(block) == CARD_HEIGHT:
                del block[last_row]  # The move took two lines.
        return padded([*block, standing], CARD_HEIGHT)

    def draw_brief(self) -> Block:
        """The update in half the lines, for when many learners share a small screen."""
        record, styles, update = self.record, self.styles, self.record.update
        looked: Block = [[Segment("The episode ends: the lookup is 0.", styles.dim)], []]
        next_action = ""
        if record.lookup:
            selection = Selection(record)
            looked = LookupRows(selection, self.solution, self.width, styles, Phase.WRITE).draw_brief()
            next_action = f"a′ {how_chosen(selection)}" if selection.kind is Kind.NEXT_ACTION else ""
        names = record.learner.table_names
        coin = f"coin ({names[record.coin]})" if len(names) > 1 else "no coin"
        written = [
            Segment(f"{record.updated} ", styles.role[Role.WRITE]),
            Segment(f"{number(update.old, 3)} → ", styles.text),
            Segment(f"{{{number(update.new, 3)}}}", styles.chip[Role.WRITE]),
            Segment(f"  {coin}", styles.dim),
        ]
        return [
            ruled(self._title(), self.width, styles, "cut off" if record.truncated else next_action),
            self._move()[0],
            *looked,
            self._target(),
            written,
        ]

    def _title(self) -> Line:
        name = Segment(f" {self.record.learner.title}", self.styles.learner(self.index, bold=True))
        return [badge(self.index, self.styles), name]

    def _move(self) -> Block:
        record = self.record
        text = f"{place(record.state)} {choice(record)}: {journey(record)}"
        terse = text.replace("greedy tie:", "tie:").replace(" → ", "→")
        first, *rest = wrapped(text if cell_len(text) <= self.width else terse, self.width, self.styles.text)
        return (
            [first, [Segment(" ".join(line[0].text for line in rest), self.styles.text)]] if rest else [first]
        )

    def _coin(self, shown: Phase, tosses: list[int]) -> Line:
        record, styles = self.record, self.styles
        reward = [Segment("r = ", styles.dim), Segment(signed(record.reward), styles.bold), space(2, styles)]
        names = record.learner.table_names
        if shown < Phase.COIN:
            return reward
        if len(names) == 1:
            return [*reward, Segment("one table, no coin", styles.dim)]
        coin = [
            *reward,
            Segment("coin ", styles.dim),
            Segment(f"({names[record.coin]})", styles.chip[Role.WRITE]),
        ]
        counts = [short_count(count) for count in tosses]
        wordings = [
            " ".join(f"{name} {count}" for name, count in zip(names, counts, strict=False)),
            ":".join(counts),
            "",
        ]
        if record.is_coin_forced or not tosses:
            wordings = ["forced" if record.is_coin_forced else ""]
        elif len(names) == 2:
            wordings[:1] = [
                f"{heads} {counts[0]} {tails} {counts[1]}"
                for heads, tails in (("heads", "tails"), ("H", "T"))
            ]
        return first_fit(self.width, ([*coin, Segment(f" {wording}", styles.dim)] for wording in wordings))

    def _target(self) -> Line:
        record, styles = self.record, self.styles

        def wordings() -> Iterator[Line]:
            for label, gap in (("target = ", " "), ("target ", " "), ("target ", ""), ("", "")):
                yield [
                    Segment(label, styles.dim),
                    Segment(
                        f"{number(record.reward)} + {factor(record.learner.gamma)}{gap}×{gap}", styles.text
                    ),
                    Segment(number(record.looked_up), styles.role[Role.EVALUATE]),
                    Segment(f"{gap}={gap}", styles.text),
                    Segment(number(record.update.target), styles.bold),
                ]

        return first_fit(self.width, wordings())

    def _write(self) -> Block:
        record, styles, update = self.record, self.styles, self.record.update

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
                    Segment(f"{record.updated} ← " if gap else f"{record.updated}←", styles.role[Role.WRITE]),
                    Segment(formula, styles.text),
                ]
            yield [Segment(formula.replace(" ", ""), styles.text)]

        result = [
            Segment("  = ", styles.text),
            Segment(f"{{{number(update.new, 3)}}}", styles.chip[Role.WRITE]),
        ]
        own = number(record.own_max_new, 3)
        asides = [f"  its own max would write {own}", f"  own max writes {own}", f" own max {own}"]
        if record.lookup is None or (record.learner.tables == 1 and own == number(update.new, 3)):
            asides = [cut(f"  for {record.action} at {place(record.state)}", self.width - width_of(result))]
        return [
            first_fit(self.width, sums()),
            first_fit(self.width, ([*result, Segment(aside, styles.dim)] for aside in asides)),
        ]
