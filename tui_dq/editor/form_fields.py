"""The fields of the editor's forms, one for each key of a level, and the parsing of what is typed in them."""

import re
from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from msgspec import NODEFAULT, structs

from tui_dq.editor.sketch import Sketch
from tui_dq.editor.toml_keys import changed, value_at
from tui_dq.runs.settings import LABELS_AND_HINTS
from tui_dq.support.errors import InputError
from tui_dq.support.words import printable, quoted
from tui_dq.world.level.checks import check_name, check_reward, parse_tiles
from tui_dq.world.level.rates import parse_rate
from tui_dq.world.level.schema import (
    BUILT_IN_TILES,
    OFFSETS,
    Action,
    CompareSection,
    Document,
    LearningSection,
    RandomReward,
    Section,
    Tile,
    WorldSection,
    deviation,
    expected,
)
from tui_dq.world.level.source import Key, SourceError
from tui_dq.world.level.validation import validate

REWARD_HINT = "5 is fixed; 0 +- 2 is normal; -1 to 3 is uniform; 0, 10 picks evenly; 0:9, 10:1 by weight."
# A destination may be any character, even a comma or a colon.
WEIGHT = re.compile(r"\s*(\w+|\S)\s*(?:[:=]([^,:=]+))?(?:,|$)")
NO, YES = "no", "yes"


def read_number(text: str) -> float:
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    raise InputError(f"{quoted(text.strip())} is not a number.")


def read_reward(text: str) -> Any:
    for sign, names in ((r"±|\+/?-", ("mean", "sd")), (r"to|\.\.", ("low", "high"))):
        if len(parts := re.split(sign, text)) == 2:
            return dict(zip(names, map(read_number, parts), strict=True))
    if not re.search("[,:]", text):
        return read_number(text)
    if re.search(r"\d,\d", text):
        raise InputError("Write a number like 0.5 or 1000, and put a space after a comma between values.")
    picks = [part.partition(":") for part in text.rstrip(",").split(",")]
    reward = {"values": [read_number(value) for value, _, _ in picks]}
    if ":" in text:
        reward["weights"] = [read_number(weight or "1") for _, _, weight in picks]
    return reward


def reward_in_words(text: str) -> str:
    """The mean and spread of a typed reward, or nothing while it is not one."""
    try:
        reward = validate({"step_reward": read_reward(text)}, WorldSection).step_reward
        check_reward(reward, ("reward",))
    except (InputError, SourceError):
        return ""
    return f"mean {expected(reward):.4g}, sd {deviation(reward):.4g}"


def _read_to(text: str) -> Any:
    """One destination, or several with weights, which are 1 if left out."""
    if len(text) == 1 or text.isalnum():
        return text
    weights: dict[str, float] = {}
    position = 0
    while position < len(text):
        if not (item := WEIGHT.match(text, position)):
            raise InputError("Write one destination, or several with their weights, as in a:0.9, S:0.1.")
        if item[1] in weights:
            raise InputError(f"{quoted(item[1])} is listed twice. Keep one.")
        weights[item[1]], position = read_number(item[2] or "1"), item.end()
    return weights


def _read_rate(text: str) -> Any:
    return text if "/" in text else read_number(text)


def _read_words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _read_numbers(text: str) -> Any:
    numbers = list(map(read_number, _read_words(text)))
    return numbers[0] if len(numbers) == 1 else numbers


def as_typed(value: Any) -> str:
    """A value of the file, as it would be typed into a form."""
    match {name.lower(): each for name, each in value.items()} if isinstance(value, dict) else value:
        case None:
            return ""
        case bool():
            return YES if value else NO
        case {"mean": mean, "sd": sd}:
            return f"{as_typed(mean)} +- {as_typed(sd)}"
        case {"low": low, "high": high}:
            return f"{as_typed(low)} to {as_typed(high)}"
        case {"values": list(values), "weights": list(weights)}:
            return as_typed([f"{each}:{weight}" for each, weight in zip(values, weights, strict=False)])
        case {"values": values}:
            return as_typed(values)
        case dict():
            return as_typed([f"{name}:{as_typed(weight)}" for name, weight in value.items()])
        case list() | tuple():
            return ", ".join(map(as_typed, value))
    return printable(" ".join(str(value).split()))


@dataclass(frozen=True)
class KeyField:
    """The field for one key. An answer that is blank, or is the `default` choice, removes the key."""

    table: Key
    name: str
    label: str
    hint: str
    read: Callable[[str], Any]
    default: str
    choices: tuple[str, ...]

    def current(self, sketch: Sketch) -> str:
        text = as_typed(value_at(sketch, (*self.table, self.name)))
        if self.choices:
            return text.lower() if text.lower() in self.choices else self.default
        return text

    def value(self, text: str) -> Any:
        try:
            return None if text == (self.default if self.choices else "") else self.read(text)
        except InputError as error:
            raise InputError(f"{self.label}: {error}") from None


class Words(NamedTuple):
    """What a form says of a key. The rest of its field follows from the key's type and default."""

    label: str
    hint: str
    unset: str = ""  # what leaving the key out means, where its default is None


# For each table of a level, its keys in the order of the form.
WORDS: dict[type[Section], dict[str, Words]] = {
    Document: {
        "name": Words("Name", "Shown in the picker and the status line.", "the file's name"),
        "about": Words("About", "A sentence or two on what to watch for."),
    },
    WorldSection: {
        "moves": Words("Moves", f"Any of {', '.join(OFFSETS)}."),
        "slip": Words("Slip", "The chance, from 0 to 1, that a move goes wrong."),
        "slip_to": Words("Slip to", "A slip goes at a right angle, nowhere, or by any other move."),
        "step_reward": Words("Step reward", "Paid where nothing else sets a reward."),
        "bump_reward": Words("Bump reward", "Paid instead when a wall or edge blocks a move.", "not set"),
        "max_steps": Words("Most steps", "Cuts an episode short after this many.", "no limit"),
    },
    LearningSection: {
        name: Words(*words)
        for name, words in LABELS_AND_HINTS.items()
        if name in LearningSection.__struct_fields__
    },
    CompareSection: {
        "steps": Words("Compare steps", "The length of a comparison's runs, in steps.", "10000"),
        "episodes": Words("  or episodes", "Or their length in episodes."),
        "chart": Words("First chart", "The curve that a comparison shows first.", "usual"),
    },
    Tile: {
        "reward": Words("Reward", "Paid for landing here.", "the step reward"),
        "end": Words("End", "Landing here ends the episode."),
        "start": Words("Start", "Episodes begin here."),
        "wall": Words("Wall", "It cannot be entered."),
        "to": Words("Sends to", "Landing here sends the agent to this character's cell.", "nowhere"),
        "slip": Words("Slip", "The chance that a move from here goes wrong.", "the world's"),
        "wind": Words("Wind", "It pushes after a move from here.", "none"),
        "wind_strength": Words(
            "Wind strength", "How many cells it pushes. A list such as 0, 1, 2 means one of them, evenly."
        ),
    },
    Action: {
        "name": Words("Name", "Such as bet. A tile's own actions replace the moves there."),
        "to": Words("Leads to", "end, stay, or a character of the map. a:9, S:1 picks by weight."),
        "reward": Words("Reward", "Paid for taking it.", "the step reward"),
        "count": Words("Copies", "More than one gives bet 1, bet 2 and so on."),
    },
}


def _fields(section: type[Section], table: Key, defaults: Section | None = None) -> list[KeyField]:
    """The fields of the `section` found at `table`. `defaults` replaces the schema's own."""
    schema = {each.name: each for each in structs.fields(section)}
    fields = []
    for name, (label, hint, unset) in WORDS[section].items():
        types = _alternatives(schema[name].type)
        value = schema[name].default if defaults is None else getattr(defaults, name)
        default = unset if value in (None, NODEFAULT) else as_typed(value).removesuffix(".0")
        choices = (NO, YES) if bool in types else types.get(Literal, ())
        if choices and value is None:
            choices = (unset, *choices)
        if RandomReward in types:
            hint = f"{hint} {REWARD_HINT}"
        fields.append(KeyField(table, name, label, hint, _reader(types), default, choices))
    return fields


def _alternatives(annotation: Any) -> dict[Any, tuple[Any, ...]]:
    """The types that an annotation allows, such as `float`, `tuple` or `Literal`, with their arguments."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _alternatives(arguments[0])
    if origin in (Union, UnionType):
        return {kind: inner for each in arguments for kind, inner in _alternatives(each).items()}
    return {origin or annotation: arguments}


def _reader(types: Container[Any]) -> Callable[[str], Any]:
    """The function that reads typed text as a value of one of these types."""
    is_number = int in types or float in types
    if RandomReward in types:
        return read_reward
    if bool in types:
        return YES.__eq__
    if dict in types:
        return _read_to
    if tuple in types:
        return _read_numbers if is_number else _read_words
    if is_number:
        return _read_rate if str in types else read_number
    return str


ABOUT = _fields(Document, ())
WORLD = _fields(WorldSection, ("world",))
LEARNING = _fields(LearningSection, ("learning",)) + _fields(CompareSection, ("compare",))


def tile_fields(character: str) -> list[KeyField]:
    fields = _fields(Tile, ("tiles", character), BUILT_IN_TILES.get(character))
    # The schema's directions include "stay", which is no wind.
    winds = ("none", *(direction for direction in OFFSETS if direction != "stay"))
    return [replace(field, choices=winds) if field.name == "wind" else field for field in fields]


def action_fields(character: str, index: int) -> list[KeyField]:
    return _fields(Action, ("tiles", character, "actions", index))


def with_answers(sketch: Sketch, fields: list[KeyField], answers: Mapping[str, str]) -> Sketch:
    """The sketch with the changed answers written into it. An invalid answer raises InputError."""
    tables: dict[Key, dict[str, Any]] = {}
    for field in fields:
        if (text := answers[field.name]) != field.current(sketch):
            tables.setdefault(field.table, {})[field.name] = field.value(text)
    for table, changes in tables.items():
        sketch = changed(sketch, table, changes)
        try:
            _check(sketch, table)
        except SourceError as fault:
            raise InputError(fault.reason) from None
    return sketch


def without_action(sketch: Sketch, character: str, index: int) -> Sketch:
    if len(value_at(sketch, ("tiles", character, "actions"))) == 1:
        return changed(sketch, ("tiles", character), {"actions": None})
    return changed(sketch, ("tiles", character, "actions", index), {})


def _check(sketch: Sketch, table: Key) -> None:
    """Validate only this table, so that an error elsewhere does not stop it from being fixed."""
    written = value_at(sketch, table[:2]) or {}
    match table:
        case ("tiles", str(character), *_):
            parse_tiles({character: written})
        case ("world",):
            world = validate(written, WorldSection, table)
            for field in WORLD:
                if field.read is read_reward:
                    check_reward(getattr(world, field.name), (*table, field.name))
        case ("learning",):
            learning = validate(written, LearningSection, table)
            for name in ("alpha", "epsilon"):
                parse_rate(name, getattr(learning, name))
        case ("compare",):
            validate(written, CompareSection, table)
        case () if isinstance(name := value_at(sketch, ("name",)), str):
            check_name(name, ("name",))
