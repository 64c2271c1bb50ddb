"""The settings of a run."""

from typing import cast

from tui_dq.app.dialogs.form import Field, Form, whole_number
from tui_dq.learning.learner import parse_number
from tui_dq.learning.rules import RULES
from tui_dq.runs.settings import Experience, Settings
from tui_dq.runs.team import check_size
from tui_dq.world.world import World

LEARNING = {
    "alpha": (
        "α  step size",
        "A number from 0 to 1, 1/n, or a power such as 1/n^0.8. n counts the updates of an entry.",
    ),
    "epsilon": (
        "ε  exploring",
        "A number from 0 to 1, 1/n, or a power such as 1/n^0.5. n counts the visits to a cell.",
    ),
    "gamma": ("γ  discount", "A number from 0 to 1."),
    "initial": ("First value", "What every entry holds at step 0."),
}


class SettingsForm(Form[Settings]):
    heading = "Options"
    keys = "↑↓ move · enter starts again with these · esc cancels"

    def __init__(self, world: World, settings: Settings) -> None:
        self._world = world
        rules = f"Any of {', '.join(RULES)}. Options follow a colon: q:alpha=0.2, double:coin=alternate."
        sharing = "own: each learner acts for itself. shared: the first acts, and all learn from its moves."
        fields = [Field("learners", "Learners", settings.learners, rules)]
        for name, (label, hint) in LEARNING.items():
            value, default = getattr(settings, name), getattr(world.level.learning, name)
            fields.append(
                Field(name, label, "" if value is None else str(value), hint, f"{default} (the level's)")
            )
        fields.append(Field("experience", "Experience", settings.experience, sharing))
        fields.append(Field("seed", "Seed", str(settings.seed), "It decides every random draw."))
        super().__init__(fields)

    def answer(self, texts: dict[str, str]) -> Settings:
        settings = Settings(
            learners=texts["learners"],
            experience=cast(Experience, texts["experience"].lower()),
            seed=whole_number("seed", texts["seed"]),
            alpha=texts["alpha"] or None,
            epsilon=texts["epsilon"] or None,
            gamma=parse_number("gamma", texts["gamma"], 0, 1) if texts["gamma"] else None,
            initial=parse_number("initial", texts["initial"]) if texts["initial"] else None,
        )
        check_size(self._world, settings.learners_on(self._world.level))
        return settings
