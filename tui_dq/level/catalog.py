"""Finds a level by its path or its bundled name."""

from pathlib import Path

from tui_dq.errors import InputError
from tui_dq.level.read import read_level
from tui_dq.level.schema import Level

TEACHING_ORDER = (
    "noisy-3x3", "casino", "lure", "roulette", "jackpot", "maze", "four-by-three", "frozen-lake",
    "frozen-lake-8x8", "cliff", "windy", "five-by-five", "harbour",
)  # fmt: skip


def bundled_levels() -> dict[str, Path]:
    package = Path(__file__).parent.parent
    folder = package / "levels" if (package / "levels").is_dir() else package.parent / "levels"
    return {name: path for name in TEACHING_ORDER if (path := folder / f"{name}.toml").exists()}


def find_level(name_or_path: str) -> Path:
    if name_or_path in bundled_levels():
        return bundled_levels()[name_or_path]
    if not Path(name_or_path).exists():
        raise InputError(f"There is no level called {name_or_path}.")
    return Path(name_or_path)


def load_level(name_or_path: str) -> Level:
    return read_level(find_level(name_or_path))
