"""Where the playground's runs came from, and what has been saved of the present one."""

from pathlib import Path

from tui_dq.runs.events import Event
from tui_dq.runs.run import Run


class RunFiles:
    def __init__(self, run: Run, path: Path | None) -> None:
        self.inputs: set[Path] = set()  # the files that any run here was read from
        self.path: Path | None = None  # where the run was opened from or last saved
        self.saved_events: tuple[Event, ...] = ()
        self.note_inputs(run)
        self.note_saved(run.events, path)

    def note_inputs(self, run: Run) -> None:
        paths = (run.world.level.path, *(learner.file for learner in run.learners))
        self.inputs.update(filter(None, paths))

    def note_saved(self, events: tuple[Event, ...], path: Path | None) -> None:
        self.saved_events, self.path = events, path
