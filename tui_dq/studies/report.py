"""A comparison as JSON."""

from dataclasses import asdict
from typing import Any

import numpy as np

from tui_dq.comparing.measures import Measure, finite, measures_of, notable_runs
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.provenance import provenance
from tui_dq.comparing.results import ComparisonResults, Results
from tui_dq.comparing.statistics import Estimate
from tui_dq.text.titles import CURVE_TITLES
from tui_dq.text.verdict import verdicts


def heading(plan: Plan) -> dict[str, Any]:
    return provenance(plan) | {
        "level_text": plan.world.level.text if plan.world.has_map else None,
        "runs": plan.runs,
        "axis": plan.horizon.axis,
    }


def comparison_as_dict(comparison: ComparisonResults) -> dict[str, Any]:
    plan, judged = comparison.plan, verdicts(comparison)
    missing = [None] * len(plan.x)
    learners, finals = {}, {}
    for results in comparison.results:
        learners[results.learner.label] = {
            name: {
                part: getattr(results.curves[name], part).tolist() if name in results.curves else missing
                for part in ("mean", "se", "sd")
            }
            for name in CURVE_TITLES
        }
        finals[results.learner.label] = {
            **{measure.value: _final(comparison, results, measure) for measure in measures_of(comparison)},
            "policies_valued": len(results.final("never_ends")),
            "policies_never_ending": int(results.final("never_ends").sum()),
            **_bias_by_place(comparison, results),
        }
    differences = {
        verdict.challenger.learner.label: {
            measure.value: asdict(pair.difference) | {"by_rank": pair.by_rank, "winner": pair.winner}
            for measure, pair in verdict.paired.items()
        }
        for verdict in judged
    }
    return heading(plan) | {
        "x": plan.x.tolist(),
        "true_start_value": comparison.true_start_value,
        "learners": learners,
        "final": finals,
        "differences": differences,
        "verdict": [sentence for verdict in judged for sentence in verdict.sentences],
    }


def _final(comparison: ComparisonResults, results: Results, measure: Measure) -> dict[str, Any]:
    seeds = {
        word: comparison.plan.settings.seed + run
        for word, run in notable_runs(comparison, results, measure).items()
    }
    return asdict(Estimate.of(finite(measure.of(comparison, results)))) | {"seeds": seeds}


def _bias_by_place(comparison: ComparisonResults, results: Results) -> dict[str, Any]:
    """As a map, or as a list by state where the world has none."""
    world, solution = comparison.plan.world, comparison.solution
    key = "bias_by_cell" if world.has_map else "bias_by_state"
    if solution is None:
        return {key: None}
    by_state = np.where(solution.reachable, results.bias_by_state, np.nan)
    return {key: (world.on_map(by_state) if world.has_map else by_state).tolist()}
