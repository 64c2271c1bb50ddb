import math

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tui_dq.learning.algorithm import TABLE_SIZE, rate_at, rate_table
from tui_dq.world.level.rates import MAX_POWER, Rate

COUNTS = st.integers(1, 2 * TABLE_SIZE) | st.integers(1, 10**15)


def rate(power, n):
    return rate_at(rate_table(Rate(1.0, power)), power, n)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.sampled_from([0.5, 0.8, 1.0]) | st.floats(1e-6, MAX_POWER), st.lists(COUNTS, max_size=20))
@example(3.0, [])
@example(float(MAX_POWER), [])
def test_a_decaying_rate_is_one_over_a_power_of_n(power, counts):
    # The series is at its worst just past the table, and wherever all the low bits are set.
    for n in [*counts, TABLE_SIZE - 1, TABLE_SIZE, TABLE_SIZE + 31, 2**45 + 2**35 - 1, 10**15]:
        assert math.isclose(rate(power, n), n**-power, rel_tol=1e-13), n


def test_one_over_n_is_exact_within_the_table():
    assert [rate(1.0, n) for n in range(1, TABLE_SIZE, 97)] == [1 / n for n in range(1, TABLE_SIZE, 97)]


def test_a_constant_rate_ignores_n():
    assert {rate_at(rate_table(Rate(0.3)), 0.0, n) for n in (1, 2, TABLE_SIZE, 10**15)} == {0.3}
