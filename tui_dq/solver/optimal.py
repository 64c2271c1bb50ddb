"""Computes Q*, the optimal actions and a policy to show, or says why Q* is not finite at γ = 1."""

import numpy as np

from tui_dq.solver.graphs import Indices, Mask, closed_loops, reaching
from tui_dq.solver.iteration import PayingLoop, PolicyIteration
from tui_dq.solver.long_episodes import improve_long_episodes
from tui_dq.solver.model import Model, model_of, without_rounding
from tui_dq.solver.policies import UNDERFLOW
from tui_dq.solver.routes import MAX_COST, closed_subset, head_for, nodes_with, sure_to_end
from tui_dq.solver.solution import NoFiniteAnswer, Solution
from tui_dq.world.mdp import MDP

TIE = 1e-12  # as a share of the sizes of the two values
PAYS = "a loop through {} pays for ever. Set γ below 1, or make the loop pay nothing."
COSTS = "{} is in a trap that costs for ever. Set γ below 1, or give it a way out."
UNSETTLED = "{} is in a loop whose rewards never settle on a total. Set γ below 1, or give it a way out."
TOO_SLOW = (
    "the best policy from {} takes too many steps to end for its rewards to be added up. "
    "Set γ below 1, or make the ending easier to reach."
)


class _NoValue(Exception):
    """Some nodes have no finite value. If they are `avoidable`, a node that leads to them may have one."""

    def __init__(self, cause: str, nodes: Mask, avoidable: bool) -> None:
        self.cause, self.nodes, self.avoidable = cause, nodes, avoidable


def solve(mdp: MDP, gamma: float) -> Solution:
    """Solve the MDP. If unreachable entries have no finite value, leave them out and solve it again."""
    whole = model = model_of(mdp)
    finite: Mask = np.ones(whole.entries, bool)
    sources: Indices = np.arange(whole.entries)
    while True:
        # The entries from which a policy can earn exactly 0 at every step, for ever.
        zero_loops = closed_subset(model, model.rewards == 0)
        try:
            best, is_long = _optimum(model, gamma, nodes_with(model, zero_loops), whole.reachable)
            break
        except _NoValue as error:
            if (reached := error.nodes & whole.reachable).any():
                state = int(np.argmax(reached))
                message = f"At γ = 1 there is no finite answer: {error.cause.format(mdp.describe(state))}"
                raise NoFiniteAnswer(message, mdp.label(state)) from None
            lost = error.nodes if error.avoidable else reaching(whole.all_steps, error.nodes)
        finite = closed_subset(whole, finite & ~lost[whole.node_of_entry])
        sources = _substitutes(whole, finite)
        model = whole.with_entries(sources)
    q = np.where(finite, without_rounding(best.q(best.values), best.q_sizes()), np.nan)[: mdp.entries]
    values = np.fmax.reduceat(q, mdp.first_entry[:-1])
    optimal = _ties(best)
    # Over a long episode, actions that tie to within rounding can earn very different totals.
    shown = np.where(is_long, best.policy, _shown_policy(best, optimal, zero_loops))
    policy = (sources[shown] - whole.first_entry[:-1])[: mdp.states]
    return Solution(
        gamma=gamma,
        q=q,
        values=values,
        optimal=(optimal & finite)[: mdp.entries],
        policy=np.where(np.isnan(values), 0, policy).astype(np.intp),
        reachable=whole.reachable[: mdp.states],
        start_value=float(values[mdp.starts].mean()),
        world_digest=mdp.digest,
    )


def _optimum(model: Model, gamma: float, can_stop: Mask, reachable: Mask) -> tuple[PolicyIteration, Mask]:
    """An optimal policy, and the nodes from which its episodes are very long."""
    is_long = np.zeros(model.nodes, bool)
    try:
        if gamma == 1:
            _refuse_traps(model, ~reaching(model.all_steps, can_stop), reachable)
        best = PolicyIteration(model, gamma, model.rewards, _first_policy(model, can_stop))
        # Reachable nodes come first, since the others may lead to them.
        for among in (reachable, ~reachable) if gamma == 1 else ():
            found, uncertain = improve_long_episodes(best, among)
            for slow in (best.too_slow & among, uncertain):
                if slow.any():
                    raise _NoValue(TOO_SLOW, slow, avoidable=bool(np.all(best.values[slow] < 0)))
            is_long |= found
    except PayingLoop as loop:
        raise _NoValue(PAYS, loop.nodes, avoidable=False) from None
    return best, is_long


def _refuse_traps(model: Model, trapped: Mask, reachable: Mask) -> None:
    """Raise _NoValue, with its cause, if some nodes can reach neither an ending nor a loop of zeros."""
    if not trapped.any():
        return
    inside = trapped[model.node_of_entry]
    # If one may stop anywhere, only a paying loop has no answer, and a loop that breaks even is optimal.
    best = PolicyIteration(model, 1.0, model.rewards * inside, np.full(model.nodes, model.stop))
    if not (trapped & reachable).any():
        raise _NoValue(COSTS, trapped, avoidable=True)
    breaks_even = best.q(best.values) + TIE * best.q_sizes() >= best.values[model.node_of_entry]
    even = closed_subset(model, inside & breaks_even & reachable[model.node_of_entry])
    if even.any():
        raise _NoValue(
            UNSETTLED, closed_loops(model.steps_by(even)) & nodes_with(model, even), avoidable=True
        )
    raise _NoValue(COSTS, closed_loops(model.all_steps) & trapped, avoidable=True)


def _first_policy(model: Model, can_stop: Mask) -> Indices:
    """A policy that stops at nodes that can earn 0 for ever, and heads for them from the others."""
    policy = np.where(can_stop, model.stop, model.first_entry[:-1])
    losses = np.maximum(-model.rewards, 0)
    usual = np.median(losses[losses > 0]) if losses.any() else 1.0
    return head_for(model, can_stop, 1 + np.minimum(losses, usual * MAX_COST) / usual, policy)


def _substitutes(model: Model, kept: Mask) -> Indices:
    """By entry: itself if it is kept, or else a kept entry of its node, or else the one that stops."""
    entries = np.arange(model.entries)
    first_kept = np.minimum.reduceat(np.where(kept, entries, model.stop), model.first_entry[:-1])
    return np.where(kept, entries, first_kept[model.node_of_entry])


def _ties(best: PolicyIteration) -> Mask:
    """By entry, whether it is as good as the best at its node, to within rounding."""
    q, nodes = best.q(best.values), best.model.node_of_entry
    margins = TIE * best.q_sizes() + UNDERFLOW
    return q + margins >= np.maximum.reduceat(q - margins, best.model.first_entry[:-1])[nodes]


def _shown_policy(best: PolicyIteration, optimal: Mask, zero_loops: Mask) -> Indices:
    """Of the optimal entries, those that head for an ending, or failing that for the best state."""
    model, policy = best.model, best.policy.copy()
    idle = np.flatnonzero(zero_loops & ((best.values <= 0) | (policy == model.stop))[model.node_of_entry])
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
