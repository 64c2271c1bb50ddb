"""The why screen: the account of one entry's error, or its history, with updates to jump to."""

import asyncio
import time
from dataclasses import replace
from functools import partial
from typing import ClassVar, Protocol

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.worker import Worker

from tui_dq.drawing.glossary import definition
from tui_dq.drawing.status import draw_bar
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, clamp
from tui_dq.explaining.account import kernels_for
from tui_dq.explaining.entry import Entry
from tui_dq.explaining.inquiry import Inquiry
from tui_dq.explaining.pages import (
    EntryQuestion,
    ListedUpdate,
    Page,
    chosen_update,
    draw_page,
    listed_updates,
    lists_luck,
)
from tui_dq.learning.learner import short_names
from tui_dq.runs.compiling import compile_aside
from tui_dq.runs.run import Run
from tui_dq.runs.search import Slices
from tui_dq.solver import Solution
from tui_dq.support.errors import InputError
from tui_dq.support.words import number
from tui_dq.widgets.keys import KeyFooter, key
from tui_dq.widgets.page import PageScreen
from tui_dq.widgets.panel import Panel
from tui_dq.widgets.screens import in_background, start_task

SOLVING = "The true values are still being solved. Until then, here is the history."
UNSOLVED = "With no true values there is no error to account for, so here is the history."
POLL_SECONDS = 0.1
WORK_SECONDS, REST_SECONDS, COMPILE_AFTER_SECONDS = 0.02, 0.005, 0.15


class ExactValues(Protocol):
    """Q* as far as it is known. Both are empty while a worker is still solving."""

    solution: Solution | None
    problem: str  # why there can be no solution


class ExplainScreen(PageScreen[tuple[EntryQuestion, ListedUpdate] | None]):
    """Dismissed with None, or with the question to reopen it on and the update to jump to."""

    LEGEND: ClassVar[dict[str, str]] = {
        "the truth": "The entry's exact value, Q*. The parts add up to the value less the truth",
        "luck": definition("luck"),
        "missing the best action": "The true cost of looking up actions that are not the best",
        "the initial values": "What is left of the error that the table began with",
        "added": "How much of one step's luck is still in the value",
        "chain": "The updates that carried that luck here. Each looked up the one above",
        "weight": "The share that an update's target has in the value now",
        "the map": "The luck that is still in the value, summed by the cell where it fell",
        "history": "The entry's value (up) after each step of the run (across)",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "dismiss", "back", "Go back to the playground"),
        key("enter", "jump", "go there", "Go to the chosen update. Backspace there comes back here"),
        key("l", "links", "chain", "Show the updates that carried the step's luck here, or go back"),
        key("y", "account", "why", "Split the value's error into its parts"),
        key("h", "history", "history", "Plot the value, and list the updates that moved it most"),
        key("tab", "table", "table", "Ask about the same entry in the next table"),
        key("right,right_square_bracket", "action(1)", "action", "Ask about another action of the cell"),
        key("left,left_square_bracket", "action(-1)", "action"),
        key("down", "line(1)", "choose", "Choose an update, or click one", show=False),
        key("up", "line(-1)", "choose"),
    ]

    class Progressed(Message):
        """More has been worked out."""

    def __init__(self, run: Run, exact: ExactValues, question: EntryQuestion) -> None:
        super().__init__()
        self._run, self._exact, self._question = run, exact, question
        self._inquiry = self._inquire(question.entry)
        self._worker: Worker[None] | None = None
        self._is_compiling = False
        self._status, self._footer = Panel("status", self._draw_status), KeyFooter()
        self._page = Page([])

    def compose(self) -> ComposeResult:
        yield self._status
        yield Vertical(Panel("page", self._draw_page), id="body")
        yield self._footer

    def on_mount(self) -> None:
        self._show(self._question)
        if self._inquiry.problem == SOLVING:
            self.set_interval(POLL_SECONDS, self._check_for_solution)

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        page, question = self._page, self._question
        if click.panel.id == "page" and click.x in page.columns and click.y in page.rows:
            index = page.shown[page.rows.index(click.y)]
            self._question = question.choosing(index)
            self.action_jump()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        question = self._question
        return {
            "account": not question.shows_account or question.link is not None,
            "history": question.shows_account,
            "links": lists_luck(self._inquiry, question),
        }.get(action, True)

    def _inquire(self, entry: Entry) -> Inquiry:
        problem = self._exact.problem
        return Inquiry(
            self._run, entry, self._exact.solution, f"{problem} {UNSOLVED}" if problem else SOLVING
        )

    def _check_for_solution(self) -> None:
        if self._inquiry.problem == SOLVING and (self._exact.solution or self._exact.problem):
            self._inquiry = self._inquire(self._question.entry)
            self._show(EntryQuestion(self._question.entry, self._question.shows_account))

    def _show(self, question: EntryQuestion) -> None:
        """Show a question. The first slice of work is done at once, since it is usually enough."""
        self._stop()
        if question.entry != self._inquiry.entry:
            self._inquiry = self._inquire(question.entry)
        self._question = question
        work = self._work(self._inquiry, question)
        if self._advance(work):
            self._worker = start_task(self, partial(self._work_in_slices, work))
        self.on_explain_screen_progressed()

    def _stop(self) -> None:
        if self._worker is not None:
            self._worker.cancel()
            self._worker = None

    def _advance(self, work: Slices[None]) -> bool:
        """Do one slice of the work, and return whether any is left."""
        deadline = time.perf_counter() + WORK_SECONDS
        try:
            return any(time.perf_counter() > deadline for _ in work)
        except InputError as error:
            self.notify(str(error), severity="warning", markup=False)
            return False

    async def _work_in_slices(self, work: Slices[None]) -> None:
        began, has_more = time.perf_counter(), True
        while has_more:
            await asyncio.sleep(REST_SECONDS)
            if not self._is_compiling and time.perf_counter() - began > COMPILE_AFTER_SECONDS:
                self._is_compiling = True  # The work goes on meanwhile, with the same results.
                start_task(self, partial(in_background, partial(compile_aside, kernels_for(self._run))))
            has_more = self._advance(work)
            self.post_message(self.Progressed())
        self._worker = None

    @staticmethod
    def _work(inquiry: Inquiry, question: EntryQuestion) -> Slices[None]:
        """The work for a question, in the order that the page shows its results."""
        if question.shows_account:
            yield from inquiry.work_out_accounts()
        if not lists_luck(inquiry, question):
            yield from inquiry.read_history()
        has_card = question.link is not None or not question.shows_account
        if has_card and (update := chosen_update(inquiry, question)):
            yield from inquiry.fetch_record(update.step)

    def on_explain_screen_progressed(self) -> None:
        self.redraw()
        self._footer.renew()

    def _draw_page(self, width: int, height: int, styles: Styles) -> Block:
        styles = styles.for_learners(self._inquiry.run.learners)
        self._page = draw_page(self._inquiry, self._question, width, height, styles)
        return self._page.block

    def _draw_status(self, width: int, height: int, styles: Styles) -> Block:
        run, entry = self._run, self._question.entry
        subject = f"{short_names(run.learners)[entry.learner]}: {entry.name(run)}"
        if not (self._question.shows_account and self._inquiry.accounts):  # An account rounds it its own way.
            subject += f" = {number(entry.value(run))}"
        facts = [f"step {run.step:,}", subject]
        extras = [f"reading… {self._inquiry.share_done:.0%}"] if self._worker else []
        return draw_bar(run.world.level.name, facts, extras, width, styles)

    def action_jump(self) -> None:
        if update := chosen_update(self._inquiry, self._question):
            self._stop()
            self.dismiss((self._question, update))

    def action_line(self, change: int) -> None:
        question = self._question
        if count := len(listed_updates(self._inquiry, question)):
            self._show(question.choosing(clamp(question.chosen + change, 0, count - 1)))

    def action_links(self) -> None:
        self._show(replace(self._question, link=0 if self._question.link is None else None))

    def action_account(self) -> None:
        line = self._question.line if self._question.shows_account else 0
        self._show(EntryQuestion(self._question.entry, shows_account=True, line=line))

    def action_history(self) -> None:
        self._show(EntryQuestion(self._question.entry, shows_account=False))

    def action_table(self) -> None:
        entry = self._question.entry
        tables = [
            (index, table)
            for index, learner in enumerate(self._run.learners)
            for table in range(learner.tables)
        ]
        learner, table = tables[(tables.index((entry.learner, entry.table)) + 1) % len(tables)]
        self._show(EntryQuestion(replace(entry, learner=learner, table=table), self._question.shows_account))

    def action_action(self, change: int) -> None:
        entry = self._question.entry
        action = (entry.action + change) % len(self._run.world.action_names(entry.state))
        self._show(EntryQuestion(replace(entry, action=action), self._question.shows_account))
