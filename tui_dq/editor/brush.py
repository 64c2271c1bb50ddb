"""Painting on a draft: the palette of tiles, the drawing tools, and the brush that holds one of each."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from tui_dq.drawing.maps.tiles import reward_in_brief
from tui_dq.editor.draft import Draft
from tui_dq.editor.sketch import FLOOR, Sketch
from tui_dq.editor.toml_keys import changed, tiles_in, value_at
from tui_dq.support.errors import InputError
from tui_dq.support.words import counted, percent
from tui_dq.world.level.checks import parse_tiles
from tui_dq.world.level.schema import BUILT_IN_TILES, OFFSETS, Direction, Tile, deviation, expected
from tui_dq.world.world import Cell

FIRST_TILE = "~"


@dataclass(frozen=True)
class Preset:
    """A ready-made tile. `tile` is its entry for [tiles], and `needs` holds the entries that it names."""

    character: str
    tile: dict[str, Any]
    needs: dict[str, dict[str, Any]] = field(default_factory=dict)


PRESETS = {
    "noisy floor": Preset("~", {"reward": {"mean": -0.2, "sd": 3}}),
    "casino": Preset(
        "B", {"actions": [{"name": "bet", "count": 10, "reward": {"mean": -0.1, "sd": 1}, "to": "end"}]}
    ),
    "ice": Preset("*", {"slip": 0.5}),
    "cliff": Preset("C", {"reward": -100, "to": "S"}),
    "wind": Preset("^", {"wind": "up"}),
    "portal": Preset("O", {"to": "o"}, {"o": {}}),
}


PRESET_TILES = {
    character: entry
    for preset in PRESETS.values()
    for character, entry in {preset.character: preset.tile, **preset.needs}.items()
}
NEEDS = {preset.character: preset.needs for preset in PRESETS.values()}


class Swatch(NamedTuple):
    """One entry of the palette."""

    character: str
    name: str
    tile: Tile


@lru_cache(maxsize=2)
def palette_of(settings: str) -> tuple[Swatch, ...]:
    """The tiles on offer, in order. A preset keeps its position after it is added to the level."""
    tiles, presets = tiles_in(settings), parse_tiles(PRESET_TILES)
    order = [*(character for character in tiles if character not in PRESET_TILES), *PRESET_TILES]
    tiles = presets | tiles
    targets = {tile.to for tile in tiles.values()}
    return tuple(Swatch(each, _name(each, tiles[each], each in targets), tiles[each]) for each in order)


def _name(character: str, tile: Tile, is_target: bool) -> str:
    reward = expected(tile.reward or 0.0)
    names = {
        "wall": tile.wall,
        "start": tile.start,
        "goal" if reward > 0 or character == "G" else "hole" if reward < 0 else "ending": tile.end,
        "cliff" if reward < 0 else "portal": tile.to,
        "casino" if any(deviation(each.reward or 0.0) for each in tile.actions) else "actions": tile.actions,
        "wind": tile.wind,
        "noisy floor": deviation(tile.reward or 0.0),
        "ice": tile.slip,
        "way out": is_target and character not in BUILT_IN_TILES,
    }
    return next((name for name, applies in names.items() if applies), "floor")


def tile_in_words(tile: Tile) -> str:
    parts = []
    if tile.wall:
        parts.append("cannot be entered")
    if tile.start:
        parts.append("episodes begin here")
    if tile.reward is not None:
        parts.append(f"pays {reward_in_brief(tile.reward)}")
    if tile.end:
        parts.append("ends the episode")
    if tile.to:
        parts.append(f"sends the agent to {tile.to}")
    if tile.slip is not None:
        parts.append(f"{percent(tile.slip)} of moves slip")
    if tile.wind:
        gusts = " or ".join(map(str, dict.fromkeys(tile.gusts)))
        parts.append(f"pushes {tile.wind} by {gusts}")
    if tile.actions:
        rewards = dict.fromkeys(reward_in_brief(each.reward) for each in tile.actions if each.reward)
        count = counted(sum(each.count for each in tile.actions), "action")
        some = "" if all(each.reward for each in tile.actions) or not rewards else ", some"
        parts.append(f"{count}{some} paying {', '.join(rewards) or 'nothing special'}")
    return ", ".join(parts) or "pays the step reward"


def with_tile(sketch: Sketch, character: str, like: str | None = None) -> Sketch:
    """The sketch with `character` defined: as its own preset, or as a copy of the preset `like`."""
    if character in tiles_in(sketch.settings):
        return sketch
    wanted = {character: PRESET_TILES.get(like or character, {}), **NEEDS.get(like or character, {})}
    missing = {name: entry for name, entry in wanted.items() if value_at(sketch, ("tiles", name)) is None}
    return changed(sketch, ("tiles",), missing)


class Tool(Enum):
    PEN = "draw"
    LINE = "line"
    RECTANGLE = "rectangle"
    BOX = "box"
    FILL = "fill"

    @property
    def has_two_ends(self) -> bool:
        return self in (Tool.LINE, Tool.RECTANGLE, Tool.BOX)


def shape(tool: Tool, first: Cell, last: Cell) -> list[Cell]:
    """The cells that a stroke from `first` to `last` covers, for any tool but the fill."""
    (top, bottom), (left, right) = (sorted(pair) for pair in zip(first, last, strict=True))
    rows, columns = range(top, bottom + 1), range(left, right + 1)
    if tool is Tool.BOX:
        return list(product(rows, columns))
    if tool is Tool.RECTANGLE:
        return [*product((top, bottom), columns), *product(rows, (left, right))]
    steps = max(bottom - top, right - left, 1)
    down, across = (last[0] - first[0]) / steps, (last[1] - first[1]) / steps
    return [(first[0] + round(down * step), first[1] + round(across * step)) for step in range(steps + 1)]


def flood(sketch: Sketch, cell: Cell) -> Iterator[Cell]:
    """The connected cells that have the same character as this one, by scanline flood fill."""
    alike = sketch.at(cell)
    if not alike:
        yield cell
        return
    open_cells = [bytearray(map(alike.__eq__, row.cells)) for row in sketch.rows]
    seeds = [cell]
    while seeds:
        row, column = seeds.pop()
        line = open_cells[row]
        if not line[column]:
            continue
        left, right = line.rfind(0, 0, column) + 1, (line + b"\0").find(0, column)
        line[left:right] = bytes(right - left)
        yield from product([row], range(left, right))
        for beside in {max(row - 1, 0), min(row + 1, sketch.height - 1)}:
            found = open_cells[beside].find(1, left, right)
            while found >= 0:
                seeds.append((beside, found))
                gap = open_cells[beside].find(0, found, right)
                found = gap if gap < 0 else open_cells[beside].find(1, gap, right)


class Brush:
    """The cursor, the selected tool and the selected tile. It paints on the draft."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self.character, self.tool = draft, FIRST_TILE, Tool.PEN
        self.cursor: Cell = (0, 0)
        self.anchor: Cell | None = None  # where the shape under way began
        self._stroke = object()

    @property
    def palette(self) -> tuple[Swatch, ...]:
        return palette_of(self._draft.present.settings)

    @property
    def index(self) -> int:
        return next((n for n, each in enumerate(self.palette) if each.character == self.character), 0)

    @property
    def swatch(self) -> Swatch:
        return self.palette[self.index]

    def pick(self, index: int) -> None:
        if index < len(self.palette):
            self.character = self.palette[index].character

    def pick_under_cursor(self) -> None:
        if self._draft.present.rows:
            self.character = self._draft.present.at(self.cursor)

    def select_tool(self, tool: Tool) -> None:
        self.tool, self.anchor = tool, self.anchor if tool.has_two_ends else None

    def move_to(self, cell: Cell) -> None:
        sketch = self._draft.present
        self.cursor = max(min(cell[0], sketch.height - 1), 0), max(min(cell[1], sketch.width - 1), 0)

    def move(self, direction: Direction, cells: int) -> None:
        self.move_to(self._beside(direction, cells))

    def _beside(self, direction: Direction, cells: int) -> Cell:
        (row, column), (down, across) = self.cursor, OFFSETS[direction]
        return row + down * cells, column + across * cells

    def stay_on_map(self) -> None:
        """Move the cursor back onto the map, which a change may have shrunk."""
        self.anchor = None
        self.move_to(self.cursor)

    def press(self) -> None:
        """Paint or fill at the cursor, or set one end of a shape."""
        self._stroke = object()
        if not self._draft.present.rows:
            raise InputError("There is no map to paint on. Press s to fix the text.")
        if self.tool is Tool.FILL:
            self._paint(flood(self._draft.present, self.cursor), self.swatch.character)
        elif self.tool.has_two_ends and self.anchor is None:
            self.anchor = self.cursor
        else:
            cells, self.anchor = shape(self.tool, self.anchor or self.cursor, self.cursor), None
            self._paint(cells, self.swatch.character)

    def drag_to(self, cell: Cell, erases: bool = False) -> None:
        """Move the cursor, with the pen painting every cell on the way. A whole drag is one undo step."""
        before = self.cursor
        self.move_to(cell)
        if self._draft.present.rows and (erases or self.tool is Tool.PEN):
            self._paint(shape(Tool.PEN, before, self.cursor), FLOOR if erases else self.swatch.character)

    def draw(self, direction: Direction) -> None:
        """Move the cursor one cell, painting with the pen or stretching the current shape."""
        if self.tool.has_two_ends and self.anchor is None:
            self.press()
        self._stroke = object()
        self.drag_to(self._beside(direction, 1))

    def preview(self, rows: range) -> Sketch:
        """These rows, as they would be if the shape under way ended at the cursor."""
        cells = shape(self.tool, self.anchor or self.cursor, self.cursor)
        sketch, character = self._draft.present, self.swatch.character
        with suppress(InputError):  # Ending the shape then says why.
            sketch = with_tile(sketch, character)
        return sketch.painted((cell for cell in cells if cell[0] in rows), character)

    def erase(self) -> None:
        self._stroke = object()
        self.drag_to(self.cursor, erases=True)

    def _paint(self, cells: Iterable[Cell], character: str) -> None:
        self._draft.change(with_tile(self._draft.present, character).painted(cells, character), self._stroke)
