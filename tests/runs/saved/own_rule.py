import math

import numpy as np

from tui_dq import Lookup, rule

SHARES = (np.array([0.25, 0.5]), 0.125)


def bonus(count):
    return SHARES[1] / math.sqrt(count + 1)


@rule(tables=2, title="With a bonus")
def with_bonus(tables, coin, transition, scale=1.0):
    mine, other = tables[coin], tables[1 - coin]
    best, both = mine.argmax(), mine.blend(other, SHARES[0][coin])
    return Lookup(mine, mine, best, both, both[best] + scale * bonus(transition.counts[coin][best]))
