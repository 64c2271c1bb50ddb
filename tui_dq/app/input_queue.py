"""Gives the app its keys, pastes and clicks in order, each once the one before has taken effect.

Textual sends a key to the widget that has the focus as the key arrives. In a burst, that is before the
earlier keys have opened or closed their dialogs.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.command import CommandPalette
from textual.events import Event, InputEvent, Paste

# Opening a dialog takes under a hundred turns of the event loop. The limit is for an app that never rests.
MOST_TURNS = 2000
POLL_SECONDS = 0.01


class InputQueue:
    def __init__(self, app: App[Any], on_error: Callable[[Exception], None]) -> None:
        self._app, self._on_error = app, on_error
        self._waiting: deque[Event] = deque()
        self._released: Event | None = None
        self._task: asyncio.Task[None] | None = None
        self._drawn_focus: object = None

    @property
    def is_idle(self) -> bool:
        """Whether all input so far has taken effect."""
        return self._task is not None and self._task.done()

    def start(self) -> None:
        """Input waits until this is called."""
        self._task = asyncio.create_task(self._release_all())

    def holds(self, event: Event) -> bool:
        """Whether the event has to wait. If so, it is posted to the app again in its turn."""
        if not isinstance(event, InputEvent | Paste) or event.is_forwarded or event is self._released:
            return False
        must_wait = not self.is_idle or self._focus != self._drawn_focus
        if must_wait:
            self._waiting.append(event)
        if self.is_idle:
            self.start()
        return must_wait

    @property
    def _focus(self) -> object:
        return [(screen, screen.focused) for screen in self._app.screen_stack[-1:]]

    async def _release_all(self) -> None:
        try:
            await self._settle()
            while self._waiting and self._app.is_running:
                self._released = self._waiting.popleft()
                self._app.post_message(self._released)
                await self._settle()
        except Exception as error:
            self._on_error(error)

    async def _settle(self) -> None:
        """Wait for the messages under way, and for a frame if the next key will go to another widget."""
        app = self._app
        await self._messages_handled()
        if app.is_running and CommandPalette.is_open(app):  # It fills its list in a worker.
            while any(worker.node is app.screen and not worker.is_finished for worker in app.workers):
                await asyncio.sleep(POLL_SECONDS)
            self._drawn_focus = None
        while app.is_running and (focus := self._focus) != self._drawn_focus:
            drawn = asyncio.Event()
            app.call_after_refresh(drawn.set)
            # A screen that closes first never calls back.
            while app.is_running and not drawn.is_set() and self._focus == focus:
                with suppress(TimeoutError):
                    async with asyncio.timeout(POLL_SECONDS):
                        await drawn.wait()
            self._drawn_focus = focus
            await self._messages_handled()

    async def _messages_handled(self) -> None:
        app = self._app
        for _ in range(MOST_TURNS):
            await asyncio.sleep(0)
            if not app.is_running:
                return
            if not any(node.message_queue_size for node in (app, *app.screen_stack)) and not any(
                node.message_queue_size for node in app.screen.walk_children()
            ):
                return
