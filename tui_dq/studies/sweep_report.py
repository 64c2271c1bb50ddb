"""A sweep as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from tui_dq.comparing.sweep import Sweep, SweepPoint
from tui_dq.studies.report import heading
from tui_dq.text.sweep import sweep_verdict


def sweep_as_dict(sweep: Sweep) -> dict[str, Any]:
    rows, labels = list(sweep_rows(sweep)), [learner.label for learner in sweep.base.learners]
    return heading(sweep.base) | {
        "length": sweep.base.horizon.length,
        "sweep": sweep.parameter,
        "values": sweep.values,
        "rows": rows,
        "outcomes": [_outcome(point, labels) for point in sweep.points],
        "verdict": sweep_verdict(sweep).splitlines(),
    }


def _outcome(point: SweepPoint, labels: list[str]) -> dict[str, Any]:
    winners = {
        labels[later]: {
            measure.name: None if (winner := standing.winner(later, 0)) is None else labels[winner]
            for measure, standing in point.judgement.standings.items()
        }
        for later in range(1, len(labels))
    }
    has_learned = dict(zip(labels, point.judgement.has_learned, strict=True))
    return {"value": point.value, "winners": winners, "has_learned": has_learned}


def sweep_rows(sweep: Sweep) -> Iterator[dict[str, Any]]:
    for point in sweep.points:
        for measure, standing in point.judgement.standings.items():
            for index, learner in enumerate(sweep.base.learners):
                mean, difference = standing.means[index], point.difference(measure, index)
                yield {
                    "sweep": sweep.parameter,
                    "value": point.value,
                    "learner": learner.label,
                    "measure": measure.name,
                    **asdict(mean),
                    "difference": difference.mean,
                    "difference_margin": difference.margin,
                }
