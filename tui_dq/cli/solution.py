"""A solution as `solve` prints it."""

import math
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from tui_dq.solver import Solution
from tui_dq.support.words import factor, number
from tui_dq.world.world import NO_STATE, World

NO_VALUE = "none"


def as_dict(world: World, solution: Solution) -> dict[str, Any]:
    q, first = _numbers(solution.q), world.first_entry.tolist()
    cells = []
    for state, (value, best) in enumerate(
        zip(_numbers(solution.values), _policy(world, solution), strict=True)
    ):
        row = dict(zip(world.action_names(state), q[first[state] : first[state + 1]], strict=True))
        cells.append({"cell": world.cell(state), "value": value, "policy": best, "q": row})
    return {
        "level": world.level.name,
        "gamma": solution.gamma,
        "start_value": solution.start_value,
        "cells": cells,
    }


def in_words(world: World, solution: Solution) -> Iterator[str]:
    worth = number(solution.start_value, 5)
    yield f"{world.level.name}: at γ = {factor(solution.gamma)} the start is worth {worth}"
    yield "\nValues"
    values = _numbers(solution.values)
    yield from _on_the_map(world, [NO_VALUE if value is None else number(value, 3) for value in values])
    yield "\nAn optimal policy"
    yield from _on_the_map(world, [best or NO_VALUE for best in _policy(world, solution)])
    if None in values:
        yield f"\n{NO_VALUE}: the cell has no finite value, and no start leads to it."


def _numbers(values: NDArray[np.float64]) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.tolist()]


def _policy(world: World, solution: Solution) -> list[str | None]:
    """By state, the name of the best action, if the state has a value."""
    pairs = zip(solution.policy.tolist(), np.isnan(solution.values).tolist(), strict=True)
    return [None if is_nan else world.action_names(state)[best] for state, (best, is_nan) in enumerate(pairs)]


def _on_the_map(world: World, by_state: list[str]) -> Iterator[str]:
    """Lay texts out as the map, with the tile's character where there are no actions."""
    width = max(map(cell_len, set(by_state))) + 2
    padded = cache(lambda text: " " * (width - cell_len(text)) + text)  # Most texts recur.
    for characters, states in zip(world.level.rows, world.state_grid.tolist(), strict=True):
        texts = [
            character if state == NO_STATE else by_state[state]
            for character, state in zip(characters, states, strict=True)
        ]
        yield "".join(map(padded, texts))
