"""The exact values of learned policies, many runs at a time."""

import numpy as np
from scipy.sparse import csr_array

from tui_dq.mdp.mdp import MDP
from tui_dq.mdp.ragged import offsets
from tui_dq.solver.chain import evaluate, loop_signs
from tui_dq.solver.graphs import Floats, Mask, Matrix, closed_loops, reached_from, reaching
from tui_dq.solver.model import Model, model_of, without_rounding
from tui_dq.solver.solution import PolicyValues

BATCH_ENTRIES = 200_000  # Bounds memory, and keeps each call into SciPy short.


def greedy_policy_values(mdp: MDP, gamma: float, values: Floats) -> PolicyValues:
    model = model_of(mdp)
    result = PolicyValues(np.empty(len(values)), np.empty(len(values), bool))
    runs = max(1, BATCH_ENTRIES // model.entries)
    for first in range(0, len(values), runs):
        batch = slice(first, first + runs)
        result.start_value[batch], result.never_ends[batch] = _start_values(
            model, gamma, _choices(model, values[batch])
        )
    return result


def _choices(model: Model, values: Floats) -> Matrix:
    """The chance of each entry, with a row for each node of each run."""
    padded = np.zeros((len(values), model.entries))
    padded[:, : values.shape[1]] = values
    best = np.fmax.reduceat(padded, model.first_entry[:-1], axis=1)
    runs, entries = np.divmod(np.flatnonzero(~(padded < best[:, model.node_of_entry])), model.entries)
    ties = np.bincount(runs * model.nodes + model.node_of_entry[entries])
    return csr_array(
        (np.repeat(1 / ties, ties), entries.astype(np.int32), offsets(ties)), shape=(len(ties), model.entries)
    )


def _start_values(model: Model, gamma: float, choices: Matrix) -> tuple[Floats, Mask]:
    """By run, the value of its policy at the start, and whether the policy may never end."""
    # The runs lie side by side in one graph, of which only what the starts lead to is kept.
    steps = choices @ model.slips @ model.ways
    count = steps.shape[0]
    run_begins = np.arange(0, count, model.nodes, dtype=np.int32)
    columns = steps.indices + np.repeat(run_begins, np.diff(steps.indptr[:: model.nodes]))
    steps = csr_array((steps.data, columns, steps.indptr), shape=(count, count))
    kept = np.flatnonzero(reached_from(steps, np.tile(model.only(model.start), len(run_begins))))
    steps, choices = steps[kept][:, kept], choices[kept]
    runs, nodes = np.divmod(kept, model.nodes)

    def in_run(mask: Mask) -> Mask:
        return np.bincount(runs[mask], minlength=len(run_begins)) > 0

    rewards = without_rounding(np.asarray(choices @ model.rewards), choices @ np.abs(model.rewards))
    endless = ~reaching(steps, nodes == model.end)
    live = reaching(steps, rewards != 0)
    unbounded = gamma == 1 and np.any(endless & live)
    loops = closed_loops(steps) if unbounded else np.zeros_like(live)
    returns = evaluate(steps, model.discounts(gamma)[nodes], rewards, live & ~loops)
    start_values = without_rounding(returns.values, returns.sizes)[nodes == model.start]
    start_values[in_run(returns.too_slow)] = np.nan
    if unbounded:
        signs = loop_signs(steps, rewards, loops, returns)
        pays, costs = in_run(signs > 0), in_run(signs < 0)
        start_values = np.select(
            [pays & costs, pays, costs, in_run(np.isnan(signs))],
            [np.nan, np.inf, -np.inf, np.nan],
            start_values,
        )
    return start_values, in_run(endless)
