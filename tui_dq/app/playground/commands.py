"""Makes keys and commands wait, in order, while the run is on its way to a step."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from textual.events import Key
from textual.message import Message

from tui_dq.app.telling import telling

if TYPE_CHECKING:
    from tui_dq.app.application import Application
    from tui_dq.app.playground.stage import Stage

Command = Callable[[], object]
# These keys do not depend on the step, so they wait only for earlier keys.
IMMEDIATE_KEYS = {*"vwtq", "tab", "plus", "equals_sign", "minus", "question_mark", "f1"}
# These may open a dialog, which a later escape or q would then be meant for.
DIALOG_KEYS = {*"acdeghijklLnouxy", "ctrl+s", "enter", "question_mark", "f1"}
POLL_SECONDS = 0.01


def now() -> float:
    """The time by the clock that stamps keys."""
    return Message().time


class CommandQueue:
    """Keys are kept as keys, since the later ones may be for a dialog that an earlier one opens."""

    def __init__(self, stage: "Stage") -> None:
        self._stage = stage
        self._waiting: deque[Command | Key] = deque()
        self._after_keys: deque[Command | Key] = deque()  # what follows the keys that were handed back
        self._will_release = False

    @property
    def must_wait(self) -> bool:
        return bool(self._waiting) or self._stage.is_busy

    def do(self, command: Command) -> None:
        """Run a command now, or after the work under way and all that waits for it."""
        if self.must_wait:
            self._waiting.append(command)
            self.wake()
        else:
            command()

    def do_first(self, command: Command) -> None:
        self._waiting.appendleft(command)
        self.wake()

    def hold(self, event: Key) -> bool:
        """Keep a key for later if it must wait, and say whether it was kept."""
        if not self.must_wait or (event.key in IMMEDIATE_KEYS and not self._waiting):
            return False
        if self._stops_work(event):
            self._waiting.clear()  # They were meant for a step that will not be reached.
            return False
        event.stop().prevent_default()
        copy = Key(event.key, event.character)
        copy.time = event.time
        self._waiting.append(copy)
        self.wake()
        return True

    def wake(self) -> None:
        """Have the app release what it can. It takes in keys too, so no new one can come in between."""
        if not self._will_release:
            self._will_release = self._stage.screen.app.call_later(self._release)

    def _stops_work(self, event: Key) -> bool:
        if event.key not in ("escape", "q") or not self._stage.is_busy:
            return False
        may_be_in_dialog = False
        for key in (each.key for each in self._waiting if isinstance(each, Key)):
            may_be_in_dialog = key != "escape" and (may_be_in_dialog or key in DIALOG_KEYS)
        return event.time >= self._stage.stoppable_at and not may_be_in_dialog

    async def _release(self) -> None:
        stage, app = self._stage, cast("Application", self._stage.screen.app)
        self._will_release = False
        if not stage.is_on_top or app.return_code is not None:
            return
        if not app.input_queue.is_idle:  # A key, or a dialog's answer, has yet to take effect.
            self._will_release = True
            app.set_timer(POLL_SECONDS, self._release)
            return
        self._waiting.extend(self._after_keys)
        self._after_keys.clear()
        stage.catch_up()
        while self._waiting and stage.is_on_top and not stage.is_busy:
            if isinstance(first := self._waiting[0], Key):
                await self._hand_back_keys()
            else:
                self._waiting.popleft()
                with telling(app):
                    first()

    async def _hand_back_keys(self) -> None:
        """The app gives them out again one by one, so any that has to wait once more is held again."""
        self._waiting, self._after_keys = deque(), self._waiting
        while self._after_keys and isinstance(key := self._after_keys[0], Key):
            self._after_keys.popleft()
            await self._stage.screen.app.on_event(key)
        self.wake()
