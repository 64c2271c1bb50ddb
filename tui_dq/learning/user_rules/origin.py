"""Tells a user's own code from that of libraries, and locates an error in it."""

import sysconfig
import traceback
from pathlib import Path

from tui_dq.support.errors import InputError
from tui_dq.support.words import printable

_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    "<frozen ",
)
_PACKAGE = str(Path(__file__).parents[2])


def is_library(file: str) -> bool:
    return file.startswith(_LIBRARIES)


def is_users(file: str) -> bool:
    return not is_library(file) and not Path(file).is_relative_to(_PACKAGE)


def located(error: BaseException, path: str, default_line: int = 0) -> str:
    """An error as `file:line: what`, at the innermost line of the user's code that it passed through."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    what = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, SystemExit):
        what = "SystemExit: this line ends the program, as exit() does. Remove it."
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 0))
        what = f"{type(error).__name__}: {error.msg}"
    own = [(file, line) for file, line in places if file == path or (is_users(file) and file.endswith(".py"))]
    file, line = own[-1] if own else (path, default_line)
    return printable(f"{Path(file).name}:{line}: {what}" if line else f"{Path(file).name}: {what}")
