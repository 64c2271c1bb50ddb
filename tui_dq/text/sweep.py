"""A sweep's verdict and its table of results."""

import numpy as np

from tui_dq.comparing.measures import Measure
from tui_dq.comparing.parameter import OPTION, value_text
from tui_dq.comparing.sweep import Sweep
from tui_dq.formatting import counted
from tui_dq.text.comparison import Table
from tui_dq.text.intervals import with_margin
from tui_dq.text.titles import measure_title
from tui_dq.text.verdict import NO_DIFFERENCE, QUESTIONS
from tui_dq.wording import listed

PARAMETER_NAMES = {"alpha": "α", "epsilon": "ε", "gamma": "γ", "noise": "reward noise ×", "beta": "β"}


def parameter_name(sweep: Sweep) -> str:
    return PARAMETER_NAMES.get(sweep.parameter, sweep.parameter.removeprefix(OPTION))


def measure_titles(sweep: Sweep) -> dict[Measure, str]:
    """The title of each measure that some point of the sweep has."""
    return {
        measure: measure_title(
            measure, sweep.base, any(each.not_finite.get(measure) for each in sweep.points)
        )
        for point in sweep.points
        for measure in point.means
    }


def sweep_headline(sweep: Sweep) -> str:
    seeds, ending = counted(sweep.base.runs, "seed"), ":" if len(sweep.base.learners) > 1 else "."
    return f"After {sweep.base.horizon}, over {seeds} at each value of {parameter_name(sweep)}{ending}"


def sweep_answers(sweep: Sweep) -> list[tuple[str, str]]:
    """For each later learner and each question, at which values it or the first learner is ahead."""
    first, *others = (learner.label for learner in sweep.base.learners)
    answers = []
    for index, label in enumerate(others):
        words = {1: f"{label} is ahead", -1: f"{first} is ahead", 0: NO_DIFFERENCE}
        pair = f"{label} against {first}: " if len(others) > 1 else ""
        for question, (measure, *_) in QUESTIONS.items():
            where: dict[int, list[str]] = {}
            for point in sweep.points:
                if measure in point.outcomes:
                    where.setdefault(point.outcomes[measure][index], []).append(value_text(point.value))
            parts = [f"{words[outcome]} at {listed(values, 'and')}" for outcome, values in where.items()]
            if parts:
                answers.append((question, pair + "; ".join(parts) + "."))
    return answers


def sweep_sentences(sweep: Sweep) -> list[str]:
    return [sweep_headline(sweep), *(f"{question}: {text}" for question, text in sweep_answers(sweep))]


def sweep_summary(sweep: Sweep) -> Table:
    """A row for each value and learner."""
    titles = measure_titles(sweep)
    table = [[parameter_name(sweep), "learner", *titles.values()]]
    for point in sweep.points:
        for index, learner in enumerate(sweep.base.learners):
            means = [point.means[measure][index] if measure in point.means else None for measure in titles]
            cells = [with_margin(mean) if mean and np.isfinite(mean.mean) else "none" for mean in means]
            table.append([value_text(point.value), learner.label, *cells])
    return table
