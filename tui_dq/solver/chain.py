"""The values of a fixed policy: one sparse linear system."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from tui_dq.mdp.ragged import row_numbers
from tui_dq.memory import silent_c_streams
from tui_dq.solver.graphs import Floats, Mask, Matrix
from tui_dq.solver.model import ROUNDING, without_rounding

UNDERFLOW = 1e-305  # Smaller numbers lose digits, and are slow.
MAX_SHORTFALL = 1e-3  # Each refinement multiplies the error by about the shortfall.
REFINEMENTS = 5
BIG_HUB = 2000  # links
MIN_PIVOT = 1e-200  # so that the greatest reward cannot overflow
LARGEST = 1e300  # Elimination cuts episodes short before their steps or their rewards add up to this.


class Returns(NamedTuple):
    values: Floats
    sizes: Floats  # the values if every reward were positive, to which rounding is proportional
    too_slow: Mask  # Episodes from here were cut short, so these values, and any that use them, are wrong.


def evaluate(steps: Matrix, discounts: Floats, rewards: Floats, live: Mask) -> Returns:
    """What each node earns until it leaves the `live` nodes. Where nothing discounts, it must do so."""
    totals = np.zeros((3, len(live)))
    if rewards[live].any():
        stops = (1 - discounts + discounts * (steps @ ~live))[live]
        totals[:, live] = _totals(_moves(steps, discounts, live), stops, rewards[live])
        totals[np.abs(totals) < UNDERFLOW] = 0
    values, sizes, cut_short = totals
    return Returns(values, sizes, cut_short > ROUNDING)


def loop_signs(steps: Matrix, rewards: Floats, loops: Mask, until_loops: Returns) -> Floats:
    """For one node of each closed loop, the sign of what a round trip pays, or NaN if its rewards cancel."""
    sizes = np.abs(rewards) + steps @ until_loops.sizes
    signs = np.sign(without_rounding(rewards + steps @ until_loops.values, sizes))
    return np.where(loops, np.where((signs == 0) & (sizes > 0), np.nan, signs), 0.0)


def _moves(steps: Matrix, discounts: Floats, live: Mask) -> Matrix:
    """The discounted chances of moving from each live node to each other one."""
    origins, number = row_numbers(steps.indptr), np.cumsum(live, dtype=np.int32) - 1
    kept = np.flatnonzero(live[origins] & live[steps.indices] & (origins != steps.indices))
    origins, count = origins[kept], number[-1] + 1
    first = np.searchsorted(number[origins], np.arange(count + 1)).astype(np.int32)
    chances = steps.data[kept] * discounts[origins]
    return csr_array((chances, number[steps.indices[kept]], first), shape=(count, count))


def _totals(moves: Matrix, stops: Floats, rewards: Floats) -> Floats:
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
    """The same, slowly, but with no subtraction of chances (Grassmann, Taksar and Heyman 1985)."""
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
