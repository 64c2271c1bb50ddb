"""A sweep as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from tui_dq.comparing.statistics import Estimate
from tui_dq.comparing.sweep import Sweep, SweepPoint
from tui_dq.studies.report import heading
from tui_dq.text.sweep import sweep_sentences


def sweep_as_dict(sweep: Sweep) -> dict[str, Any]:
    rows = list(sweep_rows(sweep))
    return heading(sweep.base) | {
        "length": sweep.base.horizon.length,
        "sweep": sweep.parameter,
        "values": sweep.values,
        "rows": rows,
        "outcomes": [_outcome(point) for point in sweep.points],
        "verdict": sweep_sentences(sweep),
    }


def _outcome(point: SweepPoint) -> dict[str, Any]:
    judgement = point.judgement
    winners = {
        label: {measure.value: pair.winner for measure, pair in paired.items()}
        for label, paired in zip(judgement.labels[1:], judgement.against_first, strict=True)
    }
    has_learned = dict(zip(judgement.labels, judgement.has_learned, strict=True))
    return {"value": point.value, "winners": winners, "has_learned": has_learned}


def sweep_rows(sweep: Sweep) -> Iterator[dict[str, Any]]:
    nothing = Estimate(np.nan, np.nan)
    for point in sweep.points:
        for measure, means in point.means.items():
            differences = [nothing, *point.differences[measure]]
            for learner, mean, difference in zip(sweep.base.learners, means, differences, strict=True):
                yield {
                    "sweep": sweep.parameter,
                    "value": point.value,
                    "learner": learner.label,
                    "measure": measure.value,
                    **asdict(mean),
                    "difference": difference.mean,
                    "difference_margin": difference.margin,
                }
