"""The pages of the why screen: the answer, the chosen step's chain, and the history."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.card.card import CARD_WIDTH, PLAIN_FORM, Card, CardForm
from tui_dq.drawing.plot import draw_title, plot
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import (
    Block,
    first_around,
    fit,
    heading,
    padded,
    side_by_side,
    space,
    width_of,
    wrapped,
)
from tui_dq.explaining.account import LuckyStep
from tui_dq.explaining.drawing import (
    columns_that_fit,
    draw_answer,
    draw_chain,
    draw_luck_map,
    draw_moves,
    draw_parts,
    draw_steps,
)
from tui_dq.explaining.entry import Entry
from tui_dq.explaining.inquiry import Inquiry
from tui_dq.explaining.words import has_parts
from tui_dq.learning.learner import short_names
from tui_dq.runs.curves import Series
from tui_dq.support.words import counted, number

WIDEST, TALLEST = 132, 42  # A larger window gives the page margins.
WIDEST_TEXT, WIDEST_CARD, NARROWEST_PICTURE, GUTTER = 112, 58, 12, 4
ROOMY_HEIGHT = 27  # from which blank lines set the answer apart
MAP_CELL_WIDTH, MAP_CELL_HEIGHT = 14, 4  # at most, so that the map stays small beside the answer
MOST_LIST_ROWS = 15
ABOVE_ROWS = 2  # a list's title and column names
CARD_FORMS = CardForm(has_truth=True, is_roomy=True), CardForm(has_truth=True)


@dataclass(frozen=True)
class EntryQuestion:
    """What the screen shows: the entry, the page and the chosen line."""

    entry: Entry
    shows_account: bool  # or else only the history
    line: int = 0  # the chosen one of the luckiest steps, or of the largest moves
    link: int | None = None  # of that step's chain, on the chain's page

    @property
    def chosen(self) -> int:
        """The index in the page's list."""
        return self.line if self.link is None else self.link

    def choosing(self, index: int) -> "EntryQuestion":
        return replace(self, line=index) if self.link is None else replace(self, link=index)


class ListedUpdate(NamedTuple):
    step: int
    entry: Entry  # the one that it wrote


def lists_luck(inquiry: Inquiry, question: EntryQuestion) -> bool:
    """Whether the page lists the luckiest steps, and not the updates that moved the value most."""
    return question.shows_account and bool(inquiry.accounts and inquiry.accounts[0].steps)


def _chosen_step(inquiry: Inquiry, question: EntryQuestion) -> LuckyStep:
    """The lucky step on the chosen line, or the last, if the line was chosen in a longer list."""
    steps = inquiry.accounts[0].steps
    return steps[min(question.line, len(steps) - 1)]


def listed_updates(inquiry: Inquiry, question: EntryQuestion) -> list[ListedUpdate]:
    """The updates in the page's list."""
    if lists_luck(inquiry, question):
        links = [each.chain[0] for each in inquiry.accounts[0].steps]
        if question.link is not None:
            links = _chosen_step(inquiry, question).chain
        return [ListedUpdate(link.step, link.entry) for link in links]
    if question.shows_account and not inquiry.accounts and not inquiry.problem:
        return []
    return [ListedUpdate(step, question.entry) for step, _, _ in inquiry.history.moves]


def chosen_update(inquiry: Inquiry, question: EntryQuestion) -> ListedUpdate | None:
    updates = listed_updates(inquiry, question)
    return updates[min(question.chosen, len(updates) - 1)] if updates else None


class Page(NamedTuple):
    """A page's lines, and where on them the list of updates is, for clicks."""

    block: Block
    columns: range = range(0)
    rows: range = range(0)
    shown: range = range(0)  # the list's indices in those rows


def draw_page(inquiry: Inquiry, question: EntryQuestion, width: int, height: int, styles: Styles) -> Page:
    """Every page has its answer on top, and below that a list of updates beside a picture."""
    pages = _Pages(inquiry, question, min(width, WIDEST), min(height, TALLEST), styles)
    draw = pages.answer if question.shows_account else pages.history
    if question.link is not None and lists_luck(inquiry, question):
        draw = pages.chain
    block, columns, rows, shown = draw()
    left = (width - pages.width) // 2
    top = (height - len(block)) // 2 if height > ROOMY_HEIGHT else 0
    block = [*padded([], top), *([space(left, styles), *line] for line in block)]
    return Page(block, range(left, left + columns.stop), range(top + rows.start, top + rows.stop), shown)


@dataclass(frozen=True)
class _Pages:
    inquiry: Inquiry
    question: EntryQuestion
    width: int
    height: int
    styles: Styles

    def answer(self) -> Page:
        run, accounts, styles = self.inquiry.run, self.inquiry.accounts, self.styles
        if self.inquiry.problem:
            top = self._words(self.inquiry.problem, styles.warning)
            return self._with_moves(top, self.height - len(top), self._plot)
        if not accounts:
            name = self.inquiry.entry.name(run)
            return Page(self._words(f"Replaying the run to account for {name}. Escape cancels.", styles.text))
        account, beside = accounts[0], accounts[: columns_that_fit(accounts, self.width)]
        gap = int(self.height >= ROOMY_HEIGHT)
        top = [*draw_answer(account, min(self.width, WIDEST_TEXT), styles, gap), []]
        if has_parts(beside):
            top += [*draw_parts(beside, slice(None), self.width, styles), *padded([], 1 + gap)]
        room = self.height - len(top)
        if not account.steps:
            return self._with_moves(top, min(room, self.height // 2), self._plot)
        room = min(room - gap, MOST_LIST_ROWS)
        shown = _window(self.question.line, room - ABOVE_ROWS - 1, len(account.steps))
        steps = draw_steps(run, account, shown, styles)
        return self._with_list(top, "Luckiest steps, good or bad", steps, shown, room, self._map)

    def chain(self) -> Page:
        account, styles = self.inquiry.accounts[0], self.styles
        lucky = _chosen_step(self.inquiry, self.question)
        path = "Its heaviest path is this chain of updates, each of which looked up the one above."
        if len(lucky.chain) == 1 and lucky.is_chain_whole:
            path = "Its heaviest path is direct: that step wrote this very entry."
        asked = f"How did the luck of step {lucky.step:,} reach {account.name}?"
        top = self._words(asked, styles.bold)[:-1]
        top += self._words(
            f"{path} A weight is the share of that update's target in the value now.", styles.text
        )
        room = _card_form(self.height - len(top)).height
        shown = _window(self.question.link or 0, room - ABOVE_ROWS - 1, len(lucky.chain))
        links = draw_chain(self.inquiry.run, lucky, shown, styles)
        return self._with_list(top, f"Chain from step {lucky.step:,}", links, shown, room, self._card_and_map)

    def history(self) -> Page:
        room = _card_form(self.height * 2 // 5).height
        return self._with_moves([*self._plot(self.width, self.height - room - 1), []], room, self._card)

    def _words(self, text: str, style: Style) -> Block:
        return [*wrapped(text, min(self.width, WIDEST_TEXT), style), []]

    def _with_moves(self, top: Block, room: int, picture: Callable[[int, int], Block]) -> Page:
        history, styles = self.inquiry.history, self.styles
        shown = _window(self.question.line, room - ABOVE_ROWS, len(history.moves))
        table: Block = []
        if history.moves:
            names, *lines = draw_moves(history.moves, styles)
            table = [names, *(lines[index] for index in shown)]
        elif history.read_to == self.inquiry.run.step:
            table = [[Segment("No update has moved it.", styles.text)]]
        return self._with_list(top, "Updates that moved it most", table, shown, room, picture)

    def _with_list(
        self,
        top: Block,
        title: str,
        table: Block,
        shown: range,
        room: int,
        picture: Callable[[int, int], Block],
    ) -> Page:
        styles, question = self.styles, self.question
        width = max([len(title), *map(width_of, table)])
        listed = [heading(title, width, styles), *table]
        if question.chosen in shown:
            row = ABOVE_ROWS + shown.index(question.chosen)
            listed[row] = [Segment(each.text, styles.cursor) for each in fit(listed[row], width, styles)]
        spare = self.width - width - GUTTER
        pictured = picture(spare, room) if spare >= NARROWEST_PICTURE and room > ABOVE_ROWS else []
        first = len(top) + ABOVE_ROWS
        block = top + side_by_side(listed, width + GUTTER, pictured, styles)
        return Page(block, range(width), range(first, first + len(shown)), shown)

    def _card(self, width: int, height: int) -> Block:
        inquiry, chosen = self.inquiry, chosen_update(self.inquiry, self.question)
        if chosen is None or chosen.step not in inquiry.records or width < CARD_WIDTH:
            return padded([], height)
        record, name = inquiry.records[chosen.step], f"The update at step {chosen.step:,}"
        card = Card(
            record, inquiry.entry.learner, inquiry.solution, min(width, WIDEST_CARD), self.styles, name
        )
        return card.draw(None, [], [], _card_form(height))

    def _map(self, width: int, height: int) -> Block:
        world, update = self.inquiry.run.world, chosen_update(self.inquiry, self.question)
        assert update is not None
        width = min(width, max(world.width, 2) * MAP_CELL_WIDTH)
        height = min(height, world.height * MAP_CELL_HEIGHT + 1)
        cell = world.cell(update.entry.state)
        return draw_luck_map(world, self.inquiry.accounts[0], cell, width, height, self.styles)

    def _card_and_map(self, width: int, height: int) -> Block:
        card, spare = self._card(width, height), width - WIDEST_CARD - GUTTER
        if spare < 2 * NARROWEST_PICTURE:
            return card
        return side_by_side(card, WIDEST_CARD + GUTTER, self._map(spare, height), self.styles)

    def _plot(self, width: int, height: int) -> Block:
        run, entry, history = self.inquiry.run, self.inquiry.entry, self.inquiry.history
        exact = float(self.inquiry.solution.q[entry.index(run.world)]) if self.inquiry.solution else np.nan
        known = history.steps <= history.read_to
        # Each value holds until the next point, so a single update shows as a jump and not as a slope.
        x, y = np.repeat(history.steps[known], 2)[1:], np.repeat(history.values[known], 2)[:-1]
        count = counted(history.updates, "update") if history.read_to == run.step else "reading…"
        top = draw_title(f"History of {entry.name(run)}", count, width, self.styles)
        return top + plot(
            [Series(entry.learner, x, y)],
            width,
            height - len(top),
            self.styles,
            None if np.isnan(exact) else exact,
            (0, max(run.step, 1)),
            x_label="steps",
            names=short_names(run.learners),
            truth_name=f"true {number(exact)}",
        )


def _card_form(height: int) -> CardForm:
    return next((each for each in CARD_FORMS if each.height <= height), PLAIN_FORM)


def _window(chosen: int, room: int, count: int) -> range:
    """The indices of a list that fit in `room` rows, around the chosen one."""
    room = max(room, 1)
    first = first_around(chosen, room, count)
    return range(first, min(first + room, count))
