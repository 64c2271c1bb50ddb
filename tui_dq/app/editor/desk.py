"""The draft on screen, with the work that goes on behind it: its review, and its recovery copy."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from textual.screen import Screen

from tui_dq.app.background import in_background, start_task
from tui_dq.app.telling import telling
from tui_dq.editing.brush import Brush
from tui_dq.editing.draft import Draft
from tui_dq.editing.external_file import ExternalFile
from tui_dq.editing.recovery import DraftAutosave
from tui_dq.editing.review import Review
from tui_dq.editing.sketch import Sketch
from tui_dq.errors import InputError
from tui_dq.recovery import Orphan

KEEP_SECONDS = 0.2
# A review waits for a pause in the editing, and for a longer one where it would slow the keys more.
PAUSE_SECONDS, PAUSE_PER_CELL, LONGEST_PAUSE = 0.1, 1e-5, 0.4


class Desk:
    def __init__(self, screen: Screen[Path | None], draft: Draft, draw: Callable[[], None]) -> None:
        self.screen, self.draw = screen, draw
        self.autosave, self.brush = DraftAutosave(draft), Brush(draft)
        self.review = Review(draft.present, "")
        self.external_files: dict[Path, ExternalFile] = {}
        # Work in a thread cannot be stopped, so each kind runs once at a time.
        self._checking, self._solving, self._comparing = asyncio.Lock(), asyncio.Lock(), asyncio.Lock()
        self._will_keep = self._has_warned = False

    @property
    def draft(self) -> Draft:
        return self.autosave.draft

    def open(self, draft: Draft, orphan: Orphan | None = None) -> None:
        """Abandon the old draft. `orphan` is what the new one was recovered from."""
        self.close(is_abandoned=True)
        self.autosave, self.brush = DraftAutosave(draft), Brush(draft)
        if orphan:
            with suppress(InputError):  # The orphan then stays, and the update warns.
                self.autosave.copy.take_over(orphan)
        self.update()

    def close(self, is_abandoned: bool) -> None:
        self.review.cancel()
        with suppress(InputError):  # The user was told at the first edit.
            self.autosave.close(is_abandoned)
        while self.external_files:
            self.external_files.popitem()[1].close()

    def change(self, sketch: Sketch, stroke: object = None) -> None:
        self.draft.change(sketch, stroke)
        self.update()

    def attempt(self, action: Callable[[], object]) -> None:
        """Do something that may change the draft, or may be refused."""
        with telling(self.screen):
            action()
        self.update()

    def update(self) -> None:
        """Call after anything that may have changed the draft or its file."""
        sketch, name = self.draft.present, self.draft.name
        if self.review.sketch is not sketch or self.review.name != name:
            self.brush.stay_on_map()
            self.review.cancel()
            self.review = Review(sketch, name)
            pause = min(PAUSE_SECONDS + PAUSE_PER_CELL * sketch.height * sketch.width, LONGEST_PAUSE)
            asyncio.get_running_loop().call_later(pause, self._begin, self.review)
            self.keep_soon()
        self.draw()

    def keep_soon(self) -> None:
        if not self._will_keep:
            self._will_keep = True
            start_task(self.screen, self._keep)

    async def _keep(self) -> None:
        await asyncio.sleep(KEEP_SECONDS)
        self._will_keep = False
        try:
            await in_background(self.autosave.update)
        except InputError as error:
            if not self._has_warned:
                self._has_warned = True
                words = f"No recovery copy can be kept, so save often. {error}"
                self.screen.notify(words, severity="error", markup=False, timeout=10)

    def _begin(self, review: Review) -> None:
        if not review.is_cancelled:
            start_task(self.screen, partial(self._carry_out, review))

    async def _carry_out(self, review: Review) -> None:
        for turn, stage in (
            (self._checking, review.check),
            (self._solving, review.solve),
            (self._solving, review.advise),
            (self._comparing, review.compare),
        ):
            async with turn:
                if review.is_cancelled or review.error:
                    return
                await in_background(stage)
            self.draw()
