"""Finds a level by its path or its bundled name."""

import os
from pathlib import Path

from tui_dq.errors import InputError
from tui_dq.level.read import read_level
from tui_dq.level.schema import Level
from tui_dq.level.wording import nearest, printable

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


def bundled_levels() -> dict[str, Path]:
    """Each bundled level's file by its name. A wheel has them in the package, and a checkout beside it."""
    package = Path(__file__).parent.parent
    folder = package / "levels" if (package / "levels").is_dir() else package.parent / "levels"
    files = {path.stem: path for path in sorted(folder.glob("*.toml"))}
    return {name: files[name] for name in TEACHING_ORDER if name in files} | files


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
    mend = f'Did you mean "{guess}"?' if guess else 'Check the path, or see the list with "tui-dq levels".'
    raise InputError(printable(f'There is no file or bundled level called "{name_or_path}". {mend}'))


def load_level(name_or_path: str) -> Level:
    return read_level(find_level(name_or_path))
