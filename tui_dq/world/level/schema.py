"""What a level holds. docs/levels.md gives the meaning of every key."""

import math
import re
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct, field

from tui_dq.support.errors import InputError

MAX_POWER = 5
DECAY = re.compile(r"1\s*/\s*n(?:\s*(?:\^|\*\*)\s*(\d+(?:\.\d*)?|\.\d+))?", re.IGNORECASE)
WITHOUT_CARET = re.compile(r"1/n(\d*\.?\d+)", re.IGNORECASE)


class Rate(NamedTuple):
    """The rate `first / n^power`, which is constant at power 0."""

    first: float
    power: float = 0.0

    def __str__(self) -> str:
        if self.power == 0:
            return f"{self.first:.15g}"
        return "1/n" if self.power == 1 else f"1/n^{self.power:.15g}"


def parse_rate(name: str, value: float | str) -> Rate:
    """Read the setting `name`, which a file may give as a number and a command gives as text."""
    if decay := DECAY.fullmatch(str(value).strip()):
        power = float(decay[1] or 1)
        if power > MAX_POWER:
            raise InputError(f"{name} is {value}, but the power of n can be at most {MAX_POWER}.")
        return Rate(1.0, power)
    if power_alone := WITHOUT_CARET.fullmatch(str(value).strip()):
        raise InputError(
            f"{name} is {value!r}, with no caret (^) before the power. cmd.exe drops a caret "
            f'that is outside double quotes, so write "1/n^{power_alone[1]}" with the quotes.'
        )
    try:
        if 0 <= float(value) <= 1:
            return Rate(float(value))
    except ValueError:
        pass
    raise InputError(f"{name} is {value!r}. Write a number from 0 to 1, 1/n, or a power such as 1/n^0.8.")


MAX_SIDE = 512
MAX_ACTIONS = 256
MAX_ENTRIES = 4_000_000
MAX_DESTINATIONS = 256  # in one action's `to`
MAX_OWN_OUTCOMES = 4_000_000  # over the whole map, of the destinations of each cell's own actions
MAX_FILE_BYTES = 4 * 1024 * 1024
MAX_GUSTS = 100
MAX_CELL_GUSTS = 1_000_000  # over the whole map, of the wind strengths that each cell lists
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


class Action(Section, frozen=True):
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


class WorldSection(Section, frozen=True):
    moves: Annotated[tuple[Direction, ...], Meta(min_length=1)] = ("up", "right", "down", "left")
    slip: Chance = 0.0
    slip_to: Literal["sides", "stay", "any"] = "sides"
    step_reward: Reward = 0.0
    bump_reward: Reward | None = None
    max_steps: Count | None = None


class LearningSection(Section, frozen=True):
    gamma: Chance = 0.95
    alpha: Chance | Word = 0.1
    epsilon: Chance | Word = 0.1
    initial: Number = 0.0


CurveName = Literal[
    "start_value",
    "reward_per_step",
    "return_per_episode",
    "steps_per_episode",
    "wrong_first_action",
    "bias",
    "error",
]


class CompareSection(Section, frozen=True):
    """How long a comparison's runs are, and which curve comes first, unless told otherwise."""

    steps: Count | None = None
    episodes: Count | None = None
    chart: CurveName | None = None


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
