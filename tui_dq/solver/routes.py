"""Graph searches over entries: shortest paths to some nodes, and sets that a policy can stay within."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from tui_dq.solver.graphs import Floats, Indices, Mask, Matrix, reaching
from tui_dq.solver.model import Model

MAX_COST = 1e9  # so that one more step still changes the length of the longest route


def head_for(model: Model, targets: Mask, costs: Floats, policy: Indices) -> Indices:
    """Change the policy, wherever it can be done, to get closer to the targets with some chance.

    An entry costs 1 or more, and is never taken if its cost is infinite.
    """
    allowed = np.isfinite(costs)
    costs = np.minimum(costs, MAX_COST)
    backwards = model.steps_by(allowed / costs).T.tocsr()
    backwards.data = 1 / np.clip(backwards.data, 1 / MAX_COST, 1)
    distances = dijkstra(backwards, indices=np.flatnonzero(targets), min_only=True)
    here = distances[model.node_of_entry]
    nearest = np.minimum.reduceat(distances[model.ways.indices], model.ways.indptr[:-1])
    progress = model.slips @ (nearest < distances[model.node_of_way])
    entries = np.flatnonzero(allowed & (progress > 0) & np.isfinite(here))
    lost = np.isinf(distances)
    ahead = model.mean_of_next(np.where(lost, 0, distances))[entries]
    ahead += model.mean_of_next(lost)[entries] * here[entries]
    chosen = model.best_entries(entries, -(costs[entries] + ahead))
    policy = policy.copy()
    policy[model.node_of_entry[chosen]] = chosen
    return policy


def nodes_with(model: Model, entries: Mask) -> Mask:
    """By node, whether it has any of these entries."""
    nodes: Mask = np.logical_or.reduceat(entries, model.first_entry[:-1])
    return nodes


def closed_subset(model: Model, allowed: Mask) -> Mask:
    """The allowed entries after which, whatever happens, one can keep to allowed entries for ever."""
    stuck = ~nodes_with(model, allowed)
    safe: Mask = model.mean_of_next(stuck) == 0
    allowed = allowed & safe
    newly_stuck = np.flatnonzero(~stuck & ~nodes_with(model, allowed)).tolist()
    if not newly_stuck:
        return allowed
    # One loss can cause the next all along a corridor, so from here they are followed one by one.
    first_way, ways = _rows_by_column(model.ways)
    first_entry, entries = _rows_by_column(model.slips)
    choices = np.add.reduceat(allowed, model.first_entry[:-1]).tolist()
    is_allowed, node_of_entry = allowed.data, model.node_of_entry.data
    for node in newly_stuck:
        for way in ways[first_way[node] : first_way[node + 1]]:
            for entry in entries[first_entry[way] : first_entry[way + 1]]:
                if is_allowed[entry]:
                    is_allowed[entry] = False
                    owner = node_of_entry[entry]
                    choices[owner] -= 1
                    if not choices[owner]:
                        newly_stuck.append(owner)
    return allowed


def sure_to_end(model: Model, allowed: Mask) -> Mask:
    """The allowed entries after which allowed entries can reach an ending with certainty."""
    while True:
        can_end = allowed & reaching(model.steps_by(allowed), model.only(model.end))[model.node_of_entry]
        if np.array_equal(can_end, allowed):
            return allowed
        allowed = closed_subset(model, can_end)


def _rows_by_column(matrix: Matrix) -> tuple[memoryview, memoryview]:
    pattern = csr_array((np.ones(matrix.nnz, bool), matrix.indices, matrix.indptr), matrix.shape).tocsc()
    return pattern.indptr.data, pattern.indices.data
