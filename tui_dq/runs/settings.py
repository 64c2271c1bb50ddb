"""A run's settings: its learners, its seed, and any of the level's values that it overrides."""

import os
from collections.abc import Sequence
from numbers import Real
from os import PathLike
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import force_setattr

from tui_dq.learning.learner import Learner, learner_error, parse_learners, parse_number
from tui_dq.learning.rule import Rule
from tui_dq.support.errors import InputError
from tui_dq.world.draws import MAX_SEED
from tui_dq.world.level.schema import LearningSection
from tui_dq.world.world import World

Experience = Literal["own", "shared"]

_RATE = "A number from 0 to 1, 1/n, or a power such as"
LABELS_AND_HINTS = {
    "alpha": ("α  step size", f"{_RATE} 1/n^0.8. n counts the updates of an entry."),
    "epsilon": ("ε  exploring", f"{_RATE} 1/n^0.5. n counts the visits to a cell."),
    "gamma": ("γ  discount", "A number from 0 to 1."),
    "initial": ("Initial value", "What every entry holds at step 0."),
}


def whole_number(name: str, value: float) -> int:
    """Check a count that a program gave. 1e6 and NumPy's integers are accepted too."""
    if not isinstance(value, Real) or value % 1 != 0:
        raise InputError(f"{name} is {value!r}. Write a whole number.")
    return int(value)


class Settings(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True, repr_omit_defaults=True):
    """Where `gamma`, `alpha`, `epsilon` or `initial` is None, the level's own value holds."""

    learners: str = "q,double"
    experience: Experience = "own"
    seed: int = 0
    gamma: float | None = None
    alpha: float | str | None = None
    epsilon: float | str | None = None
    initial: float | None = None
    rules: tuple[Any, ...] = ()  # made with @rule in this program, for `learners` to name

    def for_another_level(self) -> "Settings":
        """The same learners and seed, with α, ε and γ left to the level."""
        return Settings(learners=self.learners, experience=self.experience, seed=self.seed)

    def __post_init__(self) -> None:
        # NumPy's numbers would overflow in the draws, and could not be saved.
        for name in self.__struct_fields__:
            if isinstance(value := getattr(self, name), np.generic):
                force_setattr(self, name, value.item())
        rules = self.rules if isinstance(self.rules, list | tuple) else [self.rules]
        learners = self.learners if isinstance(self.learners, list | tuple) else [self.learners]
        if not all(isinstance(each, Rule) for each in rules):
            raise InputError("rules must hold functions that were made rules with @tui_dq.rule(...).")
        if not all(isinstance(each, str | PathLike | Rule) for each in learners):
            raise InputError(f'learners is {self.learners!r}. Write it like "q,double" or ["q", "double"].')
        for name, rate in (("alpha", self.alpha), ("epsilon", self.epsilon)):
            if not isinstance(rate, str | Real | None):
                raise InputError(f'{name} is {rate!r}. Write a number, "1/n" or "1/n^p".')
        labels = (each.name if isinstance(each, Rule) else os.fspath(each) for each in learners)
        listed_rules = (each for each in learners if isinstance(each, Rule))
        force_setattr(self, "learners", ",".join(labels))
        force_setattr(self, "rules", tuple(dict.fromkeys([*rules, *listed_rules])))
        force_setattr(self, "seed", whole_number("The seed", self.seed))

    def learning(self, world: World) -> LearningSection:
        """The level's γ, α, ε and initial value, overridden by any that are set here."""
        own = world.learning
        return LearningSection(
            gamma=own.gamma if self.gamma is None else parse_number("gamma", self.gamma, 0, 1),
            alpha=own.alpha if self.alpha is None else self.alpha,
            epsilon=own.epsilon if self.epsilon is None else self.epsilon,
            initial=own.initial if self.initial is None else parse_number("initial", self.initial),
        )

    def is_shared_by(self, learners: Sequence[Learner]) -> bool:
        """Whether the later learners learn from the first one's moves."""
        return self.experience == "shared" and len(learners) > 1

    def learners_on(self, world: World) -> list[Learner]:
        """The learners, with every setting checked. This runs their rule files, so call it once."""
        if not 0 <= self.seed <= MAX_SEED:
            raise InputError(f"The seed is {self.seed}. Write a whole number from 0 to {MAX_SEED}.")
        if self.experience not in ("own", "shared"):
            raise InputError(f"experience is {self.experience!r}. Write own or shared.")
        learners = parse_learners(self.learners, self.learning(world), self.rules)
        for follower in learners[1:] if self.experience == "shared" else ():
            _check_follower(follower)
        return learners


def _check_follower(learner: Learner) -> None:
    """Refuse a learner that could not learn from the first one's moves as its options say."""
    reason = "with shared experience only the first learner acts, so"
    if learner.uses("next_action"):
        raise learner_error(
            learner.label,
            f"{reason} this one has no next action of its own to look up. Put it first, or use "
            "--experience own.",
        )
    if "epsilon" in learner.own_options and not learner.uses("epsilon"):
        raise learner_error(
            learner.label, f"{reason} this epsilon would do nothing. Remove it, or put this learner first."
        )


DEFAULTS = Settings()


def checked(settings: object) -> Settings:
    if not isinstance(settings, Settings):
        raise InputError(
            f'The settings are {settings!r}. Write them like tui_dq.Settings(learners="q,double").'
        )
    return settings
