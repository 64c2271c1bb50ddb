"""Reads the entries under [tiles], and refuses keys that contradict each other or could have no effect."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from tui_dq.level.checks import check_name, check_reward
from tui_dq.level.error import Fault, Key
from tui_dq.level.fitting import fit, label
from tui_dq.level.schema import BUILT_IN_TILES, MAX_ACTIONS, OUTCOMES, Action, Tile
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
        mend = "Name it by the one visible character that draws it, as in a = { reward = 1 }."
        raise Fault(f"{quoted(character)} under [tiles] cannot be a tile. {mend}", key)
    written = fit(entry, Tile, key)
    given = {name.lower(): getattr(written, name.lower()) for name in entry}
    inherited = BUILT_IN_TILES.get(character, Tile())
    if written.wall:
        inherited = replace(inherited, end=False, reward=None)
    tile = replace(inherited, **given)
    _check_conflicts(tile, given, key)
    _check_wind(tile, given, key)
    check_reward(tile.reward, (*key, "reward"))
    if tile.to is not None and len(tile.to) != 1:
        mend = "Write end = true instead." if tile.to.lower() == "end" else "Write a character of the map."
        raise Fault(f"{label(key)} cannot send the agent to {quoted(tile.to)}. {mend}", (*key, "to"))
    return replace(tile, actions=_checked_actions(tile.actions, (*key, "actions")))


def _check_conflicts(tile: Tile, given: Collection[str], key: Key) -> None:
    def is_set(name: str) -> bool:
        # A reward of 0 asks for something, but a slip of 0 does not.
        return getattr(tile, name) is not None if name in ("reward", "to") else bool(getattr(tile, name))

    for first in filter(is_set, RULED_OUT):
        others, why = RULED_OUT[first]
        for second in filter(is_set, others):
            mend = "Remove one of them."
            for name in {first, second}.difference(given):
                mend = f"Its {name} is built in: add {name} = false, or use another character."
            if (first, second) == ("wall", "reward"):
                mend += " To pay for hitting walls, set bump_reward under [world]."
            reason = f'{label(key)} has both "{first}" and "{second}", but {why}. {mend}'
            raise Fault(reason, (*key, second if second in given else first))


def _check_wind(tile: Tile, given: Collection[str], key: Key) -> None:
    if tile.wind == "stay":
        reason = f'{label(key)} has wind = "stay", which pushes nowhere. Give it a direction, or remove it.'
        raise Fault(reason, (*key, "wind"))
    if tile.wind is None and "wind_strength" in given:
        reason = f'{label(key)} has a wind_strength but no wind. Add a direction, such as wind = "up".'
        raise Fault(reason, (*key, "wind_strength"))


def _checked_actions(actions: tuple[Action, ...], key: Key) -> tuple[Action, ...]:
    if (total := sum(action.count for action in actions)) > MAX_ACTIONS:
        raise Fault(
            f"{label(key[:2])} has {total:,} actions, and the limit is {MAX_ACTIONS}. Use fewer.", key
        )
    names: set[str] = set()
    for index, action in enumerate(actions):
        check_name(action.name, (*key, index, "name"))
        check_reward(action.reward, (*key, index, "reward"))
        if len(action.to) != 1 and action.to.lower() not in OUTCOMES:
            at = (*key, index, "to")
            mend = 'Write "end", "stay" or a character of the map.'
            raise Fault(f"{label(at)} cannot be {quoted(action.to)}. {mend}", at)
        if repeated := names.intersection(action.names):
            reason = f"{label(key[:2])} has two actions called {quoted(min(repeated))}. Rename one of them."
            raise Fault(reason, (*key, index, "name"))
        names.update(action.names)
    return tuple(
        action if len(action.to) == 1 else replace(action, to=action.to.lower()) for action in actions
    )
