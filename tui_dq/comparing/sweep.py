"""One setting varied, with a whole comparison at each of its values."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from msgspec.structs import replace as changed

from tui_dq.comparing.judgement import judge
from tui_dq.comparing.measures import Measure, finite, measures_of
from tui_dq.comparing.paired import PairedComparison
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.statistics import Estimate
from tui_dq.errors import InputError
from tui_dq.learning.learner import parse_number
from tui_dq.level.checks import check_level
from tui_dq.level.error import SourceError
from tui_dq.level.schema import MAX_ACTIONS, Level, RandomReward, Reward, expected
from tui_dq.wording import listed, quoted
from tui_dq.world.world import World

# What can be swept: its bounds, and the values tried if none are given.
PARAMETERS: dict[str, tuple[float, float, tuple[float, ...]]] = {
    "alpha": (0, 1, (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8)),
    "epsilon": (0, 1, (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8)),
    "gamma": (0, 1, (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)),
    "slip": (0, 1, (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)),
    "noise": (0, 1000, (0, 0.1, 0.25, 0.5, 1, 1.5, 2)),
    "actions": (1, MAX_ACTIONS, (1, 2, 4, 8, 16, 32, 64)),
}
MAX_VALUES = 50


@dataclass(frozen=True)
class SweepPoint:
    """What is kept of the comparison at one value."""

    value: float
    true_start_value: float | None
    means: dict[Measure, list[Estimate]]  # by learner
    differences: dict[Measure, list[Estimate]]  # by learner after the first, less the first; NaN if infinite
    outcomes: dict[Measure, list[int]]  # likewise; see `PairedComparison.outcome`
    not_finite: set[Measure]  # those whose means leave some runs out


@dataclass
class Sweep:
    """`text` is `NAME` or `NAME=VALUE,VALUE,...`, and `actions:X` names the tile X."""

    base: Plan
    text: str
    points: list[SweepPoint] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.parameter, self._tile, values = _parse(self.text)
        low, high, usual = PARAMETERS[self.parameter]
        self.values = sorted({parse_number(self.parameter, each, low, high) for each in values or usual})
        if len(self.values) > MAX_VALUES:
            raise InputError(f"The sweep has {len(self.values)} values, and the limit is {MAX_VALUES}.")
        for value in (self.values[0], self.values[-1]):
            self.plan_at(value)
        if self.parameter == "actions" and any(value % 1 for value in self.values):
            raise InputError("A count of actions must be a whole number.")

    def plan_at(self, value: float) -> Plan:
        plan = replace(self.base, points=1)
        if self.parameter in ("alpha", "epsilon", "gamma"):
            if all(self.parameter in learner.own_options for learner in plan.learners):
                raise InputError(
                    f"Every learner sets its own {self.parameter}, so the sweep would change nothing."
                )
            settings = changed(plan.settings, **{self.parameter: value})
            learners = [learner.with_defaults(settings.learning(plan.world)) for learner in plan.learners]
            return replace(plan, settings=settings, learners=learners)
        level = self.base.world.level
        if self.parameter == "slip":
            level = _with_slip(level, value)
        else:
            level = (
                _with_noise(level, value)
                if self.parameter == "noise"
                else _with_actions(level, self._tile, int(value))
            )
        try:
            check_level(level)
        except SourceError as fault:
            raise InputError(f"With {self.parameter} at {value:g}: {fault.reason}") from None
        return replace(plan, world=World(level))

    def add(self, comparison: ComparisonResults) -> None:
        """Keep a summary of the comparison at the next value."""
        paired = judge(comparison).against_first
        means, differences, outcomes, not_finite = {}, {}, {}, set()
        for measure in measures_of(comparison):
            by_learner = [measure.of(comparison, each) for each in comparison.results]
            if not np.isfinite(by_learner).all():
                not_finite.add(measure)
            means[measure] = [Estimate.of(finite(each)) for each in by_learner]
            differences[measure] = [_difference(each[measure]) for each in paired]
            outcomes[measure] = [each[measure].outcome for each in paired]
        value = self.values[len(self.points)]
        self.points.append(
            SweepPoint(value, comparison.true_start_value, means, differences, outcomes, not_finite)
        )


def _difference(pair: PairedComparison) -> Estimate:
    return Estimate(np.nan, np.nan) if pair.by_rank else pair.difference


def _parse(text: str) -> tuple[str, str, list[str]]:
    name, tile, rest = text.strip(), "", ""
    if name.lower().startswith("actions:") and len(name) > len("actions:"):
        name, tile, rest = "actions", name[8], name[9:]  # The tile may be any character, even "=".
    else:
        name, equals, rest = name.partition("=")
        rest = equals + rest
    parameter = name.strip().lower()
    if parameter not in PARAMETERS or rest[:1] not in ("", "="):
        raise InputError(
            f"{quoted(text)} is no sweep. Name {listed(PARAMETERS)}, with any values: alpha=0.05,0.1,0.2."
        )
    return parameter, tile, rest[1:].split(",") if rest else []


def _with_slip(level: Level, slip: float) -> Level:
    tiles = (level.tiles[character] for character in set("".join(level.rows)))
    if not any(tile.has_actions and not tile.actions and tile.slip is None for tile in tiles):
        raise InputError(f"No move of {level.name} uses the world's slip, so the sweep would change nothing.")
    return changed(level, world=changed(level.world, slip=slip))


def _with_actions(level: Level, character: str, count: int) -> Level:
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


def _with_noise(level: Level, scale: float) -> Level:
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
