"""Lays out an entry's account, or its history, and notes where each update that it lists is."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from tui_dq.app.explain.inquiry import Inquiry
from tui_dq.drawing.account import columns_that_fit, draw_answer, draw_chain, draw_parts, draw_steps
from tui_dq.drawing.card import CARD_HEIGHT, CARD_WIDTH, Card
from tui_dq.drawing.charts import draw_table
from tui_dq.drawing.maps.luck import MAP_TITLE, draw_luck_map
from tui_dq.drawing.plot import plot
from tui_dq.drawing.spacing import first_around
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, fit, heading, padded, side_by_side, width_of, wrapped
from tui_dq.formatting import counted, number, signed
from tui_dq.runs.curves import Series
from tui_dq.runs.entry import Entry

GAP = 2
WIDEST_TEXT, WIDEST_CARD, NARROWEST_MAP = 130, 60, 12
SHORTEST_PLOT = 7
MOVES_TITLE = "Updates that moved it most"


@dataclass(frozen=True)
class Question:
    entry: Entry
    shows_account: bool  # or else only the history
    line: int = 0  # the chosen one of the luckiest steps, or of the largest moves
    link: int | None = None  # of that step's chain, while the keys choose among those


class Update(NamedTuple):
    step: int
    entry: Entry  # the one that it wrote


class Target(NamedTuple):
    """A line of a list, which can be clicked."""

    columns: range
    row: int
    line: int
    link: int | None


def lists_luck(inquiry: Inquiry, question: Question) -> bool:
    return question.shows_account and bool(inquiry.accounts and inquiry.accounts[0].steps)


def listed_updates(inquiry: Inquiry, question: Question) -> list[Update]:
    """Those that the keys now choose among."""
    if lists_luck(inquiry, question):
        steps = inquiry.accounts[0].steps
        links = [each.chain[0] for each in steps] if question.link is None else steps[question.line].chain
        return [Update(link.step, link.entry) for link in links]
    if question.shows_account and not inquiry.accounts and not inquiry.problem:
        return []
    return [Update(step, question.entry) for step, _, _ in inquiry.history.moves]


def chosen_update(inquiry: Inquiry, question: Question) -> Update | None:
    updates = listed_updates(inquiry, question)
    index = question.line if question.link is None else question.link
    return updates[min(index, len(updates) - 1)] if updates else None


class Page:
    def __init__(self, inquiry: Inquiry, question: Question, width: int, height: int, styles: Styles) -> None:
        self._inquiry, self._question, self._width, self._ink = inquiry, question, width, styles
        self._chosen = chosen_update(inquiry, question)
        self.targets: list[Target] = []
        self.lines = self._top() if question.shows_account else []
        if lists_luck(inquiry, question):
            self.lines += self._luck(height - len(self.lines))
        elif inquiry.accounts or inquiry.problem or not question.shows_account:
            self.lines += self._past(height - len(self.lines))

    def _top(self) -> Block:
        inquiry, width, styles = self._inquiry, self._width, self._ink
        if inquiry.problem:
            return [*wrapped(inquiry.problem, min(width, WIDEST_TEXT), styles.warning), []]
        if not inquiry.accounts:
            name = inquiry.entry.name(inquiry.run)
            return wrapped(f"Replaying the run to account for {name}. Escape cancels.", width, styles.text)
        answer = draw_answer(inquiry.accounts[0], min(width, WIDEST_TEXT), styles)
        parts = draw_parts(inquiry.accounts[: columns_that_fit(width)], slice(None), width, styles)
        return [*answer, [], *parts, []]

    def _luck(self, height: int) -> Block:
        """The steps and the chain, with the card beside them and the map below, or else the map beside."""
        inquiry, question, width, styles = self._inquiry, self._question, self._width, self._ink
        run, account = inquiry.run, inquiry.accounts[0]
        lucky = account.steps[question.line]
        has_two_bands = height > CARD_HEIGHT + SHORTEST_PLOT
        upper = max(CARD_HEIGHT, height // 2) if has_two_bands else height

        shown = _window(question.line, upper - 3, len(account.steps))
        block = self._list("Luckiest steps", draw_steps(run, account, shown, styles), shown, left=0)
        left = width_of(block[0]) + GAP
        shown = _window(question.link or 0, upper - 3, len(lucky.chain))
        chain = self._list(
            f"Chain from step {lucky.step:,}", draw_chain(run, lucky, shown, styles), shown, left, True
        )
        block = side_by_side(block, left, chain, styles)
        left += width_of(chain[0]) + GAP

        cell = run.world.cell((self._chosen or lucky.chain[0]).entry.state)
        if not has_two_bands:
            if width - left < NARROWEST_MAP:
                return block
            return side_by_side(
                block, left, draw_luck_map(run.world, account, cell, width - left, height, styles), styles
            )
        block = side_by_side(block, left, self._card(width - left), styles)
        lower, map_width = height - upper - 1, width // 2
        luck_map = draw_luck_map(run.world, account, cell, map_width, lower, styles)
        map_width = max(len(MAP_TITLE) + GAP, *map(width_of, luck_map[1:]))
        luck_map = draw_luck_map(run.world, account, cell, map_width, lower, styles)
        history = self._history(width - map_width - GAP, lower)
        return padded(block, upper + 1) + side_by_side(luck_map, map_width + GAP, history, styles)

    def _past(self, height: int) -> Block:
        """The largest moves, with the card beside them and the plot below, or else the plot beside."""
        moves, width, styles = self._inquiry.history.moves, self._width, self._ink
        has_two_bands = bool(moves) and height > CARD_HEIGHT + 2 + SHORTEST_PLOT
        upper = CARD_HEIGHT + 2 if has_two_bands else height
        shown = _window(min(self._question.line, len(moves) - 1), upper - 2, len(moves))
        rows = [[f"{step:,}", number(old), number(new), signed(new - old)] for step, old, new in moves]
        names, *lines = draw_table([["step", "old", "new", "change"], *rows], styles)
        if not moves:
            is_read = self._inquiry.history.read_to == self._inquiry.run.step
            names = [Segment("No update has moved it." if is_read else "", styles.text)]
        block = self._list(MOVES_TITLE, [names, *(lines[index] for index in shown)], shown, left=0)
        left = width_of(block[0]) + GAP
        if not has_two_bands:
            return side_by_side(block, left, self._history(width - left, height), styles)
        block = side_by_side(block, left, self._card(width - left), styles)
        return padded(block, upper + 1) + self._history(width, height - upper - 1)

    def _list(self, title: str, table: Block, shown: range, left: int, is_chain: bool = False) -> Block:
        """Put a heading on a table, mark its chosen line, and make its lines targets."""
        question, styles = self._question, self._ink
        width = max(len(title) + 2, *map(width_of, table))
        block = [heading(title, width, styles), *table]
        for row, index in enumerate(shown, start=2):
            line, link = (question.line, index) if is_chain else (index, None)
            self.targets.append(Target(range(left, left + width), len(self.lines) + row, line, link))
            if (line, link) == (question.line, question.link):
                block[row] = [Segment(each.text, styles.cursor) for each in fit(block[row], width, styles)]
            elif not is_chain and line == question.line:
                block[row] = [Segment(each.text, styles.key) for each in block[row]]
        return block

    def _card(self, width: int) -> Block:
        inquiry = self._inquiry
        record = inquiry.records.get(self._chosen.step) if self._chosen else None
        if record is None or width < CARD_WIDTH:
            return []
        card = Card(record, inquiry.entry.learner, inquiry.solution, min(width, WIDEST_CARD), self._ink)
        return card.draw(None, [], [])

    def _history(self, width: int, height: int) -> Block:
        inquiry, styles = self._inquiry, self._ink
        run, entry, history = inquiry.run, inquiry.entry, inquiry.history
        exact = float(inquiry.solution.q[entry.index(run.world)]) if inquiry.solution else np.nan
        truth = None if np.isnan(exact) else exact
        known = history.steps <= history.read_to
        # Each value holds until the next point, so a single update shows as a jump and not as a slope.
        x, y = np.repeat(history.steps[known], 2)[1:], np.repeat(history.values[known], 2)[:-1]
        note = counted(history.updates, "update") + ("" if truth is None else f", true {number(truth)}")
        lines = plot([Series(entry.learner, x, y)], width, height - 1, styles, truth, (0, max(run.step, 1)))
        return [heading("History", width, styles, note), *lines]


def _window(chosen: int, room: int, count: int) -> range:
    room = max(room, 1)
    first = first_around(chosen, room, count)
    return range(first, min(first + room, count))
