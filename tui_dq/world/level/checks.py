"""What a level and its tiles must satisfy beyond the types of their keys, so that it always makes a world."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from tui_dq.support.errors import InputError
from tui_dq.support.words import CONTROL, character_name, is_visible, listed, quoted
from tui_dq.world.level.rates import parse_rate
from tui_dq.world.level.schema import (
    BUILT_IN_TILES,
    MAX_ACTIONS,
    MAX_CELL_GUSTS,
    MAX_DESTINATIONS,
    MAX_ENTRIES,
    MAX_OWN_OUTCOMES,
    OUTCOMES,
    Action,
    Level,
    RandomReward,
    Reward,
    Tile,
)
from tui_dq.world.level.source import Key, SourceError
from tui_dq.world.level.validation import WEIGHTS_EXAMPLE, label, validate

REWARD_FORMS = (["mean", "sd"], ["low", "high"], ["values"], ["values", "weights"])
# For a key of a tile: the keys that it rules out, and why.
RULED_OUT = {
    "wall": (("start", "end", "to", "actions", "slip", "wind", "reward"), "a wall is never entered"),
    "end": (("start", "to", "actions", "slip", "wind"), "no move begins where the episode ends"),
    "to": (("start", "actions", "slip", "wind"), "no move begins on a tile that sends the agent away"),
    "actions": (("slip", "wind"), "a tile's own actions never slip or drift"),
}


def check_level(level: Level) -> None:
    """Check the sections, and the tiles against the map. `parse_tiles` has checked each tile alone."""
    cells = Counter("".join(level.rows))
    used = {character: level.tiles[character] for character in cells}
    check_name(level.name, ("name",))
    _check_text(level.about, ("about",))
    check_reward(level.world.step_reward, ("world", "step_reward"))
    check_reward(level.world.bump_reward, ("world", "bump_reward"))
    _check_moves(level, used)
    _check_rates(level)
    if level.compare.steps and level.compare.episodes:
        raise SourceError("[compare] has both steps and episodes. Keep one.", ("compare", "episodes"))
    if not any(tile.start for tile in used.values()):
        raise SourceError("The map has no start. Draw an S, or a tile that has start = true.")
    _check_destinations(used)
    _check_size(level, cells)


def check_name(name: str, key: Key) -> None:
    _check_text(name, key)
    if not name.strip():
        raise SourceError(f"{label(key)} is blank. Write a name between the quotes.", key)


def check_reward(reward: Reward | None, key: Key) -> None:
    if not isinstance(reward, RandomReward):
        return
    given = [name for name in reward.__struct_fields__ if getattr(reward, name) is not None]
    if given not in REWARD_FORMS:
        has = listed(given, "and") if given else "no keys"
        problem = f"has {has}. Give it mean and sd, or low and high, or values with optional weights."
    elif reward.low is not None and reward.high is not None and reward.low > reward.high:
        problem = f"has its low ({reward.low:g}) above its high ({reward.high:g}). Swap them."
    elif reward.values and reward.weights and len(reward.values) != len(reward.weights):
        problem = f"has {len(reward.values)} values but {len(reward.weights)} weights. Give each value one."
    elif reward.weights and not any(reward.weights):
        problem = "has weights that are all 0. Make at least one positive."
    else:
        return
    raise SourceError(f"{label(key)} {problem}", key)


def _check_text(text: str, key: Key) -> None:
    if control := CONTROL.search(text):
        raise SourceError(
            f"{label(key)} holds the control character {character_name(control[0])}. Remove it.", key
        )


def _check_moves(level: Level, used: dict[str, Tile]) -> None:
    world = level.world
    for index, move in enumerate(world.moves):
        if move in world.moves[:index]:
            raise SourceError(f'moves lists "{move}" twice. Remove one of them.', ("world", "moves", index))
    slips = world.slip or any(tile.slip for tile in used.values())
    if slips and world.slip_to == "any" and len(world.moves) == 1:
        reason = (
            'slip_to is "any", but there is no other move to slip to. Add a move, or use "sides" or "stay".'
        )
        raise SourceError(reason, ("world", "slip_to"))


def _check_rates(level: Level) -> None:
    for name in ("alpha", "epsilon"):
        try:
            parse_rate(name, getattr(level.learning, name))
        except InputError as error:
            raise SourceError(str(error), ("learning", name)) from None


def _check_destinations(used: dict[str, Tile]) -> None:
    for character, tile in used.items():
        if tile.to is not None:
            _check_target_tile(tile.to, used, ("tiles", character, "to"))
        for index, action in enumerate(tile.actions):
            key = ("tiles", character, "actions", index, "to")
            for to in action.weights:
                if to not in OUTCOMES:
                    _check_target_tile(to, used, key if isinstance(action.to, str) else (*key, to))


def _check_target_tile(to: str, used: dict[str, Tile], key: Key) -> None:
    target = used.get(to)
    if target is None:
        problem = "is not on the map. Draw it, or name a character that is."
    elif target.wall:
        problem = "is a wall. Name a cell that can be stood on."
    elif target.end:
        fix = 'to = "end"' if "actions" in key else "end = true"
        if key[-1] != "to":  # It is one of several weights.
            fix = "end in its place,"
        problem = (
            f"ends the episode, but arriving by a to triggers nothing. Write {fix} and a reward instead."
        )
    elif target.to is not None:
        problem = "has a to of its own, but arriving by a to triggers nothing. Name the last cell directly."
    else:
        return
    raise SourceError(f"{label(key[:2])} leads to {quoted(to)}, which {problem}", key)


def _check_size(level: Level, cells: Counter[str]) -> None:
    entries = gusts = outcomes = 0
    for character, count in cells.items():
        if (tile := level.tiles[character]).has_actions:
            entries += count * (sum(action.count for action in tile.actions) or len(level.world.moves))
            gusts += count * len(tile.gusts)
            outcomes += count * tile.outcome_count
    if entries > MAX_ENTRIES:
        reason = f"The level has {entries:,} cell–action pairs, and the limit is {MAX_ENTRIES:,}."
        raise SourceError(f"{reason} Use fewer cells or fewer actions.")
    if outcomes > MAX_OWN_OUTCOMES:
        reason = f"The cells' actions have {outcomes:,} destinations, and the limit is {MAX_OWN_OUTCOMES:,}."
        raise SourceError(f"{reason} Use fewer weights, actions or cells.")
    if gusts > MAX_CELL_GUSTS:
        reason = f"The cells list {gusts:,} wind strengths in all, and the limit is {MAX_CELL_GUSTS:,}."
        raise SourceError(f"{reason} Use shorter wind_strength lists or fewer windy cells.")


def parse_tiles(entries: dict[str, Any]) -> dict[str, Tile]:
    """The built-in tiles and the `entries` under [tiles]. Keys left out keep any built-in value."""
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
        # A reward of 0 counts as set, but a slip of 0 does not.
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
        return _normalized_destination(to, f"{label(key)} cannot be", key)
    if not to:
        raise SourceError(f"{label(key)} is empty. Give it weights, as in {WEIGHTS_EXAMPLE}.", key)
    if len(to) > MAX_DESTINATIONS:
        reason = f"{label(key)} has {len(to):,} weights, and the limit is {MAX_DESTINATIONS}. Use fewer."
        raise SourceError(reason, key)
    if not any(to.values()):
        raise SourceError(f"{label(key)} has weights that are all 0. Make at least one positive.", key)
    weights: dict[str, float] = {}
    for written, weight in to.items():
        name = _normalized_destination(written, f"{label(key)} cannot have a weight for", (*key, written))
        if name in weights:
            raise SourceError(f"{label(key)} has two weights for {quoted(name)}. Keep one.", (*key, written))
        weights[name] = weight
    return weights


def _normalized_destination(to: str, refusal: str, key: Key) -> str:
    if len(to) == 1:
        return to
    if to.lower() not in OUTCOMES:
        raise SourceError(f'{refusal} {quoted(to)}. Write "end", "stay" or a character of the map.', key)
    return to.lower()
