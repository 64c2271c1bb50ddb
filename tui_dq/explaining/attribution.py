"""The backward pass that splits a value's error into exact parts.

Given the choices that a run made, an update is linear. Start with weight 1 on a value and go backwards. An
update that wrote a value of weight w takes the share wα from it, and passes γwα on to the values that it
looked up. The step contributes its share of its luck, of its selection cost and of what its rule added.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_dq.learning.jit.kernels import FunctionKernel
from tui_dq.learning.log import LogRow, TransitionLog
from tui_dq.support.compilable import compilable, dtype_of
from tui_dq.world.dynamics import END
from tui_dq.world.level.reading import parse_level
from tui_dq.world.world import World

ROUNDING = 1e-12  # A part that is this small beside its terms is exactly 0.
NEGLIGIBLE = 1e-250  # Smaller weights would soon be subnormal numbers, which are slow.


class Weights(NamedTuple):
    """Each value's weight in the value asked about, by entry * tables + table.

    They apply to the values as they stood before the earliest step that the pass has reached.
    """

    total: NDArray[Any]
    heaviest: NDArray[Any]  # the weight that came by the heaviest single chain of updates
    source: NDArray[Any]  # the step that this chain came from, or 0 at the value that was asked about


class Contribution:
    """What one step adds to the error."""

    share: float
    luck: float
    selection: float
    rule: float
    chain_weight: float  # of the heaviest chain from this step to the value that was asked about
    next_link: int  # the later step in that chain, or 0


@compilable
def pass_back(
    log: TransitionLog,
    lookup_shares: NDArray[Any],
    first_step: int,
    gamma: float,
    tables: int,
    first_entry: NDArray[Any],
    true_q: NDArray[Any],
    true_values: NDArray[Any],
    weights: Weights,
    contributions: NDArray[Any],
) -> None:
    """Move the weights back through some steps, and fill in those steps' zeroed contributions."""
    for index in range(len(log) - 1, -1, -1):
        row, contribution = log[index], contributions[index]
        entry = first_entry[row["state"]] + row["action"]
        written = entry * tables + row["updated"]
        if weights.total[written] == 0:
            continue
        alpha = row["alpha"]
        share, chain_weight = weights.total[written] * alpha, weights.heaviest[written] * alpha
        contribution["share"], contribution["chain_weight"] = share, chain_weight
        contribution["next_link"] = weights.source[written]
        weights.total[written] = _flushed(weights.total[written] * (1 - alpha))
        weights.heaviest[written] = _flushed(weights.heaviest[written] * (1 - alpha))

        best = selected = 0.0
        if row["next"] != END:
            best = true_values[row["next"]]
            for offset in range(lookup_shares.shape[1]):
                part, looked_up = lookup_shares[index, offset], row["first_looked_up"] + offset
                if part != 0:
                    selected += part * true_q[looked_up // tables]
                    weights.total[looked_up] += _flushed(gamma * share * part)
                    if abs(gamma * chain_weight * part) > weights.heaviest[looked_up]:
                        weights.heaviest[looked_up] = abs(gamma * chain_weight * part)
                        weights.source[looked_up] = first_step + index
            contribution["selection"] = share * gamma * _difference(selected, best)
            contribution["rule"] = share * gamma * _difference(row["lookup"], row["tables_lookup"])
        luck = row["reward"] + gamma * best - true_q[entry]
        if abs(luck) > ROUNDING * (abs(row["reward"]) + abs(best)):
            contribution["luck"] = share * luck


@compilable
def _difference(first: float, second: float) -> float:
    """0 where two numbers differ only by rounding."""
    return first - second if abs(first - second) > ROUNDING * abs(first) else 0.0


@compilable
def _flushed(weight: float) -> float:
    return weight if abs(weight) > NEGLIGIBLE else 0.0


def _example_arguments() -> tuple[Any, ...]:
    """Arguments for `pass_back` that have the right types, to compile it with."""
    first_entry, floats = World(parse_level("map = 'SG'", "any.toml")).first_entry, np.zeros(0)
    log, contributions = np.zeros(0, dtype_of(LogRow)), np.zeros(0, dtype_of(Contribution))
    weights = Weights(floats, floats, np.zeros(0, np.int64))
    return log, np.zeros((0, 0)), 0, 1.0, 1, first_entry, floats, floats, weights, contributions


BACKWARD_PASS = FunctionKernel(pass_back, _example_arguments)
