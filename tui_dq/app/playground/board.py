"""The playground's panels, and what is chosen to be seen in them."""

from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, TypeVar

from textual.app import ComposeResult
from textual.widget import Widget

from tui_dq.app.footer import KeyFooter
from tui_dq.app.panel import Panel, styles_of
from tui_dq.app.playground.layout import Focus, Layout, lay_out, lay_out_lesson
from tui_dq.controller.snapshot import Snapshot
from tui_dq.drawing.inspector import draw_inspector, focused_action, inspected_cell
from tui_dq.drawing.log import draw_log
from tui_dq.drawing.maps.panel import MapPanel
from tui_dq.drawing.progress import draw_curves
from tui_dq.drawing.scene import Scene, View
from tui_dq.drawing.split import draw_split
from tui_dq.drawing.status import draw_bar, settings_in_brief
from tui_dq.drawing.text import Block, wrapped
from tui_dq.drawing.timeline import draw_timeline
from tui_dq.drawing.updates import draw_updates
from tui_dq.runs.entry import Entry
from tui_dq.world.world import Cell

if TYPE_CHECKING:
    from tui_dq.drawing.lesson import Caption

PANELS = "status notice maps updates inspector log curves split timeline lesson exhibit"
NOTICE_LINES = 4
Choice = TypeVar("Choice", bound=Enum)


def after(choice: Choice) -> Choice:
    choices = list(type(choice))
    return choices[(choices.index(choice) + 1) % len(choices)]


class Board:
    def __init__(self, screen: Widget, snapshot: Snapshot) -> None:
        self._screen, self.snapshot = screen, snapshot
        self.panels = {name: Panel(name) for name in PANELS.split()}
        self._footer = KeyFooter()
        self.atlas = MapPanel()
        self.view, self.focus = View.VALUES, Focus.ALL
        self.cursor: Cell | None = None
        self.action: int | None = None
        self._page = 0
        self._chosen_table = 0, 0

    def compose(self) -> ComposeResult:
        yield from (*self.panels.values(), self._footer)

    @property
    def caption(self) -> "Caption | None":
        if self.snapshot.lesson is None:
            return None
        from tui_dq.drawing.lesson import Caption

        return Caption(**vars(self.snapshot.lesson))

    def show_page(self, view: str, panel: str) -> None:
        """Show what a lesson's page asks for with its `view` and `panel` keys."""
        self.view, self.focus = View[view.upper()], Focus[panel.upper()]

    @property
    def layout(self) -> Layout:
        width, height = self._screen.app.size
        run = self.snapshot.run
        # On the smallest screen a tall map needs the timeline's row, until there is something to see on it.
        has_timeline = height > 24 or run.world.height < 8 or run.furthest > run.step or bool(run.events)
        has_cursor = self.cursor is not None
        wanted = len(run.learners), self.focus, self.snapshot.is_slow, has_cursor
        if self.caption is None:
            return lay_out(width, height, *wanted, has_timeline)
        caption_height = len(self.caption.draw(width, styles_of(self._screen.app)))
        return lay_out_lesson(
            lay_out(width, height - caption_height + 1, *wanted, False),
            width,
            height,
            caption_height,
            bool(self.caption.charts),
        )

    def scene(self) -> Scene:
        run, pages, styles = self.snapshot.run, self._pages(), styles_of(self._screen.app)
        return Scene(
            run=run,
            styles=styles,
            view=self.view,
            cursor=self.cursor,
            phase=self.snapshot.phase,
            shown=pages[self._page % len(pages)],
            problem=self.snapshot.problem,
            is_slow=self.snapshot.is_slow,
            is_asking=self.caption is not None and self.caption.prediction is not None,
            is_guided=self.caption is not None,
        )

    def _pages(self) -> list[range]:
        """The learners on each page. If not all fit whole, the first page may have them all in brief."""
        learners, cards = len(self.snapshot.run.learners), self.layout.cards
        firsts = [min(first, learners - cards) for first in range(0, learners, cards)]
        has_overview = cards < learners <= 2 * cards and not self.snapshot.is_slow
        pages = [range(first, first + cards) for first in firsts]
        return [range(learners), *pages] if has_overview else pages

    def next_view(self) -> None:
        self.view = after(self.view)
        if "maps" not in self.layout.regions:
            self.focus = Focus.ALL

    def next_focus(self) -> None:
        regions = self.layout.regions
        for _ in Focus:
            self.focus = after(self.focus)
            if self.layout.regions != regions:
                break

    def next_page(self) -> None:
        self._page += 1

    def turn_to(self, entry: Entry) -> None:
        """Show the entry's learner, and make its table the inspected one."""
        self._page = entry.learner // self.layout.cards + (len(self._pages()[0]) > self.layout.cards)
        self._chosen_table = entry.learner, entry.table

    def move_cursor(self, down: int, across: int) -> None:
        """The first press only shows the cursor."""
        world = self.snapshot.run.world
        row, column = inspected_cell(self.scene())
        if self.cursor is not None:
            row, column = world.nearest_cell(row + down, column + across)
        self.put_cursor((row, column))

    def move_action(self, change: int) -> None:
        if self.cursor is None:
            self.move_cursor(0, 0)
        self.action = focused_action(self.scene(), self.action) + change

    def click_map(self, x: int, y: int) -> None:
        cell, table = self.atlas.cell_at(x, y)
        self.put_cursor(cell)
        self._chosen_table = table or self._chosen_table

    def inspected_entry(self) -> Entry:
        """The focused action of the inspected cell, in the table last chosen or else the first shown."""
        scene, (learner, table) = self.scene(), self._chosen_table
        if learner not in scene.shown or table >= scene.run.learners[learner].tables:
            learner, table = scene.shown[0], 0
        state = int(scene.run.world.state_grid[inspected_cell(scene)])
        return Entry(learner, table, state, focused_action(scene, self.action, (learner, table)))

    def put_cursor(self, cell: Cell | None) -> None:
        self.cursor, self.action = cell, None

    def draw(self) -> None:
        layout, scene = self.layout, self.scene()
        state, worths = self.snapshot.state, self.snapshot.policy_values
        run, shown = scene.run, scene.shown
        facts = [f"step {run.step:,}", state]
        if len(shown) < len(run.learners):
            facts.append(f"learners {shown[0] + 1}–{shown[-1] + 1} of {len(run.learners)}: tab")
        elif len(shown) > layout.cards:
            facts.append("tab: in full")
        drawers: dict[str, Callable[[int, int], Block]] = {
            "status": lambda width, _: draw_bar(
                run.world.level.name,
                facts,
                settings_in_brief(run.settings, run.learners),
                width,
                scene.styles,
            ),
            "maps": lambda *size: self.atlas.draw(scene, *size),
            "updates": lambda *size: draw_updates(scene, worths, layout.cards_across, *size),
            "inspector": lambda *size: draw_inspector(scene, self.action, *size),
            "split": lambda *size: draw_split(scene, *size),
            "timeline": lambda width, _: draw_timeline(run, width, scene.styles),
            "log": lambda *size: draw_log(scene, *size),
            "curves": lambda *size: draw_curves(scene, *size),
        }
        regions = dict(layout.regions)
        top = "maps" if "maps" in regions else self.focus.value
        if self.snapshot.notice and top in regions:
            lines = wrapped(self.snapshot.notice, max(regions[top].width, 2), scene.styles.warning)
            lines = lines[: max(min(NOTICE_LINES, regions[top].height // 2), 0)]
            regions["notice"], regions[top] = regions[top].split_horizontal(len(lines))
            drawers["notice"] = lambda *_: lines
        if caption := self.caption:
            drawers["lesson"] = lambda width, _: caption.draw(width, scene.styles)
            drawers["exhibit"] = lambda width, height: caption.draw_exhibit(width, height, scene.styles)
        self._footer.display = caption is None
        for name, panel in self.panels.items():
            region = regions.get(name)
            panel.place(region)
            if region is not None:
                panel.show(drawers[name](*region.size))
