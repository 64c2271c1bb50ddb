"""The way back from jumps and searches."""

from typing import NamedTuple

from tui_dq.controller.scheduler import Command


class Origin(NamedTuple):
    step: int
    on_return: Command | None = None


class Jumps:
    def __init__(self) -> None:
        self._origins: list[Origin] = []

    def leave(self, step: int, on_return: Command | None = None) -> None:
        self._origins.append(Origin(step, on_return))

    def come_back(self, step: int) -> Origin | None:
        """Where the latest jump came from. A search that found nothing went nowhere, and is passed over."""
        while self._origins[-1:] == [Origin(step)]:
            self._origins.pop()
        return self._origins.pop() if self._origins else None
