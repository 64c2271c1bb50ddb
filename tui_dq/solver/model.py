"""An MDP's chances and expected rewards, as sparse matrices.

The *nodes* are the states, then a hub for each group of destinations, then the ending. A hub or the
ending has one entry, which pays nothing and takes no time. Hubs keep many portals to many cells from
needing a chance for every pair.
"""

from copy import copy
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from tui_dq.solver.graphs import Floats, Indices, Mask, Matrix, reached_from
from tui_dq.world.arrays import offsets, row_numbers
from tui_dq.world.dynamics import (
    END,
    FIRST_GROUP,
    START_GROUP,
    Chances,
    Dynamics,
    member_chances,
    outcome_chances,
    way_chances,
    way_counts,
)
from tui_dq.world.mdp import MDP

ROUNDING = 1e-14  # the error in a sum, relative to the sum of its terms' absolute values


def without_rounding(sums: Floats, sizes: Floats) -> Floats:
    """Make exactly zero the sums whose terms cancel."""
    return np.where(np.abs(sums) <= ROUNDING * sizes, 0.0, sums)


class Model:
    """The chance that an entry leads to a node is `slips @ ways`, which is too big to multiply out."""

    def __init__(self, mdp: MDP) -> None:
        dynamics = mdp.dynamics
        group_sizes = np.diff(dynamics.first_member)
        self.states = mdp.states
        self.start = self.states + START_GROUP
        self.end = self.states + len(group_sizes)
        self.nodes = self.end + 1
        one_each = np.ones(self.nodes - self.states, np.int32)
        self.first_entry = offsets(np.concatenate([np.diff(mdp.first_entry), one_each]))
        self.node_of_entry = row_numbers(self.first_entry)
        self.entries = len(self.node_of_entry)
        self.stop = self.entries - 1  # The ending's entry. A policy may give it to any node.

        first_way = offsets(np.concatenate([way_counts(dynamics), one_each]))
        self.node_of_way = row_numbers(first_way)
        self.ways = self._way_matrix(dynamics)
        self.slips = self._slip_matrix(dynamics, first_way)

        sizes = _reward_sizes(mdp)
        means = without_rounding(mdp.reward_means, sizes)[dynamics.reward]
        self.rewards = without_rounding(self.mean_of_outcomes(means), self.mean_of_outcomes(np.abs(means)))

    def with_entries(self, sources: Indices) -> "Model":
        """A copy in which entry i has the rewards and transitions of entry `sources[i]`."""
        model = copy(self)
        model.slips, model.rewards = self.slips[sources], self.rewards[sources]
        model.all_steps = model.steps_by(np.ones(self.entries, bool))
        return model

    def only(self, node: int) -> Mask:
        """By node, whether it is this one."""
        mask: Mask = np.arange(self.nodes) == node
        return mask

    def discounts(self, gamma: float) -> Floats:
        """By node, γ for a state, and 1 for a hub or the ending."""
        return np.where(np.arange(self.nodes) < self.states, gamma, 1.0)

    def mean_of_next(self, by_node: Floats | Mask) -> Floats:
        """By entry, the expectation of `by_node` at the next node."""
        means: Floats = self.slips @ (self.ways @ by_node.astype(float, copy=False))
        return means

    def mean_of_outcomes(self, by_outcome: Floats | Mask) -> Floats:
        """By entry, the expectation of `by_outcome` over its outcomes."""
        terms = np.zeros(self.ways.nnz)
        np.multiply(self.ways.data[: len(by_outcome)], by_outcome, out=terms[: len(by_outcome)])
        return self.slips @ np.add.reduceat(terms, self.ways.indptr[:-1])

    def steps_of(self, policy: Indices) -> Matrix:
        """The chances from node to node when each takes the entry that `policy` gives it."""
        return self.slips[policy] @ self.ways

    def steps_by(self, weights: Floats | Mask) -> Matrix:
        """The chances from node to node, summed over each node's entries with these weights."""
        taken = np.flatnonzero(weights).astype(np.int32)
        first = np.searchsorted(taken, self.first_entry).astype(np.int32)
        choices = csr_array((weights[taken].astype(float), taken, first), shape=(self.nodes, self.entries))
        return choices @ self.slips @ self.ways

    def best_entries(self, entries: Indices, scores: Floats) -> Indices:
        """Of some entries in rising order, the first with the highest score at each of their nodes."""
        begins = np.diff(self.node_of_entry[entries], prepend=-1) > 0
        row = np.cumsum(begins) - 1
        best = np.flatnonzero(scores == np.maximum.reduceat(scores, np.flatnonzero(begins))[row])
        return entries[best[np.diff(row[best], prepend=-1) > 0]]

    @cached_property
    def all_steps(self) -> Matrix:
        return self.steps_by(np.ones(self.entries, bool))

    @cached_property
    def reachable(self) -> Mask:
        return reached_from(self.all_steps, self.only(self.start))

    def _way_matrix(self, dynamics: Dynamics) -> Matrix:
        """The chance that a way leads to each node. Its first items are the outcomes, in their order."""
        outcomes, sent = outcome_chances(dynamics), dynamics.destination
        nodes = np.select(
            [sent == END, sent <= FIRST_GROUP], [self.end, self.states + FIRST_GROUP - sent], sent
        )
        rows = [outcomes._replace(columns=nodes), member_chances(dynamics), _certain([self.end])]
        return _stacked(rows, self.nodes)

    def _slip_matrix(self, dynamics: Dynamics, first_way: Indices) -> Matrix:
        """The chance that an entry goes each way. A hub or the ending has one way."""
        slips = _stacked([way_chances(dynamics), _certain(first_way[self.states : -1])], int(first_way[-1]))
        slips.eliminate_zeros()
        return slips


def _certain(columns: ArrayLike) -> Chances:
    """A row for each column, that gives it a chance of 1."""
    each = np.asarray(columns, np.int32)
    return Chances(np.ones(len(each)), each, np.arange(len(each) + 1, dtype=np.int32))


def _stacked(parts: list[Chances], width: int) -> Matrix:
    """The rows of all the parts as one matrix, with their items in the same order."""
    chances = np.concatenate([part.chances for part in parts])
    columns = np.concatenate([part.columns for part in parts], dtype=np.int32)
    first = offsets(np.concatenate([np.diff(part.first) for part in parts]))
    return csr_array((chances, columns, first), shape=(len(first) - 1, width))


def _reward_sizes(mdp: MDP) -> Floats:
    """By reward, the mean of the absolute values that its mean is made from."""
    dynamics = mdp.dynamics
    (firsts, seconds), shares = np.abs(dynamics.slot_values.reshape(-1, 2).T), dynamics.slot_split / 2**32
    totals = np.add.reduceat(firsts * shares + seconds * (1 - shares), dynamics.first_slot[:-1])
    sizes: Floats = totals / np.diff(dynamics.first_slot)
    return sizes


_models: WeakKeyDictionary[MDP, Model] = WeakKeyDictionary()


def model_of(mdp: MDP) -> Model:
    """The MDP's model, built once and kept for as long as the MDP is."""
    if mdp not in _models:
        _models[mdp] = Model(mdp)
    return _models[mdp]
