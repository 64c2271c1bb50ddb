"""Keeps at most one redraw pending, so that a held key cannot run on after it is let go."""

import time
from collections.abc import Callable

from textual.message_pump import MessagePump

from tui_dq.app.room import has_room

FRAME_SECONDS = 1 / 60


class Redraw:
    """Call it to have `draw` called: at once, unless that was done within the last frame."""

    def __init__(self, owner: MessagePump, draw: Callable[[], None]) -> None:
        self._owner, self._draw = owner, draw
        self.is_pending = False
        self._next_at = 0.0

    def __call__(self) -> None:
        if not self.is_pending:
            self.is_pending = True
            wait = self._next_at - time.perf_counter()
            if wait > 0:
                self._owner.set_timer(wait, self._flush)
            else:
                self._owner.call_next(self._flush)

    def now(self) -> None:
        self.is_pending = False
        if has_room(self._owner.app):
            self._draw()
        self._next_at = time.perf_counter() + FRAME_SECONDS

    def _flush(self) -> None:
        if self.is_pending:
            self.now()
