"""A level with its slip, its noise or a count of actions changed, for a sweep."""

from collections.abc import Callable

from msgspec.structs import replace as changed

from tui_dq.errors import InputError
from tui_dq.level.schema import Level, RandomReward, Reward, expected
from tui_dq.wording import listed


def with_slip(level: Level, slip: float) -> Level:
    tiles = (level.tiles[character] for character in set("".join(level.rows)))
    if not any(tile.has_actions and not tile.actions and tile.slip is None for tile in tiles):
        raise InputError(f"No move of {level.name} uses the world's slip, so the sweep would change nothing.")
    return changed(level, world=changed(level.world, slip=slip))


def with_actions(level: Level, character: str, count: int) -> Level:
    """Set the count of a tile's most numerous action."""
    drawn = sorted(each for each in set("".join(level.rows)) if level.tiles[each].actions)
    if not drawn:
        raise InputError(f"No tile of {level.name} has actions of its own, so there is no count to sweep.")
    if character not in drawn and (character or len(drawn) > 1):
        raise InputError(f"Name a tile that has actions: {listed(f'actions:{each}' for each in drawn)}.")
    character = character or drawn[0]
    tile = level.tiles[character]
    most = max(tile.actions, key=lambda action: action.count)
    actions = tuple(changed(action, count=count) if action is most else action for action in tile.actions)
    return changed(level, tiles=level.tiles | {character: changed(tile, actions=actions)})


def with_noise(level: Level, scale: float) -> Level:
    """Stretch every random reward about its mean."""
    if _with_rewards(level, lambda reward: 0.0 if isinstance(reward, RandomReward) else reward) == level:
        raise InputError(f"No reward of {level.name} is random, so there is no noise to scale.")
    return _with_rewards(level, lambda reward: _stretched(reward, scale))


def _with_rewards(level: Level, change: Callable[[Reward], Reward]) -> Level:
    def if_set(reward: Reward | None) -> Reward | None:
        return None if reward is None else change(reward)

    world = changed(
        level.world, step_reward=change(level.world.step_reward), bump_reward=if_set(level.world.bump_reward)
    )
    tiles = {
        character: changed(
            tile,
            reward=if_set(tile.reward),
            actions=tuple(changed(action, reward=if_set(action.reward)) for action in tile.actions),
        )
        for character, tile in level.tiles.items()
    }
    return changed(level, world=world, tiles=tiles)


def _stretched(reward: Reward, scale: float) -> Reward:
    if not isinstance(reward, RandomReward) or scale == 1:
        return reward
    mean = expected(reward)
    if reward.sd is not None:
        return changed(reward, sd=reward.sd * scale)
    if reward.low is not None and reward.high is not None:
        return changed(
            reward, low=mean + (reward.low - mean) * scale, high=mean + (reward.high - mean) * scale
        )
    return changed(reward, values=tuple(mean + (value - mean) * scale for value in reward.values or ()))
