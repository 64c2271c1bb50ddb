"""What tuning found, in words."""

from tui_dq.comparing.measures import Measure
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.tuning import Tuned, Tuning
from tui_dq.formatting import policy_value
from tui_dq.text.finding import SUBJECTS
from tui_dq.text.names import short_names
from tui_dq.text.scoreboard import typical_values

EDGE = "†"


def tuning_notes(plan: Plan, tuning: Tuning) -> list[str]:
    """A line for each measure, with every learner's result at its best step size."""
    names = short_names(plan.learners)
    shown = {
        measure: tuning[measure]
        for measure in SUBJECTS
        if measure in tuning
        and tuning[measure].alphas
        and not (measure is Measure.EARNED and Measure.RETURN in tuning)
    }
    notes = [f"Best α for {SUBJECTS[measure]}: {_results(tuned, names)}." for measure, tuned in shown.items()]
    if any(tuned.at_edge for tuned in shown.values()):
        notes.append(f"{EDGE} is at the edge of the step sizes tried, so one beyond it may do better.")
    return notes


def _results(tuned: Tuned, names: list[str]) -> str:
    """From the best, with "then" only between learners that are not tied."""
    values, _ = typical_values(list(tuned.values.values()))
    parts = {
        index: f"{names[index]} {policy_value(value)} at {alpha}{EDGE if index in tuned.at_edge else ''}"
        for (index, alpha), value in zip(tuned.alphas.items(), values, strict=True)
    }
    text = "; then ".join(", ".join(parts[index] for index in group) for group in tuned.ranking)
    return f"{text}; no clear winner" if len(parts) > 1 and not tuned.wins else text
