"""A sweep's verdict, which is a grid of values against measures, and its table of results."""

import numpy as np

from tui_dq.comparing.measures import MEASURES, Measure
from tui_dq.comparing.parameter import OPTION, value_text
from tui_dq.comparing.sweep import Sweep
from tui_dq.formatting import counted
from tui_dq.text.comparison import Table
from tui_dq.text.intervals import with_margin
from tui_dq.text.names import short_names
from tui_dq.text.scoreboard import Scoreboard, aligned, outcome_name, title_rows
from tui_dq.wording import listed

PARAMETER_NAMES = {"alpha": "α", "epsilon": "ε", "gamma": "γ", "noise": "reward noise", "beta": "β"}


def parameter_name(sweep: Sweep) -> str:
    return PARAMETER_NAMES.get(sweep.parameter, sweep.parameter.removeprefix(OPTION))


def measure_titles(sweep: Sweep) -> dict[Measure, str]:
    """The title of each measure that some point of the sweep has."""
    titles = {}
    for measure in MEASURES:
        points = [point for point in sweep.points if measure in point.judgement.standings]
        if points:
            is_partial = any(point.not_finite[measure] for point in points)
            titles[measure] = measure.title_in(sweep.base) + (", if finite" if is_partial else "")
    return titles


def sweep_headline(sweep: Sweep) -> str:
    seeds = counted(sweep.base.runs, "seed")
    return f"After {sweep.base.horizon}, over {seeds} at each value of {parameter_name(sweep)}."


def sweep_grid(sweep: Sweep, width: int = 80) -> Scoreboard:
    """A grid for each later learner, against the first."""
    names, tables = short_names(sweep.base.learners), []
    shown = {measure for point in sweep.points for measure in point.judgement.shown}
    # Return stands in for reward only at some values, so both may have a column.
    measures = sorted((each for each in MEASURES if each in shown), key=_place_in_grid)
    for later in range(1, len(names)):
        corner = names[later] if len(names) > 2 else "Ahead, by", parameter_name(sweep)
        table = title_rows(corner, [each.title_in(sweep.base) for each in measures])
        for point in sweep.points:
            standings = point.judgement.standings
            outcomes = [standings[each].outcome(later, 0) if each in standings else None for each in measures]
            table.append([value_text(point.value), *(outcome_name(each, names) for each in outcomes)])
        tables.append(aligned(table, width, names))
    keys = [f"Each grid sets one learner against {names[0]}."] if len(names) > 2 else []
    idle: dict[str, list[str]] = {}
    for index, name in enumerate(names):
        if values := [
            value_text(each.value) for each in sweep.points if not each.judgement.has_learned[index]
        ]:
            idle.setdefault(listed(values, "and"), []).append(name)
    for where, who in idle.items():
        keys.append(
            f"At {parameter_name(sweep)} = {where}, {listed(who, 'and')} hardly moved, and so won nothing."
        )
    return Scoreboard(tables, names, 2, " ".join(keys) if tables else "")


def _place_in_grid(measure: Measure) -> tuple[bool, bool]:
    return measure.is_error, measure.question != "Reward"


def sweep_verdict(sweep: Sweep) -> str:
    return f"{sweep_headline(sweep)}\n{sweep_grid(sweep)}".rstrip()


def sweep_summary(sweep: Sweep) -> Table:
    """A row for each value and learner."""
    titles = measure_titles(sweep)
    table = [[parameter_name(sweep), "learner", *titles.values()]]
    for point in sweep.points:
        standings = point.judgement.standings
        for index, name in enumerate(short_names(sweep.base.learners)):
            means = [standings[each].means[index] if each in standings else None for each in titles]
            cells = [with_margin(mean) if mean and np.isfinite(mean.mean) else "none" for mean in means]
            table.append([value_text(point.value), name, *cells])
    return table
