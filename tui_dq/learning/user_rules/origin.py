"""Tells a user's own code from that of libraries."""

import sysconfig
from pathlib import Path

_LIBRARIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    "<frozen ",
)
_PACKAGE = str(Path(__file__).parents[2])


def is_library(file: str) -> bool:
    return file.startswith(_LIBRARIES)


def is_users(file: str) -> bool:
    return not is_library(file) and not Path(file).is_relative_to(_PACKAGE)
