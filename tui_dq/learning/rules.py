"""The update rules. Each gets the tables' rows at the next cell and the coin, and says what to look up."""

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


RULES = {each.name: each for each in (q, double, inverse)}
