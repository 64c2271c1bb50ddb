"""Says so when a level or a saved run is given as a lesson, or a lesson as a level."""

from contextlib import suppress
from pathlib import Path

from tui_dq.level.error import LevelError
from tui_dq.level.files import read_text
from tui_dq.level.foreign import python_error
from tui_dq.level.positions import line_of
from tui_dq.level.read import read_level
from tui_dq.level.syntax import NOT_A_SETTING, parse_toml
from tui_dq.runs.loading import is_saved_run
from tui_dq.shell import as_argument, command_line
from tui_dq.teaching.lessons.backslashes import with_backslashes_kept
from tui_dq.wording import printable


def explain_as_lesson(error: LevelError) -> LevelError:
    """The error to show for a file that failed to open as a lesson."""
    path = Path(error.filename)
    keys = _top_keys(path)
    if is_saved_run(path):
        return _mistaken(path, "a saved run, not a lesson", "format", "play")
    if not keys and (python := python_error(path, "a lesson")):
        return python
    if "pages" not in keys and ("map" in keys or _is_level(path)):
        return _mistaken(path, "a level, not a lesson", "map", "play")
    if "bare map" in error.reason or error.reason == NOT_A_SETTING:  # advice that suits only a level
        reason = 'This line is not a setting. A lesson is a TOML file of lines such as title = "Luck".'
        return LevelError(reason, error.filename, error.line)
    return error


def explain_as_level(error: LevelError) -> LevelError:
    """The error to show for a file that failed to open as a level."""
    path = Path(error.filename)
    keys = _top_keys(path)
    if "pages" in keys and "map" not in keys:
        return _mistaken(path, "a lesson, not a level", "pages", "learn")
    return error


def _top_keys(path: Path) -> set[str]:
    with suppress(LevelError):
        text = with_backslashes_kept(read_text(path), str(path))
        return {key.lower() for key in parse_toml(text, str(path))}
    return set()


def _is_level(path: Path) -> bool:
    with suppress(LevelError):
        read_level(path)
        return True
    return False


def _mistaken(path: Path, kind: str, key: str, command: str) -> LevelError:
    line = 1
    with suppress(LevelError):
        line = line_of(read_text(path), (key,))
    opener = printable(command_line(["tui-dq", command, *as_argument(str(path))]))
    return LevelError(f"This is {kind}. Open it with: {opener}", str(path), line)
