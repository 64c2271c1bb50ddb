"""A world's chances and expected rewards, as sparse matrices.

The *nodes* are the states, then a hub for each group of destinations, then the ending. A hub or the
ending has one entry, which pays nothing and takes no time. Hubs keep many portals to many cells from
needing a chance for every pair.
"""

from copy import copy
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from tui_dq.mdp.dynamics import END, FIRST_GROUP, START_GROUP
from tui_dq.solver.graphs import Floats, Indices, Mask, Matrix, offsets, owners, reached_from
from tui_dq.world.world import World

ROUNDING = 1e-14  # of a sum, as a share of the sizes of its terms


def without_rounding(sums: Floats, sizes: Floats) -> Floats:
    """Make exactly zero the sums whose terms cancel."""
    return np.where(np.abs(sums) <= ROUNDING * sizes, 0.0, sums)


class Model:
    """The chance that an entry leads to a node is `slips @ ways`, which is too big to multiply out."""

    def __init__(self, world: World) -> None:
        dynamics = world.dynamics
        group_sizes = np.diff(dynamics.first_member)
        self.states = world.states
        self.start = self.states + START_GROUP
        self.end = self.states + len(group_sizes)
        self.nodes = self.end + 1
        one_each = np.ones(self.nodes - self.states, np.int32)
        self.first_entry = offsets(np.concatenate([np.diff(world.first_entry), one_each]))
        self.node_of_entry = owners(self.first_entry)
        self.entries = len(self.node_of_entry)
        self.stop = self.entries - 1  # The ending's entry. A policy may give it to any node.

        gusts = np.where(world.has_moves, dynamics.gusts, 1)
        ways_by_state = np.diff(dynamics.first_outcome) // gusts
        first_way = offsets(np.concatenate([ways_by_state, one_each]))
        self.node_of_way = owners(first_way)
        counts = np.concatenate([np.repeat(gusts, ways_by_state), group_sizes, [1]], dtype=np.int32)
        sent = dynamics.destination
        landed = np.select(
            [sent == END, sent <= FIRST_GROUP], [self.end, self.states + FIRST_GROUP - sent], sent
        )
        columns = np.concatenate([landed, dynamics.members, [self.end]], dtype=np.int32)
        # One item for each outcome, in the world's order.
        self.ways: Matrix = csr_array(
            (np.repeat(1 / counts, counts), columns, offsets(counts)), shape=(len(counts), self.nodes)
        )
        self.slips = self._slips(world, first_way)

        sizes = _reward_sizes(world)
        means = without_rounding(world.reward_means, sizes)[dynamics.reward]
        self.rewards = without_rounding(self.mean_of_outcomes(means), self.mean_of_outcomes(np.abs(means)))

    def with_entries(self, sources: Indices) -> "Model":
        """A copy in which each entry pays and leads as the entry that `sources` gives it."""
        model = copy(self)
        model.slips, model.rewards = self.slips[sources], self.rewards[sources]
        model.all_steps = model.steps_by(np.ones(self.entries, bool))
        return model

    def only(self, node: int) -> Mask:
        mask: Mask = np.arange(self.nodes) == node
        return mask

    def discounts(self, gamma: float) -> Floats:
        """By node."""
        return np.where(np.arange(self.nodes) < self.states, gamma, 1.0)

    def mean_of_next(self, by_node: Floats | Mask) -> Floats:
        """By entry, the mean of a number at the node that it leads to."""
        means: Floats = self.slips @ (self.ways @ by_node.astype(float, copy=False))
        return means

    def mean_of_outcomes(self, by_outcome: Floats | Mask) -> Floats:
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
        stretch = np.cumsum(begins) - 1
        best = np.flatnonzero(scores == np.maximum.reduceat(scores, np.flatnonzero(begins))[stretch])
        return entries[best[np.diff(stretch[best], prepend=-1) > 0]]

    @cached_property
    def all_steps(self) -> Matrix:
        return self.steps_by(np.ones(self.entries, bool))

    @cached_property
    def reachable(self) -> Mask:
        return reached_from(self.all_steps, self.only(self.start))

    def _slips(self, world: World, first_way: Indices) -> Matrix:
        """The chance that an entry goes each way."""
        own_way = np.arange(self.entries, dtype=np.int32) + (first_way - self.first_entry)[self.node_of_entry]
        slippery = np.flatnonzero(world.dynamics.slip)
        slip = world.dynamics.slip[slippery, None]
        slip_ways = world.dynamics.slip_ways.reshape(-1, world.dynamics.slip_choices)
        counts = np.ones(self.entries, np.int32)
        counts[self.first_entry[slippery, None] + np.arange(len(slip_ways))] += slip_ways.shape[1]
        first = offsets(counts)
        chances, columns = np.ones(first[-1]), np.repeat(own_way, counts)
        for move, ways in enumerate(slip_ways):
            own = first[self.first_entry[slippery, None] + move]
            others = own + 1 + np.arange(len(ways))
            chances[own], chances[others] = 1 - slip, slip / len(ways)
            columns[others] = first_way[slippery, None] + ways
        slips: Matrix = csr_array((chances, columns, first), shape=(self.entries, first_way[-1]))
        slips.eliminate_zeros()
        return slips


def _reward_sizes(world: World) -> Floats:
    """By reward, how big the terms of its mean are."""
    dynamics = world.dynamics
    (firsts, seconds), shares = np.abs(dynamics.slot_values.reshape(-1, 2).T), dynamics.slot_split / 2**32
    totals = np.add.reduceat(firsts * shares + seconds * (1 - shares), dynamics.first_slot[:-1])
    sizes: Floats = totals / np.diff(dynamics.first_slot)
    return sizes


_models: WeakKeyDictionary[World, Model] = WeakKeyDictionary()


def model_of(world: World) -> Model:
    """The world's model, built once and kept for as long as the world is."""
    if world not in _models:
        _models[world] = Model(world)
    return _models[world]
