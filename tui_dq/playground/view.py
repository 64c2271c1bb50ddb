"""The playground's widget: it holds the panels, and what keys and clicks have chosen to see in them."""

from collections.abc import Sequence
from enum import Enum
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from rich.style import Style
from textual.app import ComposeResult
from textual.message import Message

from tui_dq.drawing.card.card import CARD_GAP, FULL_FORM, CardForm
from tui_dq.drawing.figures import figures_in, with_marked
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block
from tui_dq.explaining.entry import Entry
from tui_dq.playground.controller import Snapshot
from tui_dq.playground.layout import (
    DRAWERS,
    CardPlan,
    Content,
    Detail,
    Focus,
    Heights,
    Presentation,
    panel_heights,
    plan_cards,
)
from tui_dq.playground.panels.bars import draw_explanation, step_at, tab_at
from tui_dq.playground.panels.inspector import focused_action, inspected_cell
from tui_dq.playground.panels.log import HEADING_LINES, logged
from tui_dq.playground.panels.maps import MapPanel
from tui_dq.playground.scene import MapLayer, Scene, Tab
from tui_dq.support.errors import InputError
from tui_dq.widgets.keys import KeyFooter
from tui_dq.widgets.panel import Backdrop, Panel, styles_of
from tui_dq.world.world import NO_STATE, Cell

if TYPE_CHECKING:
    from tui_dq.playground.panels.table import TableView

FIGURE_PANELS = ("inspector", "split", "log", "updates", "standings", "status")  # in the order that / takes
INSET_PANELS = ("notice", "standings", "exhibit", "explanation", "updates")
Choice = TypeVar("Choice", bound=Enum)
UNDERLINE = Style(underline=True)


class FigurePicker:
    """Which number on the screen is being explained."""

    def __init__(self) -> None:
        self.picked: tuple[Panel, int] | None = None  # and the figure's place in its reading order

    @property
    def sentence(self) -> str:
        if self.picked is None:
            return ""
        panel, index = self.picked
        return "".join(each.figure.explain() for each in figures_in(panel.block)[index : index + 1])

    def pick_at(self, panel: Panel, x: int, y: int) -> None:
        """A click beside every figure picks none."""
        self.picked = None
        for index, each in enumerate(figures_in(panel.block)):
            if each.y == y and 0 <= x - each.x < each.figure.cell_length:
                self.picked = panel, index

    def pick_next(self, panels: Sequence[Panel], card_pitch: int) -> None:
        """Go through the panels in turn, and through one card before the card beside it."""
        order: list[tuple[Panel, int]] = []
        for panel in panels:
            pitch = card_pitch if panel.id == "updates" else panel.size.width
            columns = [each.x // max(pitch, 1) for each in figures_in(panel.block)]
            order += [(panel, index) for index in sorted(range(len(columns)), key=columns.__getitem__)]
        following = order[order.index(self.picked) + 1 :] if self.picked in order else order
        self.picked = following[0] if following else None

    def mark(self, panel: Panel, block: Block, styles: Styles) -> Block:
        if self.picked is not None and self.picked[0] is panel:
            for each in figures_in(block)[self.picked[1] :][:1]:
                return with_marked(block, each.figure, styles.cursor + UNDERLINE)
        return block


class PlaygroundView(Backdrop):
    """Only `show` draws. What the other methods choose is seen with the next snapshot."""

    DEFAULT_CSS = """
    PlaygroundView { width: 1fr; height: 1fr; }
    PlaygroundView #status, PlaygroundView #timeline { height: 1; }
    PlaygroundView #caption { dock: bottom; }
    PlaygroundView #top { width: 1fr; height: 1fr; layout: horizontal; }
    PlaygroundView .inset { margin: 0 1; }
    PlaygroundView.-tall #top, PlaygroundView.-tall #exhibit { margin: 1 1; }
    PlaygroundView.-gap-below #updates { margin: 0 1 1 1; }
    PlaygroundView.-tall #standings { margin: 1 1 0 1; }
    PlaygroundView #details { height: 1fr; width: 38%; min-width: 40; max-width: 62; margin-left: 2; }
    PlaygroundView #details.-alone { width: 1fr; max-width: 100%; margin: 0; layout: horizontal; }
    PlaygroundView #details.-alone #inspector { width: 40; margin-right: 2; }
    """

    class StepChosen(Message):
        """A step was clicked, on the timeline or in the log."""

        def __init__(self, step: int) -> None:
            super().__init__()
            self.step = step

    class Changed(Message):
        """A click changed what is to be seen, so the view needs to be shown a snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.snapshot = snapshot
        self.tab, self.map_layer, self.detail = Tab.UPDATE, MapLayer.VALUES, Detail.NONE
        self.cursor: Cell | None = None
        self.action: int | None = None
        self._has_full_cards = False
        self._card_page, self._chosen_table = 0, (0, 0)
        self.presentation: Presentation | None = None
        self._focus = Focus()
        self._maps, self._figures = MapPanel(), FigurePicker()
        self._arranged: object = None
        self._maps_raised = 0  # lines
        self._panels = {
            name: Panel(name, partial(self._draw, name), "inset" if name in INSET_PANELS else None)
            for name in (*DRAWERS, "maps", "table", "explanation")
        }
        self._top, self._details = Backdrop(id="top", classes="inset"), Backdrop(id="details")
        self._footer = KeyFooter()

    def compose(self) -> ComposeResult:
        panels = self._panels
        self._lay_out(restyles=False)  # The panels are styled as they are mounted.
        yield from (panels[name] for name in ("status", "notice", "standings", "exhibit"))
        with self._top:
            yield from (panels["maps"], panels["curves"], panels["table"])
            with self._details:
                yield from (panels[name] for name in ("inspector", "split", "log"))
        yield from (panels[name] for name in ("explanation", "updates", "timeline", "caption"))
        yield self._footer

    def on_mount(self) -> None:
        # The first frame shows neither cards nor curves, so they are imported between it and the first key.
        self.call_after_refresh(import_module, "tui_dq.playground.panels.updates")

    def show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        for panel in self._lay_out():
            panel.redraw_now()

    def on_resize(self) -> None:
        self._figures.picked = None
        self._lay_out()

    def on_panel_clicked(self, click: Panel.Clicked) -> None:
        click.stop()
        name, (width, height) = click.panel.id, click.panel.size
        if name == "maps":
            cell, table = self._maps.cell_at(click.x, click.y + self._maps_raised)
            self.put_cursor(cell)
            self._chosen_table = table or self._chosen_table
        elif name == "table":
            self._put_cursor_on(self._table(width, height).entry_at(click.x, click.y))
        elif name == "timeline" and (tab := tab_at(click.x)):
            self.choose_tab(tab)
        elif name == "timeline":
            self.post_message(self.StepChosen(step_at(self.snapshot.run, click.x, width)))
        elif name == "log":
            lines, line = logged(self.scene(), height), click.y - HEADING_LINES
            if 0 <= line < len(lines):
                self.post_message(self.StepChosen(lines[line][1].step))
        else:
            self._figures.pick_at(click.panel, click.x, click.y)
        self.post_message(self.Changed())

    def choose(self, choice: str) -> None:
        """What a key asks to see: a view by its number, or the next of something."""
        if not choice.isdecimal():
            if choice != "figure":
                self._focus = self._focus.widened()
            {
                "tab": self._next_tab,
                "layer": self._next_layer,
                "detail": self._next_detail,
                "symbols": self._toggle_symbols,
                "figure": self._next_figure,
                "page": self._next_card_page,
            }[choice]()
        elif self.presentation is None:  # Otherwise the digits are the presenter's.
            self.choose_tab(list(Tab)[int(choice) - 1])

    def choose_tab(self, tab: Tab) -> None:
        if tab is self.tab is Tab.MAPS and self.detail is Detail.NONE:
            self._maps.swaps_tables = not self._maps.swaps_tables
        self.tab, self.detail, self._figures.picked = tab, Detail.NONE, None

    def _next_tab(self) -> None:
        self.choose_tab(_after(self.tab, list(Tab)))

    def _next_layer(self) -> None:
        self.map_layer = _after(self.map_layer, list(MapLayer))
        if "maps" not in self._heights():
            self.choose_tab(Tab.UPDATE)

    def _next_detail(self) -> None:
        self.detail = _after(self.detail, [Detail.NONE, Detail.LOG, Detail.SPLIT])
        self._figures.picked = None
        if self.tab in (Tab.CURVES, Tab.TABLE):
            self.tab = Tab.UPDATE

    def _toggle_symbols(self) -> None:
        self._has_full_cards = self.tab is not Tab.UPDATE or not self._has_full_cards
        self.tab = Tab.UPDATE

    def _next_figure(self) -> None:
        shown = self._heights()
        names = [name for name in FIGURE_PANELS if name in shown]
        pitch = (self._panels["updates"].size.width + CARD_GAP) // self._plan().grid.across
        self._figures.pick_next([self._panels[name] for name in names], pitch)

    def _next_card_page(self) -> None:
        self._card_page += 1

    def narrow(self, focus: Focus, tab: Tab, map_layer: MapLayer, detail: Detail) -> None:
        """Choose all that is shown at once."""
        self._focus, self._figures.picked = focus, None
        self.tab, self.map_layer, self.detail = tab, map_layer, detail

    def end_presentation(self) -> None:
        self.presentation, self._focus = None, Focus()

    def turn_to(self, entry: Entry) -> None:
        """Show the entry's learner, and make its table the inspected one."""
        if self._focus.only_learner is None:
            self._card_page = self._plan().grid.page_of(entry.learner)
        self._chosen_table = entry.learner, entry.table

    def put_cursor(self, cell: Cell | None) -> None:
        """This also ends any figure's explanation."""
        self.cursor, self.action, self._figures.picked = cell, None, None
        if cell is not None and self.tab is Tab.CURVES:
            self.tab = Tab.UPDATE

    def _put_cursor_on(self, entry: Entry | None) -> None:
        self.put_cursor(None if entry is None else self.snapshot.run.world.cell(entry.state))
        if entry is not None:
            self.action, self._chosen_table = entry.action, (entry.learner, entry.table)

    def _cursor_entry(self) -> Entry | None:
        """None with no cursor, or with one on a cell that has no entries."""
        return None if self.snapshot.run.world.state_of(self.cursor) is None else self.inspected_entry()

    def move_cursor(self, down: int, across: int) -> None:
        """The first press only shows the cursor."""
        if self.tab is Tab.TABLE:
            from tui_dq.playground.panels.table import moved

            if (entry := self._cursor_entry()) is None:
                self.put_cursor(None)
                self._put_cursor_on(self.entry_to_explain())
            else:
                self._put_cursor_on(moved(self.scene(), entry, down, across))
            return
        row, column = inspected_cell(self.scene())
        if self.cursor is not None:
            row, column = self.snapshot.run.world.nearest_cell(row + down, column + across)
        self.put_cursor((row, column))

    def move_action(self, change: int) -> None:
        if self.cursor is None:
            self.move_cursor(0, 0)
        self.action = focused_action(self.scene(), self.action) + change

    def inspected_entry(self) -> Entry:
        """The focused action of the inspected cell, in the table last chosen or else the first shown."""
        scene, (learner, table) = self.scene(), self._chosen_table
        if learner not in scene.shown or table >= scene.run.learners[learner].tables:
            learner, table = scene.shown[0], 0
        state = int(scene.run.world.state_grid[inspected_cell(scene)])
        if state == NO_STATE:
            raise InputError("That cell has no entries. Move the cursor to another.")
        return Entry(learner, table, state, focused_action(scene, self.action, (learner, table)))

    def entry_to_explain(self) -> Entry:
        """The inspected entry, or with no cursor the one that was just written."""
        scene, entry = self.scene(), self.inspected_entry()
        if self.cursor is None and self.action is None and scene.run.records:
            record = scene.run.records[learner := scene.shown[0]]
            return Entry.named(scene.run, record.cell, record.action, learner, record.updated)
        return entry

    def scene(self) -> Scene:
        return self._content().scene

    def _content(self) -> Content:
        snapshot, presentation, plan = self.snapshot, self.presentation, self._plan()
        truth_is_on_cards = self._focus.subject == "update" and self.map_layer is MapLayer.TRUTH
        scene = Scene(
            run=snapshot.run,
            styles=styles_of(self.app).for_learners(snapshot.run.learners),
            map_layer=MapLayer.VALUES if truth_is_on_cards else self.map_layer,
            cursor=self.cursor,
            phase=snapshot.phase,
            shown=self._shown(plan),
            problem=snapshot.problem,
            is_slow=snapshot.is_slow,
            shows_rows_early=presentation is not None and presentation.shows_rows_early,
            hides_hints=presentation is not None,
            policy_values=snapshot.policy_values,
            is_focused=self._focus.subject is not None,
            numbers_learners=self._focus.numbers_learners,
        )
        height = self.app.size.height
        return Content(
            snapshot,
            scene,
            plan,
            self.tab,
            self.detail,
            self.action,
            presentation,
            self._focus.subject,
            height,
        )

    def _shown(self, plan: CardPlan) -> range:
        if (shown := self._focus.shown(len(self.snapshot.run.learners))) is not None:
            return shown
        pages = plan.grid.pages()
        return pages[self._card_page % len(pages)]

    def _plan(self) -> CardPlan:
        (width, height), snapshot, presentation = self.app.size, self.snapshot, self.presentation
        caption_height = len(presentation.caption(width, height, styles_of(self.app))) if presentation else 0
        learners = len(snapshot.run.learners) if self._focus.only_learner is None else 1
        asks_for_truth = self._focus.subject is not None and self.map_layer is MapLayer.TRUTH
        form = FULL_FORM if self._has_full_cards else CardForm(has_truth=asks_for_truth)
        return plan_cards(learners, width, height, caption_height, form, snapshot.is_slow)

    def _heights(self) -> Heights:
        explanation = self._figures.sentence if self._figures.picked else None
        return panel_heights(self._content(), self.app.size.width, explanation)

    def _lay_out(self, restyles: bool = True) -> list[Panel]:
        """Show and size the panels, and return those to be seen, the explanation last."""
        plan, heights = self._plan(), self._heights()
        if self._arranged != (heights, plan):
            self._arranged = heights, plan
            for name, panel in self._panels.items():
                panel.display = name in heights
                panel.styles.height = heights.get(name) or "1fr"
            self._footer.display = self.presentation is None
            has_top = not heights.keys().isdisjoint(("maps", "curves", "table", "inspector", "split", "log"))
            self._top.display = "exhibit" not in heights and (has_top or plan.above_cards > 0)
            self._details.display = not heights.keys().isdisjoint(("inspector", "split", "log"))
            self._details.set_class(heights.keys().isdisjoint(("maps", "curves")), "-alone", update=restyles)
            self.set_class(plan.has_gaps, "-tall", update=restyles)
            self.set_class(plan.has_gap_below, "-gap-below", update=restyles)
        return [panel for name, panel in self._panels.items() if name in heights]

    def _draw(self, name: str, width: int, height: int, styles: Styles) -> Block:
        if name == "explanation":
            return draw_explanation(self._figures.sentence, width, styles)
        if name == "table":
            return self._table(width, height).block
        if name == "maps":
            return self._draw_maps(self.scene(), width, height)
        return self._figures.mark(self._panels[name], DRAWERS[name](self._content(), width, height), styles)

    def _table(self, width: int, height: int) -> "TableView":
        from tui_dq.playground.panels.table import TableView

        return TableView(self.scene(), self._cursor_entry(), width, height)

    def _draw_maps(self, scene: Scene, width: int, height: int) -> Block:
        """Where no margin parts the maps from the cards, a spare line above the maps goes below them."""
        block = self._maps.draw(scene, width, height, self.tab is Tab.MAPS)
        touches_cards = self.tab is Tab.UPDATE and not self.has_class("-tall")
        self._maps_raised = 1 if touches_cards and not block[0] else 0
        return block[self._maps_raised :]


def _after(choice: Choice, choices: list[Choice]) -> Choice:
    return choices[(choices.index(choice) + 1) % len(choices)] if choice in choices else choices[0]
