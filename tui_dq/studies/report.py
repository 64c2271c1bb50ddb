"""A comparison as JSON."""

from dataclasses import asdict
from typing import Any

import numpy as np

from tui_dq.comparing.judgement import Standing
from tui_dq.comparing.measures import Measure, notable_runs
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.provenance import provenance
from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.comparing.statistics import Estimate
from tui_dq.comparing.tuning import Tuned
from tui_dq.studies.comparison import Comparison
from tui_dq.text.titles import CURVE_TITLES
from tui_dq.text.verdict import Verdict


def heading(plan: Plan) -> dict[str, Any]:
    return provenance(plan) | {
        "level_text": plan.world.level.text if plan.world.has_map else None,
        "runs": plan.runs,
        "axis": plan.horizon.axis,
    }


def comparison_as_dict(comparison: Comparison) -> dict[str, Any]:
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
    report = heading(plan) | {
        "x": plan.x.tolist(),
        "true_start_value": comparison.true_start_value,
        "learners": learners,
        "final": finals,
        "differences": differences,
        "ranking": [[labels[index] for index in group] for group in judgement.ranking],
        "verdict": verdict.sentences,
    }
    if comparison.tuning:
        report["tuned"] = {
            labels[later]: {
                each.name: _tuned(tuned, later, labels) for each, tuned in comparison.tuning.items()
            }
            for later in range(1, len(labels))
        }
    return report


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
