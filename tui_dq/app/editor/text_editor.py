"""Opens the draft in the user's text editor, and loads what is saved there."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from textual.app import SuspendNotSupported

from tui_dq.app.background import start_task
from tui_dq.app.dialogs.menu import choose
from tui_dq.app.editor.draft_screen import DraftScreen
from tui_dq.app.errors import show_errors
from tui_dq.editing.text_editor import ExternalFile, editor_command, run_editor, unsafe_characters
from tui_dq.errors import InputError

POLL_SECONDS = 0.2


def open_in_text_editor(screen: DraftScreen) -> None:
    command = editor_command()
    file = ExternalFile(screen.state.draft, unsafe_characters(command))
    screen.state.external_files[file.path] = file
    start_task(screen, partial(_watch, screen, file))
    try:
        # An error must not leave `suspend`, which would not take the terminal back.
        with screen.app.suspend(), show_errors(screen):
            run_editor(command, file.path)
    except SuspendNotSupported:
        raise InputError("This terminal cannot be handed to another program. Press s instead.") from None
    with suppress(InputError):  # The watch reports it.
        if (text := file.changed_text()) is not None:
            file.load(text)


async def _watch(screen: DraftScreen, file: ExternalFile) -> None:
    """A text or an error counts once two polls in a row find it, since the file may be half written."""
    earlier, told = None, ""
    while True:
        await asyncio.sleep(POLL_SECONDS)
        if screen.state.external_files.get(file.path) is not file:
            return
        if screen.app.screen is not screen:  # An open form would write over the change.
            continue
        try:
            text = file.changed_text()
        except InputError as error:
            if earlier == str(error) != told:
                told = str(error)
                screen.notify(told, severity="error", markup=False, timeout=10)
            earlier = str(error)
        else:
            if text is not None and text == earlier:
                _load_or_ask(screen, file, text)
            earlier, told = text, ""


def _load_or_ask(screen: DraftScreen, file: ExternalFile, text: str) -> None:
    load = partial(screen.attempt, partial(file.load, text))
    if file.is_out_of_date and text != screen.state.draft.text:
        file.ignore(text)
        screen.copy_writer.write_soon()
        screen.redraw()
        choices: dict[str, Callable[[], object]] = {
            "Keep the draft": lambda: None,
            "Load what was saved (undo brings the draft back)": load,
        }
        question = f"Your text editor has saved {file.path.name}, but the draft has changed here too."
        choose(screen, "Changed in both places", choices, question)
    else:
        load()
        screen.notify("Loaded what your text editor saved.")
