"""Keeps the playground in step with the user's files: its level, and its rules."""

from tui_dq.app.playground.stage import Stage
from tui_dq.app.playground.switching import switch
from tui_dq.app.watching import Watcher
from tui_dq.errors import InputError
from tui_dq.level.catalog import is_bundled, remember_level
from tui_dq.level.error import LevelError
from tui_dq.level.read import read_level
from tui_dq.level.schema import Level
from tui_dq.runs.run import Run
from tui_dq.text.notes import notes_on
from tui_dq.wording import printable


class Reloader:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._level: Level | None = None
        self._is_due = False
        self._level_problem = self._rule_problem = ""
        self.watcher = Watcher(stage.screen, self._file_changed)

    def follow(self) -> None:
        """Watch the user's own files among those of the run that is being played."""
        run = self._stage.run
        level = run.world.level
        own_level = [] if level.path is None or is_bundled(level.path) else [level.path]
        self.watcher.watch(own_level + [file for learner in run.learners for file in learner.files])
        if level is not self._level:
            self._level, self._level_problem = level, ""
            for path in own_level:
                remember_level(path)
        self._rule_problem = ""
        self.post_notice()

    def catch_up(self) -> None:
        """Reload if a file has changed. Call with the playground on top, and at rest."""
        if self._is_due:
            self._is_due = False
            self._reload_rules()
            self._reload_level()
            self.post_notice()

    def post_notice(self) -> None:
        run = self._stage.run
        notices = [run.changed_rules, self._level_problem, self._rule_problem, *notes_on(run.kernels)]
        self._stage.notice = " ".join(filter(None, notices))
        self._stage.draw()

    def _reload_rules(self) -> None:
        """The same seed and events are replayed to the same step, so that only the rule differs."""
        stage, old = self._stage, self._stage.run
        if not any(learner.file for learner in old.learners):
            return
        try:
            run, self._rule_problem = Run(old.world, old.settings, None, old.events), ""
        except InputError as error:
            self._rule_problem = f"Still running the old rule. {error}"
            return
        if [each.rule for each in run.learners] != [each.rule for each in old.learners]:
            step, saved_events, path = stage.destination, stage.saved_events, stage.path
            stage.open(run)
            stage.saved_events, stage.path = saved_events, path
            if not stage.is_playing:
                stage.replay_to(step)
            stage.screen.notify("Reloaded the rule.", timeout=2)

    def _reload_level(self) -> None:
        stage, old = self._stage, self._level
        if old is None or old.path is None:
            return
        try:
            level, self._level_problem = read_level(old.path), ""
        except LevelError as error:
            error.filename = old.path.name
            self._level_problem = f"Still playing the old level. {error}"
            return
        if level.text != old.text:
            # This stays on screen only if the new level is declined, or cannot be run.
            self._level_problem = (
                f"Still playing the old level. {printable(old.path.name)} has changed: l opens it."
            )
            switch(stage, level, stage.run.settings)
            if self._level is level:
                stage.screen.notify(f"Reloaded {level.file_name}.", markup=False, timeout=2)

    def _file_changed(self) -> None:
        self._is_due = True
        self._stage.commands.wake()
