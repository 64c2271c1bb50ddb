"""Reads and changes the keys of a sketch's TOML, and leaves its comments and layout as they are."""

import tomllib
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, InlineTable

from tui_dq.editor.sketch import BOM, Sketch
from tui_dq.support.errors import InputError
from tui_dq.world.level.checks import parse_tiles
from tui_dq.world.level.schema import BUILT_IN_TILES, Tile
from tui_dq.world.level.source import NEWLINE, Key, LevelError, SourceError, parse_toml, tokens

Changes = Mapping[str, Any]  # None removes a key
UNUSUAL = "This part of the file is laid out in a way that a form cannot change. Press s to edit the text."


@lru_cache(maxsize=2)
def _document(settings: str) -> dict[str, Any]:
    try:
        return parse_toml(settings, "")
    except LevelError as error:
        raise InputError(f"Fix the text first (press s). {error.reason}") from None


def _spelling(table: Any, key: Key) -> Any:
    """The last part of a key as the table spells it. Keys ignore case, but tiles' characters do not."""
    if isinstance(key[-1], int) or key[:-1] == ("tiles",):
        return key[-1]
    return next((name for name in table if name.lower() == key[-1]), key[-1])


def value_at(sketch: Sketch, key: Key) -> Any:
    """The value at a key, as the file has it, or None."""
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
            with suppress(SourceError):
                tiles[character] = parse_tiles({character: entry})[character]
    return tiles


def changed(sketch: Sketch, key: Key, changes: Changes) -> Sketch:
    """The sketch with new values in the table at `key`, which is created if it is missing."""
    _document(sketch.settings)  # It raises if the text is not valid TOML.
    settings = sketch.settings.removeprefix(BOM)
    is_mixed = len(set(NEWLINE.findall(settings))) > 1
    if not is_mixed:
        settings = NEWLINE.sub("\n", settings)
    try:
        document = tomlkit.parse(settings)
        _change(document, key, 0, changes)
        text = _with_comments_of(settings, tomlkit.dumps(document))
        is_faithful = _meaning(tomllib.loads(text)) == _meaning(document.unwrap())
    except (TOMLKitError, tomllib.TOMLDecodeError):
        is_faithful = False
    if not is_faithful:
        raise InputError(UNUSUAL)
    text = text if is_mixed else text.replace("\n", sketch.newline)
    return sketch.with_settings(sketch.bom + text)


def _meaning(document: dict[str, Any]) -> str:
    """A form for comparing settings, which ignores the order of keys and empty sections."""
    return repr(_sorted({name: value for name, value in document.items() if value != {}}))


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return sorted((name, _sorted(each)) for name, each in value.items())
    return list(map(_sorted, value)) if isinstance(value, list) else value


def _change(table: Any, key: Key, depth: int, changes: Changes) -> None:
    """`table` is what the first `depth` parts of `key` lead to."""
    if depth < len(key) and isinstance(index := key[depth], int):
        if index == len(table):
            table.append(dict(changes))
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
        inner, item = table[name], key[-1]
        if isinstance(inner, Array) and isinstance(item, int) and (item == len(inner) or not changes):
            table[name] = _added_or_removed(inner, item, changes)
        else:
            _change(inner, key, depth + 1, changes)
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
    """A list, or a table of the same kind, is changed item by item, so that it keeps its layout."""
    old = table.get(name)
    if value is None:
        table.pop(name, None)
    elif isinstance(old, Array) and isinstance(value, list):
        table[name] = _with_values(old, value)
    elif isinstance(old, dict) and name.lower() == "to":
        table[name] = _inline(value)  # Its keys are tiles' characters, whose case matters.
    elif isinstance(old, dict) and isinstance(value, Mapping) and value.keys() & map(str.lower, old):
        for key, each in {**dict.fromkeys(map(str.lower, old)), **value}.items():
            _set(old, _spelling(old, (key,)), each)
    elif isinstance(table, InlineTable) and name not in table:
        table.append(name, _inline(value))
    else:
        table[name] = _inline(value)


def _with_values(array: Array, values: list[Any]) -> Any:
    """An item's comments follow its value, except where numbers are changed in place."""
    old: list[str | None] = list(map(repr, array.unwrap()))
    is_in_place = len(values) == len(old) and not any(isinstance(value, str) for value in values)
    items: list[tuple[int | None, str | None]] = []
    for place, value in enumerate(values):
        if is_in_place:
            items.append((place, None if old[place] == repr(value) else _written(value)))
        elif repr(value) in old:
            index = old.index(repr(value))
            old[index] = None
            items.append((index, None))
        else:
            items.append((None, _written(value)))
    return tomlkit.value(ArrayText(array.as_string()).rewritten(items))


def _added_or_removed(array: Array, index: int, changes: Changes) -> Any:
    """With `changes` as a new last item or, if there are none, without the item at `index`."""
    items: list[tuple[int | None, str | None]] = [(each, None) for each in range(len(array)) if each != index]
    if changes:
        items.append((None, _written(changes)))
    return tomlkit.value(ArrayText(array.as_string()).rewritten(items))


def _inline(value: Any) -> Any:
    return tomlkit.value(_written(value))


def _written(value: Any) -> str:
    """A value as TOML on one line, spaced as in the bundled levels."""
    if isinstance(value, Mapping):
        pairs = [f"{tomlkit.key(name).as_string()} = {_written(each)}" for name, each in value.items()]
        return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_written, value))}]"
    return str(tomlkit.item(value).as_string())


@dataclass
class Item:
    text: str
    above: list[str] = field(default_factory=list)  # comments on lines of their own
    beside: str = ""


class ArrayText:
    """Changes the items of an array's text. tomlkit's own changes drop or misplace commas and comments."""

    def __init__(self, source: str) -> None:
        self._opening, self._closing = Item("["), Item("]")
        self._items: list[Item] = []
        self._indents: list[str] = []  # of each line after the first
        last_on_line: Item | None = self._opening
        above: list[str] = []
        inside, depth, start = source[1:-1], 0, 0
        for token in tokens(inside):
            text = inside[token.start() : token.end()]
            if depth == 0 and token.lastgroup == "newline":
                last_on_line = None
                self._indents.append(text[len(text.rstrip(" \t")) :])
            elif depth == 0 and token.lastgroup == "comment":
                if last_on_line:
                    last_on_line.beside = text
                else:
                    above.append(text)
            elif text != ",":
                if depth == 0:
                    start = token.start()
                depth += (text in ("[", "{")) - (text in ("]", "}"))
                if depth == 0:
                    last_on_line, above = Item(inside[start : token.end()], above), []
                    self._items.append(last_on_line)
        self._closing.above = above

    def rewritten(self, items: list[tuple[int | None, str | None]]) -> str:
        """Each item is the index of the old one whose comments it takes, and its text if that is new.

        An array of several lines gets one for each item. The comments of items that go stay in place.
        """
        kept, loose = {index for index, _ in items}, []
        old = {}
        for number, item in enumerate([*self._items, self._closing]):
            loose += item.above
            if number in kept or item is self._closing:
                old[number], loose = replace(item, above=loose), []
            elif item.beside:
                loose.append(item.beside)
        new = [Item("") if index is None else old[index] for index, _ in items]
        new = [replace(item, text=text or item.text) for item, (_, text) in zip(new, items, strict=True)]
        if not self._indents:
            return f"[{', '.join(item.text for item in new)}]"
        indent = max(self._indents, key=len)
        lines = [f"[  {self._opening.beside}".rstrip()]
        for item in new:
            lines += [indent + line for line in (*item.above, f"{item.text},  {item.beside}".rstrip())]
        lines += [indent + comment for comment in old[len(self._items)].above]
        return "\n".join([*lines, self._indents[-1] + "]"])


class TomlToken(NamedTuple):
    kind: str | None
    text: str
    start: int


def _with_comments_of(old: str, new: str) -> str:
    """`new`, with each comment that only `old` has on a line of its own, near where it was."""
    before, after = _tokens(old), _tokens(new)
    missing = _comments(before) - _comments(after)
    if not missing:
        return new
    matcher = SequenceMatcher(None, [each.text for each in before], [each.text for each in after])
    additions = []
    for kind, start, end, place, _ in matcher.get_opcodes():
        for comment in before[start:end] if kind != "equal" else ():
            if missing[comment.text]:
                missing[comment.text] -= 1
                additions.append((_line_start(after, place), comment.text))
    for offset, text in reversed(additions):
        new = f"{new[:offset]}{text}\n{new[offset:]}"
    return new


def _tokens(text: str) -> list[TomlToken]:
    return [
        TomlToken(each.lastgroup, text[each.start() : each.end()].rstrip(" \t"), each.start())
        for each in tokens(text)
    ]


def _comments(found: list[TomlToken]) -> Counter[str]:
    return Counter(each.text for each in found if each.kind == "comment")


def _line_start(found: list[TomlToken], index: int) -> int:
    """The offset of the line that a token is on or, for a newline, begins. It is never inside a string."""
    newlines = (each for each in found[index::-1] if each.kind == "newline")
    return next((each.start + len(each.text) for each in newlines), 0)
