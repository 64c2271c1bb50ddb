"""Keeps the playground in step with the user's files: its level, and its rules."""

from tui_dq.app.playground.hosting import HostScreen
from tui_dq.app.playground.switching import switch
from tui_dq.app.watching import Watcher
from tui_dq.level.catalog import is_bundled, remember_level
from tui_dq.level.error import LevelError
from tui_dq.level.read import read_level
from tui_dq.runs.run import Run
from tui_dq.wording import printable


class Reloader:
    def __init__(self, screen: HostScreen) -> None:
        self._screen, self._controller = screen, screen.controller
        self._followed: Run | None = None
        self._are_rules_due = self._is_level_due = False
        self._watcher = Watcher(screen, self._file_changed)

    def follow(self) -> None:
        """Watch the user's own files among those of the run that is being played."""
        run, old = self._controller.run, self._followed
        if run is old:
            return
        self._followed, level = run, run.world.level
        own_level = [] if level.path is None or is_bundled(level.path) else [level.path]
        self._watcher.watch(own_level + [file for learner in run.learners for file in learner.files])
        if old is None or level is not old.world.level:
            for path in own_level:
                remember_level(path)

    def catch_up(self) -> None:
        """Reload if a file has changed. Call with the playground on top, and at rest."""
        if self._are_rules_due:
            self._are_rules_due = False
            self._controller.reload_rules()
        elif self._is_level_due:
            self._is_level_due = False
            self._reload_level()

    def _reload_level(self) -> None:
        controller = self._controller
        old = controller.run.world.level
        if old.path is None:
            return
        try:
            level = read_level(old.path)
        except LevelError as error:
            error.filename = old.path.name
            controller.report_level_problem(f"Still playing the old level. {error}")
            return
        if level.text == old.text:
            controller.report_level_problem("")
            return
        # This stays on screen only if the new level is declined, or cannot be run.
        controller.report_level_problem(
            f"Still playing the old level. {printable(old.path.name)} has changed: l opens it."
        )
        switch(self._screen, level, controller.run.settings)
        if controller.run.world.level is level:
            self._screen.tell(f"Reloaded {level.file_name}.")

    def _file_changed(self) -> None:
        self._are_rules_due = self._is_level_due = True
        self._screen.wake()
