"""Reads a level: a TOML file, or a bare map with every default."""

import re
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from tui_dq.level.checks import check_level
from tui_dq.level.error import LevelError, SourceError
from tui_dq.level.files import check_plain_text, is_toml, read_text
from tui_dq.level.map_text import parse_map
from tui_dq.level.positions import line_at, line_of
from tui_dq.level.schema import Document, Level
from tui_dq.level.syntax import parse_toml
from tui_dq.level.tiles import parse_tiles
from tui_dq.level.validation import validate
from tui_dq.wording import printable

MAP_KEY = re.compile(r"\bmap[ \t]*=", re.IGNORECASE)


def read_level(path: Path) -> Level:
    try:
        return replace(parse_level(read_text(path), str(path), path.name), path=path.absolute())
    except LevelError as error:
        from tui_dq.level.foreign import python_error

        raise python_error(path) or error from None


def parse_level(text: str, filename: str, bare_name: str = "") -> Level:
    """A level that is sure to make a world, or a `LevelError`."""
    check_plain_text(text, filename)
    try:
        # Not a Path: a saved run's name may hold an escape, whose backslash Windows would split it at.
        return _parse(text, filename, PurePosixPath(bare_name or filename))
    except LevelError as error:
        error.reason += _import_advice(text, filename)
        raise


def _parse(text: str, filename: str, file: PurePosixPath) -> Level:
    document = None
    in_toml = is_toml(filename)
    try:
        document = validate(parse_toml(text, filename), Document) if in_toml else _bare_map(text, filename)
        return _level(document, text, file)
    except SourceError as error:
        line = line_of(text, error.key, error.map_line) if in_toml else error.map_line + 1
        if in_toml and document and not document.tiles and error.key == ("map",):
            error.reason += _import_advice(document.map, None)
        raise LevelError(error.reason, filename, line, error.cell) from None


def _import_advice(text: str, filename: str | None) -> str:
    from tui_dq.level.foreign import import_advice  # Only errors need its many patterns compiled.

    return import_advice(text, filename)


def _bare_map(text: str, filename: str) -> Document:
    if key := MAP_KEY.search(text):
        reason = "This looks like TOML, but is read as a bare map. Rename the file to end in .toml."
        raise LevelError(reason, filename, line_at(text, key.start()))
    return Document(map=text.removeprefix("\ufeff"))


def _level(document: Document, text: str, file: PurePosixPath) -> Level:
    tiles = parse_tiles(document.tiles)
    stem = printable(file.stem).strip() or "untitled"
    level = Level(
        name=stem if document.name is None else document.name,
        about=" ".join(document.about.split()),
        rows=parse_map(document.map, tiles),
        world=document.world,
        learning=document.learning,
        compare=document.compare,
        tiles=tiles,
        text=text,
        file_name=printable(file.name),
    )
    check_level(level)
    return level
