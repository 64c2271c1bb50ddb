"""What the editor and the playground share in writing recovery copies, and in offering them back."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.widget import Widget

from tui_dq.support.errors import InputError
from tui_dq.support.recovery import Orphan
from tui_dq.widgets.dialogs import choose
from tui_dq.widgets.screens import in_background, start_task

DELAY_SECONDS = 0.2
MOST_OFFERED = 9


class CopyWriter:
    """Calls `write` in a thread, once for a burst of changes. Only its first failure is reported."""

    def __init__(self, owner: Widget, write: Callable[[], None]) -> None:
        self._owner, self._write = owner, write
        self._is_due = self._has_warned = False

    def write_soon(self) -> None:
        if not self._is_due:
            self._is_due = True
            start_task(self._owner, self._wait_and_write)

    async def _wait_and_write(self) -> None:
        await asyncio.sleep(DELAY_SECONDS)
        self._is_due = False
        try:
            await in_background(self._write)
        except InputError as error:
            if not self._has_warned:
                self._has_warned = True
                words = f"No recovery copy can be kept, so save often. {error}"
                self._owner.notify(words, severity="error", markup=False, timeout=10)


class Offer(NamedTuple):
    orphan: Orphan
    description: str
    recover: Callable[[], object]


def offer_copies(owner: Widget, offers: Sequence[Offer], question: str) -> None:
    """Ask which copy to recover, if there are any. Those that are passed over stay on disk."""
    if not offers:
        return

    def discard() -> None:
        for offer in offers:
            offer.orphan.discard()

    choices: dict[str, Callable[[], object]] = {}
    for offer in offers:
        words = f"Recover {offer.description}"
        if words in choices:
            words += f" ({len(choices) + 1})"
        choices[words] = offer.recover
    choices |= {"Not now": lambda: None, f"Discard {'them' if len(offers) > 1 else 'it'}": discard}
    choose(owner, "Unsaved work", choices, question)
