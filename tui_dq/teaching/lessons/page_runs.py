"""The run that a lesson's page shows: a saved one, or a new one on a level."""

import os
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import asdict

from tui_dq.errors import InputError
from tui_dq.learning.labels import rule_files_in
from tui_dq.level.catalog import bundled_levels
from tui_dq.level.files import read_text
from tui_dq.level.read import parse_level
from tui_dq.runs.loading import is_saved_run
from tui_dq.runs.run import Run
from tui_dq.runs.saved import read_run
from tui_dq.runs.settings import Settings
from tui_dq.solver import Solution
from tui_dq.teaching.lessons.schema import Page, PageSettings
from tui_dq.wording import quoted, suggestion
from tui_dq.world.world import World


@dataclass(frozen=True, eq=False)
class PageRun:
    original: Run  # It stays at step 0.
    file: Path  # the saved run, or the level
    saved_step: int = 0

    def open(self, solution: Solution | None = None) -> Run:
        return Run(self.original.world, self.original.settings, solution, self.original.events)


class PageRuns:
    """Reads each file of one lesson once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._saved: dict[Path, PageRun] = {}
        self._worlds: dict[Path, World] = {}

    def of(self, page: Page, before: PageRun | None) -> PageRun | None:
        """None if the page goes on with the run of the page before."""
        if page.run is not None:
            if page.level is not None or page.settings is not None:
                raise InputError("A saved run brings its own level and settings. Leave them out, or run.")
            return self._saved_run(self._folder / page.run)
        if page.level is not None:
            path = self._find_level(page.level)
            return _new_run(self._world(path), path, page.settings or PageSettings())
        if before is None:
            raise InputError(
                'The first page must name a saved run or a level, as in run = "casino.dqrun" or '
                'level = "casino".'
            )
        return None if page.settings is None else _new_run(before.original.world, before.file, page.settings)

    def _saved_run(self, path: Path) -> PageRun:
        if path not in self._saved:
            run, step = read_run(path)
            self._saved[path] = PageRun(run, path, step)
        return self._saved[path]

    def _find_level(self, name: str) -> Path:
        """A file in the lesson's folder comes before a bundled level of the same name."""
        if os.path.isfile(self._folder / name):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            return self._folder / name
        if name not in (bundled := bundled_levels()):
            raise InputError(
                f"There is no level {quoted(name)} in the lesson's folder, nor a bundled one."
                f"{suggestion(name, bundled)}"
            )
        return bundled[name]

    def _world(self, path: Path) -> World:
        """Its level has no path, so the playground neither watches the file nor lists it as recent."""
        if path not in self._worlds:
            if is_saved_run(path):
                raise InputError(f"{quoted(path.name)} is a saved run. Name it with run, not level.")
            self._worlds[path] = World(parse_level(read_text(path), path.name))
        return self._worlds[path]


def _new_run(world: World, file: Path, settings: PageSettings) -> PageRun:
    if files := rule_files_in(settings.learners):
        raise InputError(f"A lesson runs no code, so {quoted(files[0])} cannot be one of its learners.")
    return PageRun(Run(world, Settings(**asdict(settings))), file)
