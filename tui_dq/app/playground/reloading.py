"""Keeps the playground in step with the user's files: its level, and its rules."""

from collections.abc import Callable

from tui_dq.app.watching import Watcher
from tui_dq.controller.controller import Controller
from tui_dq.level.catalog import is_bundled, remember_level
from tui_dq.level.error import LevelError
from tui_dq.level.read import read_level
from tui_dq.level.schema import Level
from tui_dq.wording import printable


class Reloader:
    def __init__(
        self,
        controller: Controller,
        make_watcher: Callable[[Callable[[], None]], Watcher],
        wake: Callable[[], None],
    ) -> None:
        """`wake` is called when a file has changed, so that `catch_up` will be."""
        self._controller, self._wake = controller, wake
        self._level: Level | None = None
        self._rule_files: object = None
        self._are_rules_due = self._is_level_due = False
        self._watcher = make_watcher(self._file_changed)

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
