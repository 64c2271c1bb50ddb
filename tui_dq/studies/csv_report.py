"""A comparison or a sweep as tidy CSV."""

import csv
from collections.abc import Iterator
from typing import IO, Any

from tui_dq.comparing.parameter import SHARED
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.provenance import provenance
from tui_dq.comparing.records import run_columns, run_records
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.sweep import Sweep
from tui_dq.runs.spreadsheet import as_cell
from tui_dq.studies.sweep_report import sweep_rows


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


def write_csv(result: ComparisonResults | Sweep, file: IO[str]) -> None:
    """A row for each mean."""
    if isinstance(result, Sweep):
        _write(result.base, sweep_rows(result), file)
    else:
        _write(result.plan, _curve_rows(result), file)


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
