"""Each run's final results, under the names that the JSON gives them."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_dq.comparing.measures import MEASURES, RETURN, measures_of
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.results import ComparisonResults

Columns = dict[str, NDArray[Any]]  # A column is short where later runs have no value.


def run_columns(comparison: ComparisonResults) -> list[Columns]:
    """For each learner, an array of each result by run."""
    plan, measured = comparison.plan, measures_of(comparison)
    measures = list(MEASURES)
    # Whether return is judged may differ between a sweep's values, whose columns must be the same.
    if plan.horizon.axis == "step" and plan.world.has_endings:
        measured.append(RETURN)
    else:
        measures.remove(RETURN)
    return [
        {
            "start_value": results.final("start_value"),
            **{
                measure.name: measure.of(comparison, results) if measure in measured else np.zeros(0)
                for measure in measures
            },
            "policy_never_ending": results.final("never_ends"),
            "steps": results.final("steps").astype(np.int64),
            "episodes": results.final("episodes").astype(np.int64),
        }
        for results in comparison.results
    ]


def run_records(plan: Plan, by_learner: list[Columns]) -> Iterator[dict[str, Any]]:
    """A record for each learner and seed. What was not measured is None."""
    for learner, columns in zip(plan.learners, by_learner, strict=True):
        rows = zip_longest(*(column.tolist() for column in columns.values()))
        for seed, row in enumerate(rows, plan.settings.seed):
            yield {"learner": learner.label, "seed": seed, **dict(zip(columns, row, strict=True))}
