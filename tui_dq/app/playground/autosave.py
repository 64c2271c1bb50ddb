"""Keeps a recovery copy of unsaved interventions, and offers those that an earlier app left."""

import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from tui_dq.app.playground.files import guard_events
from tui_dq.app.playground.hosting import HostScreen
from tui_dq.app.recovery import MOST_OFFERED, CopyWriter, Offer, offer_copies
from tui_dq.errors import InputError
from tui_dq.formatting import counted
from tui_dq.learning.labels import rule_files_in
from tui_dq.recovery import Orphan, RecoveryCopy
from tui_dq.runs.copies import KIND, Header, copies_left, copy_text, read_copy
from tui_dq.runs.run import Run
from tui_dq.wording import printable


class Autosave:
    def __init__(self, screen: HostScreen) -> None:
        self._screen, self._copy = screen, RecoveryCopy(KIND)
        self._unsaved: tuple[Run, int, Path | None] | None = None  # what the copy should hold
        self._noted: object = None
        self._lock = threading.Lock()
        self._writer = CopyWriter(screen, self._write)
        self._searched_for: object = None
        self._offered: set[Path] = set()
        self._named_rules: set[str] = set()
        self.is_discarded = False

    def catch_up(self) -> None:
        """Offer any copies of a level that has just opened. Call with the playground on top, and at rest."""
        screen, run = self._screen, self._screen.controller.run
        self._named_rules.update(rule_files_in(run.settings.learners))
        if self._searched_for is not run.world:
            is_first = self._searched_for is None and screen is screen.app.screen_stack[0]
            self._searched_for = run.world
            self._offer(takes_any=is_first and screen.controller.guide is None)

    def note_changes(self) -> None:
        """Bring the copy up to date soon, if the interventions have changed or been saved."""
        controller = self._screen.controller
        state = (controller.run, controller.run.events) if controller.has_unsaved_events else None
        if state != self._noted:
            self._noted = state
            self._note_run()
            self._writer.write_soon()

    def close(self) -> None:
        self._note_run()
        if self.is_discarded:
            self._unsaved = None
        with suppress(InputError):
            self._write()
        self._copy.close()

    def _note_run(self) -> None:
        controller = self._screen.controller
        self._unsaved = (
            (controller.run, controller.destination, controller.files.path)
            if controller.has_unsaved_events
            else None
        )

    def _write(self) -> None:
        with self._lock:
            if (unsaved := self._unsaved) is None:
                self._copy.discard()
            else:
                self._copy.write(copy_text(*unsaved))

    def _offer(self, takes_any: bool) -> None:
        """Offer the copies that belong to this run's level or file, each only once."""
        screen = self._screen
        copies = [
            (orphan, header)
            for orphan, header in copies_left().items()
            if orphan.file not in self._offered
            and header.belongs_to(screen.controller.run.world.level, screen.controller.files.path, takes_any)
        ][:MOST_OFFERED]
        offers = []
        for orphan, header in copies:
            self._offered.add(orphan.file)
            when = time.strftime("%d %b %H:%M", time.localtime(orphan.time))
            description = f"{printable(header.name)}: {counted(header.events, 'event')}, {when}"
            recover = partial(guard_events, screen, partial(self._recover, orphan, header))
            offers.append(Offer(orphan, description, recover))
        offer_copies(screen, offers, "The playground was closed before these interventions were saved.")

    def _recover(self, orphan: Orphan, header: Header) -> None:
        screen, world = self._screen, self._screen.controller.run.world
        run = read_copy(orphan, header, self._named_rules)
        if run.changed_rules:
            words = "A rule file has changed since this work was kept, so this may be another run."
            screen.notify(words, severity="warning", timeout=20)
        if run.world.level.text.splitlines() == world.level.text.splitlines():
            run = Run(world, run.settings, None, run.events)  # This world knows its file, to reload it.
        screen.controller.recover(run, header.step, Path(header.run_file) if header.run_file else None)
        self._searched_for = run.world
        self._note_run()
        self._write()
        orphan.discard()
