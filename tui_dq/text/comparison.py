"""A comparison's table of final results, and the line that says what made it."""

import numpy as np

from tui_dq import __version__
from tui_dq.comparing.measures import in_shown_order, measures_of
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.provenance import provenance
from tui_dq.comparing.results import SPREAD, ComparisonResults
from tui_dq.comparing.statistics import Estimate, finite
from tui_dq.formatting import number
from tui_dq.shell import command_line
from tui_dq.text.intervals import with_margin
from tui_dq.text.names import short_names

Table = list[list[str]]


def summary(comparison: ComparisonResults, with_spread: bool) -> Table:
    """A row for each final result, and for each learner a column, or with its spread two."""

    def row(title: str, by_learner: list[np.ndarray]) -> list[str]:
        cells = [title]
        for values in map(finite, by_learner):
            cells.append(with_margin(Estimate.of(values)) if len(values) else "endless")
            if with_spread:
                cells.append(" to ".join(map(number, np.percentile(values, SPREAD))) if len(values) else "")
        return cells

    def words(title: str, by_learner: list[str], spread: str = "") -> list[str]:
        return [title, *(cell for text in by_learner for cell in ([text, spread] if with_spread else [text]))]

    results, other = comparison.results, "episodes" if comparison.plan.horizon.axis == "step" else "steps"
    table = [words("Mean ± 95% interval", short_names(comparison.plan.learners), "middle 80% of runs")]
    table.append(row("Start value", [each.final("start_value") for each in results]))
    for measure in in_shown_order(measures_of(comparison)):
        values = [measure.judged(comparison, each) for each in results]
        title = measure.title_in(comparison.plan)
        table.append(row(title if np.isfinite(values).all() else f"{title}, if finite", values))
    endless = [each.final("never_ends") for each in results]
    table.append(
        words("Policies that may never end", [f"{int(each.sum()):,} of {len(each):,}" for each in endless])
    )
    table.append(row(other.capitalize(), [each.final(other) for each in results]))
    return table


def provenance_in_words(plan: Plan) -> str:
    facts = provenance(plan)
    flags = [word for name, value in facts["settings"].items() for word in (f"--{name}", str(value))]
    return f"tui-dq {__version__}, level {facts['level']}, {command_line(flags)} --seed {facts['seed']}"
