"""What is wrong with a level, and where."""

from tui_dq.errors import InputError
from tui_dq.wording import printable

# The path to a value in a TOML file, such as ("tiles", "B", "actions", 0, "to").
Key = tuple[str | int, ...]


class LevelError(InputError):
    """`reason` gives the cause and the fix. `line` counts from 1, and `cell` is (row, column) from 0."""

    def __init__(
        self, reason: str, filename: str = "", line: int | None = None, cell: tuple[int, int] | None = None
    ) -> None:
        super().__init__(reason)
        self.reason, self.filename, self.line, self.cell = reason, filename, line, cell

    def __str__(self) -> str:
        place = self.filename if self.line is None else f"{self.filename}:{self.line}"
        return f"{printable(place)}: {self.reason}"


class SourceError(Exception):
    """A mistake at a key, or on a line of the map (from 0). `parse_level` finds its line in the file."""

    def __init__(
        self, reason: str, key: Key = ("map",), map_line: int = 0, cell: tuple[int, int] | None = None
    ) -> None:
        super().__init__(reason)
        self.reason, self.key, self.map_line, self.cell = reason, key, map_line, cell
