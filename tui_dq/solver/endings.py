"""How likely each kind of ending can be made."""

import numpy as np

from tui_dq.solver.graphs import owners
from tui_dq.solver.iteration import PolicyIteration
from tui_dq.solver.model import model_of
from tui_dq.world.dynamics import END
from tui_dq.world.world import World


def ending_chances(world: World) -> dict[str, float]:
    model, dynamics = model_of(world), world.dynamics
    endings = np.flatnonzero(dynamics.destination == END)
    states = owners(dynamics.first_outcome)[endings]
    # A cell's own actions all end in that cell, so one look serves them all.
    looks, look_of = np.unique(
        np.where(world.has_moves[states], endings, dynamics.first_outcome[states]), return_inverse=True
    )
    codes = np.full(len(dynamics.destination), -1, np.int32)
    cells = map(world.landing, looks.tolist())
    codes[endings] = np.array([ord(world.level.rows[row][column]) for row, column in cells])[look_of]

    chances = {}
    for character in sorted(set().union(*world.level.rows)):
        tile = world.level.tiles[character]
        if tile.end or any(action.to == "end" for action in tile.actions):
            rewards = model.mean_of_outcomes(codes == ord(character))
            best = PolicyIteration(model, 1.0, rewards, np.full(model.nodes, model.stop))
            chances[character] = min(float(best.values[model.start]), 1.0)
    return chances
