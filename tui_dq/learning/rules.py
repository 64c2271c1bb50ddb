"""The update rules. Each gets the tables' rows at the next state and the coin, and says what to look up.

To add one, write its function here and put it in `RULES`. `step.py` does the rest of the update.
"""

from tui_dq.learning.rows import Lookup, Tables
from tui_dq.learning.rule import rule
from tui_dq.learning.transition import Transition
from tui_dq.support.compilable import compilable


@rule(title="Q-learning", tables=1)
def q(tables: Tables, coin: int) -> Lookup:
    """One table both selects and evaluates (Watkins 1989)."""
    only = tables[0]
    return Lookup(updated=only, selector=only, selected=only.argmax(), evaluator=only, value=only.max())


@rule(title="Double Q-learning", tables=2)
def double(tables: Tables, coin: int) -> Lookup:
    """One table selects, and the other evaluates (van Hasselt 2010)."""
    mine, other = tables[coin], tables[1 - coin]
    best = mine.argmax()
    return Lookup(updated=mine, selector=mine, selected=best, evaluator=other, value=other[best])


@rule(title="Inverse Double Q", tables=2)
def inverse(tables: Tables, coin: int) -> Lookup:
    """The table that learns evaluates, and the other selects (as some articles print Double Q-learning)."""
    mine, other = tables[coin], tables[1 - coin]
    best = other.argmax()
    return Lookup(updated=mine, selector=other, selected=best, evaluator=mine, value=mine[best])


@rule(title="Clipped Double Q", tables=2)
def clipped(tables: Tables, coin: int) -> Lookup:
    """One table selects, and the lower of the two evaluates (adapted from Fujimoto et al. 2018).

    They train both critics on every step. Here the coin picks one table to learn, as in `double`.
    """
    mine, lowest = tables[coin], tables.minimum()
    best = mine.argmax()
    return Lookup(updated=mine, selector=mine, selected=best, evaluator=lowest, value=lowest[best])


@rule(title="Weighted Double Q", tables=2, at_least={"c": 0})
def weighted(tables: Tables, coin: int, c: float = 1.0) -> Lookup:
    """One table selects, and a blend of the two evaluates (Zhang et al. 2017)."""
    mine, other = tables[coin], tables[1 - coin]
    best = mine.argmax()
    gap = abs(other[best] - other[mine.argmin()])
    blend = mine.blend(other, gap / (c + gap) if gap > 0 else 0.0)
    return Lookup(updated=mine, selector=mine, selected=best, evaluator=blend, value=blend[best])


@rule(title="Maxmin Q-learning", tables=2, acts_on="minimum", at_least={"tables": 1})
def maxmin(tables: Tables, coin: int) -> Lookup:
    """The lowest of all the tables selects, evaluates and acts (Lan et al. 2020)."""
    lowest = tables.minimum()
    best = lowest.argmax()
    return Lookup(updated=tables[coin], selector=lowest, selected=best, evaluator=lowest, value=lowest[best])


@rule(title="Ensemble Q-learning", tables=5, at_least={"tables": 2})
def ensemble(tables: Tables, coin: int) -> Lookup:
    """One table selects, and the mean of all the others evaluates (Peer et al. 2021)."""
    mine, others = tables[coin], tables.mean_without(coin)
    best = mine.argmax()
    return Lookup(updated=mine, selector=mine, selected=best, evaluator=others, value=others[best])


@rule(title="Averaged tables", tables=2)
def averaged(tables: Tables, coin: int) -> Lookup:
    """The two tables' mean both selects and evaluates (Double Q-learning misread as a vote)."""
    mean = tables.mean()
    best = mean.argmax()
    return Lookup(updated=tables[coin], selector=mean, selected=best, evaluator=mean, value=mean[best])


@rule(title="Sarsa", tables=1)
def sarsa(tables: Tables, coin: int, transition: Transition) -> Lookup:
    """The table evaluates the action that the learner chooses next (Sutton and Barto, 6.4)."""
    only, taken = tables[0], transition.next_action
    return Lookup(updated=only, selector=only, selected=taken, evaluator=only, value=only[taken])


@rule(name="expected-sarsa", title="Expected Sarsa", tables=1)
def expected_sarsa(tables: Tables, coin: int, transition: Transition) -> Lookup:
    """The table evaluates every action, weighted by its chance of being taken (Sutton and Barto, 6.6)."""
    only = tables[0]
    policy = only.epsilon_greedy(transition.epsilon)
    return Lookup(
        updated=only, selector=only, selected=policy, evaluator=only, value=only.expectation(policy)
    )


@rule(name="double-sarsa", title="Double Sarsa", tables=2)
def double_sarsa(tables: Tables, coin: int, transition: Transition) -> Lookup:
    """The other table evaluates the action that the learner chooses next (Sutton and Barto, 6.7)."""
    mine, other, taken = tables[coin], tables[1 - coin], transition.next_action
    return Lookup(updated=mine, selector=tables.mean(), selected=taken, evaluator=other, value=other[taken])


@rule(name="double-expected-sarsa", title="Double Expected Sarsa", tables=2)
def double_expected_sarsa(tables: Tables, coin: int, transition: Transition) -> Lookup:
    """One table weights the actions, and the other evaluates them (Sutton and Barto, Exercise 6.13)."""
    mine, other = tables[coin], tables[1 - coin]
    policy = mine.epsilon_greedy(transition.epsilon)
    return Lookup(
        updated=mine, selector=mine, selected=policy, evaluator=other, value=other.expectation(policy)
    )


@rule(name="self-correcting", title="Self-correcting Q", tables=1, at_least={"beta": 0})
def self_correcting(tables: Tables, coin: int, transition: Transition, beta: float = 2.0) -> Lookup:
    """The table selects with each value's last change reversed, and evaluates (Zhu and Rigotti 2021).

    Taking P as each entry's value before its last update is our reading of the tabular form.
    """
    only, previous = tables[0], transition.previous[0]
    corrected = only - beta * (only - previous)
    best = corrected.argmax()
    return Lookup(updated=only, selector=corrected, selected=best, evaluator=only, value=only[best])


RULES = {
    each.name: each
    for each in (
        *(q, double, inverse, clipped, weighted, maxmin, ensemble, averaged),
        *(sarsa, expected_sarsa, double_sarsa, double_expected_sarsa, self_correcting),
    )
}
for _built_in in RULES.values():
    compilable(_built_in.look_up)
