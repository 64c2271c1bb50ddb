"""Recovery copies of a run's unsaved interventions: writing them, and finding them again."""

import hashlib
import json
import os
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from tui_dq.learning.learner import rule_files_in
from tui_dq.playground.controller import Controller, UnsavedWork
from tui_dq.runs.run import Run
from tui_dq.runs.saved import open_saved_run, run_as_text
from tui_dq.support.errors import InputError
from tui_dq.support.recovery import Orphan, RecoveryCopy, orphans
from tui_dq.support.saving import is_same_file
from tui_dq.support.words import counted, printable
from tui_dq.widgets.recovery import MOST_OFFERED, CopyWriter
from tui_dq.world.level.schema import Level

KIND = "runs"


class _Header(msgspec.Struct, frozen=True):
    """A copy's first line. Paths are absolute, as the app may next start in another folder."""

    name: str
    step: int
    events: int
    level_hash: str
    level_file: str | None
    run_file: str | None
    rule_files: list[str]

    @classmethod
    def of(cls, run: Run, step: int, run_file: Path | None) -> "_Header":
        level = run.world.level
        return cls(
            f"{level.name}, seed {run.settings.seed}",
            step,
            len(run.events),
            _level_hash(level),
            os.path.realpath(level.path) if level.path else None,
            os.path.realpath(run_file) if run_file else None,
            [os.path.realpath(file) for file in rule_files_in(run.settings.learners)],
        )

    def belongs_to(self, level: Level, run_file: Path | None, takes_any: bool) -> bool:
        """Whether the copy is of this level or run file.

        A copy whose files do not exist, such as a draft's, is matched by its level's text, or by `takes_any`.
        """
        own = [file for file in (self.level_file, self.run_file) if file and os.path.exists(file)]  # noqa: PTH110
        if not own:
            return takes_any or self.level_hash == _level_hash(level)
        return any(is_same_file(path, file) for path in (level.path, run_file) if path for file in own)


class LeftCopy(NamedTuple):
    """A recovery copy that an earlier app left."""

    orphan: Orphan
    header: _Header

    @property
    def description(self) -> str:
        when = time.strftime("%d %b %H:%M", time.localtime(self.orphan.time))
        return f"{printable(self.header.name)}: {counted(self.header.events, 'event')}, {when}"


class Autosave:
    """Keeps a recovery copy of unsaved interventions, and finds those that an earlier app left."""

    def __init__(
        self,
        controller: Controller,
        make_writer: Callable[[Callable[[], None]], CopyWriter],
        notify: Callable[..., None],
    ) -> None:
        self._controller, self._notify, self._copy = controller, notify, RecoveryCopy(KIND)
        self._unsaved: UnsavedWork | None = None  # what the copy should hold
        self._noted: object = None
        self._lock = threading.Lock()
        self._writer = make_writer(self._write)
        self._searched_for: object = None
        self._offered: set[Path] = set()
        self._named_rules: set[str] = set()
        self.is_discarded = False

    def copies_to_offer(self, may_take_any: bool) -> list[LeftCopy]:
        """The copies of a level or run file that has just opened, each only once.

        With `may_take_any`, the first search is not limited to those that belong to it.
        """
        controller = self._controller
        self._named_rules.update(rule_files_in(controller.settings.learners))
        if self._searched_for is controller.world:
            return []
        takes_any, self._searched_for = may_take_any and self._searched_for is None, controller.world
        copies = [
            LeftCopy(orphan, header)
            for orphan, header in _copies_left().items()
            if orphan.file not in self._offered
            and header.belongs_to(controller.level, controller.path, takes_any)
        ][:MOST_OFFERED]
        self._offered.update(copy.orphan.file for copy in copies)
        return copies

    def recover(self, copy: LeftCopy) -> None:
        """Open the copy's run. The old copy is discarded only once a new one is written."""
        (orphan, header), world = copy, self._controller.world
        run = _read_copy(orphan, header, self._named_rules)
        if run.changed_rules:
            words = "A rule file has changed since this work was kept, so this may be another run."
            self._notify(words, severity="warning", timeout=20)
        if run.world.level.text.splitlines() == world.level.text.splitlines():
            run = Run(world, run.settings, None, run.events)  # This world knows its file, to reload it.
        self._controller.recover(run, header.step, Path(header.run_file) if header.run_file else None)
        self._searched_for = run.world
        self._unsaved = self._controller.unsaved_work
        self._write()
        orphan.discard()

    def note_changes(self) -> None:
        """Bring the copy up to date soon, if the interventions have changed or been saved."""
        work = self._controller.unsaved_work
        state = (work.run, work.run.events) if work else None
        if state != self._noted:
            self._noted, self._unsaved = state, work
            self._writer.write_soon()

    def close(self) -> None:
        self._unsaved = None if self.is_discarded else self._controller.unsaved_work
        with suppress(InputError):
            self._write()
        self._copy.close()

    def _write(self) -> None:
        with self._lock:
            if (unsaved := self._unsaved) is None:
                self._copy.discard()
            else:
                self._copy.write(_copy_text(*unsaved))


def _copy_text(run: Run, step: int, run_file: Path | None) -> str:
    header = json.dumps(msgspec.structs.asdict(_Header.of(run, step, run_file)))
    return f"# {header}\n{run_as_text(run)}"


def _copies_left() -> dict[Orphan, _Header]:
    """The copies that earlier apps left, newest first."""
    copies = {}
    for orphan in orphans(KIND):
        with suppress(ValueError, msgspec.ValidationError):
            copies[orphan] = msgspec.convert(json.loads(orphan.text.partition("\n")[0][1:]), _Header)
    return copies


def _read_copy(orphan: Orphan, header: _Header, named: Collection[str]) -> Run:
    """The run at step 0. It runs only rule files that are among those `named` by the user."""
    files = []
    for needed in header.rule_files:
        if (file := next((each for each in named if is_same_file(Path(each), needed)), None)) is None:
            raise InputError(
                f"This work needs the rule in {printable(needed)}, and recovering never runs a file by "
                "itself. Open the level again with that file in --learners. The work is kept."
            )
        files.append(file)
    return open_saved_run(orphan.file, files)[0]


def _level_hash(level: Level) -> str:
    return hashlib.sha256(level.text.encode(errors="replace")).hexdigest()
