"""What a comparison was made from."""

from pathlib import Path
from typing import Any

from tui_dq import __version__
from tui_dq.comparing.plan import Plan
from tui_dq.level.rates import parse_rate


def input_files(plan: Plan) -> list[Path | None]:
    level_file = plan.world.level.path if plan.world.has_map else None
    return [level_file, *(file for learner in plan.learners for file in learner.files)]


def provenance(plan: Plan) -> dict[str, Any]:
    """The version, level, settings and seed that reproduce the results."""
    world, learning = plan.world, plan.settings.learning(plan.world)
    settings = {
        "learners": plan.settings.learners,
        "experience": plan.settings.experience,
        "gamma": learning.gamma,
        "alpha": str(parse_rate("alpha", learning.alpha)),
        "epsilon": str(parse_rate("epsilon", learning.epsilon)),
        "initial": learning.initial,
    }
    return {"version": __version__, "level": world.name, "settings": settings, "seed": plan.settings.seed}
