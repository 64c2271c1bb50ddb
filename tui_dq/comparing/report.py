"""A comparison or a sweep as data: a summary table, JSON and tidy CSV."""

import csv
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

import numpy as np

from tui_dq import __version__
from tui_dq.comparing.measures import Measure, finite, measures_of, notable_runs
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.results import CURVES, SPREAD, Comparison, Results
from tui_dq.comparing.statistics import Estimate
from tui_dq.comparing.sweep import Sweep
from tui_dq.comparing.verdict import verdicts, with_margin
from tui_dq.formatting import number
from tui_dq.level.rates import parse_rate
from tui_dq.runs.spreadsheet import as_cell
from tui_dq.shell import command_line

Table = list[list[str]]


def summary(comparison: Comparison, with_spread: bool) -> Table:
    """A row for each final result, and a column for each learner."""

    def row(title: str, by_learner: list[np.ndarray]) -> list[str]:
        cells = [title]
        for values in map(finite, by_learner):
            cell = with_margin(Estimate.of(values)) if len(values) else "endless"
            if with_spread and len(values):
                low, high = np.percentile(values, SPREAD)
                cell += f"  ({number(low)} to {number(high)})"
            cells.append(cell)
        return cells

    results, other = comparison.results, "episodes" if comparison.plan.horizon.axis == "step" else "steps"
    table = [["", *(each.learner.label + "  (middle 80% of runs)" * with_spread for each in results)]]
    table.append(row("Start value", [each.final("start_value") for each in results]))
    for measure in measures_of(comparison):
        values = [measure.of(comparison, each) for each in results]
        caveat = "" if np.isfinite(values).all() else ", if finite"
        table.append(row(measure.title(comparison) + caveat, values))
    endless = [each.final("never_ends") for each in results]
    table.append(
        ["Policies that may never end", *(f"{int(each.sum()):,} of {len(each):,}" for each in endless)]
    )
    table.append(row(other.capitalize(), [each.final(other) for each in results]))
    return table


def sweep_summary(sweep: Sweep) -> Table:
    """A row for each value and learner."""
    table = [[sweep.words, "learner", *sweep.titles.values()]]
    for stop in sweep.stops:
        for index, learner in enumerate(sweep.base.learners):
            means = [
                stop.means[measure][index] if measure in stop.means else None for measure in sweep.titles
            ]
            cells = [with_margin(mean) if mean and np.isfinite(mean.mean) else "none" for mean in means]
            table.append([f"{stop.value:g}", learner.label, *cells])
    return table


def seed_and_step(comparison: Comparison, results: Results, run: int) -> tuple[int, int]:
    """Where in the playground a run's result can be seen."""
    return comparison.plan.settings.seed + run, int(results.final("steps")[run])


def input_files(plan: Plan) -> list[Path | None]:
    level_file = plan.world.level.path if plan.world.has_map else None
    return [level_file, *(file for learner in plan.learners for file in learner.files)]


def provenance(plan: Plan) -> dict[str, Any]:
    """What it takes to get the same numbers again."""
    world, learning = plan.world, plan.settings.learning(plan.world)
    settings = {
        "learners": plan.settings.learners,
        "experience": plan.settings.experience,
        "gamma": learning.gamma,
        "alpha": str(parse_rate("alpha", learning.alpha)),
        "epsilon": str(parse_rate("epsilon", learning.epsilon)),
        "initial": learning.initial,
    }
    return {"version": __version__, "level": world.name, "settings": settings, "seed": plan.settings.seed}


def provenance_in_words(plan: Plan) -> str:
    facts = provenance(plan)
    flags = [word for name, value in facts["settings"].items() for word in (f"--{name}", str(value))]
    return f"tui-dq {__version__}, level {facts['level']}, {command_line(flags)} --seed {facts['seed']}"


def _heading(plan: Plan) -> dict[str, Any]:
    return provenance(plan) | {
        "level_text": plan.world.level.text if plan.world.has_map else None,
        "runs": plan.runs,
        "axis": plan.horizon.axis,
    }


def comparison_as_dict(comparison: Comparison) -> dict[str, Any]:
    plan, judged = comparison.plan, verdicts(comparison)
    missing = [None] * len(plan.x)
    learners, finals = {}, {}
    for results in comparison.results:
        learners[results.learner.label] = {
            name: {
                part: getattr(results.curves[name], part).tolist() if name in results.curves else missing
                for part in ("mean", "se", "sd")
            }
            for name in CURVES
        }
        finals[results.learner.label] = {
            **{measure.value: _final(comparison, results, measure) for measure in measures_of(comparison)},
            "policies_valued": len(results.final("never_ends")),
            "policies_never_ending": int(results.final("never_ends").sum()),
            **_bias_by_place(comparison, results),
        }
    differences = {
        verdict.challenger.learner.label: {
            measure.value: asdict(duel.difference) | {"by_rank": duel.by_rank, "winner": duel.winner}
            for measure, duel in verdict.duels.items()
        }
        for verdict in judged
    }
    return _heading(plan) | {
        "x": plan.x.tolist(),
        "true_start_value": comparison.true_start_value,
        "learners": learners,
        "final": finals,
        "differences": differences,
        "verdict": [sentence for verdict in judged for sentence in verdict.sentences],
    }


def _final(comparison: Comparison, results: Results, measure: Measure) -> dict[str, Any]:
    seeds = {
        word: comparison.plan.settings.seed + run
        for word, run in notable_runs(comparison, results, measure).items()
    }
    return asdict(Estimate.of(finite(measure.of(comparison, results)))) | {"seeds": seeds}


def _bias_by_place(comparison: Comparison, results: Results) -> dict[str, Any]:
    """As a map, or as a list by state where the world has none."""
    world, solution = comparison.plan.world, comparison.solution
    key = "bias_by_cell" if world.has_map else "bias_by_state"
    if solution is None:
        return {key: None}
    by_state = np.where(solution.reachable, results.bias_by_state, np.nan)
    return {key: (world.on_map(by_state) if world.has_map else by_state).tolist()}


def sweep_as_dict(sweep: Sweep) -> dict[str, Any]:
    sentences = [sweep.headline, *(f"{question}: {text}" for question, text in sweep.answers())]
    rows = list(_sweep_rows(sweep))
    return _heading(sweep.base) | {
        "length": sweep.base.horizon.length,
        "sweep": sweep.knob,
        "values": sweep.values,
        "rows": rows,
        "verdict": sentences,
    }


def _sweep_rows(sweep: Sweep) -> Iterator[dict[str, Any]]:
    nothing = Estimate(np.nan, np.nan)
    for stop in sweep.stops:
        for measure, means in stop.means.items():
            differences = [nothing, *stop.differences[measure]]
            for learner, mean, difference in zip(sweep.base.learners, means, differences, strict=True):
                yield {
                    "sweep": sweep.knob,
                    "value": stop.value,
                    "learner": learner.label,
                    "measure": measure.value,
                    **asdict(mean),
                    "difference": difference.mean,
                    "difference_margin": difference.margin,
                }


def _curve_rows(comparison: Comparison) -> Iterator[dict[str, Any]]:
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


def write_csv(result: Comparison | Sweep, file: IO[str]) -> None:
    """One row for each number, and on every row what made it."""
    if isinstance(result, Sweep):
        plan, rows = result.base, _sweep_rows(result)
    else:
        plan, rows = result.plan, _curve_rows(result)
    facts = provenance(plan)
    facts |= facts.pop("settings") | {
        "runs": plan.runs,
        "axis": plan.horizon.axis,
        "length": plan.horizon.length,
    }
    writer = csv.writer(file, lineterminator="\n")
    for index, row in enumerate(rows):
        if index == 0:
            writer.writerow([*row, *facts])
        if row.get("sweep") in facts:
            facts[row["sweep"]] = row["value"]
        writer.writerow(map(as_cell, [*row.values(), *facts.values()]))
