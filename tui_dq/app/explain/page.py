"""The parts of the why screen, each drawn from what has been found about an entry."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from tui_dq.app.explain.inquiry import Inquiry
from tui_dq.drawing.account import (
    columns_that_fit,
    draw_answer,
    draw_chain,
    draw_moves,
    draw_parts,
    draw_steps,
)
from tui_dq.drawing.card import PLAIN_FORM, Card
from tui_dq.drawing.card_form import CARD_WIDTH, CardForm
from tui_dq.drawing.maps.luck import draw_luck_map
from tui_dq.drawing.plot import draw_title, plot
from tui_dq.drawing.spacing import first_around
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, first_fit, wrapped
from tui_dq.formatting import counted, number
from tui_dq.runs.curves import Series
from tui_dq.runs.entry import Entry
from tui_dq.text.account import has_parts
from tui_dq.text.names import short_names

WIDEST_TEXT, WIDEST_CARD, NARROWEST_MAP = 130, 60, 12
CARD_FORMS = CardForm(has_symbols=True, is_roomy=True), CardForm(has_symbols=True)
MOVES_TITLE = "Updates that moved it most"
CHAIN_TERMS = "Each link looked up the one above, so their weights in the value overlap."
TERMS = f"Added: what a step's luck still adds. {CHAIN_TERMS}", CHAIN_TERMS


@dataclass(frozen=True)
class EntryQuestion:
    entry: Entry
    shows_account: bool  # or else only the history
    line: int = 0  # the chosen one of the luckiest steps, or of the largest moves
    link: int | None = None  # of that step's chain, while the keys choose among those


class ListedUpdate(NamedTuple):
    step: int
    entry: Entry  # the one that it wrote


def lists_luck(inquiry: Inquiry, question: EntryQuestion) -> bool:
    return question.shows_account and bool(inquiry.accounts and inquiry.accounts[0].steps)


def listed_updates(inquiry: Inquiry, question: EntryQuestion) -> list[ListedUpdate]:
    """Those that the keys now choose among."""
    if lists_luck(inquiry, question):
        steps = inquiry.accounts[0].steps
        links = [each.chain[0] for each in steps] if question.link is None else steps[question.line].chain
        return [ListedUpdate(link.step, link.entry) for link in links]
    if question.shows_account and not inquiry.accounts and not inquiry.problem:
        return []
    return [ListedUpdate(step, question.entry) for step, _, _ in inquiry.history.moves]


def chosen_update(inquiry: Inquiry, question: EntryQuestion) -> ListedUpdate | None:
    updates = listed_updates(inquiry, question)
    index = question.line if question.link is None else question.link
    return updates[min(index, len(updates) - 1)] if updates else None


def draw_account(inquiry: Inquiry, width: int, styles: Styles) -> Block:
    """The answer in words, then the parts that add up to it."""
    if inquiry.problem:
        return wrapped(inquiry.problem, min(width, WIDEST_TEXT), styles.warning)
    if not inquiry.accounts:
        name = inquiry.entry.name(inquiry.run)
        return wrapped(f"Replaying the run to account for {name}. Escape cancels.", width, styles.text)
    answer = draw_answer(inquiry.accounts[0], min(width, WIDEST_TEXT), styles)
    shown = inquiry.accounts[: columns_that_fit(width)]
    return [*answer, [], *draw_parts(shown, slice(None), width, styles)] if has_parts(shown) else answer


def draw_terms(width: int, height: int, styles: Styles) -> Block:
    """What the lists' columns mean, on one line."""
    return [first_fit(width, [[Segment(words, styles.dim)] for words in TERMS])]


class Listing(NamedTuple):
    """A titled table of updates, of which the `shown` ones follow its column names."""

    title: str
    table: Block
    shown: range


def list_steps(inquiry: Inquiry, question: EntryQuestion, height: int, styles: Styles) -> Listing:
    """The luckiest steps, or else the updates that moved the entry most."""
    if lists_luck(inquiry, question):
        account = inquiry.accounts[0]
        shown = _window(question.line, height - 3, len(account.steps))
        return Listing("Luck, good or bad", draw_steps(inquiry.run, account, shown, styles), shown)
    moves = inquiry.history.moves
    shown = _window(min(question.line, len(moves) - 1), height - 2, len(moves))
    if not moves:
        is_read = inquiry.history.read_to == inquiry.run.step
        return Listing(
            MOVES_TITLE, [[Segment("No update has moved it." if is_read else "", styles.text)]], shown
        )
    names, *lines = draw_moves(moves, styles)
    return Listing(MOVES_TITLE, [names, *(lines[index] for index in shown)], shown)


def list_chain(inquiry: Inquiry, question: EntryQuestion, height: int, styles: Styles) -> Listing:
    """The updates that carried the chosen step's luck to the entry."""
    if not lists_luck(inquiry, question):
        return Listing("", [], range(0))
    lucky = inquiry.accounts[0].steps[question.line]
    shown = _window(question.link or 0, height - 3, len(lucky.chain))
    return Listing(f"Chain from step {lucky.step:,}", draw_chain(inquiry.run, lucky, shown, styles), shown)


def draw_luck(inquiry: Inquiry, question: EntryQuestion, width: int, height: int, styles: Styles) -> Block:
    chosen, world = chosen_update(inquiry, question), inquiry.run.world
    if not (chosen and lists_luck(inquiry, question)) or width < NARROWEST_MAP or height < 3:
        return []
    return draw_luck_map(world, inquiry.accounts[0], world.cell(chosen.entry.state), width, height, styles)


def draw_update(inquiry: Inquiry, question: EntryQuestion, width: int, height: int, styles: Styles) -> Block:
    """The chosen update's card."""
    chosen = chosen_update(inquiry, question)
    record = inquiry.records.get(chosen.step) if chosen else None
    if record is None or width < CARD_WIDTH:
        return []
    card = Card(record, inquiry.entry.learner, inquiry.solution, min(width, WIDEST_CARD), styles)
    form = next((each for each in CARD_FORMS if each.height <= height), PLAIN_FORM)
    return card.draw(None, [], [], form)


def draw_history(inquiry: Inquiry, question: EntryQuestion, width: int, height: int, styles: Styles) -> Block:
    run, entry, history = inquiry.run, inquiry.entry, inquiry.history
    exact = float(inquiry.solution.q[entry.index(run.world)]) if inquiry.solution else np.nan
    known = history.steps <= history.read_to
    # Each value holds until the next point, so a single update shows as a jump and not as a slope.
    x, y = np.repeat(history.steps[known], 2)[1:], np.repeat(history.values[known], 2)[:-1]
    count = counted(history.updates, "update") if history.read_to == run.step else "reading…"
    top = draw_title(f"History of {entry.name(run)}", count, width, styles)
    return top + plot(
        [Series(entry.learner, x, y)],
        width,
        height - len(top),
        styles,
        None if np.isnan(exact) else exact,
        (0, max(run.step, 1)),
        x_label="steps",
        names=short_names(run.learners),
        truth_name=f"true {number(exact)}",
    )


def _window(chosen: int, room: int, count: int) -> range:
    room = max(room, 1)
    first = first_around(chosen, room, count)
    return range(first, min(first + room, count))
