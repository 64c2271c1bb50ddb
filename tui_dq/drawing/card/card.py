"""One learner's update, with every number filled in. It shows the record and computes no learning."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec import Struct
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing import figures as explanations
from tui_dq.drawing.ascii import ASSIGN, is_ascii_output
from tui_dq.drawing.card.lookup import ROW_LINES, draw_lookup, lookup_notes
from tui_dq.drawing.figures import figure
from tui_dq.drawing.styles import Role, Styles
from tui_dq.drawing.text import Block, Line, cut, first_fit, fit, padded, ruled, space, width_of, wrapped
from tui_dq.runs.narration import Phase, journey, sentence
from tui_dq.runs.record import Record
from tui_dq.runs.row_names import name_of
from tui_dq.runs.selection import Kind, Selection, selection_of
from tui_dq.solver import Solution
from tui_dq.support.words import factor, number, place, signed

CARD_WIDTH, CARD_HEIGHT, CARD_GAP = 38, 9, 2
WIDE_CARD = 48  # A narrower card has the action's reason in its heading, and two lines for the write.
SENTENCE_LINES = 2  # A longer sentence comes before the write, and takes its empty lines too.
STANDING_LINES = 2
MOST_COIN_FACES = 4


class CardForm(Struct, frozen=True):
    """What a card has besides its nine lines, and so how tall it is."""

    has_truth: bool = False  # the next cell's Q*
    has_symbols: bool = False  # each formula in symbols above its numbers
    has_standing: bool = False  # how the learner is doing
    is_roomy: bool = False  # a blank line above and below the next cell's rows
    narrates: bool = False  # slow mode's sentence, which takes the place of the standing

    @property
    def height(self) -> int:
        below = SENTENCE_LINES if self.narrates else STANDING_LINES * self.has_standing
        return CARD_HEIGHT + self.has_truth + 2 * self.has_symbols + 2 * self.is_roomy + below


PLAIN_FORM = CardForm()
FULL_FORM = CardForm(has_truth=True, has_symbols=True, has_standing=True)


class Card:
    def __init__(
        self,
        record: Record,
        index: int,
        solution: Solution | None,
        width: int,
        styles: Styles,
        name: str = "",
        mentions_coin: bool = True,
    ) -> None:
        """`index` gives the learner its colour, and `name` replaces its title."""
        self.record, self.solution, self.width, self.styles = record, solution, width, styles
        self._mentions_coin = mentions_coin
        self.title = [Segment(cut(name or record.learner.title, width - 2), styles.learner(index, bold=True))]

    def draw(
        self,
        phase: Phase | None,
        tosses: list[int],
        standing: Sequence[Line] = (),
        form: CardForm = PLAIN_FORM,
        is_asking: bool = False,
    ) -> Block:
        """The whole update, or in slow mode as far as `phase`.

        With `is_asking`, the card shows the numbers that the user needs to predict the rest.
        """
        record, styles, shown = self.record, self.styles, Phase.WRITE if phase is None else phase
        gap: Block = [[]] if form.is_roomy else []
        rows = draw_lookup(
            record, self.solution if form.has_truth else None, self.width, styles, shown, is_asking
        )
        block = [*self._heading_and_move(), self._coin(tosses) if shown >= Phase.COIN else [], *gap]
        block += padded(rows, ROW_LINES + form.has_truth) + gap
        if shown >= Phase.EVALUATE:
            block += [_target_in_symbols(record, self.width, styles)] if form.has_symbols else []
            block.append(self._target())
        if shown == Phase.WRITE:
            block += [_write_in_symbols(record, styles)] if form.has_symbols else []
            block += self._write()
        else:
            block += [self._givens()] if is_asking else []
            block += [] if form.narrates else [self._note(shown, self.width)]
        if phase is not None and form.narrates:
            words = narrated(record, phase, self.width, styles)
            top = form.height - max(len(words), SENTENCE_LINES)
            block = padded(block, max(top, len(block))) + words
        elif shown == Phase.WRITE:
            block += standing
        return padded(block, form.height)

    def _figure(self, text: str, explain: Callable[[Record], str], style: Style | None = None) -> Segment:
        return figure(text, style or self.styles.text, partial(explain, self.record))

    def _apart(self, left: Line, right: Line) -> Line:
        """One part at each edge of the card. The left one is cut if both do not fit."""
        return [*fit(left, self.width - width_of(right) - 1, self.styles), space(1, self.styles), *right]

    def _heading_and_move(self) -> Block:
        record, styles = self.record, self.styles
        paid = self._figure(signed(record.reward), explanations.reward, styles.bold)
        reward, moved = [Segment("reward ", styles.dim), paid], f"{place(record.state)} {journey(record)}"
        # A long move leaves out where it led, which heads the rows below.
        moves = [[Segment(each, styles.text)] for each in (moved, moved.rpartition(" → ")[0])]
        corner = record.choice
        if self.width >= WIDE_CARD:
            corner = f"episode {record.episode:,}"
            moves = [[*each, Segment(f", {record.choice}", styles.dim)] for each in moves] + moves
        move = first_fit(self.width - width_of(reward) - 1, moves)
        ending = "cut off" if record.truncated else corner
        return [ruled(self.title, self.width, styles, ending), self._apart(move, reward)]

    def _coin(self, tosses: list[int]) -> Line:
        record, styles, names = self.record, self.styles, self.record.learner.table_names
        if not self._mentions_coin:
            return []
        if len(names) == 1:
            return [Segment("no coin: one table", styles.dim)]
        line = [Segment("forced coin" if record.is_coin_forced else "coin", styles.dim)]
        said = self._figure(f"● {names[record.coin]}", partial(explanations.coin, tosses=tosses), styles.bold)
        if len(names) > (2 if record.is_coin_forced else MOST_COIN_FACES):
            line += [space(3, styles), said, Segment(f" of {len(names)}", styles.dim)]
        else:
            for index, name in enumerate(names):
                line += [space(3, styles), said if index == record.coin else Segment(f"○ {name}", styles.dim)]
        return self._apart(line, [Segment(f"{record.updated} learns", styles.role[Role.WRITE])])

    def _givens(self) -> Line:
        """The numbers that the rest of the update needs, beyond the reward and the rows."""
        record, styles = self.record, self.styles

        def wording(old_label: str, equals: str) -> Line:
            return [
                Segment(f"{old_label}{equals}", styles.dim),
                self._figure(number(record.old, 3), explanations.old_value),
                Segment(f"  α{equals}", styles.dim),
                self._figure(factor(record.update.alpha), explanations.step_size),
                Segment(f"  γ{equals}", styles.dim),
                self._figure(factor(record.learner.gamma), explanations.discount),
            ]

        forms = ((f"old {self._entry()}", " = "), ("old", " = "), ("old", "="))
        return first_fit(self.width, (wording(*each) for each in forms))

    def _entry(self) -> str:
        return f"{self.record.updated}{place(self.record.state)} {self.record.action}"

    def _target(self) -> Line:
        record, styles = self.record, self.styles
        result = [
            Segment("= ", styles.dim),
            self._figure(number(record.target), explanations.target, styles.bold),
        ]

        def worked(label: str, gap: str) -> Line:
            return [
                Segment(label, styles.dim),
                self._figure(number(record.reward), explanations.reward),
                Segment(f"{gap}+{gap}", styles.text),
                self._figure(factor(record.learner.gamma), explanations.discount),
                Segment(f"{gap}×{gap}", styles.text),
                self._figure(number(record.looked_up), explanations.lookup, styles.role[Role.EVALUATE]),
            ]

        forms = (("target = ", " "), ("target ", " "), ("target ", ""), ("", ""))
        sums = (worked(*each) for each in forms)
        return self._apart(first_fit(self.width - width_of(result) - 1, sums), result)

    def _write(self) -> Block:
        """The sum and its result, then a note. A result that does not fit starts the note's line."""
        record, styles = self.record, self.styles
        new = self._figure(f"{{{_entry_value(record.new)}}}", explanations.new_value, styles.chip[Role.WRITE])
        result = [Segment("= ", styles.dim), new]

        def worked(entry: str, old: str, gap: str = " ") -> Line:
            return [
                Segment(_assigning(entry), styles.role[Role.WRITE]),
                self._figure(old, explanations.old_value),
                Segment(f"{gap}+{gap}", styles.text),
                self._figure(factor(record.update.alpha), explanations.step_size),
                Segment(f"{gap}×{gap}(", styles.text),
                self._figure(number(record.target), explanations.target),
                Segment(f"{gap}−{gap}({old}))" if record.old < 0 else f"{gap}−{gap}{old})", styles.text),
            ]

        old, table = _entry_value(record.old), record.updated
        if self.width >= WIDE_CARD:
            room = self.width - width_of(result) - 1
            line = first_fit(room, (worked(entry, old) for entry in (self._entry(), table)))
            if width_of(line) <= room:
                return [self._apart(line, result), self._note(Phase.WRITE, self.width)]
        forms = ((old, " "), (number(record.old), " "), (number(record.old), ""))
        line = first_fit(self.width, (worked(table, *each) for each in forms))
        result = [space(2, styles), *result]
        return [line, self._apart(result, self._note(Phase.WRITE, self.width - width_of(result) - 2))]

    def _note(self, shown: Phase, room: int) -> Line:
        """The most telling of the things that the numbers leave unsaid, and the next if it fits."""
        line: Line = []
        for wordings in self._notes(shown, room):
            comma = [Segment("; ", self.styles.dim)] if line else []
            longer = first_fit(room, ([*line, *comma, *each] for each in wordings))
            if width_of(longer) > room:
                return line or fit(longer, room, self.styles)
            line = longer
        return line

    def _notes(self, shown: Phase, room: int) -> Iterator[list[Line]]:
        """Each note in its wordings, the longest first."""
        record, styles = self.record, self.styles
        if record.lookup is None or shown < Phase.SELECT:
            return
        selection = selection_of(record)
        if record.truncated:
            wordings = ("The step limit is no ending", "step limit, no ending")
            yield [[Segment(each, styles.warning)] for each in wordings]
        yield from lookup_notes(selection, styles, shown)
        if shown == Phase.WRITE and (own := _entry_value(record.own_max_new)) != _entry_value(record.new):
            value = self._figure(own, explanations.with_own_max, styles.dim)
            note = [Segment(f"{record.updated}'s own max would have written ", styles.dim), value]
            if width_of(note) <= room:  # In fewer words it reads as the table's highest value.
                yield [note]
        if selection.kind is Kind.HIGHEST and selection.tied > 1:
            yield [[Segment(f"{selection.tied} tie for highest", styles.dim)]]


def _entry_value(value: float) -> str:
    """Two decimals, and a third unless it is 0, since a small α moves an entry little."""
    return number(value, 2 if round(value, 3) == round(value, 2) else 3)


def _target_in_symbols(record: Record, width: int, styles: Styles) -> Line:
    start = [Segment("target = ", styles.dim), Segment("r", styles.text)]
    if record.lookup is None:
        return [*start, Segment(", as nothing follows", styles.dim)]
    lookups = _lookups(selection_of(record), styles)
    return first_fit(width, ([*start, Segment(" + γ ", styles.text), *each] for each in lookups))


def _lookups(selection: Selection, styles: Styles) -> Iterator[Line]:
    """Ways to write the lookup, the fullest first. A row that is not simply a table goes by its name."""

    def selects(text: str) -> Segment:
        return Segment(text, styles.role[Role.SELECT])

    def evaluates(text: str) -> Segment:
        return Segment(text, styles.role[Role.EVALUATE])

    def value_of(action: str) -> Line:
        if len(evaluator) == 1:
            return [evaluates(f"{evaluator}(s′, "), selects(action), evaluates(")")]
        return [evaluates(f"{evaluator} at "), selects(action)]

    selector, evaluator = name_of(selection.selector), name_of(selection.evaluator)
    row = f"{selector}(s′,·)" if len(selector) == 1 else selector
    if selection.is_evaluated:
        if selection.kind is Kind.MIX:
            yield [evaluates("Σ "), selects("π(a′) "), *value_of("a′")]
        elif selection.kind is Kind.NEXT_ACTION:
            yield value_of("a′")
        elif selection.is_own_max:
            yield [selects("max "), evaluates(row)]
        else:
            if selection.kind is Kind.HIGHEST:
                yield value_of(f"argmax {row}")
                yield value_of(f"argmax {selector}")
            yield value_of("selected")
    yield [evaluates("lookup")]


def _write_in_symbols(record: Record, styles: Styles) -> Line:
    entry = f"{record.updated}(s,a)"
    return [
        Segment(_assigning(entry), styles.role[Role.WRITE]),
        Segment(f"{entry} + α (target − {entry})", styles.text),
    ]


def _assigning(entry: str) -> str:
    """`entry ← `. With --ascii, := is written over the arrow and its space, so another space follows."""
    return f"{entry} {ASSIGN} " if is_ascii_output() else f"{entry} {ASSIGN}"


def narrated(record: Record, phase: Phase, width: int, styles: Styles) -> Block:
    """Slow mode's sentence for a phase, after the phase's number and name."""
    name = f"{phase + 1}/{len(Phase)} {phase.name.lower()}"
    words = wrapped(f"{name.replace(' ', '_')} {sentence(record, phase)}", width, styles.text)
    words[0] = [Segment(name, styles.key), Segment(words[0][0].text[len(name) :], styles.text)]
    return words
