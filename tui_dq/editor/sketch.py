"""A level file's text, valid or not, split into parts so that painting rewrites only changed cells."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, repeat
from typing import NamedTuple, Self

import tomlkit

from tui_dq.world.level.map_text import BLANKS, without_separators
from tui_dq.world.level.schema import MAX_SIDE
from tui_dq.world.level.source import NEWLINE, SourceError, find, spans
from tui_dq.world.world import Cell

BOM, FLOOR = "\ufeff", "."
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
MARGIN = BLANKS + "\r\n"


class MapLine(NamedTuple):
    """One line of the map. `gaps` are what stands between its cells, if anything does."""

    indent: str
    cells: str
    gaps: tuple[str, ...]
    ending: str

    def __str__(self) -> str:
        if not self.gaps:
            return self.indent + self.cells + self.ending
        gaps = chain([""], self.gaps, repeat(self.gaps[-1]))
        return self.indent + "".join(map(str.__add__, gaps, self.cells)) + self.ending


@dataclass(frozen=True)
class Sketch:
    """One version of a level's text. Versions share unchanged rows. If no map is found, there are no rows."""

    is_toml: bool
    head: str
    rows: tuple[MapLine, ...] = ()
    tail: str = ""
    quote: str = ""
    margins: tuple[str, str] = ("", "")  # what comes before the first row and after the last
    literal: str | None = None  # the map as it was written, until it is changed

    @classmethod
    def of(cls, text: str, is_toml: bool) -> Self:
        if not is_toml:
            head = BOM if text.startswith(BOM) else ""
            return cls(False, head)._with_map(text.removeprefix(head), text.removeprefix(head), False)
        span = find(text, ("map",))
        if span is None or not span.is_value or text[span.start] not in "'\"":
            return cls(True, text)
        literal = text[span.start : span.end]
        try:
            value = tomllib.loads("map = " + NEWLINE.sub("\n", literal))["map"]
        except tomllib.TOMLDecodeError:
            return cls(True, text)
        quote = literal[:3] if literal[:3] in ("'''", '"""') else literal[0]
        inside = value if quote[0] == '"' and "\\" in literal else literal[len(quote) : -len(quote)]
        has_comma = "," in inside and any(each.key[1:2] == (",",) for each in spans(text))
        return cls(True, text[: span.start], (), text[span.end :], quote)._with_map(
            inside, literal, has_comma
        )

    def _with_map(self, inside: str, literal: str, comma_is_a_tile: bool) -> Self:
        """With the rows of the map's text, which is `inside` the quotes of the `literal` in the file."""
        separators = BLANKS if comma_is_a_tile else BLANKS + ","
        lines = LINE.findall(inside)
        drawn = [number for number, line in enumerate(lines) if line.strip(separators + MARGIN)]
        if not drawn or drawn[-1] - drawn[0] >= MAX_SIDE or max(map(len, lines)) > 8 * MAX_SIDE:
            return replace(self, literal=literal)
        before, lines, after = lines[: drawn[0]], lines[drawn[0] : drawn[-1] + 1], lines[drawn[-1] + 1 :]
        bodies = [line.strip(MARGIN) for line in lines]
        try:
            cells = without_separators(bodies, separators)
        except SourceError:  # Stray spaces are then shown as cells, to be painted over.
            cells = bodies
        rows, gap = [], re.compile(f"[{separators}]+")
        for line, body, row in zip(lines, bodies, cells, strict=True):
            indent, _, ending = line.partition(body) if body else ("", "", line)
            rows.append(MapLine(indent, row, () if row == body else tuple(gap.findall(body)), ending))
        return replace(self, rows=tuple(rows), margins=("".join(before), "".join(after)), literal=literal)

    @property
    def text(self) -> str:
        return self.head + (self._written_map() if self.literal is None else self.literal) + self.tail

    @property
    def bom(self) -> str:
        """The text's byte-order mark, or an empty string."""
        return BOM if self.head.startswith(BOM) else ""

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return max([len(row.cells) for row in self.rows], default=0)

    @property
    def newline(self) -> str:
        found = NEWLINE.search(self.head + "".join(row.ending for row in self.rows[:1]) + self.tail)
        return found[0] if found else "\n"

    @property
    def settings(self) -> str:
        """The text as TOML with an empty map, which is quick to read whatever the map's size."""
        if not self.is_toml:
            return f"{self.head}map = ''{self.newline}"
        return self.head + ("''" if self.quote else "") + self.tail

    def with_settings(self, settings: str) -> Self:
        """The same map with other settings. A bare map becomes TOML."""
        span = find(settings, ("map",))
        if span is None or (self.is_toml and not self.quote):
            return self.of(settings, is_toml=True)
        sketch = replace(self, head=settings[: span.start], tail=settings[span.end :])
        return sketch if self.is_toml else replace(sketch, is_toml=True, quote="'", literal=None)

    def at(self, cell: Cell) -> str:
        """The cell's character, or an empty string past the end of a short row."""
        return self.rows[cell[0]].cells[cell[1] : cell[1] + 1]

    def painted(self, cells: Iterable[Cell], character: str) -> Self:
        changed: dict[int, list[str]] = {}
        for row, column in cells:
            if row not in changed:
                changed[row] = list(self.rows[row].cells)
            changed[row] += FLOOR * (column + 1 - len(changed[row]))
            changed[row][column] = character
        rows = list(self.rows)
        for row, characters in changed.items():
            rows[row] = rows[row]._replace(cells="".join(characters))
        return self._with_rows(rows)

    def resized(self, height: int, width: int) -> Self:
        """The sketch at another size. Rows are added or removed at the bottom, and columns at the right."""
        last = self.rows[-1]
        rows = [*self.rows, *[last._replace(cells="")] * (height - self.height)][:height]
        for number, row in enumerate(rows):
            ending = row.ending if NEWLINE.search(row.ending) else row.ending + self.newline
            cells = row.cells[:width].ljust(width, FLOOR)
            rows[number] = row._replace(cells=cells, ending=last.ending if number == height - 1 else ending)
        return self._with_rows(rows)

    def _with_rows(self, rows: list[MapLine]) -> Self:
        return self if tuple(rows) == self.rows else replace(self, rows=tuple(rows), literal=None)

    def _written_map(self) -> str:
        """The map as a TOML string, in its original quotes unless they can no longer hold it."""
        inside, quote = self.margins[0] + "".join(map(str, self.rows)) + self.margins[1], self.quote
        if not quote:
            return inside
        outgrown = len(quote) == 1 and NEWLINE.search(inside)
        if outgrown or quote in inside or (quote[0] == '"' and "\\" in inside):
            if "'''" in inside:
                return tomlkit.string(inside).as_string()
            quote = "'''"
            if outgrown:
                inside = self.newline + inside.strip("\r\n") + self.newline
        return quote + inside + quote
