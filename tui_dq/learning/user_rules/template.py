from tui_dq import Lookup, Tables, rule


@rule(tables=2)
def my_rule(tables: Tables, coin: int) -> Lookup:
    """Double Q-learning. Change it, then run: tui-dq play noisy-3x3 --learners "q,mine.py" """
    # tables[0] and tables[1] are the rows of A and B at the next cell. The coin is 0 or 1.
    mine = tables[coin]  # This table learns.
    other = tables[1 - coin]

    best = mine.argmax()  # It selects an action, breaking any tie at random...
    value = other[best]  # ...and the other table says what that action is worth.

    # The learning table then moves towards reward + gamma * value.
    return Lookup(updated=mine, selector=mine, selected=best, evaluator=other, value=value)
