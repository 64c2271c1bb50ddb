"""Refuses a page whose keys do not go together, or that names what its run lacks."""

import textwrap

from tui_dq.errors import InputError
from tui_dq.teaching.lessons.facts import check_text
from tui_dq.teaching.lessons.page import ResolvedPage
from tui_dq.teaching.lessons.prediction import parse_prediction
from tui_dq.teaching.lessons.schema import MOST_CHOICES, Page
from tui_dq.text.titles import CURVE_TITLES
from tui_dq.wording import listed, quoted, suggestion

CHARTS = (*CURVE_TITLES, "policy_worth", "scoreboard")
LINE_WIDTH, MOST_LINES, CHOICE_SPACING = 78, 9, 7  # under an update's card on the smallest screen


def check_page(resolved: ResolvedPage) -> None:
    page, run = resolved.page, resolved.run.original
    _check_subject(resolved)
    _check_question(page, len(run.learners))
    _check_comparison(page)
    _check_room(page)
    if resolved.step == 0 and (page.phase or page.predict or page.show in ("update", "log", "split")):
        raise InputError("At step 0 there is no update to show or to predict. Give a later step.")
    study, has_entry = resolved.study(run), resolved.entry is not None
    for text in (page.text, page.answer, *page.choices):
        check_text(text, len(run.learners), resolved.step > 0, has_entry, study)


def _check_subject(resolved: ResolvedPage) -> None:
    page, run = resolved.page, resolved.run.original
    if page.cursor is not None and (
        len(page.cursor) != 2 or run.world.nearest_cell(*page.cursor) != page.cursor
    ):
        raise InputError("The cursor must be a cell of the map, as [row, column].")
    if (page.learner or 1) > len(run.learners):
        raise InputError(f"learner is {page.learner}, but they are numbered from 1 to {len(run.learners)}.")
    if page.show is not None and page.panel != "all":
        raise InputError("show hides all else. Leave out panel.")
    if page.show == "cell" and run.world.state_of(page.cursor) is None:
        raise InputError('show = "cell" needs a cell with actions, as in cursor = [0, 1].')
    if (page.show == "account" or page.action or page.table) and resolved.entry is None:
        raise InputError('An entry needs a cursor and an action, as in cursor = [0, 1] and action = "left".')


def _check_question(page: Page, learners: int) -> None:
    if page.predict is not None:
        learner, _ = parse_prediction(page.predict, learners)
        if page.phase or page.compare:
            raise InputError("A prediction shows its own phase of the update. Leave out phase and compare.")
        if page.choices or page.right is not None:
            raise InputError("The engine gives a prediction its choices. Leave out predict, or choices.")
        if page.show not in (None, "update") or page.learner not in (None, learner + 1):
            raise InputError("A prediction needs its learner's update on screen. Check show and learner.")
    elif page.choices or page.right is not None:
        if not 2 <= len(page.choices) <= MOST_CHOICES:
            raise InputError(f'A question needs 2 to {MOST_CHOICES} choices, as in choices = ["yes", "no"].')
        if len(set(page.choices)) < len(page.choices):
            raise InputError("Two of the choices are the same. Change one.")
        if page.right_choice is None:
            raise InputError(f"Give the right choice's number, from 1 to {len(page.choices)}: right = 1.")
    elif page.answer:
        raise InputError("An answer needs a predict, or choices.")


def _check_room(page: Page) -> None:
    """Placeholders are counted as they are typed, which is seldom shorter than their numbers."""
    if not page.choices:
        return
    in_a_row = sum(len(choice) + CHOICE_SPACING for choice in page.choices) <= LINE_WIDTH
    lines = len(textwrap.wrap(" ".join(page.text.split()), LINE_WIDTH)) + (
        1 if in_a_row else len(page.choices)
    )
    if lines > MOST_LINES:
        raise InputError(
            f"Its text and choices take {lines} lines, and an 80×24 screen has room for {MOST_LINES}. "
            "Shorten them, or split the page."
        )


def _check_comparison(page: Page) -> None:
    if page.compare is None:
        return
    if page.show is not None:
        raise InputError("A comparison shows its own charts. Leave out show.")
    for chart in page.compare.charts:
        if chart not in CHARTS:
            guess = suggestion(chart, CHARTS)
            raise InputError(f"There is no chart {quoted(chart)}.{guess} Choose from {listed(CHARTS)}.")
