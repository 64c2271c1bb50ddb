"""The fields of the editor's forms, one for each key of a level, and the parsing of what is typed in them."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, get_args

from tui_dq.editing.sketch import Sketch
from tui_dq.editing.toml_keys import changed, value_at
from tui_dq.errors import InputError
from tui_dq.level.checks import check_name, check_reward
from tui_dq.level.error import Key, SourceError
from tui_dq.level.rates import parse_rate
from tui_dq.level.schema import (
    BUILT_IN_TILES,
    OFFSETS,
    CompareSection,
    CurveName,
    LearningSection,
    Tile,
    WorldSection,
    deviation,
    expected,
)
from tui_dq.level.tiles import parse_tiles
from tui_dq.level.validation import validate
from tui_dq.text.setting_fields import LABELS_AND_HINTS
from tui_dq.wording import printable, quoted

REWARD_HINT = "5 is fixed; 0 +- 2 is normal; -1 to 3 is uniform; 0, 10 picks evenly; 0:9, 10:1 by weight."
# A destination may be any character, even a comma or a colon.
WEIGHT = re.compile(r"\s*(\w+|\S)\s*(?:[:=]([^,:=]+))?(?:,|$)")
NO, YES, NONE = "no", "yes", "none"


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


def _read_strength(text: str) -> Any:
    strengths = list(map(read_number, _read_words(text)))
    return strengths[0] if len(strengths) == 1 else strengths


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
        case list():
            return ", ".join(map(as_typed, value))
    return printable(" ".join(str(value).split()))


@dataclass(frozen=True)
class KeyField:
    """The field for one key. An answer that is blank, or is the `default` choice, removes the key."""

    name: str
    label: str
    hint: str
    read: Callable[[str], Any] = str
    default: str = ""
    choices: tuple[str, ...] = ()
    table: Key = ()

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


def _under(table: Key, *fields: KeyField) -> list[KeyField]:
    return [replace(field, table=table) for field in fields]


def _reward(name: str, label: str, when: str, default: str) -> KeyField:
    return KeyField(name, label, f"{when} {REWARD_HINT}", read_reward, default)


ABOUT = [
    KeyField("name", "Name", "Shown in the picker and the status line.", default="the file's name"),
    KeyField("about", "About", "A sentence or two on what to watch for."),
]
WORLD = _under(
    ("world",),
    KeyField("moves", "Moves", f"Any of {', '.join(OFFSETS)}.", _read_words, "up, right, down, left"),
    KeyField("slip", "Slip", "The chance, from 0 to 1, that a move goes wrong.", read_number, "0"),
    KeyField(
        "slip_to",
        "Slip to",
        "A slip goes at a right angle, nowhere, or by any other move.",
        default="sides",
        choices=("sides", "stay", "any"),
    ),
    _reward("step_reward", "Step reward", "Paid where nothing else sets a reward.", "0"),
    _reward("bump_reward", "Bump reward", "Paid instead when a wall or edge blocks a move.", "not set"),
    KeyField("max_steps", "Most steps", "Cuts an episode short after this many.", read_number, "no limit"),
)
LEARNING = _under(
    ("learning",),
    KeyField("alpha", *LABELS_AND_HINTS["alpha"], _read_rate, "0.1"),
    KeyField("epsilon", *LABELS_AND_HINTS["epsilon"], _read_rate, "0.1"),
    KeyField("gamma", *LABELS_AND_HINTS["gamma"], read_number, "0.95"),
    KeyField("initial", *LABELS_AND_HINTS["initial"], read_number, "0"),
) + _under(
    ("compare",),
    KeyField("steps", "Compare steps", "The length of a comparison's runs, in steps.", read_number, "10000"),
    KeyField("episodes", "  or episodes", "Or their length in episodes.", read_number),
    KeyField(
        "chart",
        "First chart",
        "The curve that a comparison shows first.",
        default="usual",
        choices=("usual", *get_args(CurveName)),
    ),
)


def tile_fields(character: str) -> list[KeyField]:
    built_in = BUILT_IN_TILES.get(character, Tile())

    def flag(name: str, hint: str) -> KeyField:
        return KeyField(name, name.title(), hint, YES.__eq__, as_typed(getattr(built_in, name)), (NO, YES))

    winds = (NONE, *(way for way in OFFSETS if way != "stay"))
    strengths = "How many cells it pushes. A list such as 0, 1, 2 means one of them, evenly."
    return _under(
        ("tiles", character),
        _reward("reward", "Reward", "Paid for landing here.", as_typed(built_in.reward) or "the step reward"),
        flag("end", "Landing here ends the episode."),
        flag("start", "Episodes begin here."),
        flag("wall", "It cannot be entered."),
        KeyField("to", "Sends to", "Landing here sends the agent to this character's cell.", str, "nowhere"),
        KeyField("slip", "Slip", "The chance that a move from here goes wrong.", read_number, "the world's"),
        KeyField("wind", "Wind", "It pushes after a move from here.", str, NONE, winds),
        KeyField("wind_strength", "Wind strength", strengths, _read_strength, "1"),
    )


def action_fields(character: str, index: int) -> list[KeyField]:
    return _under(
        ("tiles", character, "actions", index),
        KeyField("name", "Name", "Such as bet. A tile's own actions replace the moves there."),
        KeyField(
            "to", "Leads to", "end, stay, or a character of the map. a:9, S:1 picks by weight.", _read_to
        ),
        _reward("reward", "Reward", "Paid for taking it.", "the step reward"),
        KeyField("count", "Copies", "More than one gives bet 1, bet 2 and so on.", read_number, "1"),
    )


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
            for name in ("step_reward", "bump_reward"):
                check_reward(getattr(world, name), (*table, name))
        case ("learning",):
            learning = validate(written, LearningSection, table)
            for name in ("alpha", "epsilon"):
                parse_rate(name, getattr(learning, name))
        case ("compare",):
            validate(written, CompareSection, table)
        case () if isinstance(name := value_at(sketch, ("name",)), str):
            check_name(name, ("name",))
