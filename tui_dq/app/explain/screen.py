"""Shows the account of one entry's error, or its history. Any update in them is a place to jump to."""

from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import Region

from tui_dq.app.drawn_screen import DrawnScreen, page_region
from tui_dq.app.explain.inquiry import Inquiry
from tui_dq.app.explain.page import Page, Question, Target, Update, chosen_update, listed_updates, lists_luck
from tui_dq.app.footer import KeyFooter
from tui_dq.app.keys import key
from tui_dq.app.leaving import ClosesOnce
from tui_dq.app.panel import Panel, styles_of
from tui_dq.app.playground.driver import Driver
from tui_dq.app.redraw import Redraw
from tui_dq.controller.exact import ExactValues
from tui_dq.drawing.spacing import clamp
from tui_dq.drawing.status import draw_bar
from tui_dq.formatting import number
from tui_dq.runs.accounting import kernels_for
from tui_dq.runs.entry import Entry
from tui_dq.runs.run import Run
from tui_dq.runs.search import Slices

SOLVING = "The true values are still being solved. Until then, here is the history."
UNSOLVED = "With no true values there is no error to account for, so here is the history."
POLL_SECONDS = 0.1


class ExplainScreen(ClosesOnce, DrawnScreen[tuple[Question, Update] | None]):
    """It may hand back an update to go to, with the question to ask again on coming back."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "dismiss", "back", "Go back to the playground"),
        key("enter", "jump", "go there", "Go to the chosen update. Backspace there comes back here"),
        key("l", "links", "links", "Choose among the links of the step's chain, or among the steps again"),
        key("y", "account", "why", "Split the value's error into its parts"),
        key("h", "history", "history", "Plot the value, and list the updates that moved it most"),
        key("tab", "table", "table", "Ask about the same entry in the next table"),
        key("right,right_square_bracket", "action(1)", "action", "Ask about another action of the cell"),
        key("left,left_square_bracket", "action(-1)", "action"),
        key("down", "line(1)", "choose", "Choose an update, or click one", show=False),
        key("up", "line(-1)", "choose"),
    ]

    def __init__(self, run: Run, truth: ExactValues, question: Question) -> None:
        super().__init__()
        self._run, self._truth, self._question = run, truth, question
        self._status, self._page, self._footer = Panel("status"), Panel("page"), KeyFooter()
        self._targets: list[Target] = []
        self._inquiry = self._inquire(question.entry)
        self.draw = Redraw(self, self._draw)
        self.driver = Driver(self, self.draw.now, lambda: kernels_for(run))

    def compose(self) -> ComposeResult:
        yield from (self._status, self._page, self._footer)

    def on_mount(self) -> None:
        self._show(self._question)
        if self._inquiry.problem == SOLVING:
            self.set_interval(POLL_SECONDS, self._take_up_truth)

    def on_unmount(self) -> None:
        self.driver.stop()

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        for target in self._targets if click.panel is self._page else ():
            if click.y == target.row and click.x in target.columns:
                self._question = replace(self._question, line=target.line, link=target.link)
                self.action_jump()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        shows_account = self._question.shows_account
        applies = {"account": not shows_account, "history": shows_account}
        return (applies | {"links": lists_luck(self._inquiry, self._question)}).get(action, True)

    def _inquire(self, entry: Entry) -> Inquiry:
        problem = self._truth.problem
        return Inquiry(
            self._run, entry, self._truth.solution, f"{problem} {UNSOLVED}" if problem else SOLVING
        )

    def _take_up_truth(self) -> None:
        if self._inquiry.problem == SOLVING and (self._truth.solution or self._truth.problem):
            self.driver.stop()
            self._inquiry = self._inquire(self._question.entry)
            self._show(Question(self._question.entry, self._question.shows_account))

    def _show(self, question: Question) -> None:
        self.driver.stop()
        if question.entry != self._inquiry.entry:
            self._inquiry = self._inquire(question.entry)
        self._question = question
        self.driver.start("reading the past", self._work(self._inquiry, question))
        self.draw()

    @staticmethod
    def _work(inquiry: Inquiry, question: Question) -> Slices[None]:
        """What the eye needs first is done first."""
        if question.shows_account:
            yield from inquiry.work_out_accounts()
        if not lists_luck(inquiry, question):
            yield from inquiry.read_history()
        if update := chosen_update(inquiry, question):
            yield from inquiry.fetch_record(update.step)
        yield from inquiry.read_history()

    def _draw(self) -> None:
        self.driver.settle()
        (width, height), styles, run, entry = (
            self.app.size,
            styles_of(self.app),
            self._run,
            self._question.entry,
        )
        facts = [
            f"step {run.step:,}",
            f"{run.learners[entry.learner].label}: {entry.name(run)} = {number(entry.value(run))}",
        ]
        extras = [f"reading… {self._inquiry.share_done:.0%}"] if self.driver.activity else []
        self._status.place(Region(0, 0, width, 1))
        self._status.show(draw_bar(run.world.level.name, facts, extras, width, styles))
        region = page_region(width, height)
        page = Page(self._inquiry, self._question, region.width, region.height, styles)
        self._targets = page.targets
        self._page.place(region)
        self._page.show(page.lines)
        self._footer.renew()

    def action_jump(self) -> None:
        self.driver.settle()
        if update := chosen_update(self._inquiry, self._question):
            self.driver.stop()
            self.dismiss((self._question, update))

    def action_line(self, change: int) -> None:
        self.driver.settle()
        question = self._question
        if (last := len(listed_updates(self._inquiry, question)) - 1) < 0:
            return
        if question.link is None:
            self._show(replace(question, line=clamp(question.line + change, 0, last)))
        else:
            self._show(replace(question, link=clamp(question.link + change, 0, last)))

    def action_links(self) -> None:
        self._show(replace(self._question, link=0 if self._question.link is None else None))

    def action_account(self) -> None:
        self._show(Question(self._question.entry, shows_account=True))

    def action_history(self) -> None:
        self._show(Question(self._question.entry, shows_account=False))

    def action_table(self) -> None:
        entry = self._question.entry
        tables = [
            (index, table)
            for index, learner in enumerate(self._run.learners)
            for table in range(learner.tables)
        ]
        learner, table = tables[(tables.index((entry.learner, entry.table)) + 1) % len(tables)]
        self._show(Question(replace(entry, learner=learner, table=table), self._question.shows_account))

    def action_action(self, change: int) -> None:
        entry = self._question.entry
        action = (entry.action + change) % len(self._run.world.action_names(entry.state))
        self._show(Question(replace(entry, action=action), self._question.shows_account))
