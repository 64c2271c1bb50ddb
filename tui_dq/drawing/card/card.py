"""One learner's update, with every number filled in. It shows the record and computes no learning."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec import Struct
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing import figures as explanations
from tui_dq.drawing.ascii import ASSIGN, is_ascii_output
from tui_dq.drawing.card.lookup import ROW_LINES, LookupRows, draw_lookup
from tui_dq.drawing.figures import figure
from tui_dq.drawing.styles import Role, Styles
from tui_dq.drawing.text import Block, Line, cut, first_fit, padded, ruled, space, width_of, wrapped
from tui_dq.runs.narration import Phase, how_chosen, journey, sentence
from tui_dq.runs.record import Record
from tui_dq.runs.row_names import name_of
from tui_dq.runs.selection import Kind, Selection, selection_of
from tui_dq.solver import Solution
from tui_dq.support.words import factor, number, place, short_count, signed

CARD_WIDTH, CARD_HEIGHT, CARD_GAP = 38, 12, 2
SENTENCE_LINES = 3


class CardForm(Struct, frozen=True):
    """Which optional parts a card has, and so how tall it is."""

    has_symbols: bool = False  # with each formula in symbols above its numbers
    is_roomy: bool = False  # with a blank line between its parts
    narrates: bool = False  # Slow mode's sentence takes the place of the standing.

    @property
    def height(self) -> int:
        height = CARD_HEIGHT
        if self.has_symbols:
            height += 2
        if self.is_roomy:
            height += 5
        if self.narrates:
            height += 2
        return height


PLAIN_FORM = CardForm()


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

        `standing`, the lines on how the learner is doing, is shown if there is room left. With `is_asking`,
        the card shows the numbers that the user needs to predict the rest.
        """
        record, styles, shown = self.record, self.styles, Phase.WRITE if phase is None else phase
        gap: Block = [[]] if form.is_roomy else []
        block = [self._heading(), *self._move(), self._coin(shown, tosses), *gap]
        block += padded(draw_lookup(record, self.solution, self.width, styles, shown, is_asking), ROW_LINES)
        last_row = len(block) - 1
        if shown >= Phase.EVALUATE:
            block += gap + self._target(form.has_symbols)
        if shown == Phase.WRITE:
            block += gap + self._write(form.has_symbols) + gap
        elif is_asking:
            block += [*gap, self._givens()]
        if phase is not None and form.narrates:
            words = _narrated(record, phase, self.width, styles)
            if len(block) + len(words) > form.height:
                del block[last_row]  # The move took two lines.
            top = form.height - max(len(words), SENTENCE_LINES)
            return padded(padded(block, max(top, len(block))) + words, form.height)
        if shown < Phase.WRITE:
            standing = []
        elif record.truncated:
            standing = [[Segment("Step limit, no ending: still looks up.", styles.warning)]]
            if len(block) == form.height:
                del block[last_row]
        return padded([*block, *standing], form.height)

    def draw_brief(self) -> Block:
        """The update in half the lines, for when many learners share a small screen."""
        record, styles = self.record, self.styles
        looked: Block = [[Segment("The episode ends: the lookup is 0.", styles.dim)], []]
        next_action = ""
        if record.lookup:
            selection = selection_of(record)
            looked = LookupRows(selection, self.solution, self.width, styles, Phase.WRITE).draw_brief()
            next_action = f"a′ {how_chosen(selection)}" if selection.kind is Kind.NEXT_ACTION else ""
        names = record.learner.table_names
        written = [
            Segment(f"{record.updated} ", styles.role[Role.WRITE]),
            self._figure(number(record.old, 3), explanations.old_value),
            Segment(" → ", styles.text),
            self._new_value(),
            Segment(f"  coin: {names[record.coin]}" if len(names) > 1 else "  no coin", styles.dim),
        ]
        return [
            ruled(self.title, self.width, styles, "cut off" if record.truncated else next_action),
            self._move()[0],
            *looked,
            *self._target(has_symbols=False),
            written,
        ]

    def _figure(self, text: str, explain: Callable[[Record], str], style: Style | None = None) -> Segment:
        return figure(text, style or self.styles.text, partial(explain, self.record))

    def _new_value(self) -> Segment:
        text = f"{{{number(self.record.new, 3)}}}"
        return self._figure(text, explanations.new_value, self.styles.chip[Role.WRITE])

    def _heading(self) -> Line:
        episode = f"episode {self.record.episode:,}"
        endings = [f"{episode}, cut off", "cut off"] if self.record.truncated else [episode]
        room = self.width - width_of(self.title) - 3
        return ruled(self.title, self.width, self.styles, next((e for e in endings if len(e) <= room), ""))

    def _move(self) -> Block:
        record, style = self.record, self.styles.text
        start, moved = f"{place(record.state)} {record.choice}:", journey(record)
        tie, tight = start.replace("greedy tie:", "tie:"), moved.replace(" → ", "→")
        wordings = (f"{start} took {moved}", f"{tie} took {moved}", f"{tie} took {tight}")
        text = next((each for each in wordings if cell_len(each) <= self.width), f"{tie} {tight}")
        first, *rest = wrapped(text, self.width, style)
        return [first, [Segment(" ".join(line[0].text for line in rest), style)]] if rest else [first]

    def _coin(self, shown: Phase, tosses: list[int]) -> Line:
        record, styles, names = self.record, self.styles, self.record.learner.table_names
        paid = self._figure(signed(record.reward), explanations.reward, styles.bold)
        label = "noisy reward " if record.is_reward_random and not record.is_coin_forced else "reward "
        reward = [Segment(label, styles.dim), paid, space(2, styles)]
        if shown < Phase.COIN or not self._mentions_coin:
            return reward
        if len(names) == 1:
            wordings = ("one table, so no coin toss to pick one", "one table: no coin toss", "no coin")
            return first_fit(self.width, ([*reward, Segment(each, styles.dim)] for each in wordings))
        said = self._figure(
            names[record.coin], partial(explanations.coin, tosses=tosses), styles.role[Role.WRITE]
        )
        learns = " learns" if names[record.coin] == record.updated else ""
        asides = [learns, ""]
        if record.is_coin_forced:
            asides = [f"{learns} (forced)", " (forced)"]
        elif tosses:
            counts = ", ".join(f"{name} {short_count(n)}" for name, n in zip(names, tosses, strict=False))
            asides.insert(0, f"{learns} (so far {counts})")
        coin = [*reward, Segment("coin: ", styles.dim), said]
        return first_fit(self.width, ([*coin, Segment(aside, styles.dim)] for aside in asides))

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

        labels = (f"old {record.updated}(s,a)", f"old {record.updated}", "old")
        return first_fit(self.width, (wording(label, equals) for equals in (" = ", "=") for label in labels))

    def _target(self, has_symbols: bool) -> Block:
        record, styles = self.record, self.styles
        labels = ("       = ", "     = ", "= ") if has_symbols else ("target = ", "target ")

        def wordings() -> Iterator[Line]:
            for label, gap in (*((label, " ") for label in labels), (labels[-1], ""), ("", "")):
                yield [
                    Segment(label, styles.dim),
                    self._figure(number(record.reward), explanations.reward),
                    Segment(" + ", styles.text),
                    self._figure(factor(record.learner.gamma), explanations.discount),
                    Segment(f"{gap}×{gap}", styles.text),
                    self._figure(number(record.looked_up), explanations.lookup, styles.role[Role.EVALUATE]),
                    Segment(f"{gap}={gap}", styles.text),
                    self._figure(number(record.target), explanations.target, styles.bold),
                ]

        numbers = first_fit(self.width, wordings())
        return [_target_in_symbols(record, self.width, styles), numbers] if has_symbols else [numbers]

    def _write(self, has_symbols: bool) -> Block:
        record, styles = self.record, self.styles
        labels = ("       = ", "  = ") if has_symbols else (_assigning(record.updated),)
        tight = "=" if has_symbols else labels[0].replace(" ", "", 1)

        def worked(label: str, decimals: int, times: str, brackets: bool, gap: str = " ") -> Line:
            old = self._figure(number(record.old, decimals), explanations.old_value)
            return [
                Segment(label, styles.dim if has_symbols else styles.role[Role.WRITE]),
                old,
                Segment(f"{gap}+{gap}", styles.text),
                self._figure(factor(record.update.alpha), explanations.step_size),
                Segment(f"{times}(", styles.text),
                self._figure(number(record.target), explanations.target),
                Segment(f"{gap}−{gap}(" if brackets else f"{gap}−{gap}", styles.text),
                Segment(old.text, styles.text),
                Segment("))" if brackets else ")", styles.text),
            ]

        def sums() -> Iterator[Line]:
            yield from (worked(label, 3, " × ", record.old < 0) for label in labels)
            yield worked(labels[-1], 2, " × ", record.old < 0)
            yield worked(labels[-1], 2, " × ", False)
            yield worked(tight, 2, "×", False)
            yield worked("", 2, "×", False, gap="")

        numbers = first_fit(self.width, sums())
        is_indented = has_symbols and numbers[0].text == labels[0]
        result = [Segment(labels[0] if is_indented else "  = ", styles.dim), self._new_value()]
        lines = [numbers, first_fit(self.width, (result + aside for aside in self._asides()))]
        return [_write_in_symbols(record, styles), *lines] if has_symbols else lines

    def _asides(self) -> Iterator[Line]:
        """Which entry was written, and what the table's own max would have written, if that differs."""
        record, dim = self.record, self.styles.dim
        entry = f"  for {record.action} at {place(record.state)}"
        own = number(record.own_max_new, 3)
        if record.lookup is not None and own != number(record.new, 3):
            shown = self._figure(own, explanations.with_own_max, dim)
            for before in (f"{entry}; ", "  ", " "):
                yield [Segment(f"{before}max {record.updated} would give ", dim), shown]
        yield [Segment(f"{entry}; α = {factor(record.update.alpha)}", dim)]
        yield [Segment(entry, dim)]
        yield []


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


def _narrated(record: Record, phase: Phase, width: int, styles: Styles) -> Block:
    """Slow mode's sentence for a phase, after the phase's number and name."""
    name = f"{phase + 1}/{len(Phase)} {phase.name.lower()}"
    words = wrapped(f"{name.replace(' ', '_')} {sentence(record, phase)}", width, styles.text)
    words[0] = [Segment(name, styles.key), Segment(words[0][0].text[len(name) :], styles.text)]
    return words
