"""The playground's panels, and what is chosen to be seen in them."""

from collections.abc import Callable
from enum import Enum
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.message import Message
from textual.widget import Widget

from tui_dq.app.footer import KeyFooter
from tui_dq.app.panel import Panel, styles_of
from tui_dq.app.playground.card_plan import CardPlan, plan_cards
from tui_dq.app.playground.figure_picker import FigurePicker
from tui_dq.controller.snapshot import Snapshot
from tui_dq.drawing.card_form import CARD_GAP
from tui_dq.drawing.inspector import draw_inspector, focused_action, inspected_cell, inspector_height
from tui_dq.drawing.log import HEADING_LINES, draw_log, logged
from tui_dq.drawing.maps.panel import MapPanel
from tui_dq.drawing.scene import MapLayer, Scene, Tab
from tui_dq.drawing.spacing import MARGIN
from tui_dq.drawing.split import draw_split
from tui_dq.drawing.status import draw_explanation, draw_status
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, wrapped
from tui_dq.drawing.timeline import draw_timeline, step_at, tab_at
from tui_dq.drawing.welcome import draw_welcome
from tui_dq.runs.entry import Entry
from tui_dq.world.world import Cell

if TYPE_CHECKING:
    from tui_dq.drawing.lesson import Caption

NOTICE_LINES, EXPLANATION_LINES, SPLIT_LINES = 4, 3, 13
WIDTH_FOR_DETAILS = 120  # The log or the split then fits beside the maps.
Choice = TypeVar("Choice", bound=Enum)


class Detail(Enum):
    """What is asked for beside the maps, or on a narrow screen in their place."""

    NONE = "all"
    LOG = "log"
    SPLIT = "split"
    CURVES = "curves"  # Only a lesson's page puts them above the updates.


class PlaygroundView(Widget):
    """Only `show` draws. What the other methods choose is seen with the next snapshot."""

    DEFAULT_CSS = """
    PlaygroundView { width: 1fr; height: 1fr; }
    PlaygroundView #status, PlaygroundView #timeline { height: 1; }
    PlaygroundView .inset { margin: 0 1; }
    PlaygroundView.-tall #top, PlaygroundView.-tall #exhibit { margin: 1 1; }
    PlaygroundView.-tall #updates { margin: 0 1 1 1; }
    PlaygroundView.-tall #standings { margin: 1 1 0 1; }
    PlaygroundView #details { width: 38%; min-width: 40; max-width: 62; margin-left: 2; }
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
        self._wants_symbols: bool | None = None  # None leaves it to the screen's height
        self._page, self._chosen_table = 0, (0, 0)
        self._maps, self._figures = MapPanel(), FigurePicker()
        self._arranged: object = None
        self._maps_raised = 0  # lines
        self._panels = {name: Panel(name, partial(self._draw, name)) for name in self._drawers()}
        self._top, self._details = Horizontal(id="top", classes="inset"), Container(id="details")
        self._footer = KeyFooter()
        for name in ("notice", "standings", "exhibit", "explanation", "updates"):
            self._panels[name].add_class("inset")

    @property
    def caption(self) -> "Caption | None":
        if self.snapshot.lesson is None:
            return None
        from tui_dq.drawing.lesson import Caption

        return Caption(self.snapshot.lesson)

    def compose(self) -> ComposeResult:
        panels = self._panels
        self._lay_out()
        yield from (panels[name] for name in ("status", "notice", "standings", "exhibit"))
        with self._top:
            yield from (panels["maps"], panels["curves"])
            with self._details:
                yield from (panels[name] for name in ("inspector", "split", "log"))
        yield from (panels[name] for name in ("explanation", "updates", "timeline", "lesson"))
        yield self._footer

    def on_mount(self) -> None:
        # The first frame shows neither cards nor curves, so they are imported between it and the first key.
        self.call_after_refresh(import_module, "tui_dq.drawing.updates")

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
            {
                "tab": self._next_tab,
                "layer": self._next_layer,
                "detail": self._next_detail,
                "symbols": self._toggle_symbols,
                "figure": self._next_figure,
                "page": self._next_page,
            }[choice]()
        elif self.snapshot.lesson is None:  # In a lesson the digits answer its questions.
            self.choose_tab(list(Tab)[int(choice) - 1])

    def choose_tab(self, tab: Tab) -> None:
        self.tab, self.detail, self._figures.picked = tab, Detail.NONE, None

    def _next_tab(self) -> None:
        self.choose_tab(_after(self.tab, list(Tab)))

    def _next_layer(self) -> None:
        self.map_layer = _after(self.map_layer, list(MapLayer))
        if "maps" not in self._heights(self._plan()):
            self.choose_tab(Tab.UPDATE)

    def _next_detail(self) -> None:
        self.detail = _after(self.detail, [Detail.NONE, Detail.LOG, Detail.SPLIT])
        self._figures.picked = None
        if self.tab is Tab.CURVES:
            self.tab = Tab.UPDATE

    def _toggle_symbols(self) -> None:
        self._wants_symbols = self.tab is not Tab.UPDATE or not self._plan().form.has_symbols
        self.tab = Tab.UPDATE

    def _next_figure(self) -> None:
        plan = self._plan()
        shown = self._heights(plan)
        names = [name for name in ("inspector", "split", "updates", "standings", "status") if name in shown]
        pitch = (self._panels["updates"].size.width + CARD_GAP) // plan.grid.across
        self._figures.pick_next([self._panels[name] for name in names], pitch)

    def _next_page(self) -> None:
        self._page += 1

    def show_page(self, layer: str, panel: str) -> None:
        """From the `view` and `panel` of a lesson's page, which always has the updates too."""
        self.tab, self.map_layer = Tab.UPDATE, MapLayer[layer.upper()]
        self.detail = Detail.NONE if panel == "maps" else Detail(panel)

    def turn_to(self, entry: Entry) -> None:
        """Show the entry's learner, and make its table the inspected one."""
        self._page = self._plan().grid.page_of(entry.learner, self.snapshot.is_slow)
        self._chosen_table = entry.learner, entry.table

    def put_cursor(self, cell: Cell | None) -> None:
        """This also ends any figure's explanation."""
        self.cursor, self.action, self._figures.picked = cell, None, None
        if cell is not None and self.tab is Tab.CURVES:
            self.tab = Tab.UPDATE

    def move_cursor(self, down: int, across: int) -> None:
        """The first press only shows the cursor."""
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
        return Entry(learner, table, state, focused_action(scene, self.action, (learner, table)))

    def scene(self) -> Scene:
        snapshot, caption = self.snapshot, self.caption
        pages = self._plan().grid.pages(snapshot.is_slow)
        return Scene(
            run=snapshot.run,
            styles=styles_of(self.app),
            view=self.map_layer,
            cursor=self.cursor,
            phase=snapshot.phase,
            shown=pages[self._page % len(pages)],
            problem=snapshot.problem,
            is_slow=snapshot.is_slow,
            is_asking=caption is not None and caption.page.prediction is not None,
            is_guided=caption is not None,
            policy_values=snapshot.policy_values,
        )

    def _plan(self) -> CardPlan:
        (width, height), snapshot = self.app.size, self.snapshot
        caption_height = len(self.caption.draw(width, styles_of(self.app))) if self.caption else 0
        learners = len(snapshot.run.learners)
        return plan_cards(learners, width, height, caption_height, self._wants_symbols, snapshot.is_slow)

    def _heights(self, plan: CardPlan) -> dict[str, int | None]:
        """The panels to be seen, each with its height, or None if it takes what is left."""
        heights: dict[str, int | None] = {"status": 1}
        heights |= {"lesson": plan.caption_height} if self.caption else {"timeline": 1}
        if self.caption and self.caption.page.charts:
            return heights | {"exhibit": None}
        width, scene = self.app.size.width, self.scene()
        room, inner = plan.above_cards, width - 2 * MARGIN
        if self.snapshot.notice:
            heights["notice"] = min(len(self._draw_notice(scene, inner, NOTICE_LINES)), max(room // 2, 1))
            room -= heights["notice"] or 0
        if self._figures.picked:
            heights["explanation"] = EXPLANATION_LINES
            room -= EXPLANATION_LINES
        if self.tab is Tab.CURVES:
            return heights | {"standings": len(_draw_standings(scene, inner)), "curves": None}
        cards_height = plan.grid.down * plan.form.height
        if self.tab is Tab.UPDATE:
            heights["updates"] = cards_height
        else:
            room += cards_height
        return heights | self._top_heights(scene, room) if room > 2 else heights

    def _top_heights(self, scene: Scene, room: int) -> dict[str, int | None]:
        """The maps and the details. The log fills what an inspector or a split leaves of their column."""
        details: dict[str, int | None] = {}
        if self.cursor is not None:
            details["inspector"] = inspector_height(scene) + 1
        if self.detail is Detail.SPLIT:
            details["split"] = SPLIT_LINES
        is_asked = self.detail in (Detail.LOG, Detail.SPLIT)
        is_alone = is_asked and self.app.size.width < WIDTH_FOR_DETAILS
        spare = room - sum(filter(None, details.values()))
        if is_alone or spare < 2 * HEADING_LINES + 1:
            details = dict.fromkeys(details)
        if self.detail is Detail.LOG or any(details.values()):
            details["log"] = None
        if is_alone:
            return details
        return details | {"curves" if self.detail is Detail.CURVES else "maps": None}

    def _lay_out(self) -> list[Panel]:
        """Show and size the panels, and return those to be seen, the explanation last."""
        plan = self._plan()
        heights = self._heights(plan)
        if self._arranged != (heights, plan.has_gaps):
            self._arranged = heights, plan.has_gaps
            for name, panel in self._panels.items():
                panel.display = name in heights
                panel.styles.height = heights.get(name) or "1fr"
            self._footer.display = self.caption is None
            self._top.display = "exhibit" not in heights
            self._details.display = not heights.keys().isdisjoint(("inspector", "split", "log"))
            self._details.set_class(heights.keys().isdisjoint(("maps", "curves")), "-alone")
            self.set_class(plan.has_gaps, "-tall")
        return [panel for name, panel in self._panels.items() if name in heights]

    def _draw(self, name: str, width: int, height: int, styles: Styles) -> Block:
        block = self._drawers()[name](self.scene(), width, height)
        return self._figures.mark(self._panels[name], block, styles)

    def _drawers(self) -> dict[str, Callable[[Scene, int, int], Block]]:
        caption = self.caption
        return {
            "status": lambda scene, width, _: draw_status(
                scene, self.snapshot.state, self.tab, self._plan().grid.cards, width
            ),
            "notice": self._draw_notice,
            "standings": lambda scene, width, _: _draw_standings(scene, width),
            "maps": self._draw_maps,
            "curves": _draw_curves,
            "inspector": lambda scene, *size: draw_inspector(scene, self.action, *size),
            "split": draw_split,
            "log": draw_log,
            "updates": self._draw_updates,
            "timeline": lambda scene, width, _: draw_timeline(scene.run, self.tab, width, scene.styles),
            "lesson": lambda scene, width, _: caption.draw(width, scene.styles) if caption else [],
            "exhibit": lambda scene, width, height: (
                caption.draw_exhibit(width, height, scene.styles) if caption else []
            ),
            "explanation": lambda scene, width, _: draw_explanation(
                self._figures.sentence, width, scene.styles
            ),
        }

    def _draw_notice(self, scene: Scene, width: int, height: int) -> Block:
        return wrapped(self.snapshot.notice, max(width, 2), scene.styles.warning)[:height]

    def _draw_maps(self, scene: Scene, width: int, height: int) -> Block:
        """Where no margin parts the maps from the cards, a spare line above the maps goes below them."""
        block = self._maps.draw(scene, width, height, self.tab is Tab.MAPS)
        touches_cards = self.tab is Tab.UPDATE and not self.has_class("-tall")
        self._maps_raised = 1 if touches_cards and not block[0] else 0
        return block[self._maps_raised :]

    def _draw_updates(self, scene: Scene, width: int, height: int) -> Block:
        if scene.run.step == 0 and not scene.run.records:
            return draw_welcome(scene, width, height)
        from tui_dq.drawing.updates import draw_updates

        plan = self._plan()
        return draw_updates(scene, plan.form, plan.grid.across, width, height)


def _draw_standings(scene: Scene, width: int) -> Block:
    from tui_dq.drawing.progress import draw_standings

    return draw_standings(scene, width)


def _draw_curves(scene: Scene, width: int, height: int) -> Block:
    from tui_dq.drawing.progress import draw_curves

    return draw_curves(scene, width, height)


def _after(choice: Choice, choices: list[Choice]) -> Choice:
    return choices[(choices.index(choice) + 1) % len(choices)] if choice in choices else choices[0]
