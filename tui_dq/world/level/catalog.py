"""Where levels are found: the bundled ones, the user's folder, the recent files, or a path."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from platformdirs import user_data_path, user_state_path

from tui_dq.support.errors import InputError
from tui_dq.support.saving import save_text
from tui_dq.support.words import did_you_mean, nearest, printable
from tui_dq.world.level.source import (
    read_text,
)

MAX_RECENT = 12
TEACHING_ORDER = (
    "noisy-3x3",
    "casino",
    "lure",
    "roulette",
    "jackpot",
    "maze",
    "four-by-three",
    "frozen-lake",
    "frozen-lake-8x8",
    "cliff",
    "windy",
    "five-by-five",
    "harbour",
)


def bundled_folder(name: str) -> Path:
    """A wheel has its levels and lessons in the package, and a checkout beside it."""
    package = Path(__file__).parents[2]
    return package / name if (package / name).is_dir() else package.parent / name


def bundled_levels() -> dict[str, Path]:
    """Each bundled level's file by its name."""
    files = {path.stem: path for path in sorted(bundled_folder("levels").glob("*.toml"))}
    return {name: files[name] for name in TEACHING_ORDER if name in files} | files


def is_bundled(path: Path) -> bool:
    return os.path.realpath(path) in map(os.path.realpath, bundled_levels().values())


def user_levels_folder() -> Path:
    """Where the user's own levels are kept. It may not exist yet."""
    return user_data_path("tui-dq", appauthor=False) / "levels"


def own_levels(current: Path | None = None) -> list[Path]:
    """The user's files, each once: `current`, the recent ones, then those in the user's folder."""
    in_folder = sorted(
        path for kind in ("toml", "txt") for path in user_levels_folder().glob(f"[!.]*.{kind}")
    )
    found: dict[str, Path] = {}
    for path in [*([current] if current else []), *_remembered(), *in_folder]:
        if os.path.isfile(path) and not is_bundled(path):  # noqa: PTH113
            found.setdefault(os.path.realpath(path), path)
    return list(found.values())


def remember_level(path: Path) -> None:
    """Put a file first among the recent ones. The list is a convenience: failing to save it is no error."""
    if not is_bundled(path):
        recent = list(dict.fromkeys([path.absolute(), *_remembered()]))[:MAX_RECENT]
        with suppress(OSError, InputError, UnicodeError):
            _recent_file().parent.mkdir(parents=True, exist_ok=True)
            save_text(_recent_file(), msgspec.json.encode(list(map(str, recent))).decode())


def _recent_file() -> Path:
    return user_state_path("tui-dq", appauthor=False) / "recent-levels.json"


def _remembered() -> list[Path]:
    try:
        return list(map(Path, msgspec.json.decode(read_text(_recent_file()), type=list[str])))
    except (InputError, msgspec.DecodeError):
        return []


def find_level(name_or_path: str) -> Path:
    """The user's own file comes before a bundled level of the same name."""
    bundled = bundled_levels()
    # Unlike Path's methods, these do not raise on a path that is too long or may not be searched.
    is_file, exists = os.path.isfile, os.path.exists
    if name_or_path in bundled and not is_file(name_or_path):
        return bundled[name_or_path]
    if exists(name_or_path):
        return Path(name_or_path)
    with_suffix = f"{name_or_path}.toml"
    guess = with_suffix if is_file(with_suffix) else nearest(Path(name_or_path).stem, bundled)
    fix = 'Check the path, or see the list with "tui-dq levels".'
    if guess:
        fix = did_you_mean(f'"{guess}"')
    raise InputError(printable(f'There is no file or bundled level called "{name_or_path}". {fix}'))
