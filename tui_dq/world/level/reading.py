"""Reads a TOML file or a bare map into a checked `Level`, and gives each error its line."""

import re
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from tui_dq.support.words import printable
from tui_dq.world.level.checks import check_level, parse_tiles
from tui_dq.world.level.foreign import import_advice, python_error
from tui_dq.world.level.map_text import parse_map
from tui_dq.world.level.schema import Document, Level
from tui_dq.world.level.source import (
    LevelError,
    SourceError,
    check_plain_text,
    is_toml,
    line_at,
    line_of,
    parse_toml,
    read_text,
)
from tui_dq.world.level.validation import validate

MAP_KEY = re.compile(r"\bmap[ \t]*=", re.IGNORECASE)


def read_level(path: Path) -> Level:
    try:
        return replace(parse_level(read_text(path), str(path), path.name), path=path.absolute())
    except LevelError as error:
        raise python_error(path) or error from None


def parse_level(text: str, filename: str, bare_name: str = "") -> Level:
    """A level that is sure to make a world, or a `LevelError`.

    Errors name `filename`. The level keeps `bare_name`, if given, as the name of its file.
    """
    check_plain_text(text, filename)
    try:
        # Not a Path: a saved run's name may hold an escape, whose backslash Windows would split it at.
        return _parse(text, filename, PurePosixPath(bare_name or filename))
    except LevelError as error:
        error.reason += import_advice(text, filename)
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
            error.reason += import_advice(document.map, None)
        raise LevelError(error.reason, filename, line, error.cell) from None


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
