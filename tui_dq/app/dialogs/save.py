"""Asks for a file's path, and asks again before overwriting the file."""

import os
from collections.abc import Callable
from pathlib import Path

from textual.widget import Widget

from tui_dq.app.dialogs.form import Field, Prompt
from tui_dq.app.dialogs.menu import ask, confirm
from tui_dq.errors import InputError
from tui_dq.saving import quoted_path


def path_field(value: str = "") -> Field:
    return Field("path", "File", value, "A path from the folder that tui-dq was started in.")


def path_from(texts: dict[str, str]) -> Path:
    path = Path(os.path.expanduser(texts["path"]))  # noqa: PTH111 (Path.expanduser raises on ~nobody)
    if path.name in ("", ".."):
        raise InputError("Type a file's name.")
    return path


def ask_path(
    owner: Widget,
    heading: str,
    suggestion: Path,
    save: Callable[[Path], None],
    quietly: bool = False,
    problem: str = "",
) -> None:
    """A name with no ending gets the suggestion's. If `save` raises an InputError, this asks again."""

    def answer(texts: dict[str, str]) -> Path:
        path = path_from(texts)
        return path if path.suffix else path.with_name(path.name + suggestion.suffix)

    def attempt(path: Path) -> None:
        try:
            save(path)
        except InputError as error:
            ask_path(owner, heading, path, save, quietly, str(error))
        else:
            if not quietly:
                owner.notify(f"Saved {quoted_path(path)}.", markup=False)

    def check(path: Path) -> None:
        if os.path.lexists(path):
            confirm(owner, f"{quoted_path(path)} exists already.", "Overwrite it", lambda: attempt(path))
        else:
            attempt(path)

    ask(owner, Prompt(heading, [path_field(str(suggestion))], answer, problem), check)
