"""The panel of maps: the world and every table, on one colour scale with a legend."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.maps.arrangement import (
    GROUP_GAP,
    MAP_GAP,
    NARROWEST_MAP,
    Arrangement,
    CellSize,
    arrange,
    follow,
)
from tui_dq.drawing.maps.cells import ALL_TIED, ARROWS, number_width
from tui_dq.drawing.maps.layers import Group, Layer, groups_of
from tui_dq.drawing.maps.scale import Scale, draw_ramp, scale_of
from tui_dq.drawing.maps.sheets import Visitors, Window, draw_sheet, draw_world
from tui_dq.drawing.scene import Scene, View
from tui_dq.drawing.styles import Role, Styles, style
from tui_dq.drawing.text import Block, Line, badge, centred, first_fit, ruled, space, width_of
from tui_dq.formatting import compact, round_number, short_count
from tui_dq.level.schema import OFFSETS
from tui_dq.runs.replay import RECORDED
from tui_dq.world.world import Cell, World

ROLE_WORDS = {Role.SELECT: "selected", Role.EVALUATE: "looked up", Role.WRITE: "written"}
_window = lru_cache(maxsize=8)(Window)


def numbers_across(world: World) -> int:
    """The most moves that share a line of the compass."""
    downs = [OFFSETS[move][0] for move in world.level.world.moves]
    return max(2, *map(downs.count, downs))


class MapPanel:
    """It remembers where its windows are scrolled to, and where it drew them."""

    def __init__(self) -> None:
        self._corners: dict[int, Cell] = {}
        self._drawn: list[tuple[int, int, CellSize, Window, tuple[int, int] | None]] = []

    def cell_at(self, x: int, y: int) -> tuple[Cell | None, tuple[int, int] | None]:
        """The cell at a point, and the learner and table whose map it is on."""
        for left, top, size, window, table in self._drawn:
            row, column = (y - top) // size.height, (x - left) // size.width
            if 0 <= row < window.rows and 0 <= column < window.columns:
                return (window.top + row, window.left + column), table
        return None, None

    def draw(self, scene: Scene, width: int, height: int, paths: bool = False) -> Block:
        """With `paths`, one map for each learner, with its greedy path."""
        world, styles = scene.run.world, scene.styles
        groups, plan = self._plan(scene, width, height - 1)
        windows = [self._follow(scene, plan, each) for each in (None, *(group.learner for group in groups))]
        sheets = [
            [layer.sheet(window.patch) for layer in group.layers[: plan.most_maps]]
            for group, window in zip(groups, windows[1:], strict=True)
        ]
        scale = scale_of(np.concatenate([[0.0], *(sheet.cells for group in sheets for sheet in group)]))
        as_text: Callable[[float], str] = partial(
            compact, width=number_width(plan.cell, numbers_across(world))
        )
        if scene.view is View.COUNTS:
            as_text = short_count

        maps = [[draw_world(windows[0], plan.world_cell, _visitors(scene), scene.cursor, styles)]]
        titles = [[_world_title(windows[0], plan.map_width(0), styles)]]
        for group, window, its_sheets in zip(groups, windows[1:], sheets, strict=True):
            layers = list(zip(group.layers, its_sheets, strict=False))
            maps.append(
                [
                    draw_sheet(
                        window, sheet, layer.marks, scale.end, as_text, plan.cell, scene.cursor, styles
                    )
                    for layer, sheet in layers
                ]
            )
            titles.append([_title(scene, group, layer, plan) for layer, _ in layers])

        block = self._assemble(plan, groups, windows, titles, maps, width, height - 1, styles)
        legend = _legend(scene, scale, width) if groups else _why_empty(scene)
        return [*block, centred(legend, width, styles)]

    def _assemble(
        self,
        plan: Arrangement,
        groups: list[Group],
        windows: list[Window],
        titles: list[list[Line]],
        maps: list[list[Block]],
        width: int,
        height: int,
        styles: Styles,
    ) -> Block:
        """Centre each band of maps under their titles."""
        self._drawn.clear()
        band_height = plan.rows * plan.cell.height + 1
        block: Block = [[] for _ in range((height + 1 - band_height * len(plan.bands)) // 2)]
        for band in plan.bands:
            spans = {group: len(maps[group]) * (plan.map_width(group) + MAP_GAP) - MAP_GAP for group in band}
            gap = max(GROUP_GAP, min((width - sum(spans.values())) // (len(band) + 1), 8))
            x = max(width - sum(spans.values()) - gap * (len(band) - 1), 0) // 2
            lines: Block = [[] for _ in range(band_height)]
            ends = [0] * band_height
            for group in band:
                size = plan.cell if group else plan.world_cell
                learner = groups[group - 1].learner if group else None
                for table, (title, drawn) in enumerate(zip(titles[group], maps[group], strict=True)):
                    owner = None if learner is None else (learner, table)
                    self._drawn.append((x, len(block) + 1, size, windows[group], owner))
                    for row, line in enumerate([title, *drawn]):
                        lines[row] += [space(x - ends[row], styles), *line]
                        ends[row] = x + (plan.columns * size.width if row else width_of(title))
                    x += plan.map_width(group) + MAP_GAP
                x += gap - MAP_GAP
            block += lines
        return block[:height]

    def _plan(self, scene: Scene, width: int, height: int) -> tuple[list[Group], Arrangement]:
        """Every learner's maps if they fit, or else those of the learners whose updates are shown."""
        world = scene.run.world
        for learners in (range(len(scene.run.learners)), scene.shown):
            groups = groups_of(scene, learners)[: max(width // (NARROWEST_MAP + GROUP_GAP) - 1, 1)]
            counts = tuple(len(group.layers) for group in groups)
            plan = arrange(counts, world.height, world.width, numbers_across(world), width, height)
            is_whole = (plan.rows, plan.columns) == (world.height, world.width)
            if is_whole and plan.most_maps == max(counts, default=1):
                break
        return groups, plan

    def _follow(self, scene: Scene, plan: Arrangement, learner: int | None) -> Window:
        world, followed = scene.run.world, scene.shown[0] if learner is None else learner
        row, column = scene.cursor or scene.position(followed)
        top, left = self._corners.get(-1 if scene.cursor else followed, (0, 0))
        corner = follow(top, row, plan.rows, world.height), follow(left, column, plan.columns, world.width)
        self._corners[followed] = corner
        if scene.cursor or learner is None:
            self._corners[-1] = corner
        return _window(world, *corner, plan.rows, plan.columns)


def _visitors(scene: Scene) -> Visitors:
    """Each acting learner's number where it stands, and an arrow on each cell that it lately left."""
    run, styles = scene.run, scene.styles
    markers: dict[Cell, list[tuple[str, Style]]] = {}
    paths: dict[Cell, dict[int, tuple[str, Style]]] = {}
    for learner in range(1 if run.is_shared else len(run.learners)):
        here = scene.position(learner)
        markers.setdefault(here, []).append((f" {learner + 1} ", styles.badge(learner)))
        for records in list(run.recent)[-RECORDED:]:
            record = records[learner]
            if record.episode == run.records[learner].episode and record.state != here:
                way = record.slipped or record.action
                arrow = ARROWS[way] if run.world.has_moves[record.update.state] else ALL_TIED
                paths.setdefault(record.cell, {})[learner] = (
                    arrow,
                    style(styles.learner_colour(learner), styles.scheme.floor, True),
                )
    return {cell: (*markers.get(cell, ()), *paths.get(cell, {}).values()) for cell in markers | paths}


def _world_title(window: Window, width: int, styles: Styles) -> Line:
    corner = (
        f"from ({window.top},{window.left})"
        if (window.rows, window.columns) != window.world.state_grid.shape
        else ""
    )
    corner = corner if len(corner) <= width else corner.removeprefix("from ")
    word = "World" if not corner or width >= len(corner) + 8 else ""
    return ruled(
        [Segment(word or corner, styles.bold if word else styles.dim)], width, styles, corner * bool(word)
    )


def _title(scene: Scene, group: Group, layer: Layer, plan: Arrangement) -> Line:
    """The table's letter. The first map also names the learner, and a rule joins the others to it."""
    styles, width = scene.styles, plan.map_width(1)
    name = [Segment(layer.name, styles.bold)]
    if group.learner is None:
        return ruled([*name, Segment(" and an optimal policy" * (width > 26), styles.dim)], width, styles)
    colour, position = styles.learner(group.learner), group.layers.index(layer)
    if position == 0:
        learner = scene.run.learners[group.learner]
        short = learner.title.removesuffix("-learning")
        words = (f" {learner.title}: ", " " if short == layer.name else f" {short}: ", " ")
        name = first_fit(
            width, ([badge(group.learner, styles), Segment(word, colour), *name] for word in words)
        )
    is_last = position == min(len(group.layers), plan.most_maps) - 1
    if is_last and position < len(group.layers) - 1:
        name.append(Segment(f" +{len(group.layers) - 1 - position}", styles.dim))
    rule = width - width_of(name) - 1
    return [*name, Segment(" " + "─" * rule, colour)] if rule > 0 else name


def _legend(scene: Scene, scale: Scale, width: int) -> Line:
    styles = scene.styles
    line = draw_ramp(
        scene.view.value, scale, width, styles, short_count if scene.view is View.COUNTS else round_number
    )
    if scene.view is View.DIFFERENCE:
        return first_fit(width, [[*line, Segment("   at each cell's greedy action", styles.dim)], line])
    if scene.view is View.TRUTH:
        return line

    def with_roles(gap: int) -> Line:
        chips = [
            [space(gap, styles), Segment(role.value, styles.chip[role]), Segment(f" {word}", styles.dim)]
            for role, word in ROLE_WORDS.items()
        ]
        return line + [segment for chip in chips for segment in chip]

    return first_fit(width, [with_roles(3), with_roles(1), line])


def _why_empty(scene: Scene) -> Line:
    reason = "no learner here has two tables" if scene.view is View.DIFFERENCE else scene.no_truth
    return [Segment(f"{scene.view.value}: ", scene.styles.bold), Segment(reason, scene.styles.dim)]
