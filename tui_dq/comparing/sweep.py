"""One setting varied, with a whole comparison at each of its values."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from msgspec.structs import replace as changed

from tui_dq.comparing.measures import Duel, Measure, finite, measures_of
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.results import Comparison
from tui_dq.comparing.statistics import Estimate
from tui_dq.comparing.verdict import NO_DIFFERENCE, QUESTIONS, verdicts
from tui_dq.errors import InputError
from tui_dq.formatting import counted
from tui_dq.learning.learner import parse_number
from tui_dq.level.checks import check_level
from tui_dq.level.error import SourceError
from tui_dq.level.schema import MAX_ACTIONS, Level, RandomReward, Reward, expected
from tui_dq.wording import listed, quoted
from tui_dq.world.world import World

# What can be swept: its name in words, its bounds, and the values tried if none are given.
KNOBS: dict[str, tuple[str, float, float, tuple[float, ...]]] = {
    "alpha": ("α", 0, 1, (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8)),
    "epsilon": ("ε", 0, 1, (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8)),
    "gamma": ("γ", 0, 1, (0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)),
    "slip": ("slip", 0, 1, (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)),
    "noise": ("reward noise ×", 0, 1000, (0, 0.1, 0.25, 0.5, 1, 1.5, 2)),
    "actions": ("actions", 1, MAX_ACTIONS, (1, 2, 4, 8, 16, 32, 64)),
}
MAX_VALUES = 50


@dataclass(frozen=True)
class Stop:
    """What is kept of the comparison at one value."""

    value: float
    runs: int
    true_start_value: float | None
    means: dict[Measure, list[Estimate]]  # by learner
    differences: dict[Measure, list[Estimate]]  # by learner after the first, less the first; NaN if infinite
    outcomes: dict[Measure, list[int]]


@dataclass
class Sweep:
    """`text` is `NAME` or `NAME=VALUE,VALUE,...`, and `actions:X` names the tile X."""

    base: Plan
    text: str
    stops: list[Stop] = field(default_factory=list)
    titles: dict[Measure, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.knob, self._tile, values = _parse(self.text)
        self.words, low, high, usual = KNOBS[self.knob]
        self.values = sorted({parse_number(self.knob, each, low, high) for each in values or usual})
        if len(self.values) > MAX_VALUES:
            raise InputError(f"The sweep has {len(self.values)} values, and the limit is {MAX_VALUES}.")
        for value in (self.values[0], self.values[-1]):
            self.plan_at(value)
        if self.knob == "actions" and any(value % 1 for value in self.values):
            raise InputError("A count of actions must be a whole number.")

    def plan_at(self, value: float) -> Plan:
        plan = replace(self.base, points=1)
        if self.knob in ("alpha", "epsilon", "gamma"):
            if all(self.knob in learner.own_options for learner in plan.learners):
                raise InputError(
                    f"Every learner sets its own {self.knob}, so the sweep would change nothing."
                )
            settings = changed(plan.settings, **{self.knob: value})
            learners = [learner.with_defaults(settings.learning(plan.world)) for learner in plan.learners]
            return replace(plan, settings=settings, learners=learners)
        level = self.base.world.level
        if self.knob == "slip":
            level = _with_slip(level, value)
        else:
            level = (
                _with_noise(level, value)
                if self.knob == "noise"
                else _with_actions(level, self._tile, int(value))
            )
        try:
            check_level(level)
        except SourceError as fault:
            raise InputError(f"With {self.knob} at {value:g}: {fault.reason}") from None
        return replace(plan, world=World(level))

    def add(self, comparison: Comparison) -> None:
        """Keep the comparison at the next value."""
        measures = measures_of(comparison)
        duels = {measure: [each.duels[measure] for each in verdicts(comparison)] for measure in measures}
        for measure in measures:
            if not all(np.isfinite(measure.of(comparison, each)).all() for each in comparison.results):
                self.titles[measure] = f"{measure.title(comparison)}, if finite"
            self.titles.setdefault(measure, measure.title(comparison))
        means = {
            m: [Estimate.of(finite(m.of(comparison, each))) for each in comparison.results] for m in measures
        }
        differences = {measure: [_difference(duel) for duel in each] for measure, each in duels.items()}
        outcomes = {measure: [duel.outcome for duel in each] for measure, each in duels.items()}
        value = self.values[len(self.stops)]
        self.stops.append(
            Stop(value, comparison.runs, comparison.true_start_value, means, differences, outcomes)
        )

    @property
    def headline(self) -> str:
        seeds, ending = counted(self.base.runs, "seed"), ":" if len(self.base.learners) > 1 else "."
        return f"After {self.base.horizon}, over {seeds} at each value of {self.words}{ending}"

    def answers(self) -> list[tuple[str, str]]:
        """For each later learner and each question, at which values it or the first learner is ahead."""
        first, *others = (learner.label for learner in self.base.learners)
        answers = []
        for index, label in enumerate(others):
            words = {1: f"{label} is ahead", -1: f"{first} is ahead", 0: NO_DIFFERENCE}
            pair = f"{label} against {first}: " if len(others) > 1 else ""
            for question, (measure, *_) in QUESTIONS.items():
                where: dict[int, list[str]] = {}
                for stop in self.stops:
                    if measure in stop.outcomes:
                        where.setdefault(stop.outcomes[measure][index], []).append(f"{stop.value:g}")
                parts = [f"{words[outcome]} at {listed(values, 'and')}" for outcome, values in where.items()]
                if parts:
                    answers.append((question, pair + "; ".join(parts) + "."))
        return answers


def _difference(duel: Duel) -> Estimate:
    return Estimate(np.nan, np.nan) if duel.by_rank else duel.difference


def _parse(text: str) -> tuple[str, str, list[str]]:
    name, tile, rest = text.strip(), "", ""
    if name.lower().startswith("actions:") and len(name) > len("actions:"):
        name, tile, rest = "actions", name[8], name[9:]  # The tile may be any character, even "=".
    else:
        name, equals, rest = name.partition("=")
        rest = equals + rest
    knob = name.strip().lower()
    if knob not in KNOBS or rest[:1] not in ("", "="):
        raise InputError(
            f"{quoted(text)} is no sweep. Name {listed(KNOBS)}, with any values: alpha=0.05,0.1,0.2."
        )
    return knob, tile, rest[1:].split(",") if rest else []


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
