"""A sweep's verdict and its table of results."""

from collections.abc import Sequence

import numpy as np

from tui_dq.comparing.judgement import Judgement
from tui_dq.comparing.measures import Measure
from tui_dq.comparing.parameter import OPTION, value_text
from tui_dq.comparing.sweep import Sweep
from tui_dq.formatting import counted
from tui_dq.text.comparison import Table
from tui_dq.text.finding import HARM, nothing_learned
from tui_dq.text.intervals import with_margin
from tui_dq.text.names import short_names
from tui_dq.text.scoreboard import shown_measures
from tui_dq.text.titles import measure_title
from tui_dq.text.verdict import ON_POLICY, QUESTIONS
from tui_dq.wording import listed

PARAMETER_NAMES = {"alpha": "α", "epsilon": "ε", "gamma": "γ", "noise": "reward noise ×", "beta": "β"}
OPENINGS = {
    Measure.START_ERROR: "At the start, ",
    Measure.TABLE_ERROR: "Over the whole table, ",
    Measure.RETURN: "Per episode, ",
}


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


def sweep_answers(sweep: Sweep, names: Sequence[str]) -> list[tuple[str, str]]:
    """For each later learner and each question, at which values it or the first learner is ahead."""
    first, *others = names
    answers = []
    for later, name in enumerate(others, 1):
        pair = f"{name} against {first}: " if len(others) > 1 else ""
        for question, measures in QUESTIONS.items():
            sentences = [
                f"{OPENINGS.get(measure, '')}{outcomes}."
                for measure in measures
                if (outcomes := _outcomes(sweep, later, measure, names))
            ]
            if not all(measures[0].applies_to(sweep.base.learners[index]) for index in (0, later)):
                sentences = [f"{ON_POLICY}."]
            if sentences:
                answers.append((question, pair + " ".join(sentences)))
    return answers


def _outcomes(sweep: Sweep, later: int, measure: Measure, names: Sequence[str]) -> str:
    """Each outcome in this measure, with the values that have it."""
    where: dict[str, list[str]] = {}
    for point in sweep.points:
        if measure in shown_measures(point.judgement):
            outcome = _outcome(point.judgement, later, measure, names)
            where.setdefault(outcome, []).append(value_text(point.value))
    return "; ".join(f"{outcome} at {listed(values, 'and')}" for outcome, values in where.items())


def _outcome(judgement: Judgement, later: int, measure: Measure, names: Sequence[str]) -> str:
    standing = judgement.standings[measure]
    if (winner := standing.winner(0, later)) is not None:
        return f"{names[winner]} is ahead"
    if judgement.is_harmed(0, later, measure) or judgement.is_harmed(later, 0, measure):
        return HARM
    if not (judgement.has_learned[0] or judgement.has_learned[later]):
        return nothing_learned(judgement, [0, later], names)
    reason = standing.why_no_winner(0, later)
    if reason != "neither":
        return reason
    if {0, later} & set(standing.improved):
        return "the one ahead does not beat the untrained table"
    return "neither beats the untrained table"


def sweep_sentences(sweep: Sweep) -> list[str]:
    """For JSON and Python, where learners go by their labels."""
    answers = sweep_answers(sweep, [learner.label for learner in sweep.base.learners])
    return [sweep_headline(sweep), *(f"{question}: {text}" for question, text in answers)]


def sweep_summary(sweep: Sweep) -> Table:
    """A row for each value and learner."""
    titles = measure_titles(sweep)
    table = [[parameter_name(sweep), "learner", *titles.values()]]
    for point in sweep.points:
        for index, name in enumerate(short_names(sweep.base.learners)):
            means = [point.means[measure][index] if measure in point.means else None for measure in titles]
            cells = [with_margin(mean) if mean and np.isfinite(mean.mean) else "none" for mean in means]
            table.append([value_text(point.value), name, *cells])
    return table
