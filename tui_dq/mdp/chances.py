"""The exact chances of what `dynamics.sample_transition` samples, one function for each of its draws."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq.mdp.dynamics import WEIGHTED, Dynamics
from tui_dq.mdp.ragged import offsets, row_numbers


class Chances(NamedTuple):
    """A distribution in each row, in the order of SciPy's compressed sparse rows."""

    chances: NDArray[np.float64]
    columns: NDArray[np.int32]
    first: NDArray[np.int32]  # by row, and one past the last


def way_counts(mdp: Dynamics) -> NDArray[np.int32]:
    """By state, how many ways it has."""
    even = np.diff(mdp.first_outcome) // np.maximum(mdp.outcomes_per_way, 1)
    counts: NDArray[np.int32] = np.where(mdp.outcomes_per_way == WEIGHTED, np.diff(mdp.first_entry), even)
    return counts


def way_chances(mdp: Dynamics) -> Chances:
    """By entry, the chance that it goes each way. A way may be listed twice, or with a chance of 0."""
    first_way, states = offsets(way_counts(mdp)), row_numbers(mdp.first_entry)
    own_way = np.arange(len(states), dtype=np.int32) + (first_way - mdp.first_entry)[states]
    slippery = np.flatnonzero(mdp.slip)[:, None]
    slip, slip_ways = mdp.slip[slippery], mdp.slip_ways.reshape(-1, mdp.slip_choices)
    counts = np.ones(len(states), np.int32)
    counts[mdp.first_entry[slippery] + np.arange(len(slip_ways))] += mdp.slip_choices
    first = offsets(counts)
    chances, ways = np.ones(first[-1]), np.repeat(own_way, counts)
    for action, slips in enumerate(slip_ways):
        own = first[mdp.first_entry[slippery] + action]
        others = own + 1 + np.arange(mdp.slip_choices)
        chances[own], chances[others] = 1 - slip, slip / mdp.slip_choices
        ways[others] = first_way[slippery] + slips
    return Chances(chances, ways, first)


def outcome_chances(mdp: Dynamics) -> Chances:
    """By way, the chance of each of its outcomes, in their order. A column is the outcome's destination."""
    first_way = offsets(way_counts(mdp))
    states = row_numbers(first_way)
    counts = mdp.outcomes_per_way[states]
    weighted = np.flatnonzero(counts == WEIGHTED)
    choices = mdp.first_choice[states[weighted]] + weighted - first_way[states[weighted]]
    counts[weighted] = np.diff(mdp.first_outcome_slot)[choices]
    first, chances = offsets(counts), np.repeat(1 / counts, counts)

    first_item = offsets(counts[weighted])
    rows = row_numbers(first_item)
    within = np.arange(len(rows)) - first_item[rows]
    chances[first[weighted][rows] + within] = mdp.item_chance[mdp.first_outcome_slot[choices][rows] + within]
    return Chances(chances, mdp.destination, first)


def member_chances(mdp: Dynamics) -> Chances:
    """By group, the chance of each of its states."""
    sizes = np.diff(mdp.first_member)
    return Chances(np.repeat(1 / sizes, sizes), mdp.members, mdp.first_member)
