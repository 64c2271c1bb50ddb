"""What is wrong with a level, and where."""

from tui_dq.errors import InputError


class LevelError(InputError):
    """`reason` gives the cause and the mend. `line` counts from 1, and `cell` is (row, column) from 0."""

    def __init__(
        self, reason: str, filename: str = "", line: int | None = None, cell: tuple[int, int] | None = None
    ) -> None:
        super().__init__(reason)
        self.reason, self.filename, self.line, self.cell = reason, filename, line, cell

    def __str__(self) -> str:
        place = self.filename if self.line is None else f"{self.filename}:{self.line}"
        return f"{place}: {self.reason}" if place else self.reason
