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
from tui_dq.app.recovery import CopyWriter
from tui_dq.editing.draft import Draft
from tui_dq.editing.review import Review
from tui_dq.editing.sketch import Sketch
from tui_dq.recovery import Orphan
from tui_dq.runs.settings import Settings

# A review waits for a pause in the editing, and for a longer one where it would slow the keys more.
PAUSE_SECONDS, PAUSE_PER_CELL, LONGEST_PAUSE = 0.1, 1e-5, 0.4


class DraftScreen(PageScreen[Path | None]):
    """It redraws after each stage of a review."""

    class Reviewed(Message):
        """A review has got a stage further."""

    def __init__(self, draft: Draft, settings: Settings) -> None:
        super().__init__()
        self.state = EditorState(draft, settings)
        # Work in a thread cannot be stopped, so each kind runs once at a time.
        self._checking, self._solving, self._comparing = asyncio.Lock(), asyncio.Lock(), asyncio.Lock()
        self.copy_writer = CopyWriter(self, lambda: self.state.autosave.update())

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
            asyncio.get_running_loop().call_later(pause, self._start_review, review)
            self.copy_writer.write_soon()
        self.redraw()

    def on_draft_screen_reviewed(self) -> None:
        self.redraw()

    def _start_review(self, review: Review) -> None:
        if not review.is_cancelled:
            start_task(self, partial(self._run_review, review))

    async def _run_review(self, review: Review) -> None:
        for lock, stage in (
            (self._checking, review.check),
            (self._solving, review.solve),
            (self._solving, review.advise),
            (self._comparing, review.compare),
        ):
            async with lock:
                if review.is_cancelled or review.error:
                    return
                await in_background(stage)
            self.post_message(self.Reviewed())
