"""A comparison or a sweep as JSON and as tidy CSV."""

import csv
from collections.abc import Iterator
from dataclasses import asdict
from typing import IO, Any

import numpy as np

from tui_dq.comparing.judgement import Standing
from tui_dq.comparing.measures import Measure, notable_runs, run_columns, run_records
from tui_dq.comparing.plan import Plan, provenance
from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.comparing.scoreboard import sweep_verdict
from tui_dq.comparing.statistics import Estimate
from tui_dq.comparing.sweep import SHARED, Sweep, SweepPoint
from tui_dq.comparing.tuning import Tuned, Tuning
from tui_dq.comparing.verdict import Verdict
from tui_dq.runs.curves import CURVE_TITLES
from tui_dq.runs.spreadsheet import as_cell


def comparison_as_dict(comparison: ComparisonResults, tuning: Tuning | None = None) -> dict[str, Any]:
    plan, verdict = comparison.plan, Verdict(comparison)
    judgement, labels = verdict.judgement, [learner.label for learner in plan.learners]
    missing = [None] * len(plan.x)
    learners, finals = {}, {}
    for index, results in enumerate(comparison.results):
        learners[results.learner.label] = {
            name: {
                part: getattr(results.curves[name], part).tolist() if name in results.curves else missing
                for part in ("mean", "se", "sd")
            }
            for name in CURVE_TITLES
        }
        finals[results.learner.label] = {
            **{
                measure.name: asdict(standing.means[index])
                | _seeds_and_baseline(comparison, results, measure)
                for measure, standing in judgement.standings.items()
            },
            "has_learned": judgement.has_learned[index],
            "policies_valued": len(results.final("never_ends")),
            "policies_never_ending": int(results.final("never_ends").sum()),
            **_bias_by_place(comparison, results),
        }
    differences = {
        labels[later]: {
            measure.name: _difference(standing, later, labels)
            for measure, standing in judgement.standings.items()
        }
        for later in range(1, len(labels))
    }
    report = _heading(plan) | {
        "x": plan.x.tolist(),
        "true_start_value": comparison.true_start_value,
        "learners": learners,
        "final": finals,
        "differences": differences,
        "ranking": [[labels[index] for index in group] for group in judgement.ranking],
        "verdict": verdict.sentences,
    }
    if tuning:
        report["tuned"] = {
            labels[later]: {each.name: _tuned(tuned, later, labels) for each, tuned in tuning.items()}
            for later in range(1, len(labels))
        }
    return report


def _heading(plan: Plan) -> dict[str, Any]:
    return provenance(plan) | {
        "level_text": plan.world.level.text if plan.world.has_map else None,
        "runs": plan.runs,
        "axis": plan.horizon.axis,
    }


def _difference(standing: Standing, later: int, labels: list[str]) -> dict[str, Any]:
    """A later learner against the first."""
    gap, winner = standing.gaps.get((later, 0)), standing.winner(later, 0)
    outcome = standing.outcome(later, 0)
    return {
        **asdict(gap.difference if gap else Estimate(np.nan, np.nan)),
        "by_rank": gap is not None and gap.by_rank,
        "winner": None if winner is None else labels[winner],
        "outcome": outcome if winner is None else "ahead",
    }


def _tuned(tuned: Tuned, later: int, labels: list[str]) -> dict[str, Any]:
    """The same, with each at its best step size."""
    pair = [index for index in (0, later) if index in tuned.alphas]
    return _difference(tuned.standing, later, labels) | {
        "alpha": {labels[index]: str(tuned.alphas[index]) for index in pair},
        "at_edge": [labels[index] for index in pair if index in tuned.at_edge],
        "final": {labels[index]: asdict(tuned.standing.means[index]) for index in pair},
    }


def _seeds_and_baseline(comparison: ComparisonResults, results: Results, measure: Measure) -> dict[str, Any]:
    runs = notable_runs(comparison, results, measure)
    return {
        "seeds": {word: comparison.plan.settings.seed + run for word, run in runs.items()},
        "untrained": measure.untrained(comparison, results.learner),
    }


def _bias_by_place(comparison: ComparisonResults, results: Results) -> dict[str, Any]:
    """As a map, or as a list by state where the world has none."""
    world, solution = comparison.plan.world, comparison.solution
    key = "bias_by_cell" if world.has_map else "bias_by_state"
    if solution is None:
        return {key: None}
    by_state = np.where(solution.reachable, results.bias_by_state, np.nan)
    return {key: (world.on_map(by_state) if world.has_map else by_state).tolist()}


def sweep_as_dict(sweep: Sweep) -> dict[str, Any]:
    rows, labels = list(sweep_rows(sweep)), [learner.label for learner in sweep.base.learners]
    return _heading(sweep.base) | {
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


def write_csv(result: ComparisonResults | Sweep, file: IO[str]) -> None:
    """A row for each mean."""
    if isinstance(result, Sweep):
        _write(result.base, sweep_rows(result), file)
    else:
        _write(result.plan, _curve_rows(result), file)


def _curve_rows(comparison: ComparisonResults) -> Iterator[dict[str, Any]]:
    for results in comparison.results:
        for name, curve in results.curves.items():
            columns = (
                each.tolist() for each in (comparison.plan.x, curve.mean, curve.se, curve.sd, curve.count)
            )
            for x, mean, se, sd, count in zip(*columns, strict=True):
                yield {
                    "learner": results.learner.label,
                    "curve": name,
                    "x": x,
                    "mean": mean,
                    "se": se,
                    "sd": sd,
                    "n": int(count),
                }


def write_runs_csv(result: ComparisonResults | Sweep, file: IO[str]) -> None:
    """A row for each run."""
    if isinstance(result, Sweep):
        _write(result.base, result.run_records(), file)
    else:
        _write(result.plan, run_records(result.plan, run_columns(result)), file)


def _write(plan: Plan, rows: Iterator[dict[str, Any]], file: IO[str]) -> None:
    """Each row is followed by what made it. A run's own seed stands in for the first seed."""
    facts = provenance(plan)
    facts |= facts.pop("settings") | {
        "runs": plan.runs,
        "axis": plan.horizon.axis,
        "length": plan.horizon.length,
    }
    writer = csv.writer(file, lineterminator="\n")
    for index, row in enumerate(rows):
        if index == 0:
            facts = {name: fact for name, fact in facts.items() if name not in row}
            writer.writerow([*row, *facts])
        if row.get("sweep") in SHARED:
            facts[row["sweep"]] = row["value"]
        writer.writerow(map(as_cell, [*row.values(), *facts.values()]))
