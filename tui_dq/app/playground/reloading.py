"""Keeps the playground in step with its level's file."""

from tui_dq.app.playground.stage import Stage
from tui_dq.app.playground.switching import switch
from tui_dq.app.watching import Watcher
from tui_dq.level.catalog import is_bundled, remember_level
from tui_dq.level.error import LevelError
from tui_dq.level.read import read_level
from tui_dq.level.schema import Level
from tui_dq.level.wording import printable


class Reloader:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._level: Level | None = None
        self._is_due = False
        self.watcher = Watcher(stage.screen, self._file_changed)

    def follow(self) -> None:
        """Watch the file of the level that is being played, if it is the user's own."""
        level = self._stage.run.world.level
        if level is not self._level:
            self._level = level
            paths = [] if level.path is None or is_bundled(level.path) else [level.path]
            self.watcher.watch(paths)
            self._say("")
            for path in paths:
                remember_level(path)

    def catch_up(self) -> None:
        """Reload if the file has changed. That waits while another screen is on top, and may use the run."""
        stage, old = self._stage, self._level
        if not (self._is_due and stage.screen.app.screen is stage.screen):
            return
        self._is_due = False
        if old is None or old.path is None:
            return
        try:
            level = read_level(old.path)
        except LevelError as error:
            error.filename = old.path.name
            self._say(f"Still playing the old level. {error}")
            return
        if level.text == old.text:
            self._say("")
        else:
            # This stays on screen only if the new level is declined, or cannot be run.
            self._say(f"Still playing the old level. {printable(old.path.name)} has changed: l opens it.")
            switch(stage, level, stage.run.settings)
            if self._level is level:
                stage.screen.notify(f"Reloaded {level.file_name}.", markup=False, timeout=2)

    def _file_changed(self) -> None:
        self._is_due = True
        self.catch_up()

    def _say(self, notice: str) -> None:
        self._stage.board.notice = notice
        self._stage.draw()
