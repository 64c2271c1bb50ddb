"""The classic mistakes in writing a rule, each as a rule. Its docstring explains it to the user."""

from tui_dq.learning.rows import Lookup, Tables
from tui_dq.learning.rule import rule
from tui_dq.learning.rules import inverse
from tui_dq.learning.transition import Transition


@rule(tables=2)
def max_of_the_other(tables: Tables, coin: int) -> Lookup:
    """It looks up the other table's max. That table then selects and evaluates, so the bias is back."""
    other = tables[1 - coin]
    return Lookup(tables[coin], other, other.argmax(), other, other.max())


@rule(tables=2)
def own_max(tables: Tables, coin: int) -> Lookup:
    """Each table looks up its own max. That is two Q-learners, each with half the steps and all the bias."""
    mine = tables[coin]
    return Lookup(mine, mine, mine.argmax(), mine, mine.max())


# In these two, `evaluator` is the other of two tables, or the only one.


@rule(tables=2, at_least={"tables": 1})
def argmax_here(tables: Tables, coin: int, transition: Transition) -> Lookup:
    """It finds the best action of the cell that it leaves, and looks that up at the next cell."""
    selector, evaluator = transition.here[coin], tables[len(tables) - 1 - coin]
    best = selector.argmax()
    return Lookup(tables[coin], selector, best, evaluator, evaluator[best])


@rule(tables=2, at_least={"tables": 1})
def action_just_taken(tables: Tables, coin: int, transition: Transition) -> Lookup:
    """It looks up a, the action that led to the next cell, and not an action chosen there."""
    evaluator = tables[len(tables) - 1 - coin]
    return Lookup(tables[coin], tables[coin], transition.action, evaluator, evaluator[transition.action])


MISTAKES = {
    max_of_the_other: "max of the other table",
    inverse: "roles swapped",
    own_max: "its own max",
    argmax_here: "the argmax taken at the current cell",
    action_just_taken: "the action just taken, looked up at the next cell",
}
