"""A run as a small TOML file: the level itself, the settings, the events and the step."""

import re
from pathlib import Path
from typing import Any, Literal

import msgspec

from tui_dq.errors import InputError
from tui_dq.level.files import read_text
from tui_dq.level.read import LevelError, parse_level
from tui_dq.level.schema import MAX_FILE_BYTES
from tui_dq.level.syntax import parse_toml
from tui_dq.level.wording import listed, printable
from tui_dq.runs.events import Event
from tui_dq.runs.run import Run, check_step
from tui_dq.runs.settings import Settings
from tui_dq.saving import save_text
from tui_dq.world.world import World

SUFFIX = ".dqrun"
VERSION = 1  # It covers the layout below, and also the random stream and the arithmetic of a step.
MAX_RUN_BYTES = 4 * MAX_FILE_BYTES
ALWAYS_SAVED = ("learners", "experience", "seed")  # A default in place of one would be another run.
OPENING = re.compile(r"\ufeff?(\s|#.*\n)*format\s*=\s*[\"']tui-dq run[\"']")


class _SavedLevel(msgspec.Struct, forbid_unknown_fields=True):
    file: str
    text: str


class _SavedRun(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    format: Literal["tui-dq run"]
    version: int
    step: int
    settings: Settings
    events: list[Event] = []
    level: _SavedLevel


def is_saved_run(path: Path) -> bool:
    """By its name, or whatever its name by how it begins."""
    try:
        return path.suffix.lower() == SUFFIX or bool(OPENING.match(read_text(path, MAX_RUN_BYTES)[:1000]))
    except LevelError:
        return False  # Reading it as a level will say what is wrong, with a level's limits.


def save_run(run: Run, path: Path) -> None:
    import tomlkit

    def pairs(fields: dict[str, Any]) -> list[str]:
        # Line by line, since the time to build a whole tomlkit array grows with the square of its length.
        return [
            f"{key} = {tomlkit.item(value).as_string()}" for key, value in fields.items() if value is not None
        ]

    level = run.world.level
    events = [f"    {{ {', '.join(pairs(msgspec.to_builtins(event)))} }}," for event in run.events]
    text = tomlkit.string(re.sub(r"\r\n?", "\n", level.text.removeprefix("\ufeff")), multiline=True)
    lines = [
        "# Open this with: tui-dq play FILE",
        *pairs({"format": "tui-dq run", "version": VERSION, "step": run.step}),
        *(["events = [", *events, "]"] if events else []),
        "\n[settings]",
        *pairs(msgspec.structs.asdict(run.settings)),
        "\n[level]",  # It comes last, so a file that is cut short anywhere is refused.
        *pairs({"file": level.file_name}),
        re.sub('^"""\n?', 'text = """\n', text.as_string()),  # TOML drops a newline after the opening quotes.
    ]
    save_text(path, "\n".join(lines) + "\n")


def read_run(path: Path) -> tuple[Run, int]:
    """The run at step 0, and the step that it was saved at."""
    name = printable(str(path))
    try:
        document = parse_toml(read_text(path, MAX_RUN_BYTES), str(path))
    except LevelError as error:
        if error.line is None:
            raise
        raise InputError(f"{name}:{error.line}: This saved run is damaged or cut short.") from None
    _check_version(document, name)
    try:
        saved = msgspec.convert(document, _SavedRun)
        if missing := [key for key in ALWAYS_SAVED if key not in document["settings"]]:
            raise InputError(f"Its settings lack {listed(missing, 'and')}.")
        check_step(saved.step)
        level = parse_level(saved.level.text, saved.level.file)
        return Run(World(level), saved.settings, None, saved.events), saved.step
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(f"{name}: This saved run is damaged. {printable(str(error))}") from None


def _check_version(document: dict[str, Any], name: str) -> None:
    version = document.get("version")
    if document.get("format") != "tui-dq run" or not isinstance(version, int) or version < 1:
        raise InputError(f"{name}: This is no saved run, or its first lines are damaged.")
    if version > VERSION:
        raise InputError(
            f"{name}: This run was saved in format {version}, newer than {VERSION}. Upgrade tui-dq."
        )
