"""The exact value of a fixed policy, and of many runs' greedy policies at a time."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from tui_dq.solver.graphs import Floats, Mask, Matrix, closed_loops, reached_from, reaching
from tui_dq.solver.model import ROUNDING, Model, model_of, without_rounding
from tui_dq.solver.solution import PolicyValues
from tui_dq.support.process import silent_c_streams
from tui_dq.world.arrays import offsets, row_numbers
from tui_dq.world.mdp import MDP

UNDERFLOW = 1e-305  # Smaller numbers lose digits, and are slow.
MAX_SHORTFALL = 1e-3  # LU is trusted where the chance of stopping that it computes is this close to 1.
REFINEMENTS = 5
BIG_HUB = 2000  # A node with more links than this changes the ordering that LU uses.
MIN_PIVOT = 1e-200  # so that the greatest reward cannot overflow
LARGEST = 1e300  # Elimination cuts episodes short before their steps or their rewards add up to this.
BATCH_ENTRIES = 200_000  # Bounds memory, and keeps each call into SciPy short.


class Returns(NamedTuple):
    values: Floats
    sizes: Floats  # the values if every reward were positive, to which rounding is proportional
    too_slow: Mask  # Episodes from here were cut short, so these values, and any that use them, are wrong.


def evaluate(steps: Matrix, discounts: Floats, rewards: Floats, live: Mask) -> Returns:
    """Each node's expected return until it leaves the `live` nodes. At γ = 1 it must be sure to leave."""
    totals = np.zeros((3, len(live)))
    if rewards[live].any():
        stops = (1 - discounts + discounts * (steps @ ~live))[live]
        totals[:, live] = _solve_returns(_moves(steps, discounts, live), stops, rewards[live])
        totals[np.abs(totals) < UNDERFLOW] = 0
    values, sizes, cut_short = totals
    return Returns(values, sizes, cut_short > ROUNDING)


def _moves(steps: Matrix, discounts: Floats, live: Mask) -> Matrix:
    """The discounted chances of moving from each live node to each other one."""
    origins, number = row_numbers(steps.indptr), np.cumsum(live, dtype=np.int32) - 1
    kept = np.flatnonzero(live[origins] & live[steps.indices] & (origins != steps.indices))
    origins, count = origins[kept], number[-1] + 1
    first = np.searchsorted(number[origins], np.arange(count + 1)).astype(np.int32)
    chances = steps.data[kept] * discounts[origins]
    return csr_array((chances, number[steps.indices[kept]], first), shape=(count, count))


def _solve_returns(moves: Matrix, stops: Floats, rewards: Floats) -> Floats:
    """The rows of `Returns`, from the chances of moving to each node and of stopping."""
    try:
        with silent_c_streams():
            return _by_factoring(moves, stops, rewards)
    except (RuntimeError, SystemError) as error:
        # SuperLU reports some failed allocations in these words.
        if "alloc" in str(error).lower() or "gstrf was called with invalid" in str(error):
            raise MemoryError from error
        raise


def _by_factoring(moves: Matrix, stops: Floats, rewards: Floats) -> Floats:
    """Solve the Bellman equations by sparse LU, with iterative refinement."""
    # Pivoting on the diagonal keeps tiny values accurate; the margin keeps every pivot above zero.
    diagonal = (stops + moves.sum(axis=1)) * (1 + ROUNDING) + MIN_PIVOT
    system = (diags_array(diagonal, format="csr") - moves).tocsc()
    # Minimum degree halves the work on a grid, but takes quadratic time over a big hub.
    has_hub = max(np.diff(system.indptr).max(), np.diff(moves.indptr).max()) > BIG_HUB
    factors = splu(
        system,
        "COLAMD" if has_hub else "MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        relax=1,
        panel_size=1,
        options={"SymmetricMode": True},
    )
    del system
    values, sizes, stopped = factors.solve(np.array([rewards, np.abs(rewards), stops]).T).T
    origins = row_numbers(moves.indptr)
    for _ in range(REFINEMENTS):
        # Differences of values keep the small chances of stopping that the diagonal rounded away.
        rises = np.bincount(origins, moves.data * (values[moves.indices] - values[origins]), len(stops))
        correction = factors.solve(rewards + rises - stops * values)
        values += correction
        if np.all(np.abs(correction) <= 1e-9 * sizes + UNDERFLOW):
            break
    totals = np.array([values, sizes, np.zeros_like(values)])
    # Every node stops in the end. Where the factors say otherwise, episodes are too long for LU.
    uncertain = ~(np.abs(1 - stopped) < MAX_SHORTFALL)
    if uncertain.any():
        _, parts = connected_components(moves, connection="weak")
        slow = np.flatnonzero(np.isin(parts, parts[uncertain]))
        totals[:, slow] = _by_elimination(moves[slow][:, slow], stops[slow], rewards[slow])
    return totals


def _by_elimination(moves: Matrix, stops: Floats, rewards: Floats) -> Floats:
    """As `_by_factoring`, but slower, and subtracting no chances (Grassmann, Taksar and Heyman 1985)."""
    # A tiny chance of stopping at every step keeps each total finite.
    cut = np.maximum(np.abs(rewards), 1) / LARGEST
    terms = np.column_stack([rewards, np.abs(rewards), cut, stops + cut])
    totals = np.zeros((len(stops), 3))
    left = np.arange(len(stops))
    shuffle = np.random.default_rng(0)
    rounds = []
    while len(left):
        # Remove, all at once, the nodes that have fewer links than any of their neighbours.
        origins, targets = row_numbers(moves.indptr), moves.indices
        links = np.diff(moves.indptr) + np.bincount(targets, minlength=len(left)) + shuffle.random(len(left))
        stays = np.zeros(len(left), bool)
        stays[np.where(links[origins] > links[targets], origins, targets)] = True
        onward = moves[~stays][:, stays]
        leaving = terms[~stays, 3] + onward.sum(axis=1)
        onward.data /= np.repeat(leaving, np.diff(onward.indptr))
        earned = terms[~stays] / leaving[:, None]
        rounds.append((left[~stays], left[stays], onward, earned[:, :3]))
        staying = moves[stays]
        inward = staying[:, ~stays]
        moves = staying[:, stays] + inward @ onward
        moves.data[row_numbers(moves.indptr) == moves.indices] = 0
        moves.eliminate_zeros()
        terms, left = terms[stays] + inward @ earned, left[stays]
    for removed, rest, onward, earned in reversed(rounds):
        totals[removed] = earned + onward @ totals[rest]
    return totals.T


def loop_signs(steps: Matrix, rewards: Floats, loops: Mask, until_loops: Returns) -> Floats:
    """For one node of each closed loop, the sign of what a round trip pays, or NaN if its rewards cancel."""
    sizes = np.abs(rewards) + steps @ until_loops.sizes
    signs = np.sign(without_rounding(rewards + steps @ until_loops.values, sizes))
    return np.where(loops, np.where((signs == 0) & (sizes > 0), np.nan, signs), 0.0)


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
