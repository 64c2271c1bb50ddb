"""Fits maps into a panel, with the richest and largest cells that there is room for."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

GAP = 2
WIDEST_TILE, TALLEST_TILE = 36, 13  # A tile alone has too little to show in a larger cell.
NARROWEST_MAP = 10
NUMBER_WIDTH = 7  # a value with its brackets, or with an arrow
ROOMY_WIDTH = 10  # a cell with space around its value, and for several marks
LIST_WIDTH = 26  # an action's name, and its value in two pairs of brackets
WIDEST_LIST = 60
# Cells one character wide are hard to read, so they are doubled if this much of a map still shows.
ENOUGH_SHOWN = 2 / 3
# The world gets a map of its own if the cells keep this much of their area.
AREA_WITH_WORLD = 0.7


class CellDetail(IntEnum):
    ARROW = 0
    VALUE = 1
    EVERY_ACTION = 2


class CellSize(NamedTuple):
    width: int
    height: int
    detail: CellDetail = CellDetail.ARROW

    @property
    def area(self) -> int:
        """The cell's area, not counting what goes beyond a square."""
        return min(self.width, 2 * self.height + 1) * min(self.height, (self.width + 1) // 2)


class Arrangement(Struct, frozen=True):
    """Each band is a row of groups of maps. Each map shows `rows` × `columns` cells."""

    bands: tuple[tuple[int, ...], ...]
    cell: CellSize
    rows: int
    columns: int
    is_whole: bool
    most_maps: int  # of any one group
    has_world: bool = False  # as group 0


def fit_cells(rows: int, columns: int, width: int, height: int) -> CellSize:
    """The cells for a map that stands alone."""
    return _largest_cells(rows, columns, min(width, WIDEST_TILE * columns), min(height, TALLEST_TILE * rows))


def _largest_cells(rows: int, columns: int, width: int, height: int, across: int = 0) -> CellSize:
    """The largest cells, roughly square, with which a map fits; 2 × 1 or less if none does.

    `across` is how many actions' values stand side by side in a cell, or 0 if it has only one value.
    """
    wide, tall = width // columns, height // rows
    if wide < 1 or tall < 1:
        return CellSize(1 if wide == 1 else 2, 1)
    tall = min(tall, max((wide + 1) // 2, min(wide, 2)))
    for_actions = NUMBER_WIDTH * across + 2
    if across and tall >= 3 and wide >= for_actions:
        wanted = max(3 * tall + 2, LIST_WIDTH if columns == 1 else for_actions + 2)
        if rows == columns == 1:  # A long list of actions runs on in columns.
            wanted = max(wanted, WIDEST_LIST)
        return CellSize(min(wide, wanted), tall, CellDetail.EVERY_ACTION)
    wide = min(wide, max(3 * tall + 2, ROOMY_WIDTH))
    has_value = wide >= (5 if tall > 1 else NUMBER_WIDTH)
    return CellSize(wide, tall, CellDetail.VALUE if has_value else CellDetail.ARROW)


@lru_cache(maxsize=64)
def arrange(
    maps: tuple[int, ...], rows: int, columns: int, across: int, width: int, height: int, world: bool = False
) -> Arrangement:
    """Arrange groups of maps. `maps` counts those of each group, which stay side by side.

    Each map has a line for its title. With `world`, a map of the tiles comes first if that leaves the
    cells nearly as large.
    """
    alone = _whole(maps, rows, columns, across, width, height, False)
    if alone is None:
        return _scrolling(maps, rows, columns, width, height)
    if alone.cell.width == 1:
        wider = _scrolling(maps, rows, columns, width, height, may_be_whole=False)
        if (
            wider.most_maps == alone.most_maps
            and wider.rows == rows
            and wider.columns >= ENOUGH_SHOWN * columns
        ):
            return wider
    world = world and rows * columns > 1
    both = _whole((1, *maps), rows, columns, across, width, height, True) if world else None
    if both is None or both.cell.detail < alone.cell.detail:
        return alone
    is_roomy = both.cell.width >= min(alone.cell.width, ROOMY_WIDTH)
    return both if is_roomy and both.cell.area >= AREA_WITH_WORLD * alone.cell.area else alone


def _whole(
    maps: tuple[int, ...], rows: int, columns: int, across: int, width: int, height: int, has_world: bool
) -> Arrangement | None:
    """The arrangement with the best cells that shows every map whole, if there is one."""
    plans = []
    for per_band in range(sum(maps), max(maps) - 1, -1):
        bands = _bands(maps, per_band)
        room, tall = (width + GAP) // per_band - GAP, height // len(bands) - 1
        if room >= max(columns, NARROWEST_MAP) and tall >= rows:
            cell = _largest_cells(rows, columns, room, tall, across)
            plans.append(Arrangement(bands, cell, rows, columns, True, max(maps), has_world))
    return max(plans, key=lambda plan: (plan.cell.detail, plan.cell.area), default=None)


def _bands(maps: tuple[int, ...], per_band: int) -> tuple[tuple[int, ...], ...]:
    bands: list[tuple[int, ...]] = []
    room = 0
    for group, count in enumerate(maps):
        if count > room:
            bands.append(())
            room = per_band
        bands[-1] += (group,)
        room -= count
    return tuple(bands)


def _scrolling(
    maps: tuple[int, ...], rows: int, columns: int, width: int, height: int, may_be_whole: bool = True
) -> Arrangement:
    """One band, with as many of each group's maps as fit. A line under a part of a map says where it is."""
    for most in range(max(maps), 0, -1):
        room = (width + GAP) // sum(min(each, most) for each in maps) - GAP
        if room >= NARROWEST_MAP:
            break
    is_whole = may_be_whole and rows < height and columns <= room
    shown_rows = rows if is_whole else max(min(rows, height - 2), 1)
    cell = _largest_cells(shown_rows, columns, room, height - 1 if is_whole else height - 2)
    if cell.width == 1 and not is_whole:
        cell = CellSize(2, 1)
    shown_columns = max(min(columns, room // cell.width), 1)
    return Arrangement((tuple(range(len(maps))),), cell, shown_rows, shown_columns, is_whole, most)


def follow(first: int, target: int, shown: int, size: int) -> int:
    """The first row or column of a window that keeps `target` clear of its edges, moving seldom."""
    margin = shown // 6
    if not first + margin <= target < first + shown - margin:
        first = target - shown // 2
    return max(0, min(first, size - shown))
