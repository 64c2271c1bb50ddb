"""A solution as `solve` prints it."""

from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len

from tui_dq.runs.numbers import factor, number
from tui_dq.solver import Solution
from tui_dq.world.world import NO_STATE, World


def as_dict(world: World, solution: Solution) -> dict[str, Any]:
    q, first = solution.q.tolist(), world.first_entry.tolist()
    cells = []
    for state, (value, best) in enumerate(
        zip(solution.values.tolist(), solution.policy.tolist(), strict=True)
    ):
        names = world.action_names(state)
        row = dict(zip(names, q[first[state] : first[state + 1]], strict=True))
        cells.append({"cell": world.cell(state), "value": value, "policy": names[best], "q": row})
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
    yield from _on_the_map(world, [number(value, 3) for value in solution.values.tolist()])
    yield "\nAn optimal policy"
    policy = solution.policy.tolist()
    yield from _on_the_map(world, [world.action_names(state)[best] for state, best in enumerate(policy)])


def _on_the_map(world: World, by_state: list[str]) -> Iterator[str]:
    """Lay texts out as the map, with the tile's character where there are no actions."""
    width = max(map(cell_len, by_state)) + 2
    for characters, states in zip(world.level.rows, world.state_grid.tolist(), strict=True):
        texts = (
            character if state == NO_STATE else by_state[state]
            for character, state in zip(characters, states, strict=True)
        )
        yield "".join(" " * (width - cell_len(text)) + text for text in texts)
