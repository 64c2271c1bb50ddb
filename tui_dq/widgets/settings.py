"""The form for a run's settings, and its fields, which the comparison's form also uses."""

from typing import cast

from tui_dq.learning.learner import parse_number
from tui_dq.learning.rules import RULES
from tui_dq.runs.batch import check_size
from tui_dq.runs.settings import LABELS_AND_HINTS, Experience, Settings
from tui_dq.widgets.forms import Field, Form, whole_number
from tui_dq.world.world import World


def settings_fields(world: World, settings: Settings) -> list[Field]:
    rules = f"Any of {', '.join(RULES)}, or a .py file. Options follow a colon: q:alpha=0.2."
    sharing = "Each learner acts for itself, or all learn from the first one's moves."
    fields = [Field("learners", "Learners", settings.learners, rules)]
    for name, (label, hint) in LABELS_AND_HINTS.items():
        value, default = getattr(settings, name), getattr(world.level.learning, name)
        fields.append(
            Field(name, label, "" if value is None else str(value), hint, f"{default} (the level's)")
        )
    fields.append(Field("experience", "Experience", settings.experience, sharing, choices=("own", "shared")))
    return [*fields, Field("seed", "Seed", str(settings.seed), "It decides every random draw.")]


def settings_from(world: World, texts: dict[str, str]) -> Settings:
    settings = Settings(
        learners=texts["learners"],
        experience=cast(Experience, texts["experience"]),
        seed=whole_number("seed", texts["seed"]),
        alpha=texts["alpha"] or None,
        epsilon=texts["epsilon"] or None,
        gamma=parse_number("gamma", texts["gamma"], 0, 1) if texts["gamma"] else None,
        initial=parse_number("initial", texts["initial"]) if texts["initial"] else None,
    )
    check_size(world, settings.learners_on(world))
    return settings


class SettingsForm(Form[Settings]):
    heading = "Options"
    keys = "↑↓ move · enter starts again with these · esc cancels"

    def __init__(self, world: World, settings: Settings) -> None:
        self._world = world
        super().__init__(settings_fields(world, settings))

    def answer(self, texts: dict[str, str]) -> Settings:
        return settings_from(self._world, texts)
