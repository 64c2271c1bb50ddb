import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_dq.support.words import compact, factor, number, short_count, signed

# Rounding adds a digit just below each power of ten.
EDGES = [
    sign * mantissa * 10.0**exponent
    for sign in (1, -1)
    for mantissa in (1, 4.9, 5, 9.4, 9.5, 9.95, 9.995, 9.99999)
    for exponent in [*range(-12, 13), -100, 100]
]
VALUES = st.floats(-1e4, 1e4) | st.floats(-1e120, 1e120)


def check_compact(value, width):
    text = compact(value, width)
    assert len(text) <= width
    assert text.startswith("-") == (value < 0)
    if text.endswith(("tiny", "huge")):
        assert not 1e-9 <= abs(value) <= 1e9
    else:
        assert float(text.replace("k", "e3").replace("M", "e6")) == pytest.approx(value, rel=0.34, abs=0)


def check_number(value):
    text = number(value)
    assert re.fullmatch(r"-?\d+\.\d{2,}(e[-+]\d+)?", text)
    assert float(text) == pytest.approx(value, rel=0.05, abs=0)
    assert signed(value) == "+" * (value > 0) + text


def test_numbers_fit_and_never_round_to_zero_at_the_edges():
    for value in EDGES:
        check_number(value)
        for width in range(5, 10):
            check_compact(value, width)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(VALUES, st.integers(5, 9))
def test_any_number_fits_and_reads_back(value, width):
    check_compact(value, width)
    check_number(value)


def test_zero_has_no_sign():
    assert (number(-0.0), signed(-0.0), compact(-0.0, 5)) == ("0.00", "0.00", "0")


def test_a_count_takes_five_characters_at_most():
    assert max(len(short_count(round(count))) for count in EDGES if 0 < count <= 1e15) == 5
    assert [short_count(count) for count in (0, 9999, 12_345, 999_500)] == ["0", "9999", "12.3k", "1M"]


@pytest.mark.parametrize("value", [1e-9, 1 / 3, 0.95, 0.999999, 0.9999999])
def test_a_factor_between_zero_and_one_is_shown_as_neither(value):
    assert 0 < float(factor(value)) < 1
    assert float(factor(value)) == pytest.approx(value, rel=0.005)
