"""Converts a TOML file's values to the schema's types, in any letter case, or says what is wrong."""

import math
import re
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect as kinds

from tui_dq.support.words import LONGEST_QUOTE, did_you_mean, listed, nearest, quoted
from tui_dq.world.level.schema import (
    MAX_MAGNITUDE,
    Action,
    Document,
    LearningSection,
    Magnitude,
    RandomReward,
    Section,
    Tile,
    WorldSection,
)
from tui_dq.world.level.source import Key, SourceError

AnySection = TypeVar("AnySection", bound=Section)

WHERE_KEYS_BELONG: dict[type, str] = {
    WorldSection: "under [world]",
    LearningSection: "under [learning]",
    Document: "at the top of the file, above the first [section]",
    Tile: "in a tile under [tiles], as in G = { reward = 5 }",
    RandomReward: "in a reward, as in reward = { mean = 0, sd = 1 }",
    Action: "in one of a tile's actions",
}
EXAMPLES: dict[type, str] = {
    Document: 'map = "S.G"',
    RandomReward: "{ mean = 0, sd = 1 }",
    Tile: "{ reward = 5 }",
    Action: '{ name = "exit", to = "end" }',
}
# What other tools and books call the same things. Errors use these to suggest our word.
SYNONYMS = {
    "discount": "gamma",
    "learning_rate": "alpha",
    "lr": "alpha",
    "noise": "slip",
    "living_reward": "step_reward",
    "terminal": "end",
    "std": "sd",
    "sigma": "sd",
    "min": "low",
    "max": "high",
    "title": "name",
    "description": "about",
    "grid": "map",
    "north": "up",
    "east": "right",
    "south": "down",
    "west": "left",
}
WEIGHTS_EXAMPLE = "{ a = 0.9, S = 0.1 }"
RATE = 'a number from 0 to 1, "1/n" or a power such as "1/n^0.8"'
WANTED = {"map": "the rows, one to a line, between ''' and '''", "alpha": RATE, "epsilon": RATE}


def validate(value: object, section: type[AnySection], key: Key = ()) -> AnySection:
    """Make a `section` from the `value` found at `key`."""
    kind = _kind_of(section)
    normalized: Any = _normalized(value, kind, key)
    try:
        return msgspec.convert(normalized, section)
    except msgspec.ValidationError as error:
        # The message ends with the path to the value, such as `$.actions[0].count`.
        for name, index in re.findall(r"\.(\w+)|\[(\d+)\]", str(error).partition(" - at `$")[2]):
            kind = _field_kinds(_option(kind, kinds.StructType))[name] if name else _item(kind)
            key = (*key, name or int(index))
            normalized = normalized[key[-1]]
        raise _wrong_value(normalized, kind, key, label(key)) from None


def label(key: Key) -> str:
    """What a message calls a key, such as `reward.sd of tile "~"`."""
    if key[0] == "tiles" and len(key) > 1:
        tile = f"tile {quoted(str(key[1]))}"
        return f"{label(key[2:])} of {tile}" if key[2:] else tile
    if key[0] in ("world", "learning") and len(key) > 1:
        return label(key[1:])
    for position, part in enumerate(key):
        if isinstance(part, int):
            item = f"item {part + 1} in {label(key[:position])}"
            return f"{label(key[position + 1 :])} of {item}" if key[position + 1 :] else item
    return ".".join(map(str, key))


@cache
def _kind_of(section: type) -> kinds.Type:
    return kinds.type_info(section)


def _fields(section: type) -> dict[str, kinds.Type]:
    return _field_kinds(_option(_kind_of(section), kinds.StructType))


def _field_kinds(table: kinds.StructType) -> dict[str, kinds.Type]:
    return {field.name: field.type for field in table.fields}


def _options(kind: kinds.Type) -> tuple[kinds.Type, ...]:
    return kind.types if isinstance(kind, kinds.UnionType) else (kind,)


def _option(kind: kinds.Type, wanted: type) -> Any:
    return next((option for option in _options(kind) if isinstance(option, wanted)), None)


def _item(kind: kinds.Type) -> kinds.Type:
    item: kinds.Type = _option(kind, kinds.VarTupleType).item_type
    return item


def _normalized(value: object, kind: kinds.Type, key: Key) -> object:
    """The value with its keys and fixed words in lower case, and with 1e3 as the whole number it is."""
    if isinstance(value, dict) and (table := _option(kind, kinds.StructType)):
        return _normalized_table(value, table, key)
    if isinstance(value, dict) and key[-1:] == ("to",):
        _check_weights(value, kind, key)
    if isinstance(value, list) and _option(kind, kinds.VarTupleType):
        item_kind = _item(kind)
        return [_normalized(item, item_kind, (*key, index)) for index, item in enumerate(value)]
    if isinstance(value, str) and _option(kind, kinds.LiteralType):
        return value.lower()
    if (
        isinstance(value, float)
        and value.is_integer()
        and abs(value) < 2**53
        and _option(kind, kinds.IntType)
    ):
        return int(value)
    return value


def _normalized_table(table: dict[str, object], kind: kinds.StructType, key: Key) -> dict[str, object]:
    fields, normalized = _field_kinds(kind), dict[str, object]()
    for written, value in table.items():
        name = written.lower()
        if name not in fields:
            raise SourceError(_unknown_key(written, kind.cls), (*key, written))
        if name in normalized:
            reason = f"{label((*key, name))} is set twice, since keys ignore letter case. Keep one of them."
            raise SourceError(reason, (*key, written))
        normalized[name] = _normalized(value, fields[name], (*key, name))
    for field in kind.fields:
        if field.required and field.name not in normalized:
            subject = label(key) if key else "The level"
            raise SourceError(f'{subject} has no "{field.name}". Add one, as in {EXAMPLES[kind.cls]}.', key)
    return normalized


def _check_weights(weights: dict[str, object], kind: kinds.Type, key: Key) -> None:
    """Checked here because msgspec's error does not say which key of a dict is wrong."""
    table = _option(kind, kinds.DictType)
    if table is None:
        fix = "Name one character. For weights, give the tile actions, and put the table in an action's to."
        raise SourceError(f"{label(key)} cannot be a table. {fix}", key)
    for name, weight in weights.items():
        try:
            msgspec.convert(weight, Magnitude)
        except msgspec.ValidationError:
            subject = f"The weight of {quoted(name)} in {label(key)}"
            raise _wrong_value(weight, table.value_type, (*key, name), subject) from None


def _unknown_key(written: str, section: type) -> str:
    name = SYNONYMS.get(written.lower(), written.lower())
    if name not in _fields(section):
        for other, home in WHERE_KEYS_BELONG.items():
            if name in _fields(other):
                return f"The key {quoted(written)} does not belong here. Put {name} {home}."
    if len(written) == 1 and section is not RandomReward:
        return f"The key {quoted(written)} is unknown. If it is a tile, put it under [tiles]."
    if guess := nearest(name, _fields(section)):
        return f"The key {quoted(written)} is unknown. {did_you_mean(quoted(guess))}"
    return f"The key {quoted(written)} is unknown. Remove it, or use {listed(_fields(section))}."


def _wrong_value(value: object, kind: kinds.Type, key: Key, subject: str) -> SourceError:
    fix = f"Write {WANTED.get(str(key[-1])) or _wanted(kind)}."
    words = _option(kind, kinds.LiteralType)
    if isinstance(value, str) and words and (guess := nearest(SYNONYMS.get(value, value), words.values)):
        fix = did_you_mean(quoted(guess))
    elif isinstance(value, str) and not words and re.fullmatch(r"[-+.\de]+|true|false", value):
        fix += " Leave out the quotes."
    return SourceError(f"{subject} cannot be {_shown(value)}. {fix}", key)


def _shown(value: object) -> str:
    if isinstance(value, float) and math.isinf(value):  # It may have been typed as 1e999.
        return "infinite"
    if isinstance(value, str):
        return f"the text {quoted(value)}"
    if isinstance(value, list):
        return f"a list of {len(value):,}" if value else "an empty list"
    return "a table" if isinstance(value, dict) else str(value).lower()[:LONGEST_QUOTE]


def _wanted(kind: kinds.Type) -> str:
    match kind:
        case kinds.UnionType(types=options):
            return ", or ".join(_wanted(option) for option in options if option != kinds.NoneType())
        case kinds.FloatType(ge=low, le=high):
            noun = "finite number" if high == MAX_MAGNITUDE else "number"
            return f"a {noun} from {low:g} to {high:g}"
        case kinds.IntType(ge=low, le=high):
            return f"a whole number from {low:,} to {high:,}"
        case kinds.BoolType():
            return "true or false"
        case kinds.LiteralType(values=words):
            return listed(f'"{word}"' for word in words)
        case kinds.VarTupleType(item_type=item, max_length=most):
            return f"a [list] of {f'1 to {most}' if most else 'one or more'} items, each {_wanted(item)}"
        case kinds.StructType(cls=section) if section in EXAMPLES:
            return f"a table such as {EXAMPLES[section]}"
        case kinds.DictType(value_type=kinds.FloatType()):
            return f"weights such as {WEIGHTS_EXAMPLE}"
        case kinds.StrType(max_length=most):
            return f"text in quotes, of at most {most:,} characters" if most else "text in quotes"
    return "it as a [section], with its keys on the lines below"
