"""Writes a run's tables as CSV, and makes values safe for a spreadsheet."""

import csv
import math
import threading
from collections.abc import Callable
from itertools import repeat
from pathlib import Path

from tui_dq.runs.run import Run
from tui_dq.solver import Solution
from tui_dq.support.errors import InputError
from tui_dq.support.saving import replacing


def as_cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading quote, and NaN becomes an empty cell."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return "" if isinstance(value, float) and math.isnan(value) else value


def tables_writer(run: Run, solution: Solution | None = None) -> Callable[[Path, threading.Event], None]:
    """Copy the tables now, and return a function that writes them as CSV while the run goes on.

    If its event is set meanwhile, it writes nothing. `solution` gives Q* for a run that does not have it yet.
    """
    world, step, exact, learners = run.world, run.step, run.solution or solution, run.learners
    copies = [(run.tables(index).copy(), run.update_counts(index).copy()) for index in range(len(learners))]

    def write(path: Path, cancelled: threading.Event) -> None:
        with replacing(path) as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(
                ["step", "learner", "table", "row", "column", "action", "value", "updates", "true_q"]
            )
            for learner, (values, counts) in zip(learners, copies, strict=True):
                for table, name in enumerate(learner.table_names):
                    for state in range(world.states):
                        if cancelled.is_set():
                            raise InputError("The export was cancelled.")
                        row = world.row(state)
                        opening = step, as_cell(learner.label), name, *world.cell(state)
                        true_q = map(as_cell, exact.q[row].tolist()) if exact else repeat("")
                        columns = (
                            map(as_cell, world.action_names(state)),
                            values[row, table].tolist(),
                            counts[row, table].tolist(),
                            true_q,
                        )
                        writer.writerows(opening + fields for fields in zip(*columns, strict=False))

    return write
