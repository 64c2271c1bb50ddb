"""Modified policy iteration for large models, in an order that carries a change many steps in one sweep.

It only proposes a policy. `PolicyIteration` then values that policy exactly, and checks it.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse.csgraph import dijkstra

from tui_dq.solver.graphs import Floats, Indices, closed_loops
from tui_dq.solver.model import Model
from tui_dq.world.arrays import row_numbers

FEWEST_NODES = 20_000  # Fewer do not repay the setting up.
MOST_CHANCES = 10_000_000  # The blocks multiply `slips @ ways` out, at 12 bytes a chance.
# Nodes whose depths differ by a multiple of this are updated at once. A slip soon interrupts a longer
# run of steps, so more layers would only add calls into SciPy.
LAYERS = 16
MAX_ROUNDS = 64  # Each is one sweep that may switch actions, and several that only follow the policy.
POLICY_SWEEPS = 9  # They read only the actions taken, so they cost far less.
QUIET_ROUNDS = 3  # After this many without a switch, the policy is taken to have settled.

Margins = Callable[[Floats, Indices], Floats]  # (values, nodes) to the gain that a switch needs


def suits_ordered_sweeps(model: Model) -> bool:
    if model.nodes < FEWEST_NODES:
        return False
    return bool(np.diff(model.ways.indptr)[model.slips.indices].sum() <= MOST_CHANCES)


def sweep_in_order(
    model: Model, gamma: float, rewards: Floats, values: Floats, policy: Indices, margins: Margins
) -> bool:
    """Improve `values` and `policy` in place. Returns whether the policy stopped changing."""
    discounts, quiet = model.discounts(gamma), 0
    blocks = [_Block(model, nodes, discounts, rewards, policy) for nodes in _in_order(model, policy)]
    for _ in range(MAX_ROUNDS):
        switched = sum(block.improve(values, policy, margins) for block in blocks)
        quiet = 0 if switched else quiet + 1
        if quiet == QUIET_ROUNDS:
            return True
        for update in [block.policy_update() for block in blocks] * POLICY_SWEEPS:
            update(values)
    return False


def _in_order(model: Model, policy: Indices) -> list[Indices]:
    """Groups of nodes, each after the group that its likeliest steps lead to.

    A node's depth is the number of those steps to the ending or to a loop.
    """
    steps = model.steps_of(policy)
    likeliest = np.maximum.reduceat(steps.data, steps.indptr[:-1])
    steps.data[steps.data < likeliest[row_numbers(steps.indptr)]] = 0
    steps.eliminate_zeros()
    depths = dijkstra(steps.T, indices=np.flatnonzero(closed_loops(steps)), unweighted=True, min_only=True)
    # Within a group, the numbers of actions differ by less than a factor of 2.
    widths = np.ceil(np.log2(np.diff(model.first_entry)))
    keys = (depths % LAYERS * (widths.max() + 1) + widths).astype(np.int16)
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)


class _Block:
    """Nodes that are updated together. Entries are ordered by action and then node, for a quick max."""

    def __init__(
        self, model: Model, nodes: Indices, discounts: Floats, rewards: Floats, policy: Indices
    ) -> None:
        self.nodes, self.first_entry = nodes, model.first_entry[nodes]
        counts = model.first_entry[nodes + 1] - self.first_entry
        # A node with fewer actions than the others repeats its last.
        entries = (self.first_entry + np.minimum(np.arange(counts.max())[:, None], counts - 1)).ravel()
        self.steps, self.rewards = model.steps_of(entries), rewards[entries]
        self.steps.data *= np.repeat(discounts[model.node_of_entry[entries]], np.diff(self.steps.indptr))
        self.stops = policy[nodes] == model.stop
        actions = np.where(self.stops, 0, policy[nodes] - self.first_entry)
        self.taken = actions * len(nodes) + np.arange(len(nodes))  # the policy, as places in `entries`

    def improve(self, values: Floats, policy: Indices, margins: Margins) -> int:
        """Update the values, and switch to strictly better actions. Returns the number of switches."""
        q = self.steps @ values
        q += self.rewards
        held = q.take(self.taken)
        held[self.stops] = 0
        by_action = q.reshape(-1, len(self.nodes))
        best = by_action.max(axis=0)
        better = np.flatnonzero(best > held)
        better = better[best[better] > held[better] + margins(held[better], self.nodes[better])]
        if len(better):
            actions = by_action[:, better].argmax(axis=0)
            policy[self.nodes[better]] = self.first_entry[better] + actions
            self.taken[better], self.stops[better] = actions * len(self.nodes) + better, False
            held[better] = best[better]
        values[self.nodes] = held
        return len(better)

    def policy_update(self) -> Callable[[Floats], None]:
        """A function that updates these nodes' values by the actions that they take now."""
        taken, nodes = self.taken[~self.stops], self.nodes[~self.stops]
        steps, rewards = self.steps[taken], self.rewards[taken]

        def update(values: Floats) -> None:
            values[nodes] = steps @ values + rewards

        return update
