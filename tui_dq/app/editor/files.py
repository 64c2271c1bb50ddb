"""The editor's dialogs for saving, leaving, recovering and starting another draft."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tui_dq.app.dialogs.form import Field, Prompt, whole_number
from tui_dq.app.dialogs.levels import LevelPicker
from tui_dq.app.dialogs.menu import ask, choose
from tui_dq.app.dialogs.save import ask_path, path_field, path_from
from tui_dq.app.editor.draft_screen import DraftScreen
from tui_dq.app.editor.forms import size_fields, size_from
from tui_dq.app.recovery import MOST_OFFERED, Offer, offer_copies
from tui_dq.editing.draft import Draft, DraftCopy, orphaned_drafts
from tui_dq.editing.random_level import random_level
from tui_dq.editing.text_editor import remove_orphaned_temporary_files
from tui_dq.errors import InputError
from tui_dq.recovery import Orphan
from tui_dq.saving import quoted_path
from tui_dq.wording import printable

Then = Callable[[], object]


def _nothing() -> None:
    pass


def _write(screen: DraftScreen, then: Then, path: Path) -> None:
    screen.state.draft.save(path)
    screen.copy_writer.write_soon()
    screen.update()
    screen.call_later(then)


def save_as(screen: DraftScreen, then: Then = _nothing, problem: str = "") -> None:
    draft = screen.state.draft
    heading = "Save a copy" if draft.path else "Save the level"
    ask_path(screen, heading, draft.suggested_path, partial(_write, screen, then), problem=problem)


def save(screen: DraftScreen, then: Then = _nothing) -> None:
    def write(path: Path) -> None:
        try:
            _write(screen, then, path)
        except InputError as error:
            save_as(screen, then, f"{error} The draft is kept.")

    if (path := screen.state.draft.own_path) is None:
        save_as(screen, then)
    elif screen.state.draft.has_changed_on_disk():
        choices: dict[str, Then] = {
            "Cancel": _nothing,
            "Save under another name": partial(save_as, screen, then),
            "Load the file (undo brings the draft back)": partial(screen.attempt, screen.state.draft.reload),
            "Overwrite it": partial(write, path),
        }
        choose(screen, "Changed on disk", choices, f"{quoted_path(path)} has changed since it was opened.")
    else:
        write(path)


def guard_draft(screen: DraftScreen, then: Then) -> None:
    """Do something that puts the draft away, asking first if it is unsaved."""
    if screen.state.draft.is_unsaved:
        choices: dict[str, Then] = {
            "Save it first": partial(save, screen, then),
            "Discard the changes": then,
            "Cancel": _nothing,
        }
        choose(
            screen, "Unsaved changes", choices, f"{screen.state.draft.name} has changes that are not saved."
        )
    else:
        then()


def _on_offer(path: Path | None) -> dict[Orphan, DraftCopy]:
    remove_orphaned_temporary_files()
    return dict(list(orphaned_drafts(path).items())[:MOST_OFFERED])


def offer_recovery(screen: DraftScreen, path: Path | None) -> None:
    """Offer the unsaved drafts of this file, or with no file all of them."""

    def recover(orphan: Orphan, copy: DraftCopy) -> None:
        guard_draft(screen, partial(screen.open, copy.draft(), orphan))

    offers = []
    for orphan, copy in _on_offer(path).items():
        when = time.strftime("%d %b %H:%M:%S", time.localtime(copy.time))
        description = f"{printable(copy.name)}, as it was on {when}"
        offers.append(Offer(orphan, description, partial(recover, orphan, copy)))
    offer_copies(screen, offers, "The editor was closed before this work was saved.")


def ask_new(screen: DraftScreen) -> None:
    def begin(draft: Draft) -> None:
        def open_draft() -> None:
            screen.open(draft)
            if draft.path:
                offer_recovery(screen, draft.path)

        guard_draft(screen, open_draft)

    def random(texts: dict[str, str]) -> Draft:
        seed = whole_number("seed", texts["seed"])
        return Draft(random_level(seed, *size_from(texts)), f"random-{seed}.toml")

    def file(texts: dict[str, str]) -> Draft:
        return Draft.open(path_from(texts))

    seed = Field("seed", "Seed", "0", "The same seed and size give the same level, which can be solved.")
    choices: dict[str, Then] = {
        "A blank level": lambda: begin(Draft.open(None)),
        "A bundled level, or one of yours": lambda: ask(
            screen, LevelPicker(), lambda level: begin(Draft.of(level))
        ),
        "A random level": lambda: ask(screen, Prompt("Random", [seed, *size_fields(7, 9)], random), begin),
        "A file": lambda: ask(screen, Prompt("Open", [path_field()], file), begin),
    }
    if _on_offer(None):
        choices["Unsaved work from before"] = partial(offer_recovery, screen, None)
    choose(screen, "Start from", choices)
