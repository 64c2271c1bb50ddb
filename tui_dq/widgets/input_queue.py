"""Gives the app its keys, pastes and clicks in order, each once the one before has taken effect.

Textual sends a key to the widget that has the focus as the key arrives. In a burst, that is before the
earlier keys have opened or closed their dialogs, or reached the step that they lead to.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar, Protocol, cast

from textual.app import App
from textual.command import CommandPalette
from textual.events import Event, InputEvent, Key, MouseMove, Paste
from textual.screen import Screen

# Opening a dialog takes under a hundred turns of the event loop. The limit is for an app that is never idle.
MOST_TURNS = 2000
POLL_SECONDS = 0.01
QUIT_KEYS = ("ctrl+c", "ctrl+q")
STOP_KEYS = ("escape", "q")


class _QueueingApp(Protocol):
    input_queue: "InputQueue"


class BusyScreen(Screen[None]):
    """A screen whose input waits while it is busy. It calls `let_through` after each slice of work."""

    VIEW_KEYS: ClassVar[frozenset[str]] = frozenset()  # These wait only for earlier keys.
    # These may open a dialog, which a later escape or q would then be meant for.
    DIALOG_KEYS: ClassVar[frozenset[str]] = frozenset()

    @property
    def is_busy(self) -> bool:
        raise NotImplementedError

    @property
    def stoppable_at(self) -> float:
        """The time from which a stop key interrupts the work. An earlier one waits its turn."""
        raise NotImplementedError

    @property
    def input_queue(self) -> "InputQueue":
        return cast(_QueueingApp, self.app).input_queue


class InputQueue:
    def __init__(self, app: App[Any], on_error: Callable[[Exception], None]) -> None:
        self._app, self._on_error = app, on_error
        self._waiting: deque[Event] = deque()
        self._released: Event | None = None
        self._task: asyncio.Task[None] | None = None
        self._drawn_focus: object = None

    @property
    def is_idle(self) -> bool:
        """Whether all input so far has taken effect, or waits for a busy screen."""
        return self._task is not None and self._task.done()

    @property
    def is_empty(self) -> bool:
        return self.is_idle and not self._waiting

    def start(self) -> None:
        """Start releasing input. All of it waits until this is first called."""
        self._task = asyncio.create_task(self._release_all())

    def holds(self, event: Event) -> bool:
        """Whether the event has to wait. If so, it is posted to the app again in its turn."""
        if not isinstance(event, InputEvent | Paste) or event.is_forwarded or event is self._released:
            return False
        is_busy = self._busy_screen is not None
        if is_busy and isinstance(event, MouseMove):
            return True  # It is dropped, so that it holds up no key.
        must_wait = is_busy or not self.is_empty or self._focus != self._drawn_focus
        if must_wait:
            self._waiting.append(event)
        if self.is_idle:
            self.start()
        return must_wait

    def resume(self) -> None:
        """Go on with the input that waited for a busy screen, if any of it can."""
        if self.is_idle and self._next_index() is not None:
            self.start()

    async def let_through(self, is_working: bool) -> None:
        """Wait for the input that can take effect now, or if `is_working` for the next frame."""
        self.resume()
        if self._task is not None and not self._task.done():
            await asyncio.wait([self._task])
        elif is_working:
            await self._messages_handled()

    @property
    def _busy_screen(self) -> BusyScreen | None:
        tops = self._app.screen_stack[-1:]
        return next((top for top in tops if isinstance(top, BusyScreen) and top.is_busy), None)

    def _next_index(self) -> int | None:
        """Which waiting event may go now, if any. Only a key that stops the work overtakes others."""
        if (screen := self._busy_screen) is None:
            return 0 if self._waiting else None
        may_be_in_dialog = False
        for index, event in enumerate(self._waiting):
            if not isinstance(event, Key):
                continue
            stops = event.key in STOP_KEYS and event.time >= screen.stoppable_at and not may_be_in_dialog
            if stops or event.key in QUIT_KEYS or (index == 0 and event.key in screen.VIEW_KEYS):
                return index
            may_be_in_dialog = event.key != "escape" and (may_be_in_dialog or event.key in screen.DIALOG_KEYS)
        return None

    @property
    def _focus(self) -> object:
        return [(screen, screen.focused) for screen in self._app.screen_stack[-1:]]

    async def _release_all(self) -> None:
        try:
            await self._settle()
            while self._app.is_running and (index := self._next_index()) is not None:
                for _ in range(index):  # They were meant for a step that will not be reached.
                    self._waiting.popleft()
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
