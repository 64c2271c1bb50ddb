"""Shows one entry's history and chain. Any update in them is a place to jump to."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import ClassVar

from rich.segment import Segment
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.geometry import Region

from tui_dq.app.drawing.card import CARD_HEIGHT, CARD_WIDTH, Card
from tui_dq.app.drawing.spacing import clamp, first_around, margin_at
from tui_dq.app.drawing.status import draw_bar
from tui_dq.app.drawing.text import Block, fit, heading, padded, side_by_side, wrapped
from tui_dq.app.drawn_screen import DrawnScreen, page_region
from tui_dq.app.explain import drawing
from tui_dq.app.footer import KeyFooter
from tui_dq.app.keys import key
from tui_dq.app.leaving import ClosesOnce
from tui_dq.app.panel import Panel, ink_of
from tui_dq.app.playground.driver import Driver
from tui_dq.app.redraw import Redraw
from tui_dq.formatting import number
from tui_dq.runs.entry import Entry
from tui_dq.runs.origins import chain_of, history_of
from tui_dq.runs.run import Run
from tui_dq.world.world import Cell

GAP = 2


@dataclass(frozen=True)
class Question:
    entry: Entry
    shows_chain: bool  # or else the updates that moved the entry most
    line: int = 0


class ExplainScreen(ClosesOnce, DrawnScreen[tuple[Question, int, Cell] | None]):
    """It may hand back a step and a cell to go to, with the question to ask again on coming back."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "dismiss", "back", "Go back to the playground"),
        key("enter", "jump", "go there", "Go to the chosen update. Backspace there comes back here"),
        key("tab", "table", "table", "Ask about the same entry in the next table"),
        key("right,right_square_bracket", "action(1)", "action", "Ask about another action of the cell"),
        key("left,left_square_bracket", "action(-1)", "action"),
        key("y", "list(True)", "why", "List the chain of updates behind the value"),
        key("h", "list(False)", "history", "List the updates that moved the value most"),
        key("down", "line(1)", "choose", "Choose an update, or click one", show=False),
        key("up", "line(-1)", "choose"),
    ]

    def __init__(self, run: Run, question: Question) -> None:
        super().__init__()
        self._run, self._question = run, question
        self._status, self._page = Panel("status"), Panel("page")
        self._lines: dict[int, int] = {}  # which line of the list is at each height
        self._list_width = 0
        self.draw = Redraw(self, self._draw)
        self.driver = Driver(self, self.draw.now, lambda: run.kernels)

    def compose(self) -> ComposeResult:
        yield from (self._status, self._page, KeyFooter())

    def on_mount(self) -> None:
        self._ask(self._question)

    def on_unmount(self) -> None:
        self.driver.stop()

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        if click.panel is self._page and click.y in self._lines and click.x < self._list_width:
            self._question = replace(self._question, line=self._lines[click.y])
            self.action_jump()

    def _ask(self, question: Question) -> None:
        self.driver.stop()
        self._question = question
        self._chain, following = chain_of(self._run, question.entry)
        self._history, reading = history_of(self._run, question.entry)
        self.driver.start(
            "reading the past",
            chain(following, reading) if question.shows_chain else chain(reading, following),
        )
        self.draw()

    def _places(self) -> list[tuple[int, Cell]]:
        self.driver.settle()
        if self._question.shows_chain:
            return [(link.record.step, link.record.cell) for link in self._chain.links]
        return [
            (step, self._run.world.cell(self._question.entry.state)) for step, _, _ in self._history.moves
        ]

    def _draw(self) -> None:
        (width, height), ink, run, entry = self.app.size, ink_of(self.app), self._run, self._question.entry
        chosen = clamp(self._question.line, 0, len(self._places()) - 1)
        facts = [
            f"step {run.step:,}",
            f"{run.learners[entry.learner].label}: {entry.name(run)} = {number(entry.value(run))}",
        ]
        self._status.place(Region(0, 0, width, 1))
        extras = [f"{self.driver.activity}…"] if self.driver.activity else []
        self._status.show(draw_bar(run.world.level.name, facts, extras, width, ink))
        region = page_region(width, height)
        top_height, map_width = max(region.height * 2 // 5, region.height - 21, 8), region.width // 3
        its_chain = self._chain if self._question.shows_chain else None
        world = drawing.draw_chain_map(run, entry, its_chain, chosen, map_width, top_height, ink)
        history = drawing.draw_history(
            run, entry, self._history, region.width - map_width - GAP, top_height, ink
        )
        block = padded(side_by_side(world, map_width + GAP, history, ink), top_height + margin_at(width))
        room = region.height - len(block)
        has_card = its_chain is not None and region.width >= 76 + CARD_WIDTH and room >= CARD_HEIGHT
        list_width = min(region.width - CARD_WIDTH - GAP, 110) if has_card else region.width
        below = self._list(chosen, len(block), list_width, room)
        if has_card and self._chain.links:
            record = self._chain.links[chosen].record
            card = Card(record, entry.learner, run.solution, min(region.width - list_width - GAP, 52), ink)
            below = side_by_side(below, list_width + GAP, card.draw(None, [], []), ink)
        self._page.place(region)
        self._page.show(block + below)

    def _list(self, chosen: int, top: int, width: int, height: int) -> Block:
        ink, its_chain = ink_of(self.app), self._chain
        if self._question.shows_chain:
            title = (
                f"Why is {self._question.entry.name(self._run)} so {'high' if its_chain.sign > 0 else 'low'}?"
            )
            columns, *rows = drawing.chain_table(self._run, its_chain, width, ink)
            notes = drawing.link_in_words(its_chain, chosen, width, ink) + wrapped(
                its_chain.conclusion, width, ink.bold
            )
            lesson = wrapped(drawing.LESSON, width, ink.dim) if drawing.lesson_applies(its_chain) else []
            if len(notes) + len(lesson) + min(len(rows), 4) + 3 <= height:
                notes += lesson
        else:
            title = "The updates that moved it most"
            columns, *rows = drawing.moves_table(self._history, ink)
            notes = (
                [] if rows or self.driver.activity else wrapped("No update has moved it.", width, ink.bold)
            )
        room = max(height - len(notes) - 2 - bool(notes), 1)
        first = first_around(chosen, room, len(rows))
        shown = range(first, min(first + room, len(rows)))
        self._list_width = width
        self._lines = {top + 2 + index - first: index for index in shown}
        lines = [
            [Segment(each.text, ink.cursor) for each in fit(rows[index], width, ink)]
            if index == chosen
            else rows[index]
            for index in shown
        ]
        more = f"{chosen + 1} of {len(rows)}" if len(rows) > room else ""
        table = [columns, *lines] if rows else []
        return [heading(title, width, ink, more), *table, [], *notes]

    def action_jump(self) -> None:
        if places := self._places():
            self.driver.stop()
            self.dismiss((self._question, *places[min(self._question.line, len(places) - 1)]))

    def action_line(self, change: int) -> None:
        line = clamp(self._question.line + change, 0, len(self._places()) - 1)
        self._question = replace(self._question, line=line)
        self.draw()

    def action_list(self, shows_chain: bool) -> None:
        self._question = Question(self._question.entry, shows_chain)
        self.draw()

    def action_table(self) -> None:
        entry = self._question.entry
        tables = [
            (index, table)
            for index, learner in enumerate(self._run.learners)
            for table in range(learner.tables)
        ]
        learner, table = tables[(tables.index((entry.learner, entry.table)) + 1) % len(tables)]
        self._ask(Question(replace(entry, learner=learner, table=table), self._question.shows_chain))

    def action_action(self, change: int) -> None:
        entry = self._question.entry
        action = (entry.action + change) % len(self._run.world.action_names(entry.state))
        self._ask(Question(replace(entry, action=action), self._question.shows_chain))
