"""A screen that holds a draft, and runs its review and its autosave in the background."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.message import Message

from tui_dq.app.background import in_background, start_task
from tui_dq.app.editor.state import EditorState
from tui_dq.app.errors import show_errors
from tui_dq.app.page import PageScreen
from tui_dq.editing.draft import Draft
from tui_dq.editing.review import Review
from tui_dq.editing.sketch import Sketch
from tui_dq.errors import InputError
from tui_dq.recovery import Orphan
from tui_dq.runs.settings import Settings

KEEP_SECONDS = 0.2
# A review waits for a pause in the editing, and for a longer one where it would slow the keys more.
PAUSE_SECONDS, PAUSE_PER_CELL, LONGEST_PAUSE = 0.1, 1e-5, 0.4


class DraftScreen(PageScreen[Path | None]):
    """Its workers post what they find, and it redraws on hearing of it."""

    class Reviewed(Message):
        """A review has got a stage further."""

    def __init__(self, draft: Draft, settings: Settings) -> None:
        super().__init__()
        self.state = EditorState(draft, settings)
        # Work in a thread cannot be stopped, so each kind runs once at a time.
        self._checking, self._solving, self._comparing = asyncio.Lock(), asyncio.Lock(), asyncio.Lock()
        self._will_keep = self._has_warned = False

    def open(self, draft: Draft, orphan: Orphan | None = None) -> None:
        self.state.open(draft, orphan)
        self.update()

    def change(self, sketch: Sketch, stroke: object = None) -> None:
        self.state.draft.change(sketch, stroke)
        self.update()

    def attempt(self, action: Callable[[], object]) -> None:
        """Do something that may change the draft, or may be refused."""
        with show_errors(self):
            action()
        self.update()

    def update(self) -> None:
        """Call after anything that may have changed the draft or its file."""
        if self.state.renew_review():
            review = self.state.review
            cells = review.sketch.height * review.sketch.width
            pause = min(PAUSE_SECONDS + PAUSE_PER_CELL * cells, LONGEST_PAUSE)
            asyncio.get_running_loop().call_later(pause, self._begin, review)
            self.keep_soon()
        self.redraw()

    def on_draft_screen_reviewed(self) -> None:
        self.redraw()

    def keep_soon(self) -> None:
        if not self._will_keep:
            self._will_keep = True
            start_task(self, self._keep)

    async def _keep(self) -> None:
        await asyncio.sleep(KEEP_SECONDS)
        self._will_keep = False
        try:
            await in_background(self.state.autosave.update)
        except InputError as error:
            if not self._has_warned:
                self._has_warned = True
                words = f"No recovery copy can be kept, so save often. {error}"
                self.notify(words, severity="error", markup=False, timeout=10)

    def _begin(self, review: Review) -> None:
        if not review.is_cancelled:
            start_task(self, partial(self._carry_out, review))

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
            self.post_message(self.Reviewed())
