"""What a level must satisfy beyond the types of its keys, so that it always makes a world."""

import re
from collections import Counter

from tui_dq.errors import InputError
from tui_dq.level.error import Key, SourceError
from tui_dq.level.rates import parse_rate
from tui_dq.level.schema import (
    MAX_CELL_GUSTS,
    MAX_ENTRIES,
    MAX_OWN_OUTCOMES,
    OUTCOMES,
    Level,
    RandomReward,
    Reward,
    Tile,
)
from tui_dq.level.validation import label
from tui_dq.wording import CONTROL, character_name, listed, quoted

HIDDEN = re.compile(rf"(?![\t\r\n]){CONTROL.pattern}")
REWARD_FORMS = (["mean", "sd"], ["low", "high"], ["values"], ["values", "weights"])


def check_level(level: Level) -> None:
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
    rules = level.world
    for index, move in enumerate(rules.moves):
        if move in rules.moves[:index]:
            raise SourceError(f'moves lists "{move}" twice. Remove one of them.', ("world", "moves", index))
    slips = rules.slip or any(tile.slip for tile in used.values())
    if slips and rules.slip_to == "any" and len(rules.moves) == 1:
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
            _check_destination(tile.to, used, ("tiles", character, "to"))
        for index, action in enumerate(tile.actions):
            key = ("tiles", character, "actions", index, "to")
            for to in action.weights:
                if to not in OUTCOMES:
                    _check_destination(to, used, key if isinstance(action.to, str) else (*key, to))


def _check_destination(to: str, used: dict[str, Tile], key: Key) -> None:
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
