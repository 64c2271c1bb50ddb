"""Reads and changes a sketch's keys, and leaves its comments and layout as they are."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from tui_dq.editing.sketch import BOM, Sketch
from tui_dq.errors import InputError
from tui_dq.level.error import Fault, Key, LevelError
from tui_dq.level.positions import NEWLINE
from tui_dq.level.schema import BUILT_IN_TILES, Tile
from tui_dq.level.syntax import parse_toml
from tui_dq.level.tiles import parse_tiles

Changes = Mapping[str, Any]  # None removes a key
UNUSUAL = "This part of the file is laid out in a way that a form cannot change. Press s to edit the text."


@lru_cache(maxsize=2)
def _document(settings: str) -> dict[str, Any]:
    try:
        return parse_toml(settings, "")
    except LevelError as error:
        raise InputError(f"Mend the text first (press s). {error.reason}") from None


def _spelling(table: Any, key: Key) -> Any:
    """The last part of a key as the table spells it. Keys ignore case, but tiles' characters do not."""
    if isinstance(key[-1], int) or key[:-1] == ("tiles",):
        return key[-1]
    return next((name for name in table if name.lower() == key[-1]), key[-1])


def value_at(sketch: Sketch, key: Key) -> Any:
    """As it is written, or None."""
    value: Any = _document(sketch.settings)
    for depth, part in enumerate(key, 1):
        if isinstance(part, int):
            value = value[part] if isinstance(value, list) and part < len(value) else None
        else:
            value = value.get(_spelling(value, key[:depth])) if isinstance(value, dict) else None
    return value


@lru_cache(maxsize=2)
def tiles_in(settings: str) -> dict[str, Tile]:
    """Every tile that can be read, whatever is wrong with the rest."""
    tiles = dict(BUILT_IN_TILES)
    with suppress(InputError):
        document = _document(settings)
        entries = document.get(_spelling(document, ("tiles",)))
        for character, entry in entries.items() if isinstance(entries, dict) else ():
            with suppress(Fault):
                tiles[character] = parse_tiles({character: entry})[character]
    return tiles


def changed(sketch: Sketch, key: Key, changes: Changes) -> Sketch:
    """With new values in the table at `key`, which is made if need be."""
    _document(sketch.settings)
    settings = sketch.settings.removeprefix(BOM)
    is_mixed = len(set(NEWLINE.findall(settings))) > 1
    try:
        document = tomlkit.parse(settings if is_mixed else NEWLINE.sub("\n", settings))
        _change(document, key, 0, changes)
        text = tomlkit.dumps(document)
        is_faithful = repr(_sorted(tomllib.loads(text))) == repr(_sorted(document.unwrap()))
    except (TOMLKitError, tomllib.TOMLDecodeError):
        is_faithful = False
    if not is_faithful:
        raise InputError(UNUSUAL)
    text = text if is_mixed else text.replace("\n", sketch.newline)
    return sketch.with_settings(BOM * sketch.head.startswith(BOM) + text)


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return sorted((name, _sorted(each)) for name, each in value.items())
    return list(map(_sorted, value)) if isinstance(value, list) else value


def _change(table: Any, key: Key, depth: int, changes: Changes) -> None:
    """`table` is what the first `depth` parts of `key` lead to."""
    if depth < len(key) and isinstance(index := key[depth], int):
        if index == len(table):
            table.append(_inline(changes) if isinstance(table, tomlkit.items.Array) else dict(changes))
        elif changes:
            _change(table[index], key, depth + 1, changes)
        else:
            del table[index]
    elif not isinstance(table, dict):
        raise InputError(UNUSUAL)
    elif depth == len(key):
        for name, value in changes.items():
            _set(table, _spelling(table, (*key, name)), value)
    elif (name := _spelling(table, key[: depth + 1])) in table:
        _change(table[name], key, depth + 1, changes)
    else:
        fresh: Any = {name: value for name, value in changes.items() if value is not None}
        for part in reversed(key[depth + 1 :]):
            fresh = [fresh] if isinstance(part, int) else {part: fresh}
        if depth:
            _set(table, name, fresh)
        else:
            table[name] = tomlkit.table()
            _change(table[name], key[:1], 1, fresh)


def _set(table: Any, name: str, value: Any) -> None:
    if value is None:
        table.pop(name, None)
    elif isinstance(table, InlineTable) and name not in table:
        table.append(name, _inline(value))
    else:
        table[name] = _inline(value)


def _inline(value: Any) -> Any:
    return tomlkit.value(_written(value))


def _written(value: Any) -> str:
    """On one line, and spaced as the bundled levels are."""
    if isinstance(value, Mapping):
        pairs = [f"{tomlkit.key(name).as_string()} = {_written(each)}" for name, each in value.items()]
        return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_written, value))}]"
    return str(tomlkit.item(value).as_string())
