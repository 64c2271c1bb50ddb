"""Notices when files change on disk."""

from collections.abc import Callable, Iterable
from pathlib import Path

from textual.message_pump import MessagePump
from textual.timer import Timer

POLL_SECONDS = 0.2

Stamp = tuple[int, int, int, int] | None  # None while there is no file


class Watcher:
    """Calls back once a change has stood for a whole poll.

    That passes over the moment in which an editor has emptied a file, or moved it aside, to save it.
    Files are followed by path, so saving by renaming counts too, and so does deleting.
    """

    def __init__(self, owner: MessagePump, on_change: Callable[[], object]) -> None:
        self._owner, self._on_change = owner, on_change
        self._timer: Timer | None = None
        self._reported: dict[Path, Stamp] = {}
        self._seen: dict[Path, Stamp] = {}

    def watch(self, paths: Iterable[Path]) -> None:
        """Watch only these from now on. A change to one that was watched already is not forgotten."""
        self._reported = {path: self._reported.get(path, _stamp(path)) for path in paths}
        if self._reported and self._timer is None:
            self._timer = self._owner.set_interval(POLL_SECONDS, self.poll)
        elif not self._reported and self._timer is not None:
            self._timer.stop()
            self._timer = None

    def poll(self) -> None:
        before, self._seen = self._seen, {path: _stamp(path) for path in self._reported}
        if before == self._seen != self._reported:
            self._reported = self._seen
            self._on_change()


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino, status.st_mode
