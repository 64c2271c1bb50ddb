"""The playground's maps, on one colour scale with a legend: the tables, or each learner's greedy path."""

from bisect import bisect
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from tui_dq.drawing.maps.arrangement import (
    GAP,
    NARROWEST_MAP,
    Arrangement,
    CellDetail,
    CellSize,
    Shape,
    arrange,
    follow,
)
from tui_dq.drawing.maps.cells import AGENT, MARK_WIDTH, bracketed, inner, number_width
from tui_dq.drawing.maps.path import outcome_wordings, path_cells
from tui_dq.drawing.maps.render import Overlay, Values, Window, draw_map
from tui_dq.drawing.maps.scale import Scale, draw_ramp, number_format, scale_of
from tui_dq.drawing.styles import Role, Styles
from tui_dq.drawing.text import Block, Line, centred, cut, first_fit, fit, space, width_of
from tui_dq.learning.learner import full_names, short_names
from tui_dq.playground.panels.layers import (
    Group,
    Layer,
    acting_groups,
    acting_values,
    groups_of,
    undecided_state,
)
from tui_dq.playground.scene import MapLayer, Scene
from tui_dq.runs.greedy_path import GreedyPath, greedy_path
from tui_dq.support.words import round_number, short_count
from tui_dq.world.level.schema import OFFSETS
from tui_dq.world.world import NO_STATE, Cell, World

ROLE_WORDS = {Role.SELECT: "selected", Role.EVALUATE: "looked up", Role.WRITE: "written"}
Key = tuple[Segment, str]  # a sign and its meaning
TITLE_WIDTH = 30  # a map at least this wide keeps its title within its own width
WIDEST_GAP = 6
_window = lru_cache(maxsize=16)(Window)


class _TitledMap(NamedTuple):
    titles: list[Line]  # from the fullest to the shortest
    lines: Block
    window: Window
    table: tuple[int, int] | None  # the learner and the table


class MapPanel:
    """Draws the maps, and remembers how they are scrolled and where each is, for clicks."""

    def __init__(self) -> None:
        self.swaps_tables = False  # between apart and combined, under the paths
        self._corners: dict[int, Cell] = {}
        self._drawn: list[tuple[int, int, CellSize, Window, tuple[int, int] | None]] = []

    def cell_at(self, x: int, y: int) -> tuple[Cell | None, tuple[int, int] | None]:
        """The cell at a point, and the learner and table whose map it is on."""
        for left, top, size, window, table in self._drawn:
            edges = list(accumulate(size.widths(window.columns), initial=left))
            row, column = (y - top) // size.height, bisect(edges, x) - 1
            if 0 <= row < window.rows and 0 <= column < window.columns:
                return (window.top + row, window.left + column), table
        return None, None

    def draw(self, scene: Scene, width: int, height: int, paths: bool = False) -> Block:
        """With `paths`, each learner's greedy path is drawn in place of the update's marks."""
        styles = scene.styles
        groups, plan = _plan(scene, width, height - 1, paths, self.swaps_tables)
        windows = [self._follow(scene, plan, group.learner, paths) for group in groups]
        layers = [_touched_first(group.layers, plan.most_maps) for group in groups]
        sheets = [
            [layer.sheet(window.patch) for _, layer in shown]
            for shown, window in zip(layers, windows, strict=True)
        ]
        has_actions = plan.cell.detail == CellDetail.EVERY_ACTION
        numbers = [
            sheet.numbers[window.patch.is_real] if has_actions else sheet.cells
            for group, window in zip(sheets, windows, strict=True)
            for sheet in group
        ]
        scale = scale_of(np.concatenate([[0.0], *numbers]))
        as_text = number_format(scale, number_width(plan.cell))
        if scene.map_layer is MapLayer.COUNTS:
            as_text = short_count

        maps: list[_TitledMap] = []
        if not groups:
            window = self._follow(scene, plan, None, paths)
            everyone = range(1) if scene.run.is_shared else scene.shown
            lines = draw_map(
                window, plan.cell, styles, None, Overlay(scene.cursor, {}, agents_of(scene, everyone))
            )
            maps.append(_TitledMap([[Segment("World", styles.bold)]], lines, window, None))
        for group, window, shown, its_sheets in zip(groups, windows, layers, sheets, strict=True):
            for (table, layer), sheet in zip(shown, its_sheets, strict=True):
                overlay, titles = _overlay_and_titles(scene, group, layer, len(shown), paths)
                lines = draw_map(window, plan.cell, styles, Values(sheet, scale, as_text), overlay)
                owner = None if group.learner is None else (group.learner, table)
                maps.append(_TitledMap(titles, lines, window, owner))

        block = self._assemble(scene, plan, maps, width, height - 1, paths)
        if not groups:
            return [*block, centred(_why_empty(scene), width, styles)]
        keys = _path_keys(scene, groups) if paths else _mark_keys(groups, plan.cell, styles)
        title = scene.map_layer.value
        if not has_actions and scene.map_layer is MapLayer.VALUES:
            title = "best values"
        is_count = scene.map_layer is MapLayer.COUNTS
        return [*block, _draw_legend(title, scale.rounded(), is_count, tuple(keys), width, styles)]

    def _assemble(
        self,
        scene: Scene,
        plan: Arrangement,
        maps: list[_TitledMap],
        width: int,
        height: int,
        paths: bool,
    ) -> Block:
        """Put the maps on one grid, in the middle of the panel, under their titles."""
        styles = scene.styles
        self._drawn.clear()
        in_order = iter(maps)
        bands = [list(islice(in_order, count)) for count in plan.bands]
        count, span = max(map(len, bands)), sum(plan.cell.widths(plan.columns))
        room = (width + GAP) // count - GAP
        wanted = max(width_of(each.titles[0]) for band in bands for each in band)
        slot = max(span, min(room, wanted if plan.is_whole else max(wanted, NARROWEST_MAP)), 1)
        if span >= TITLE_WIDTH:
            slot = span
        # An outcome is parted from its name by two spaces, so the next title needs more.
        title_width = slot - GAP if paths and count > 1 else slot
        gap = max(GAP, min((width - count * slot) // (count + 1), WIDEST_GAP))
        margin = max(width - count * (slot + gap) + gap, 0) // 2
        band_height = plan.rows * plan.cell.height + (1 if plan.is_whole else 2)
        spare = height - band_height * len(bands)
        between = 1 if spare >= len(bands) - 1 else 0
        block: Block = [[] for _ in range((spare - between * (len(bands) - 1) + 1) // 2)]
        for number, band in enumerate(bands):
            block += [[] for _ in range(between if number else 0)]
            lines: Block = [[space(margin, styles)] for _ in range(band_height)]
            for column, each in enumerate(band):
                left, top = margin + column * (slot + gap), len(block) + 1
                self._drawn.append((left, top, plan.cell, each.window, each.table))
                rows = [fit(first_fit(title_width, each.titles), slot, styles)]
                rows += (
                    [[*line, space(slot - span, styles)] for line in each.lines]
                    if slot > span
                    else each.lines
                )
                if not plan.is_whole:
                    rows.append(fit([Segment(each.window.extent(slot), styles.dim)], slot, styles))
                for line, row in zip(lines, rows, strict=True):
                    line += [space(gap, styles), *row] if column else row
            block += lines
        return block[:height]

    def _follow(self, scene: Scene, plan: Arrangement, learner: int | None, paths: bool) -> Window:
        """Every window follows the cursor, or with none its own learner, or the start of the paths."""
        world, followed = scene.run.world, scene.shown[0] if learner is None else learner
        row, column = scene.cursor or (
            world.cell(int(world.starts[0])) if paths else scene.position(followed)
        )
        top, left = self._corners.get(scene.shown[0] if scene.cursor else followed, (0, 0))
        corner = follow(top, row, plan.rows, world.height), follow(left, column, plan.columns, world.width)
        self._corners[followed] = corner
        return _window(world, *corner, plan.rows, plan.columns)


def _plan(scene: Scene, width: int, height: int, paths: bool, swaps: bool) -> tuple[list[Group], Arrangement]:
    """The maps of the learners whose updates are shown. Paths are drawn for all the learners, if they fit.

    Under a path, a learner's tables are apart if they then show every action's value.
    """
    shape = _shape_of(scene.run.world)

    def arranged(groups: list[Group]) -> tuple[list[Group], Arrangement]:
        return groups, arrange(tuple(len(group.layers) for group in groups) or (1,), shape, width, height)

    if not paths:
        return arranged(groups_of(scene, scene.shown))
    learners = scene.shown if scene.is_focused else range(len(scene.run.learners))
    groups, plan = arranged(acting_groups(scene, learners))
    if not plan.is_whole or sum(plan.cell.widths(plan.columns)) * plan.bands[0] > width:
        learners = scene.shown
        groups, plan = arranged(acting_groups(scene, learners))
    tables, apart = arranged(groups_of(scene, learners))
    has_room = apart.cell.detail == CellDetail.EVERY_ACTION and apart.listed >= plan.listed
    return (tables, apart) if has_room != swaps else (groups, plan)


@lru_cache(maxsize=4)
def _shape_of(world: World) -> Shape:
    has_three_across = any(
        bool(OFFSETS[move][0]) == bool(OFFSETS[move][1]) for move in world.level.world.moves
    )
    listed = int(np.diff(world.first_entry)[~world.has_moves].max(initial=0))
    empty = np.flatnonzero((world.state_grid == NO_STATE).all(axis=0)).tolist()
    return Shape(world.height, world.width, 3 if has_three_across else 2, listed, tuple(empty))


def _touched_first(layers: list[Layer], most: int) -> list[tuple[int, Layer]]:
    """Up to `most` layers with their indices, in order, preferring those that the update marked."""
    chosen = sorted(range(len(layers)), key=lambda table: not layers[table].marks)[:most]
    return [(table, layers[table]) for table in sorted(chosen)]


def _overlay_and_titles(
    scene: Scene, group: Group, layer: Layer, shown: int, paths: bool
) -> tuple[Overlay, list[Line]]:
    styles, world = scene.styles, scene.run.world
    if group.learner is None:
        name = Segment(layer.name, styles.bold)
        return Overlay(scene.cursor), [[name, Segment(" and an optimal policy", styles.dim)], [name]]
    learner, colour = scene.run.learners[group.learner], styles.learner(group.learner, bold=True)
    agents = agents_of(scene, range(group.learner, group.learner + 1))
    names = [naming(scene.run.learners)[group.learner] for naming in (full_names, short_names)]
    undecided = undecided_state(scene, group.learner)
    if paths:
        path = _path_of(scene, group.learner)
        table = f" {layer.name}" if len(group.layers) > 1 else ""
        endings = [f"{table}  {words}" for words in outcome_wordings(world, path, learner.gamma)]
        if table:  # Only one title has the outcome, so all take the name that fits beside it.
            names = names[1:]
        if table and layer is not group.layers[0]:  # The tables share one path.
            endings = []
        lines = [
            [Segment(name, colour), Segment(ending, styles.bold)]
            for ending in (*endings, table)
            for name in names
        ]
        return Overlay(scene.cursor, {}, agents, path_cells(world, path, group.learner), undecided), lines
    endings = [""]
    if scene.map_layer is MapLayer.DIFFERENCE:
        endings = [f" {layer.name}"]
    elif len(group.layers) > 1:
        endings = [f" table {layer.name}", f" {layer.name}"]
        if shown < len(group.layers):
            endings.insert(0, f" table {layer.name} of {len(group.layers)}")
    names.append(cut(names[-1], NARROWEST_MAP - len(endings[-1])))
    wordings = [(name, ending) for name in names for ending in endings]
    lines = [[Segment(name, colour), Segment(ending, styles.bold)] for name, ending in wordings]
    return Overlay(scene.cursor, layer.marks, agents, undecided=undecided), lines


def agents_of(scene: Scene, learners: range) -> dict[Cell, tuple[Segment, ...]]:
    agents: dict[Cell, tuple[Segment, ...]] = {}
    for learner in learners:
        cell = scene.position(learner)
        agents[cell] = (*agents.get(cell, ()), Segment(AGENT, scene.styles.badge(learner)))
    return agents


def _path_of(scene: Scene, learner: int) -> GreedyPath:
    world = scene.run.world

    def action_values(state: int) -> list[float]:
        row = world.row(state)
        values: list[float] = acting_values(scene, learner, np.arange(row.start, row.stop)).tolist()
        return values

    return greedy_path(world, action_values)


def _why_empty(scene: Scene) -> Line:
    reason = "no learner here has two tables" if scene.map_layer is MapLayer.DIFFERENCE else scene.no_truth
    return [Segment(f"{scene.map_layer.value}: ", scene.styles.bold), Segment(reason, scene.styles.dim)]


@lru_cache(maxsize=64)
def _draw_legend(
    title: str, scale: Scale, is_count: bool, keys: tuple[Key, ...], width: int, styles: Styles
) -> Line:
    """The colour ramp, then the keys that fit."""
    line = draw_ramp(title, scale, width, styles, short_count if is_count else round_number)
    for sign, words in keys:
        longer = [*line, space(2 if width < 100 else 3, styles), sign, Segment(f" {words}", styles.dim)]
        line = first_fit(width, (longer, line))
    return centred(line, width, styles)


def _mark_keys(groups: list[Group], size: CellSize, styles: Styles) -> list[Key]:
    """Legend keys for the marks that the update has made so far, and for the agent."""
    marks = [each for group in groups for layer in group.layers for each in layer.marks.values()]
    roles = {role for each in marks for role in each.values()}
    keys = [(bracketed(" ", role, styles), words) for role, words in ROLE_WORDS.items() if role in roles]
    if inner(size)[0] < MARK_WIDTH:
        keys = [(Segment("→", styles.chip[role]), ROLE_WORDS[role]) for role in roles & {Role.WRITE}]
    return keys if groups[0].learner is None else [*keys, (Segment(AGENT, styles.bold), "agent")]


def _path_keys(scene: Scene, groups: list[Group]) -> list[Key]:
    """Legend keys for the path, and for how several tables are combined to act."""
    styles = scene.styles
    owners = [(scene.run.learners[each.learner], each) for each in groups if each.learner is not None]
    several = [(learner, group) for learner, group in owners if learner.tables > 1]
    ways = sorted({"mean" if learner.rule.acts_on == "mean" else "minimum" for learner, _ in several})
    words = f"greedy path, on the tables' {' or '.join(ways)}" if ways else "greedy path"
    keys = [(Segment(" → ", styles.cursor), words)] if owners else []
    if several and scene.map_layer is not MapLayer.DIFFERENCE and not scene.hides_hints:
        keys.append((Segment("2", styles.key), "combine" if len(several[0][1].layers) > 1 else "apart"))
    return keys
