"""A comparison or a sweep as tidy CSV."""

import csv
from collections.abc import Iterator
from typing import IO, Any

from tui_dq.comparing.provenance import provenance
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
    """One row for each number, and on every row what made it."""
    if isinstance(result, Sweep):
        plan, rows = result.base, sweep_rows(result)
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
