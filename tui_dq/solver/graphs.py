"""Searches of a graph, given as a square matrix of the chances of each step."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from tui_dq.world.arrays import row_numbers

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = "csr_array[np.float64]"


def reached_from(steps: Matrix, sources: Mask) -> Mask:
    """The sources, and every node that they lead to."""
    # The search takes one source, so an extra node leads to them all.
    root = len(sources)
    columns = np.concatenate([steps.indices, np.flatnonzero(sources)], dtype=np.int32)
    first = np.concatenate([steps.indptr, [len(columns)]], dtype=np.int32)
    rooted = csr_array((np.ones(len(columns)), columns, first), shape=(root + 1, root + 1))
    reached = np.zeros(root + 1, bool)
    reached[breadth_first_order(rooted, root, return_predecessors=False)] = True
    return reached[:root]


def reaching(steps: Matrix, targets: Mask) -> Mask:
    """The targets, and every node that leads to one."""
    return reached_from(steps.T.tocsr(), targets) if targets.any() else targets


def closed_loops(steps: Matrix) -> Mask:
    """The first node of each recurrent class: a strongly connected component that is never left."""
    _, parts = connected_components(steps, connection="strong")
    origins = parts[row_numbers(steps.indptr)]
    _, firsts = np.unique(parts, return_index=True)
    loops = np.zeros(len(parts), bool)
    loops[np.delete(firsts, origins[origins != parts[steps.indices]])] = True
    return loops
