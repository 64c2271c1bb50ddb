"""Reads the entries under [tiles], and refuses keys that contradict each other or could have no effect."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from tui_dq.level.checks import check_name, check_reward
from tui_dq.level.error import Key, SourceError
from tui_dq.level.schema import BUILT_IN_TILES, MAX_ACTIONS, MAX_DESTINATIONS, OUTCOMES, Action, Tile
from tui_dq.level.validation import WEIGHTS_EXAMPLE, label, validate
from tui_dq.wording import is_visible, quoted

# For each key: the keys that it rules out, and why.
RULED_OUT = {
    "wall": (("start", "end", "to", "actions", "slip", "wind", "reward"), "a wall is never entered"),
    "end": (("start", "to", "actions", "slip", "wind"), "no move begins where the episode ends"),
    "to": (("start", "actions", "slip", "wind"), "no move begins on a tile that sends the agent away"),
    "actions": (("slip", "wind"), "a tile's own actions never slip or drift"),
}


def parse_tiles(entries: dict[str, Any]) -> dict[str, Tile]:
    """The built-in tiles, with `entries` laid over them."""
    return BUILT_IN_TILES | {character: _parse_tile(character, entry) for character, entry in entries.items()}


def _parse_tile(character: str, entry: Any) -> Tile:
    key = ("tiles", character)
    if len(character) != 1 or not is_visible(character):
        fix = "Name it by the one visible character that draws it, as in a = { reward = 1 }."
        raise SourceError(f"{quoted(character)} under [tiles] cannot be a tile. {fix}", key)
    written = validate(entry, Tile, key)
    given = {name.lower(): getattr(written, name.lower()) for name in entry}
    inherited = BUILT_IN_TILES.get(character, Tile())
    if written.wall:
        inherited = replace(inherited, end=False, reward=None)
    tile = replace(inherited, **given)
    _check_conflicts(tile, given, key)
    _check_wind(tile, given, key)
    check_reward(tile.reward, (*key, "reward"))
    if tile.to is not None and len(tile.to) != 1:
        fix = "Write end = true instead." if tile.to.lower() == "end" else "Write a character of the map."
        raise SourceError(f"{label(key)} cannot send the agent to {quoted(tile.to)}. {fix}", (*key, "to"))
    return replace(tile, actions=_checked_actions(tile.actions, (*key, "actions")))


def _check_conflicts(tile: Tile, given: Collection[str], key: Key) -> None:
    def is_set(name: str) -> bool:
        # A reward of 0 asks for something, but a slip of 0 does not.
        return getattr(tile, name) is not None if name in ("reward", "to") else bool(getattr(tile, name))

    for first in filter(is_set, RULED_OUT):
        others, why = RULED_OUT[first]
        for second in filter(is_set, others):
            fix = "Remove one of them."
            for name in {first, second}.difference(given):
                fix = f"Its {name} is built in: add {name} = false, or use another character."
            if (first, second) == ("wall", "reward"):
                fix += " To pay for hitting walls, set bump_reward under [world]."
            reason = f'{label(key)} has both "{first}" and "{second}", but {why}. {fix}'
            raise SourceError(reason, (*key, second if second in given else first))


def _check_wind(tile: Tile, given: Collection[str], key: Key) -> None:
    if tile.wind == "stay":
        reason = f'{label(key)} has wind = "stay", which pushes nowhere. Give it a direction, or remove it.'
        raise SourceError(reason, (*key, "wind"))
    if tile.wind is None and "wind_strength" in given:
        reason = f'{label(key)} has a wind_strength but no wind. Add a direction, such as wind = "up".'
        raise SourceError(reason, (*key, "wind_strength"))


def _checked_actions(actions: tuple[Action, ...], key: Key) -> tuple[Action, ...]:
    if (total := sum(action.count for action in actions)) > MAX_ACTIONS:
        raise SourceError(
            f"{label(key[:2])} has {total:,} actions, and the limit is {MAX_ACTIONS}. Use fewer.", key
        )
    names: set[str] = set()
    for index, action in enumerate(actions):
        check_name(action.name, (*key, index, "name"))
        check_reward(action.reward, (*key, index, "reward"))
        if repeated := names.intersection(action.names):
            reason = f"{label(key[:2])} has two actions called {quoted(min(repeated))}. Rename one of them."
            raise SourceError(reason, (*key, index, "name"))
        names.update(action.names)
    return tuple(
        replace(action, to=_checked_to(action.to, (*key, index, "to")))
        for index, action in enumerate(actions)
    )


def _checked_to(to: str | dict[str, float], key: Key) -> str | dict[str, float]:
    """An action's `to`, with "end" and "stay" in lower case."""
    if isinstance(to, str):
        return _checked_destination(to, f"{label(key)} cannot be", key)
    if not to:
        raise SourceError(f"{label(key)} is empty. Give it weights, as in {WEIGHTS_EXAMPLE}.", key)
    if len(to) > MAX_DESTINATIONS:
        reason = f"{label(key)} has {len(to):,} weights, and the limit is {MAX_DESTINATIONS}. Use fewer."
        raise SourceError(reason, key)
    if not any(to.values()):
        raise SourceError(f"{label(key)} has weights that are all 0. Make at least one positive.", key)
    weights: dict[str, float] = {}
    for written, weight in to.items():
        name = _checked_destination(written, f"{label(key)} cannot have a weight for", (*key, written))
        if name in weights:
            raise SourceError(f"{label(key)} has two weights for {quoted(name)}. Keep one.", (*key, written))
        weights[name] = weight
    return weights


def _checked_destination(to: str, refusal: str, key: Key) -> str:
    if len(to) == 1:
        return to
    if to.lower() not in OUTCOMES:
        raise SourceError(f'{refusal} {quoted(to)}. Write "end", "stay" or a character of the map.', key)
    return to.lower()
