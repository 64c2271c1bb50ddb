"""The update rules. Each gets the tables' rows at the next cell and the coin, and says what to look up."""

from tui_dq.compilable import compilable
from tui_dq.learning.rows import Lookup, Tables
from tui_dq.learning.rule import rule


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
    """One table selects, and the lower of the two evaluates (Fujimoto et al. 2018)."""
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


RULES = {each.name: each for each in (q, double, inverse, clipped, weighted, maxmin, ensemble, averaged)}
for _built_in in RULES.values():
    compilable(_built_in.look_up)
