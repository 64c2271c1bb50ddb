"""Every key of a level file, with its type, limits and default. docs/levels.md gives their meanings."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

MAX_SIDE = 512
MAX_ACTIONS = 256
MAX_ENTRIES = 4_000_000  # state–action pairs
MAX_DESTINATIONS = 256  # in one action's `to`
MAX_OWN_OUTCOMES = 4_000_000  # destinations of tiles' own actions, summed over the map's cells
MAX_FILE_BYTES = 4 * 1024 * 1024
MAX_GUSTS = 100  # in one tile's `wind_strength`
MAX_CELL_GUSTS = 1_000_000  # wind strengths, summed over the map's cells
MAX_MAGNITUDE = 1e100
MAX_COUNT = 10**15  # of steps or episodes
MAX_KEYS_AND_VALUES = 400_000
MAX_DEPTH = 10  # of keys within keys; a level needs 7
MAX_WORD = 500  # characters in a number, a rate or an action's name

Direction = Literal["up", "right", "down", "left", "up-right", "down-right", "down-left", "up-left", "stay"]
OFFSETS: dict[Direction, tuple[int, int]] = {
    "up": (-1, 0),
    "right": (0, 1),
    "down": (1, 0),
    "left": (0, -1),
    "up-right": (-1, 1),
    "down-right": (1, 1),
    "down-left": (1, -1),
    "up-left": (-1, -1),
    "stay": (0, 0),
}

OUTCOMES = ("end", "stay")  # what an action's `to` can be, besides a character

Number = Annotated[float, Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
Chance = Annotated[float, Meta(ge=0, le=1)]
Count = Annotated[int, Meta(ge=1, le=MAX_COUNT)]
Strength = Annotated[int, Meta(ge=0, le=MAX_SIDE)]
Magnitude = Annotated[float, Meta(ge=0, le=MAX_MAGNITUDE)]
Word = Annotated[str, Meta(max_length=MAX_WORD)]
CurveName = Literal[
    "start_value",
    "reward_per_step",
    "return_per_episode",
    "steps_per_episode",
    "wrong_first_action",
    "bias",
    "error",
]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """A TOML table in which an unknown key is an error."""


class RandomReward(Section, frozen=True):
    """Normal (`mean`, `sd`), uniform (`low`, `high`), or one of `values` (by `weights`, or evenly)."""

    mean: Number | None = None
    sd: Magnitude | None = None
    low: Number | None = None
    high: Number | None = None
    values: Annotated[tuple[Number, ...], Meta(min_length=1)] | None = None
    weights: Annotated[tuple[Magnitude, ...], Meta(min_length=1)] | None = None


Reward = Number | RandomReward


class WorldSection(Section, frozen=True):
    """[world]: the moves and rewards that hold wherever a tile does not set its own."""

    moves: Annotated[tuple[Direction, ...], Meta(min_length=1)] = ("up", "right", "down", "left")
    slip: Chance = 0.0
    slip_to: Literal["sides", "stay", "any"] = "sides"
    step_reward: Reward = 0.0
    bump_reward: Reward | None = None
    max_steps: Count | None = None


class LearningSection(Section, frozen=True):
    """[learning]: the learners' default settings."""

    gamma: Chance = 0.95
    alpha: Chance | Word = 0.1
    epsilon: Chance | Word = 0.1
    initial: Number = 0.0


class CompareSection(Section, frozen=True):
    """[compare]: the default length of a comparison's runs, and the curve that is shown first."""

    steps: Count | None = None
    episodes: Count | None = None
    chart: CurveName | None = None


class Action(Section, frozen=True):
    """An item of a tile's `actions`, which replace the moves there."""

    name: Word
    to: str | dict[str, Magnitude]  # one destination, or several by weight
    reward: Reward | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_ACTIONS)] = 1

    def __hash__(self) -> int:
        return hash((self.name, self.reward, self.count))  # `to` may be a dict, which has no hash.

    @property
    def weights(self) -> dict[str, float]:
        """The weight of each destination, as written."""
        return {self.to: 1.0} if isinstance(self.to, str) else self.to

    @property
    def chances(self) -> dict[str, float]:
        """The chance of each destination that has one."""
        total = math.fsum(self.weights.values())
        return {to: weight / total for to, weight in self.weights.items() if weight / total > 0}

    @property
    def can_end(self) -> bool:
        return "end" in self.chances

    @property
    def names(self) -> list[str]:
        return [self.name] if self.count == 1 else [f"{self.name} {n}" for n in range(1, self.count + 1)]


class Tile(Section, frozen=True):
    """An entry under [tiles]: what one character of the map means."""

    wall: bool = False
    start: bool = False
    end: bool = False
    reward: Reward | None = None
    to: str | None = None
    slip: Chance | None = None
    wind: Direction | None = None
    wind_strength: Strength | Annotated[tuple[Strength, ...], Meta(min_length=1, max_length=MAX_GUSTS)] = 1
    actions: Annotated[tuple[Action, ...], Meta(min_length=1, max_length=MAX_ACTIONS)] = ()

    @property
    def has_actions(self) -> bool:
        """Whether an agent can stand here."""
        return not (self.wall or self.end or self.to is not None)

    @property
    def chances_by_action(self) -> list[tuple[float, ...]]:
        """For each copy of each of its own actions, the chances of its destinations."""
        return [each for action in self.actions for each in [tuple(action.chances.values())] * action.count]

    @property
    def outcome_count(self) -> int:
        """How many destinations its own actions have in all."""
        return sum(action.count * len(action.chances) for action in self.actions)

    @property
    def has_weights(self) -> bool:
        """Whether any of its own actions has several destinations."""
        return any(len(action.chances) > 1 for action in self.actions)

    @property
    def gusts(self) -> tuple[int, ...]:
        """The equally likely numbers of cells that the wind pushes."""
        if self.wind is None:
            return (0,)
        return self.wind_strength if isinstance(self.wind_strength, tuple) else (self.wind_strength,)


BUILT_IN_TILES = {
    ".": Tile(),
    "#": Tile(wall=True),
    "S": Tile(start=True),
    "G": Tile(end=True, reward=1.0),
    "H": Tile(end=True, reward=-1.0),
}


class Document(Section, frozen=True):
    """A level file's top level, before its map and its tiles are read."""

    map: str
    name: str | None = None
    about: str = ""
    world: WorldSection = WorldSection()
    learning: LearningSection = LearningSection()
    compare: CompareSection = CompareSection()
    tiles: dict[str, Any] = field(default_factory=dict)


class Level(Struct, frozen=True):
    """A checked level. `tiles` includes the built-in ones, and `text` is what it was read from."""

    name: str
    about: str
    rows: tuple[str, ...]
    world: WorldSection
    learning: LearningSection
    compare: CompareSection
    tiles: dict[str, Tile]
    text: str
    file_name: str
    path: Path | None = None  # absolute, if it was read from a file; never saved or printed


def choices(reward: RandomReward) -> list[tuple[float, float]]:
    """Each of a reward's `values` that can be paid, with its weight."""
    values = reward.values or ()
    return [pair for pair in zip(values, reward.weights or [1.0] * len(values), strict=True) if pair[1] > 0]


def expected(reward: Reward) -> float:
    """The mean of a reward."""
    if not isinstance(reward, RandomReward):
        return reward
    if reward.mean is not None:
        return reward.mean
    if reward.low is not None and reward.high is not None:
        return (reward.low + reward.high) / 2
    weighted = choices(reward)
    return math.fsum(value * weight for value, weight in weighted) / math.fsum(pair[1] for pair in weighted)


def deviation(reward: Reward) -> float:
    """The standard deviation of a reward."""
    if not isinstance(reward, RandomReward):
        return 0.0
    if reward.sd is not None:
        return reward.sd
    if reward.low is not None and reward.high is not None:
        return (reward.high - reward.low) / math.sqrt(12)
    mean, weighted = expected(reward), choices(reward)
    total = math.fsum(weight for _, weight in weighted)
    return math.sqrt(math.fsum((value - mean) ** 2 * (weight / total) for value, weight in weighted))
