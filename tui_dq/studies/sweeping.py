"""Runs a sweep from Python."""

from collections.abc import Iterable

from tui_dq.comparing.plan import DEFAULT_RUNS, Horizon, Plan
from tui_dq.errors import InputError
from tui_dq.runs.loading import WorldOrLevel, load
from tui_dq.runs.settings import DEFAULTS, Settings, checked, whole_number
from tui_dq.studies.study import Study
from tui_dq.studies.sweep_result import SweepResult


def sweep(
    world: WorldOrLevel,
    name: str,
    values: Iterable[float | str] | None = None,
    settings: Settings = DEFAULTS,
    *,
    runs: int = DEFAULT_RUNS,
    steps: int | None = None,
    episodes: int | None = None,
    jobs: int | None = None,
) -> SweepResult:
    """Compare the learners at each value of a setting or option, or at its usual values."""
    if not isinstance(name, str) or not isinstance(values, Iterable | None):
        raise InputError('Write a sweep like tui_dq.sweep(world, "alpha", [0.1, "1/n"], settings=settings).')
    if values is not None:
        name += "=" + (values if isinstance(values, str) else ",".join(map(str, values)))
    world = load(world)
    plan = Plan(world, checked(settings), Horizon.of(world, steps, episodes), whole_number("runs", runs))
    study = Study(plan, name)
    study.run(jobs)
    assert study.sweep is not None
    return study.sweep
