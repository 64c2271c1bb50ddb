"""Keeps the playground in step with the user's files: its level, and its rules."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Protocol

from tui_dq.playground.controller import Controller
from tui_dq.support.words import printable
from tui_dq.world.level.catalog import is_bundled, remember_level
from tui_dq.world.level.reading import read_level
from tui_dq.world.level.schema import Level
from tui_dq.world.level.source import LevelError

POLL_SECONDS = 0.2
Stamp = tuple[int, int, int, int] | None  # None while there is no file


class _Timer(Protocol):
    def stop(self) -> None: ...


SetInterval = Callable[[float, Callable[[], None]], _Timer]  # a widget's `set_interval`


class Reloader:
    """Notes changes to the user's level and rule files, and applies them in `catch_up`."""

    def __init__(self, controller: Controller, set_interval: SetInterval, wake: Callable[[], None]) -> None:
        """`wake` is called when a file has changed, so that the owner calls `catch_up`."""
        self._controller, self._wake = controller, wake
        self._level: Level | None = None
        self._rule_files: object = None
        self._are_rules_due = self._is_level_due = False
        self._watcher = Watcher(set_interval, self._file_changed)

    def follow(self) -> None:
        """Watch the user's own files among those of the run that is being played."""
        level, rule_files = self._controller.level, self._controller.rule_files
        if level is self._level and rule_files == self._rule_files:
            return
        own_level = [] if level.path is None or is_bundled(level.path) else [level.path]
        self._watcher.watch(own_level + rule_files)
        if own_level and level is not self._level:
            remember_level(own_level[0])
        self._level, self._rule_files = level, rule_files

    def catch_up(self) -> Level | None:
        """Reload changed rules, or else return the level if it has changed, for the caller to open."""
        if self._are_rules_due:
            self._are_rules_due = False
            self._controller.reload_rules()
        elif self._is_level_due:
            self._is_level_due = False
            return self._changed_level()
        return None

    def _changed_level(self) -> Level | None:
        controller, old = self._controller, self._controller.level
        if old.path is None:
            return None
        try:
            level = read_level(old.path)
        except LevelError as error:
            error.filename = old.path.name
            controller.report_level_problem(f"Still playing the old level. {error}")
            return None
        if level.text == old.text:
            controller.report_level_problem("")
            return None
        # This stays on screen only if the new level is declined, or cannot be run.
        controller.report_level_problem(
            f"Still playing the old level. {printable(old.path.name)} has changed: l opens it."
        )
        return level

    def _file_changed(self) -> None:
        self._are_rules_due = self._is_level_due = True
        self._wake()


class Watcher:
    """Calls back once a changed file has stayed the same for a whole poll.

    That passes over the moment in which an editor has emptied a file, or moved it aside, to save it.
    Files are followed by path, so saving by renaming counts too, and so does deleting.
    """

    def __init__(self, set_interval: SetInterval, on_change: Callable[[], object]) -> None:
        self._set_interval, self._on_change = set_interval, on_change
        self._timer: _Timer | None = None
        self._reported: dict[Path, Stamp] = {}
        self._seen: dict[Path, Stamp] = {}

    def watch(self, paths: Iterable[Path]) -> None:
        """Watch only these from now on. A change to one that was watched already is not forgotten."""
        self._reported = {path: self._reported.get(path, _stamp(path)) for path in paths}
        if self._reported and self._timer is None:
            self._timer = self._set_interval(POLL_SECONDS, self.poll)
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
