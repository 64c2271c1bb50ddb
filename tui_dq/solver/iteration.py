"""Policy iteration. Sweeps of value iteration and a shortest-path trial policy keep its rounds few."""

import numpy as np

from tui_dq.solver.graphs import Floats, Indices, Mask, closed_loops, reached_from, reaching
from tui_dq.solver.model import ROUNDING, Model
from tui_dq.solver.policies import UNDERFLOW, Returns, evaluate, loop_signs
from tui_dq.solver.routes import head_for
from tui_dq.solver.sweeps import suits_ordered_sweeps, sweep_in_order

MAX_SWEEPS = 128  # between evaluations; together they cost about as much as one


class PayingLoop(Exception):
    """At γ = 1, a loop through these nodes has a positive mean reward."""

    def __init__(self, nodes: Mask) -> None:
        self.nodes = nodes


class PolicyIteration:
    """Improves a policy until it is optimal. At γ = 1 the first policy must be sure to end or stop."""

    def __init__(self, model: Model, gamma: float, rewards: Floats, policy: Indices) -> None:
        self.model, self.gamma, self.rewards, self.policy = model, gamma, rewards, policy
        self._discounts = model.discounts(gamma)
        self._entry_discounts = self._discounts[model.node_of_entry]
        self._ended = model.only(model.end)
        self._is_ordered = suits_ordered_sweeps(model)
        self.values, self.sizes, self.too_slow = self._evaluate(policy)
        self._improve()

    def q(self, values: Floats) -> Floats:
        """By entry, the one-step lookahead on these values of the nodes."""
        q = self.model.mean_of_next(values)
        q *= self._entry_discounts
        q += self.rewards
        return q

    def q_sizes(self) -> Floats:
        """By entry, what its value would be if every reward were positive. Rounding scales with this."""
        return np.abs(self.rewards) + self._entry_discounts * self.model.mean_of_next(self.sizes)

    def resume_with(self, entries: Indices) -> None:
        """Switch to entries that are known to be better, and go on improving."""
        before = self.policy.copy()
        self.policy[self.model.node_of_entry[entries]] = entries
        self._undo_endless(before)
        self.values, self.sizes, self.too_slow = self._evaluate(self.policy)
        self._improve()

    def _improve(self) -> None:
        # A policy that earns nothing gives the sweeps no order, so shortest paths come first.
        highest, settled = self.values, not self._is_ordered or bool(self.sizes.any())
        rounds, next_trial = 0, 0
        while True:
            before = self.policy.copy()
            if not settled and rounds >= next_trial and not self._try_shortest_paths():
                next_trial = 3 * rounds + 2
            settled = self._sweep()
            if np.array_equal(before, self.policy):
                return
            self._undo_endless(before)
            self.values, self.sizes, self.too_slow = self._evaluate(self.policy)
            # Rounding alone could swap equal actions for ever.
            if not np.any(self.values > highest + self._margins(self.values)):
                return
            highest = np.maximum(highest, self.values)
            rounds += 1

    def _margins(self, values: Floats, nodes: Indices | slice = slice(None)) -> Floats:
        return ROUNDING * np.maximum(self.sizes[nodes], np.abs(values)) + UNDERFLOW

    def _evaluate(self, policy: Indices) -> Returns:
        return evaluate(self.model.steps_of(policy), self._discounts, self.rewards[policy], ~self._ended)

    def _switch(self, policy: Indices, q: Floats) -> Indices:
        """Change `policy` to the best entry wherever that is strictly better. Returns the changed nodes."""
        held = q[policy]
        better = np.flatnonzero(q > (held + self._margins(held)).take(self.model.node_of_entry))
        chosen = self.model.best_entries(better, q[better]) if len(better) else better
        nodes = self.model.node_of_entry[chosen]
        policy[nodes] = chosen
        return nodes

    def _sweep(self) -> bool:
        """Improve the policy by value iteration. Returns whether it stopped changing."""
        values, quiet, patience = self.values, 0, 3 + self.model.nodes // 2000
        for sweep in range(MAX_SWEEPS):
            q = self.q(values)
            quiet = 0 if len(self._switch(self.policy, q)) else quiet + 1
            if quiet > min(sweep, patience):
                return True
            values = q[self.policy]
            if self._is_ordered:  # Setting these up is slow, so one plain sweep has shown the need.
                return sweep_in_order(
                    self.model, self.gamma, self.rewards, values, self.policy, self._margins
                )
        return False

    def _try_shortest_paths(self) -> bool:
        """Try shortest paths to the nodes that gain most by switching, and keep them where they are better.

        Returns whether this improved several times as many nodes as a plain switch would have.
        """
        q, trial = self.q(self.values), self.policy.copy()
        nodes = self._switch(trial, q)
        if not len(nodes):
            return False
        gains = np.zeros(self.model.nodes)
        gains[nodes] = q[trial[nodes]] - q[self.policy[nodes]]
        # A step costs the share of the gain that it loses, by delay and by being a worse action.
        delay = 1 - self.gamma + 1 / self.model.nodes
        losses = np.clip(self.values[self.model.node_of_entry] - q, 0, gains.max())
        costs, targets = 1 + losses / gains.max() / delay, gains > gains.max() / 2
        # Nodes that are already worth as much as a target keep their actions: its gain comes from them.
        ahead = self.values + self._margins(self.values) >= q[trial[targets]].min()
        costs[ahead[self.model.node_of_entry]] = np.inf
        trial = head_for(self.model, targets, costs, trial)
        endless = self._endless(trial)
        trial[endless] = self.policy[endless]
        values, sizes, too_slow = self._evaluate(trial)
        # Taking the better of two policies at each node is at least as good as either.
        better = values > self.values + ROUNDING * sizes + self._margins(self.values)
        changed = int(np.count_nonzero(better & (trial != self.policy)))
        self.policy[better] = trial[better]
        self.values, self.sizes = np.where(better, [values, sizes], [self.values, self.sizes])
        self.too_slow = np.where(better, too_slow, self.too_slow)
        return changed > 4 * len(nodes)

    def _endless(self, policy: Indices) -> Mask:
        """The nodes from which nothing bounds the policy's rewards: no discount, and no way to end."""
        if self.gamma < 1:
            return np.zeros(self.model.nodes, bool)
        return ~reaching(self.model.steps_of(policy), self._ended)

    def _undo_endless(self, before: Indices) -> None:
        """Raise PayingLoop if the new policy loops at a profit. Undo other loops, which rounding causes."""
        endless = self._endless(self.policy)
        if endless.any():
            steps, rewards = self.model.steps_of(self.policy), self.rewards[self.policy]
            loops = closed_loops(steps)
            paying = loop_signs(
                steps, rewards, loops, evaluate(steps, self._discounts, rewards, endless & ~loops)
            )
            if np.any(paying > 0):
                raise PayingLoop(reached_from(steps, paying > 0) & (rewards > 0))
            self.policy[endless] = before[endless]
