"""The practice screen. It covers the playground, so that nothing there gives an answer away."""

import asyncio
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.events import Key
from textual.widgets import Input

from tui_dq.drawing.card.card import Card
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, Line, cut, right, ruled, width_of, wrapped
from tui_dq.runs.narration import Phase
from tui_dq.runs.row_names import name_of
from tui_dq.runs.run import Run
from tui_dq.runs.selection import Kind
from tui_dq.support.errors import InputError
from tui_dq.support.words import listed, place, printable
from tui_dq.teaching.exercises.exercise import UPDATE, Exercise
from tui_dq.teaching.exercises.practice import SEARCH_STEPS, Practice, Tally, built_in_learners, precision
from tui_dq.widgets.keys import KeyFooter, key
from tui_dq.widgets.page import PageScreen
from tui_dq.widgets.panel import Panel
from tui_dq.widgets.screens import start_task

GAP, CARD_WIDTH, LONGEST_CELL = 3, 60, 20
MOVE_LINES, CARD_DECIMALS = 3, 3  # the card's heading, move and coin; the most that it gives an entry
GROUP = "Practice"


class NumberInput(Input):
    """An input that does not consume the letters that the screen and the app bind."""

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return character not in tuple("Ghqt?") and super().check_consume_key(key, character)

    def on_key(self, event: Key) -> None:
        if event.is_printable and not self.check_consume_key(event.key, event.character):
            event.prevent_default()


class PracticeScreen(PageScreen[int]):
    """Dismissed with the step of the last update whose worked answer was shown."""

    AUTO_FOCUS = "NumberInput"
    DEFAULT_CSS = """
    PracticeScreen { align-horizontal: center; }
    PracticeScreen > #body { max-width: 98; }
    PracticeScreen #title { height: 1; margin-bottom: 1; }
    PracticeScreen.-medium #result, PracticeScreen.-tall #result { margin-top: 1; }
    PracticeScreen VerticalScroll { height: 1fr; }
    PracticeScreen #question { margin-top: 1; }
    PracticeScreen NumberInput, PracticeScreen NumberInput:focus { width: 30; background: $primary 25%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key(
            "enter", "enter", "check, next", "Check the answer, or show it; then go on", GROUP, priority=True
        ),
        key("h", "harder", "harder", "Go on to an update in which the classic mistakes show", GROUP),
        key("tab", "learner", "learner", "Practise another learner's rule", GROUP, priority=True),
        key("escape", "back", "back", "Go to the playground, at the last update worked", GROUP),
        key("up", "scroll(-1)", "scroll", "Scroll an exercise that does not fit", GROUP, show=False),
        key("down", "scroll(1)", "scroll"),
    ]

    def __init__(self, practice: Practice) -> None:
        super().__init__()
        self._practice, self._message, self._is_searching = practice, "", False
        self._input = NumberInput(compact=True, max_length=40, select_on_focus=False)
        self._scroll = VerticalScroll(can_focus=False)

    def compose(self) -> ComposeResult:
        practice = self._practice

        def fitted(name: str, draw: Callable[[int, Styles], Block]) -> Panel:
            return Panel(name, lambda width, _, styles: draw(width, styles)).add_class("fitted")

        with Vertical(id="body"):
            yield Panel("title", lambda width, _, styles: _draw_title(practice, width, styles))
            with self._scroll:
                yield fitted("exercise", self._draw_exercise)
                yield fitted("question", lambda *room: _draw_question(practice.exercise, *room))
                yield self._input
                yield fitted("result", self._draw_feedback)
        yield KeyFooter()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "learner" or len(built_in_learners(self._practice.run)) > 1

    def action_enter(self) -> None:
        practice = self._practice
        self._change(practice.go_on if practice.feedback else partial(practice.answer, self._input.value))

    def action_learner(self) -> None:
        self._change(self._practice.change_learner)

    def action_harder(self) -> None:
        if not self._is_searching:
            self._is_searching = True
            self._show("Looking for a harder update…")
            start_task(self, self._search)

    def action_scroll(self, lines: int) -> None:
        self._scroll.scroll_relative(y=lines, animate=False)

    def action_back(self) -> None:
        self.dismiss(self._practice.seen_step)

    async def _search(self) -> None:
        message = ""
        try:
            for _ in self._practice.find_harder():
                await asyncio.sleep(0.001)
            if not self._practice.is_harder:
                message = (
                    f"None of the next {SEARCH_STEPS:,} updates shows every mistake. This one shows the most."
                )
        except InputError as error:
            message = str(error)
        self._is_searching = False
        self._input.clear()
        self._show(message)

    def _change(self, change: Callable[[], None]) -> None:
        if self._is_searching:
            return
        try:
            change()
        except InputError as error:
            self._input.select_all()
            self._show(str(error))
            return
        if self._practice.feedback is None:
            self._input.clear()
        self._show("")

    def _show(self, message: str) -> None:
        self._message = message
        self.redraw()
        if message or self._practice.feedback:
            self._scroll.scroll_end(animate=False)
        else:
            self._scroll.scroll_home(animate=False)

    def _draw_exercise(self, width: int, styles: Styles) -> Block:
        return draw_exercise(self._practice.exercise, width, styles, self._practice.feedback is not None)

    def _draw_feedback(self, width: int, styles: Styles) -> Block:
        message = wrapped(printable(self._message), width, styles.text) if self._message else []
        return message + _draw_result(self._practice, width, styles)


def practice_screen(run: Run, first: int, tally: Tally) -> PracticeScreen | None:
    """Practice on the first learner from `first` on that has a built-in rule. None if no learner has one."""
    if not (choices := built_in_learners(run)):
        return None
    return PracticeScreen(Practice(run, next((each for each in choices if each >= first), choices[0]), tally))


def _draw_title(practice: Practice, width: int, styles: Styles) -> Block:
    record, tally = practice.exercise.record, practice.tally
    score = f"{tally.right} of {tally.answered} right" if tally.answered else ""
    title = [Segment("Practice  ", styles.bold), Segment(f"step {record.step:,}, rounded", styles.dim)]
    return [ruled(title, width, styles, score)]


def draw_exercise(exercise: Exercise, width: int, styles: Styles, is_answered: bool = False) -> Block:
    """The update's card, once answered. Until then its first lines, over the tables' own rows.

    The card's rows would do part of the work where a rule combines tables, and can have too few digits.
    """
    record, selection = exercise.record, exercise.selection
    card = Card(record, 0, None, min(width, CARD_WIDTH), styles.for_learners([record.learner]))
    drawn = card.draw(None if is_answered else Phase.COIN, [])
    cell = place(record.state if record.next is None else record.next)
    rule = exercise.rule.replace("s′", cell if selection else "the next cell")
    reminder = [[], *wrapped(f"{rule} Nothing is looked up at an ending.", width, styles.dim)]
    if is_answered:
        return drawn + reminder
    block = [*drawn[:MOVE_LINES], *_table(_rows(exercise, cell), width, styles)]
    block += _givens(exercise, width, styles)
    notes = ["The episode ends here."] if record.terminated else []
    if record.truncated:
        notes.append("The step limit cuts the episode off.")
    if selection and selection.kind is Kind.NEXT_ACTION:
        notes.append(f"The learner chooses a′ = {selection.name}.")
    if notes := notes + exercise.notes:
        block += wrapped(" ".join(notes), width, styles.text)
    return block + reminder + wrapped(f"Then {UPDATE}.", width, styles.dim)


def _rows(exercise: Exercise, cell: str) -> list[list[str]]:
    """A heading and each table's row. As on the card, those that select and evaluate come first."""
    (_, *actions), *lines = _with_points_aligned(exercise.table)
    rows, jobs = {name: values for name, *values in lines}, {}
    if selection := exercise.selection:
        if selection.kind is Kind.HIGHEST:
            jobs["selects"] = name_of(selection.selector)
        jobs["evaluates"] = name_of(selection.evaluator)
    return [
        [f"at {cut(cell, LONGEST_CELL)}", *actions],
        *([f"{name} {job}", *rows[name]] for job, name in jobs.items() if name in rows),
        *([name, *values] for name, values in rows.items() if name not in jobs.values()),
    ]


def _entry(exercise: Exercise) -> str:
    record = exercise.record
    return f"{record.updated}{place(record.state)} {record.action}"


def _draw_question(exercise: Exercise, width: int, styles: Styles) -> Block:
    return wrapped(f"What is the new {_entry(exercise)}, {precision(exercise)}?", width, styles.bold)


def _draw_result(practice: Practice, width: int, styles: Styles) -> Block:
    feedback, exercise = practice.feedback, practice.exercise
    if feedback is None:
        return []
    if feedback.is_right is None:
        block: Block = []
    elif feedback.is_right:
        block = [[Segment("Right.", styles.good)]]
    else:
        cause = f" Yours comes from {listed(feedback.mistakes)}." if feedback.mistakes else ""
        if len(feedback.mistakes) > 1:
            cause = f" Several mistakes give yours: {listed(feedback.mistakes)}."
        block = wrapped(f"✗ The answer is {exercise.value(exercise.record.new)}.{cause}", width, styles.bad)
    selection = exercise.selection
    is_entry = not selection or (
        selection.kind is not Kind.MIX and name_of(selection.evaluator) in exercise.rows
    )
    if not is_entry or exercise.decimals > CARD_DECIMALS:  # Otherwise the card has all the working.
        for step in exercise.steps:
            block += wrapped(step, width, styles.text)
    return block


def _givens(exercise: Exercise, width: int, styles: Styles) -> Block:
    block: Block = [[]]
    for given in (each.replace(exercise.entry, _entry(exercise)) for each in exercise.givens):
        if block[-1] and width_of(block[-1]) + cell_len(given) > width:
            block.append([])
        name, _, value = given.rpartition(" = ")
        label = cut(name, width - len(value) - 3)
        block[-1] += [Segment(f"{label} = ", styles.dim), Segment(value + " " * GAP, styles.bold)]
    return block


def _with_points_aligned(table: list[list[str]]) -> list[list[str]]:
    """Every number with as many decimals as the longest, unless some have an exponent."""
    heading, *lines = table
    numbers = [text for _, *texts in lines for text in texts]
    if any("e" in text for text in numbers):
        return table
    decimals = max(len(text.partition(".")[2]) for text in numbers)
    return [
        heading,
        *([label, *(f"{Decimal(text):.{decimals}f}" for text in texts)] for label, *texts in lines),
    ]


def _table(table: list[list[str]], width: int, styles: Styles) -> Iterator[Line]:
    """Columns that do not fit go into another table below."""
    labels, *columns = zip(*table, strict=True)
    label_width = max(map(cell_len, labels))
    parts: list[list[list[str]]] = [[]]
    for column in columns:
        each_width = min(max(map(cell_len, column)), width - label_width - GAP)
        if label_width + sum(cell_len(each[0]) for each in parts[-1]) + each_width + GAP > width:
            parts.append([])
        parts[-1].append([right(cut(text, each_width), each_width + GAP) for text in column])
    for part in parts:
        for index, label in enumerate(labels):
            cells = "".join(column[index] for column in part)
            style = styles.bold if index else styles.dim
            yield [Segment(label.ljust(label_width), styles.dim), Segment(cells, style)]
