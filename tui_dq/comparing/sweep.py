"""A sweep: one setting varied, with a whole comparison at each of its values."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from msgspec.structs import replace as changed

from tui_dq.comparing.judgement import Judgement, judge
from tui_dq.comparing.measures import Columns, Measure, run_columns, run_records
from tui_dq.comparing.plan import MAX_LEARNER_RUNS, Plan
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.statistics import Estimate
from tui_dq.learning.learner import COINS, Learner, learner_error, parse_number
from tui_dq.support.errors import InputError
from tui_dq.support.words import listed, quoted, suggestion
from tui_dq.world.level.checks import check_level
from tui_dq.world.level.rates import parse_rate
from tui_dq.world.level.schema import MAX_ACTIONS, MAX_MAGNITUDE, Level, RandomReward, Reward, expected
from tui_dq.world.level.source import SourceError
from tui_dq.world.world import World

Value = float | str  # A schedule or a coin is text.
MAX_VALUES = 50
OF_THE_LEVEL = ("slip", "noise", "actions")
SHARED = ("alpha", "epsilon", "gamma", "initial")  # the settings that all learners have
OPTION = "option:"  # before a rule's option that has one of the names above
BOUNDS = {"gamma": (0, 1), "slip": (0, 1), "noise": (0, 1000), "actions": (1, MAX_ACTIONS)}
USUAL_VALUES: dict[str, tuple[Value, ...]] = {
    "alpha": (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8),
    "epsilon": (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8),
    "gamma": (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99),
    "slip": (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6),
    "noise": (0, 0.1, 0.25, 0.5, 1, 1.5, 2),
    "actions": (1, 2, 4, 8, 16, 32, 64),
    "initial": (-10, -3, -1, 0, 1, 3, 10),
    "tables": (2, 3, 4, 6, 8),
    "c": (0.1, 0.3, 1, 3, 10, 30, 100),
    "beta": (1, 1.5, 2, 3, 4),
    "coin": tuple(COINS),
}


def parameter_names(plan: Plan) -> list[str]:
    """What a sweep of this plan may name: the settings, the level's numbers, and its learners' options."""
    options = (
        OPTION + name if name in OF_THE_LEVEL else name
        for learner in plan.learners
        for name in learner.option_names
    )
    return list(dict.fromkeys(["alpha", "epsilon", "gamma", *OF_THE_LEVEL, "initial", *options]))


def value_text(value: Value) -> str:
    """As a user would type it."""
    return value if isinstance(value, str) else f"{value:.15g}"


class Parameter:
    """`text` is `NAME` or `NAME=VALUE,VALUE,...`, and `actions:X` names the tile X."""

    def __init__(self, plan: Plan, text: str) -> None:
        self._plan = plan
        self.name, self.tile, typed = _parse(text, parameter_names(plan))
        if not typed and self.name not in USUAL_VALUES:
            raise InputError(f"{self.name} has no usual values. Give some, as in {self.name}=1,2,4.")
        self.values = sorted(set(map(self._read, typed or USUAL_VALUES[self.name])), key=self._order)
        if len(self.values) > MAX_VALUES:
            raise InputError(f"The sweep has {len(self.values)} values, and the limit is {MAX_VALUES}.")
        # A world is slow to build, and what is wrong with one shows at an end of the range.
        for value in (self.values[0], self.values[-1]) if self.name in OF_THE_LEVEL else self.values:
            self.plan_at(value)

    def _read(self, typed: Value) -> Value:
        if self.name in ("alpha", "epsilon"):
            rate = parse_rate(self.name, typed)
            return str(rate) if rate.power else rate.first
        if self.name == "coin":
            return str(typed).strip().lower()
        number = parse_number(self.name, typed, *BOUNDS.get(self.name, (-MAX_MAGNITUDE, MAX_MAGNITUDE)))
        if self.name == "actions" and number % 1:
            raise InputError("A count of actions must be a whole number.")
        return number

    def _order(self, value: Value) -> tuple[float, Value]:
        """Numbers rise; then come the schedules, from the slowest decay."""
        is_schedule = isinstance(value, str) and self.name != "coin"
        return parse_rate(self.name, value).power if is_schedule else 0, value

    def plan_at(self, value: Value) -> Plan:
        plan = self._plan
        if self.name in OF_THE_LEVEL:
            return replace(plan, world=self._world_at(float(value)))
        if not any(map(self.applies_to, plan.learners)):
            raise InputError(
                f"Every learner that has {self.name} sets its own, so the sweep would change nothing."
            )
        if self.name in SHARED:
            settings = changed(plan.settings, **{self.name: value})
            learners = [learner.with_defaults(settings.learning(plan.world)) for learner in plan.learners]
            return replace(plan, settings=settings, learners=learners)
        return replace(plan, learners=[self._learner_at(learner, value) for learner in plan.learners])

    def applies_to(self, learner: Learner) -> bool:
        """Whether the value matters to this learner: it has the option, and its label does not set it."""
        if self.name in (*OF_THE_LEVEL, "gamma"):
            return True
        option = self.name.removeprefix(OPTION)
        return option in learner.option_names and option not in learner.own_options

    def _learner_at(self, learner: Learner, value: Value) -> Learner:
        if not self.applies_to(learner):
            return learner
        try:
            # Its own options are set again, since one table would leave it no coin.
            for option, text in ((self.name.removeprefix(OPTION), str(value)), *learner.typed.options):
                learner = learner.with_option(option, text)
        except InputError as error:
            raise learner_error(learner.label, error) from None
        return learner

    def _world_at(self, value: float) -> World:
        level = self._plan.world.level
        if self.name == "slip":
            level = _with_slip(level, value)
        elif self.name == "noise":
            level = _with_noise(level, value)
        else:
            level = _with_actions(level, self.tile, int(value))
        try:
            check_level(level)
        except SourceError as fault:
            raise InputError(f"With {self.name} at {value:g}: {fault.reason}") from None
        return World(level)


def _parse(text: str, names: list[str]) -> tuple[str, str, list[str]]:
    """The name, the tile and the values."""
    name, tile, rest = text.strip(), "", ""
    if name.lower().startswith("actions:") and len(name) > len("actions:"):
        name, tile, rest = "actions", name[8], name[9:]  # The tile may be any character, even "=".
    else:
        name, equals, rest = name.partition("=")
        rest = equals + rest
    name = name.strip().lower()
    if name not in names or rest[:1] not in ("", "="):
        guess = "" if name in names else suggestion(name, names)
        raise InputError(
            f"{quoted(text)} is no sweep of these learners.{guess} "
            f"Name {listed(names)}, with any values: alpha=0.05,0.1,1/n."
        )
    return name, tile, rest[1:].split(",") if rest else []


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


@dataclass(frozen=True)
class SweepPoint:
    """What is kept of the comparison at one value."""

    value: Value
    true_start_value: float | None
    judgement: Judgement  # the same as that of a single comparison at this value
    not_finite: dict[Measure, int]  # how many runs, of all the learners, each mean leaves out
    runs: list[Columns]  # by learner; empty if the sweep is too large to keep them

    def difference(self, measure: Measure, learner: int) -> Estimate:
        """A learner less the first. It is NaN for the first, and where some values are infinite."""
        gap = self.judgement.standings[measure].gaps.get((learner, 0))
        return gap.difference if gap and not gap.by_rank else Estimate(np.nan, np.nan)


@dataclass
class Sweep:
    """`text` names what is varied, as `Parameter` reads it."""

    base: Plan
    text: str
    points: list[SweepPoint] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.varied = Parameter(replace(self.base, points=1), self.text)
        self.parameter = self.varied.name

    @property
    def values(self) -> list[Value]:
        return list(self.varied.values)

    def plan_at(self, value: Value) -> Plan:
        return self.varied.plan_at(value)

    @property
    def _most_runs_kept(self) -> int:
        return MAX_LEARNER_RUNS // (len(self.base.learners) * len(self.values))

    def check_keeps_runs(self) -> None:
        if self.base.runs > self._most_runs_kept:
            raise InputError(
                f"Each run's results at {len(self.values)} values would not fit in memory. "
                f"Ask for {self._most_runs_kept:,} runs at most."
            )

    def run_records(self) -> Iterator[dict[str, Any]]:
        """A record for each value, learner and seed."""
        self.check_keeps_runs()
        for point in self.points:
            for record in run_records(self.base, point.runs):
                yield {"sweep": self.parameter, "value": point.value, **record}

    def add(self, comparison: ComparisonResults) -> None:
        """Keep a summary of the comparison at the next value."""
        judgement = judge(comparison)
        not_finite = {
            measure: sum(
                int((~np.isfinite(measure.of(comparison, each))).sum()) for each in comparison.results
            )
            for measure in judgement.standings
        }
        value = self.values[len(self.points)]
        runs = run_columns(comparison) if self.base.runs <= self._most_runs_kept else []
        self.points.append(SweepPoint(value, comparison.true_start_value, judgement, not_finite, runs))
