"""The playground's maps, on one colour scale with a legend: the tables, or each learner's greedy path."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len
from rich.segment import Segment

from tui_dq.drawing.maps.arrangement import (
    GAP,
    NARROWEST_MAP,
    Arrangement,
    CellDetail,
    CellSize,
    arrange,
    follow,
)
from tui_dq.drawing.maps.cells import (
    AGENT,
    ALL_TIED,
    MARK_BRACKETS,
    MARK_WIDTH,
    OWN_ACTION,
    SOME_TIED,
    inner,
    number_width,
)
from tui_dq.drawing.maps.path import outcome_wordings, path_cells
from tui_dq.drawing.maps.render import Overlay, Values, Window, draw_map
from tui_dq.drawing.maps.scale import Scale, draw_ramp, number_format, scale_of
from tui_dq.drawing.maps.tiles import FLOOR, fitting_caption, look_of
from tui_dq.drawing.styles import Role, Styles
from tui_dq.drawing.text import Block, Line, centred, cut, first_fit, fit, space, width_of
from tui_dq.learning.learner import full_names
from tui_dq.playground.panels.layers import Group, Layer, acting_groups, acting_values, groups_of
from tui_dq.playground.scene import MapLayer, Scene
from tui_dq.runs.greedy_path import GreedyPath, greedy_path
from tui_dq.support.words import percent, round_number, short_count
from tui_dq.world.level.schema import OFFSETS
from tui_dq.world.world import Cell, World

ROLE_WORDS = {Role.SELECT: "selected", Role.EVALUATE: "looked up", Role.WRITE: "written"}
SIGN_WORDS = {SOME_TIED: "some moves tie", ALL_TIED: "all tie", OWN_ACTION: "tile's action"}
LONGEST_CAPTION = 24
Key = tuple[Segment, str]  # a sign and its meaning
TITLE_WIDTH = 30  # a map at least this wide keeps its title within its own width
WIDEST_GAP = 6
FEWEST_ROWS = 6  # A map that scrolls gives no row to the legend if fewer than this would be left.
_window = lru_cache(maxsize=16)(Window)


class _TitledMap(NamedTuple):
    titles: list[Line]  # from the fullest to the shortest
    lines: Block
    window: Window
    table: tuple[int, int] | None  # the learner and the table


class MapPanel:
    """Draws the maps, and remembers how they are scrolled and where each is, for clicks."""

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
        groups, plan = _plan(scene, width, height - 1, paths)
        legend_height = 1
        acting = (
            _acting_keys(scene, [each.learner for each in groups if each.learner is not None])
            if paths
            else []
        )
        if acting or (groups and _tile_keys(world, plan, styles)):
            # These keys get a second line of the legend if the maps lose nothing by it but size.
            fewer, lower = _plan(scene, width, height - 2, paths)
            if _is_only_smaller(lower, plan):
                groups, plan, legend_height = fewer, lower, 2
        windows = [self._follow(scene, plan, group.learner, paths) for group in groups]
        layers = [_touched_first(group.layers, plan.most_maps) for group in groups]
        sheets = [
            [layer.sheet(window.patch) for _, layer in shown]
            for shown, window in zip(layers, windows, strict=True)
        ]
        scale = scale_of(np.concatenate([[0.0], *(sheet.cells for group in sheets for sheet in group)]))
        as_text = number_format(scale, number_width(plan.cell, _numbers_across(world)))
        if scene.map_layer is MapLayer.COUNTS:
            as_text = short_count

        maps: list[list[_TitledMap]] = []
        if plan.has_world or not groups:
            window = self._follow(scene, plan, None, paths)
            everyone = range(1) if scene.run.is_shared else scene.shown
            lines = draw_map(
                window, plan.cell, styles, None, Overlay(scene.cursor, {}, agents_of(scene, everyone))
            )
            maps.append([_TitledMap([[Segment("World", styles.bold)]], lines, window, None)])
        for group, window, shown, its_sheets in zip(groups, windows, layers, sheets, strict=True):
            maps.append([])
            for (table, layer), sheet in zip(shown, its_sheets, strict=True):
                overlay, titles = _overlay_and_titles(scene, group, layer, len(shown), paths)
                lines = draw_map(window, plan.cell, styles, Values(sheet, scale, as_text), overlay)
                owner = None if group.learner is None else (group.learner, table)
                maps[-1].append(_TitledMap(titles, lines, window, owner))

        block = self._assemble(scene, plan, maps, width, height - legend_height, paths)
        if not groups:
            return [*block, centred(_why_empty(scene), width, styles)]
        of_values = maps[1:] if plan.has_world else maps
        texts, roles = _texts_on(of_values), _roles_in_view(layers, windows)
        keys = _mark_keys(texts, roles, plan.cell, paths and _has_several_cells(world), styles) + acting
        if scene.map_layer is MapLayer.DIFFERENCE:
            keys.insert(0, (Segment("at", styles.dim), "each cell's greedy action"))
        keys += _keys_in(_tile_keys(world, plan, styles), windows) + _sign_keys(texts, styles)
        legend = _draw_legend(
            scene.map_layer, scale.rounded(), plan.cell.detail, tuple(keys), width, legend_height, styles
        )
        return [*block, *legend]

    def _assemble(
        self,
        scene: Scene,
        plan: Arrangement,
        maps: list[list[_TitledMap]],
        width: int,
        height: int,
        paths: bool,
    ) -> Block:
        """Put the maps on one grid, in the middle of the panel, under their titles."""
        styles = scene.styles
        self._drawn.clear()
        bands = [[each for group in band for each in maps[group]] for band in plan.bands]
        count, span = max(map(len, bands)), plan.columns * plan.cell.width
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


def _plan(scene: Scene, width: int, height: int, paths: bool) -> tuple[list[Group], Arrangement]:
    """The maps of the learners whose updates are shown. Paths are drawn for all the learners, if they fit."""
    world = scene.run.world
    across = 0 if paths and _has_several_cells(world) else _numbers_across(world)
    for learners in (
        (range(len(scene.run.learners)), scene.shown) if paths and not scene.is_focused else (scene.shown,)
    ):
        groups = acting_groups(scene, learners) if paths else groups_of(scene, learners)
        counts = tuple(len(group.layers) for group in groups) or (1,)
        may_show_world = bool(groups) and not paths and not scene.is_focused
        plan = arrange(counts, world.height, world.width, across, width, height, may_show_world)
        if plan.is_whole and plan.columns * plan.cell.width * len(plan.bands[0]) <= width:
            break
    return groups, plan


def _numbers_across(world: World) -> int:
    """The most moves that share a line of the compass."""
    downs = [OFFSETS[move][0] for move in world.level.world.moves]
    return max(2, *map(downs.count, downs))


def _is_only_smaller(lower: Arrangement, plan: Arrangement) -> bool:
    """Whether the maps show as much with a line less. A one-line cell has no room for every mark."""
    return (
        (lower.bands, lower.cell.detail, lower.is_whole) == (plan.bands, plan.cell.detail, plan.is_whole)
        and lower.rows >= min(plan.rows, FEWEST_ROWS)
        and lower.cell.height >= min(plan.cell.height, 2)
    )


def _has_several_cells(world: World) -> bool:
    """On a level of one cell a path leads nowhere, so its map lists the actions instead."""
    return world.height * world.width > 1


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
    full = full_names(scene.run.learners)[group.learner]
    names = [full, full.removesuffix("-learning")]
    if paths:
        path = _path_of(scene, group.learner)
        endings = [f"  {words}" for words in outcome_wordings(world, path, learner.gamma)]
        band = path_cells(world, path, group.learner) if _has_several_cells(world) else {}
        overlay = Overlay(scene.cursor, {}, agents, band)
        lines = [
            [Segment(name, colour), Segment(ending, styles.bold)] for ending in endings for name in names
        ]
        return overlay, [*lines, *([Segment(name, colour)] for name in names)]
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
    return Overlay(scene.cursor, layer.marks, agents), lines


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
    map_layer: MapLayer,
    scale: Scale,
    detail: CellDetail,
    keys: tuple[Key, ...],
    width: int,
    height: int,
    styles: Styles,
) -> Block:
    """The colour ramp, then the keys that fit. The title is shortened to make room for them."""
    titles = [map_layer.value]
    if map_layer is MapLayer.VALUES:
        titles = ["highest action values", "highest values", "best values"]
        if detail == CellDetail.EVERY_ACTION:
            titles = ["action values", "values"]
    as_text = short_count if map_layer is MapLayer.COUNTS else round_number
    items = [[sign, Segment(f" {words}", styles.dim)] for sign, words in keys]
    choices = []
    for title, gap in ((titles[0], 3), *((title, 2) for title in titles)):
        lines, left_out = [draw_ramp(title, scale, width, styles, as_text)], []
        for item in items:
            longer: Line = [*lines[-1], space(gap, styles), *item]
            is_beside, is_below = width_of(longer) <= width, len(lines) < height and width_of(item) <= width
            if is_beside:
                lines[-1] = longer
            elif is_below:
                lines.append(item)
            left_out.append(not (is_beside or is_below))
        choices.append((left_out, lines))
        if not any(left_out):
            break
    return [centred(line, width, styles) for line in min(choices, key=lambda choice: choice[0])[1]]


def _mark_keys(texts: set[str], roles: set[Role], size: CellSize, paths: bool, styles: Styles) -> list[Key]:
    """Legend keys for the agent, the path and the update's `roles`, if they are among `texts`."""
    keys = [(Segment(AGENT, styles.bold), "agent")] if AGENT in "".join(texts) else []
    if paths:
        keys.append((Segment(" → ", styles.cursor), "greedy path"))
    openings, sign = {text[:1] for text in texts}, " " if size.detail == CellDetail.EVERY_ACTION else "→"
    for role, word in ROLE_WORDS.items():
        brackets = role.value if size.detail == CellDetail.EVERY_ACTION else MARK_BRACKETS[role]
        if role in roles and inner(size)[0] >= MARK_WIDTH and brackets[0] in openings:
            keys.append((Segment(sign.join(brackets), styles.chip[role]), word))
    if Role.WRITE in roles and inner(size)[0] < MARK_WIDTH:
        keys.append((Segment(sign, styles.chip[Role.WRITE]), ROLE_WORDS[Role.WRITE]))
    return keys


def _texts_on(maps: list[list[_TitledMap]]) -> set[str]:
    """The text of every segment drawn, so that the legend explains only signs that are there."""
    drawn = {part.text for group in maps for each in group for line in each.lines for part in line}
    return set(map(str.strip, drawn))


def _roles_in_view(layers: list[list[tuple[int, Layer]]], windows: list[Window]) -> set[Role]:
    """The roles that are marked inside each group's window."""
    return {
        role
        for shown, window in zip(layers, windows, strict=True)
        for _, layer in shown
        for state, marks in layer.marks.items()
        if state in window.row_of_state
        for role, _ in marks
    }


def _acting_keys(scene: Scene, learners: list[int]) -> list[Key]:
    """Legend keys for how each learner with several tables combines them to act."""
    keys = []
    for index in learners:
        learner = scene.run.learners[index]
        if learner.tables > 1:
            name = Segment(scene.name(index, is_short=True), scene.styles.learner(index, bold=True))
            combined = "mean" if learner.rule.acts_on == "mean" else "minimum"
            tables = "A and B" if learner.tables == 2 else f"{learner.tables} tables"
            keys.append((name, f"acts on the {combined} of {tables}"))
    return keys


def _sign_keys(texts: set[str], styles: Styles) -> list[Key]:
    return [(Segment(sign, styles.bold), words) for sign, words in SIGN_WORDS.items() if sign in texts]


@lru_cache(maxsize=16)
def _tile_keys(world: World, plan: Arrangement, styles: Styles) -> dict[str, Key]:
    """Legend keys, by character, for tiles too small for a caption. That for slipping is under ""."""
    (width, height), keys = inner(plan.cell), {}
    for character in sorted(set("".join(world.level.rows))):
        tile = world.level.tiles[character]
        caption, look = fitting_caption(tile, LONGEST_CAPTION), look_of(character, tile, styles)
        room = width if height > 1 else width - 2
        if tile.has_actions and not plan.has_world:
            room = width - 3 if plan.cell.detail == CellDetail.VALUE and height >= 3 else 0
        is_plain = caption in ("", "start") or (
            bool(tile.actions) and plan.cell.detail == CellDetail.EVERY_ACTION
        )
        if not is_plain and cell_len(caption) > room and not (look.is_hazard and plan.cell.detail):
            sign = Segment("floor", styles.dim) if character == FLOOR else Segment(character, look.lettering)
            keys[character] = sign, caption
    if world.level.world.slip:
        keys[""] = Segment("floor", styles.dim), f"slips {percent(world.level.world.slip)}"
    return keys


def _keys_in(keys: dict[str, Key], windows: list[Window]) -> list[Key]:
    return [key for character, key in keys.items() if any(character in each.characters for each in windows)]
