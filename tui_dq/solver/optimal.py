"""Q*, its ties and a policy to show, or the reason why there is none."""

import numpy as np

from tui_dq.solver.chain import UNDERFLOW
from tui_dq.solver.graphs import Indices, Mask, closed_loops, reaching
from tui_dq.solver.iteration import PayingLoop, PolicyIteration
from tui_dq.solver.model import Model, model_of, without_rounding
from tui_dq.solver.routes import MOST_COST, head_for, lasting, nodes_with, sure_to_end
from tui_dq.solver.solution import NoFiniteAnswer, Solution
from tui_dq.world.world import World

TIE = 1e-12  # as a share of the sizes of the two values
PAYS = "a loop through {} pays for ever. Set γ below 1, or make the loop pay nothing."
COSTS = "{} is in a trap that costs for ever. Set γ below 1, or give it a way out."
UNSETTLED = "{} is in a loop whose rewards never settle on a total. Set γ below 1, or give it a way out."


def solve(world: World, gamma: float) -> Solution:
    model = model_of(world)
    free = lasting(model, model.rewards == 0)
    resting = nodes_with(model, free)
    try:
        if gamma == 1:
            _refuse_traps(world, model, ~reaching(model.all_steps, resting))
        best = PolicyIteration(model, gamma, model.rewards, _first_policy(model, resting))
    except PayingLoop as loop:
        raise _no_answer(world, PAYS, loop.nodes) from None
    q = without_rounding(best.q(best.values), best.q_sizes())[: world.entries]
    values = np.maximum.reduceat(q, world.first_entry[:-1])
    optimal = _ties(best)
    return Solution(
        gamma=gamma,
        q=q,
        values=values,
        optimal=optimal[: world.entries],
        policy=(_shown_policy(best, optimal, free) - model.first_entry[:-1])[: world.states].astype(np.intp),
        reachable=model.reachable[: world.states],
        start_value=float(values[world.starts].mean()),
    )


def _first_policy(model: Model, resting: Mask) -> Indices:
    """Stop where one can rest for ever at no cost, and from elsewhere head there."""
    policy = np.where(resting, model.stop, model.first_entry[:-1])
    losses = np.maximum(-model.rewards, 0)
    usual = np.median(losses[losses > 0]) if losses.any() else 1.0
    return head_for(model, resting, 1 + np.minimum(losses, usual * MOST_COST) / usual, policy)


def _ties(best: PolicyIteration) -> Mask:
    q, nodes = best.q(best.values), best.model.node_of_entry
    margins = TIE * best.q_sizes() + UNDERFLOW
    return q + margins >= np.maximum.reduceat(q - margins, best.model.first_entry[:-1])[nodes]


def _shown_policy(best: PolicyIteration, optimal: Mask, free: Mask) -> Indices:
    """Of the optimal entries, those that head for an ending, or failing that for the best cell."""
    model, policy = best.model, best.policy.copy()
    idle = np.flatnonzero(free & ((best.values <= 0) | (policy == model.stop))[model.node_of_entry])
    policy[model.node_of_entry[idle]] = idle
    if np.count_nonzero(optimal) == model.nodes:
        return np.flatnonzero(optimal)
    sure = sure_to_end(model, optimal)
    can_end = nodes_with(model, sure)
    costs = np.where(np.where(can_end[model.node_of_entry], sure, optimal), 1.0, np.inf)
    if best.gamma < 1 and not can_end.all():
        policy = head_for(model, best.values == best.values[: model.states].max(), costs, policy)
    # Where a far goal's value underflows, it ties with a near ending that pays nothing.
    ended = model.only(model.end)
    costs[(best.q_sizes() == 0) & (model.mean_of_next(ended) > 0)] *= model.nodes
    return head_for(model, ended, costs, policy)


def _refuse_traps(world: World, model: Model, trapped: Mask) -> None:
    """Say what goes wrong among nodes that can neither end nor rest, if there are any."""
    if not trapped.any():
        return
    inside = trapped[model.node_of_entry]
    # If one may stop anywhere, only a paying loop has no answer, and a loop that breaks even is optimal.
    best = PolicyIteration(model, 1.0, model.rewards * inside, np.full(model.nodes, model.stop))
    breaks_even = best.q(best.values) + TIE * best.q_sizes() >= best.values[model.node_of_entry]
    even = lasting(model, inside & breaks_even)
    if even.any():
        raise _no_answer(world, UNSETTLED, closed_loops(model.steps_by(even)) & nodes_with(model, even))
    raise _no_answer(world, COSTS, closed_loops(model.all_steps) & trapped)


def _no_answer(world: World, trouble: str, nodes: Mask) -> NoFiniteAnswer:
    reachable = nodes & model_of(world).reachable
    cell = world.cell(int(np.argmax(reachable if reachable.any() else nodes)))
    return NoFiniteAnswer(f"At γ = 1 there is no finite answer: {trouble.format(list(cell))}", cell)
