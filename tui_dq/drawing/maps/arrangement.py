"""Fits the world and the learners' maps into a panel, with the richest cells that there is room for."""

from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

GROUP_GAP, MAP_GAP = 2, 1
WIDEST_CELL, TALLEST_CELL = 30, 7
NARROWEST_MAP = 7


class Detail(IntEnum):
    ARROW = 0
    VALUE = 1
    EVERY_ACTION = 2


class CellSize(NamedTuple):
    width: int
    height: int
    detail: Detail = Detail.ARROW


@dataclass(frozen=True)
class Arrangement:
    """Group 0 is the world. Each map shows `rows` × `columns` cells, and scrolls if the level has more."""

    bands: tuple[tuple[int, ...], ...]
    cell: CellSize
    world_cell: CellSize
    rows: int
    columns: int
    most_maps: int  # of any one group

    def map_width(self, group: int) -> int:
        return max(self.columns * (self.cell if group else self.world_cell).width, NARROWEST_MAP)


def detail_at(width: int, height: int, across: int) -> Detail:
    """`across` is how many actions' numbers stand side by side."""
    if height >= 3 and width >= 7 * across + 2:
        return Detail.EVERY_ACTION
    return Detail.VALUE if width >= (5 if height > 1 else 7) else Detail.ARROW


@lru_cache(maxsize=64)
def arrange(
    maps: tuple[int, ...], rows: int, columns: int, across: int, width: int, height: int
) -> Arrangement:
    """`maps` counts the maps of each group after the world."""
    best: tuple[tuple[float, ...], Arrangement] | None = None
    for cell_width in range(1, WIDEST_CELL + 1):
        for world_width in {
            cell_width,
            (3 * cell_width + 3) // 4,
            (cell_width + 1) // 2,
            (cell_width + 2) // 3,
        }:
            spans = [max(columns * each, NARROWEST_MAP) for each in (world_width, cell_width)]
            bands = _bands([spans[0], *(count * (spans[1] + MAP_GAP) - MAP_GAP for count in maps)], width)
            tall = (
                min((height // len(bands) - 1) // rows, (cell_width + 1) // 2, TALLEST_CELL) if bands else 0
            )
            if tall < 1:
                continue
            detail = detail_at(cell_width, tall, across)
            # Rich cells first; then large ones, about twice as wide as tall so that they look square.
            size = min(cell_width, 3 * tall + 1, 2 if detail == Detail.ARROW and tall == 1 else WIDEST_CELL)
            score = (
                detail,
                min(world_width, 2),
                min(size, 7),
                size + min(world_width, size),
                -len(bands),
                -cell_width,
                world_width,
            )
            if best is None or score > best[0]:
                cell, world_cell = CellSize(cell_width, tall, detail), CellSize(world_width, tall)
                best = score, Arrangement(bands, cell, world_cell, rows, columns, max(maps, default=1))
    return best[1] if best else _scrolling(maps, rows, columns, width, height)


def _bands(widths: list[int], width: int) -> tuple[tuple[int, ...], ...]:
    """Flow the groups into lines. There are none if a group is too wide."""
    bands: list[tuple[int, ...]] = []
    room = 0
    for group, needed in enumerate(widths):
        if needed > width:
            return ()
        if needed > room:
            bands.append(())
            room = width
        bands[-1] += (group,)
        room -= needed + GROUP_GAP
    return tuple(bands)


def _scrolling(maps: tuple[int, ...], rows: int, columns: int, width: int, height: int) -> Arrangement:
    for most in range(max(maps, default=1), 0, -1):
        count = 1 + sum(min(each, most) for each in maps)
        room = (width - GROUP_GAP * len(maps) - MAP_GAP * (count - 1 - len(maps))) // count
        if room >= NARROWEST_MAP:
            break
    cell_width = next((each for each in (7, 2) if each * columns <= room), 1 if columns <= 2 * room else 2)
    cell = CellSize(cell_width, 1, detail_at(cell_width, 1, 1))
    shown = max(min(rows, height - 1), 1), max(min(columns, room // cell_width), 1)
    return Arrangement((tuple(range(len(maps) + 1)),), cell, CellSize(cell_width, 1), *shown, most)


def follow(first: int, target: int, shown: int, size: int) -> int:
    """The first row or column of a window that keeps `target` clear of its edges, moving seldom."""
    margin = shown // 6
    if not first + margin <= target < first + shown - margin:
        first = target - shown // 2
    return max(0, min(first, size - shown))
