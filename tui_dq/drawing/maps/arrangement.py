"""Fits maps into a panel, with the richest and largest cells that there is room for."""

from enum import IntEnum
from functools import lru_cache
from math import prod
from typing import NamedTuple

from msgspec import Struct

GAP = 2
WIDEST_TILE, TALLEST_TILE = 36, 13  # A tile alone has too little to show in a larger cell.
NARROWEST_MAP = 10
NUMBER_WIDTH = 7  # a value with its brackets, or with an arrow
ROOMY_WIDTH = 10  # a cell with space around its value
COMPASS_WIDTHS, COMPASS_HEIGHTS = {2: 12, 3: 25}, {2: 3, 3: 5}  # the least, by how many moves share a line
NARROW_WIDTH = 5  # beside compasses, a column of tiles that have no actions
LIST_WIDTH = 11  # an action's name and value
FEW_ACTIONS = 4  # So many are listed without names, if that is what it takes to show them all.
WIDEST_LIST = 60
# Cells one character wide are hard to read, so they are doubled if this much of a map still shows.
ENOUGH_SHOWN = 2 / 3


class CellDetail(IntEnum):
    ARROW = 0
    VALUE = 1
    EVERY_ACTION = 2


class CellSize(NamedTuple):
    width: int
    height: int
    detail: CellDetail = CellDetail.ARROW
    narrow: tuple[int, ...] = ()  # the columns that are only NARROW_WIDTH wide

    def widths(self, columns: int) -> list[int]:
        return [NARROW_WIDTH if column in self.narrow else self.width for column in range(columns)]

    @property
    def body(self) -> tuple[int, int]:
        """The width and height inside a compass's gutters. The height is odd, to have a middle line."""
        return self.width - 1, self.height - 1 + self.height % 2

    @property
    def area(self) -> int:
        """The cell's area, not counting what goes beyond a square."""
        return min(self.width, 2 * self.height + 1) * min(self.height, (self.width + 1) // 2)


class Shape(NamedTuple):
    """What a level asks of its maps."""

    rows: int
    columns: int
    across: int = 0  # how many moves share a line of the compass; 0 if a cell has only one value
    listed: int = 0  # the most actions of its own that a tile has
    empty: tuple[int, ...] = ()  # the columns without a state


class Arrangement(Struct, frozen=True):
    """`bands` counts the maps in each row of them. Each map shows `rows` × `columns` cells."""

    bands: tuple[int, ...]
    cell: CellSize
    rows: int
    columns: int
    is_whole: bool
    most_maps: int  # of any one group
    listed: int = 0  # how many of a tile's own actions show


def fit_cells(rows: int, columns: int, width: int, height: int) -> CellSize:
    """The cells for a map that stands alone."""
    width, height = min(width, WIDEST_TILE * columns), min(height, TALLEST_TILE * rows)
    return _largest_cells(Shape(rows, columns), width, height)


def list_shape(count: int, size: CellSize) -> tuple[int, int]:
    """The rows and columns that a cell has for a list of so many actions."""
    width, height = size.body
    pitch = LIST_WIDTH if count <= 3 * height else 2 * LIST_WIDTH  # Long lists have long names.
    return height - 1, max(width // pitch, 2 if count <= FEW_ACTIONS else 1)


def _largest_cells(shape: Shape, width: int, height: int) -> CellSize:
    """The largest cells, roughly square, with which a map fits; 2 × 1 or less if none does."""
    rows, columns, across, listed, empty = shape
    tall = height // rows
    wide = (width - NARROW_WIDTH * len(empty)) // max(columns - len(empty), 1)
    if across and tall >= COMPASS_HEIGHTS[across] and wide >= COMPASS_WIDTHS[across]:
        tall = min(tall, max((wide + 1) // 2, listed + 2))
        for_list = LIST_WIDTH * -(-listed // (tall - 2)) + 1 if listed > FEW_ACTIONS else 0
        wanted = max(2 * tall + 4, COMPASS_WIDTHS[across] + 4, min(for_list, WIDEST_LIST))
        wide = min(wide, WIDEST_LIST if rows == columns == 1 else wanted)
        return CellSize(wide, tall, CellDetail.EVERY_ACTION, empty)
    wide = width // columns
    if wide < 1 or tall < 1:
        return CellSize(1 if wide == 1 else 2, 1)
    tall = min(tall, max((wide + 1) // 2, min(wide, 2)))
    wide = min(wide, max(3 * tall + 2, ROOMY_WIDTH))
    has_value = wide >= (6 if tall > 1 else NUMBER_WIDTH)
    return CellSize(wide, tall, CellDetail.VALUE if has_value else CellDetail.ARROW)


@lru_cache(maxsize=64)
def arrange(maps: tuple[int, ...], shape: Shape, width: int, height: int) -> Arrangement:
    """Arrange groups of maps, each under a title. `maps` counts those of each group, such as a learner."""
    rows, columns = shape[:2]
    whole = _whole(maps, shape, width, height)
    if whole is None:
        return _scrolling(maps, rows, columns, width, height)
    if whole.cell.width == 1:
        wider = _scrolling(maps, rows, columns, width, height, may_be_whole=False)
        if (
            wider.most_maps == whole.most_maps
            and wider.rows == rows
            and wider.columns >= ENOUGH_SHOWN * columns
        ):
            return wider
    return whole


def _whole(maps: tuple[int, ...], shape: Shape, width: int, height: int) -> Arrangement | None:
    """The arrangement with the best cells that shows every map whole, if there is one."""
    plans = []
    for per_band in (*range(sum(maps), max(maps) - 1, -1), 1):
        bands = _bands(maps, per_band) if per_band > 1 else (1,) * sum(maps)
        room, tall = (width + GAP) // per_band - GAP, height // len(bands) - 1
        if room >= max(shape.columns, NARROWEST_MAP) and tall >= shape.rows:
            cell, listed = _largest_cells(shape, room, tall), 0
            if cell.detail == CellDetail.EVERY_ACTION:
                listed = min(prod(list_shape(shape.listed, cell)), shape.listed)
            if per_band >= max(maps) or cell.detail:  # A group is stacked only to show more numbers.
                plans.append(Arrangement(bands, cell, shape.rows, shape.columns, True, max(maps), listed))

    def merit(plan: Arrangement) -> tuple[int, ...]:
        return plan.cell.detail, plan.listed, max(plan.bands) >= max(maps), plan.cell.area

    return max(plans, key=merit, default=None)


def _bands(maps: tuple[int, ...], per_band: int) -> tuple[int, ...]:
    bands = [0]
    for count in maps:
        if bands[-1] + count > per_band:
            bands.append(0)
        bands[-1] += count
    return tuple(bands)


def _scrolling(
    maps: tuple[int, ...], rows: int, columns: int, width: int, height: int, may_be_whole: bool = True
) -> Arrangement:
    """One band, with as many of each group's maps as fit. A line under a part of a map says where it is."""
    for most in range(max(maps), 0, -1):
        count = sum(min(each, most) for each in maps)
        room = (width + GAP) // count - GAP
        if room >= NARROWEST_MAP:
            break
    is_whole = may_be_whole and rows < height and columns <= room
    shown_rows = rows if is_whole else max(min(rows, height - 2), 1)
    cell = _largest_cells(Shape(shown_rows, columns), room, height - 1 if is_whole else height - 2)
    if cell.width == 1 and not is_whole:
        cell = CellSize(2, 1)
    shown_columns = max(min(columns, room // cell.width), 1)
    return Arrangement((count,), cell, shown_rows, shown_columns, is_whole, most)


def follow(first: int, target: int, shown: int, size: int) -> int:
    """The first row or column of a window that keeps `target` clear of its edges, moving seldom."""
    margin = shown // 6
    if not first + margin <= target < first + shown - margin:
        first = target - shown // 2
    return max(0, min(first, size - shown))
