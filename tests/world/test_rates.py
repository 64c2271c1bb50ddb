import pytest

from tui_dq import InputError
from tui_dq.world.level.rates import Rate, parse_rate


@pytest.mark.parametrize(
    ("written", "rate"),
    [(0.1, Rate(0.1)), ("1", Rate(1)), ("1/n", Rate(1, 1)), (" 1 / N ** .8", Rate(1, 0.8))],
)
def test_a_rate_is_read_and_prints_in_a_form_that_reads_back(written, rate):
    assert parse_rate("alpha", written) == parse_rate("alpha", str(rate)) == rate


@pytest.mark.parametrize("written", ["", "nan", "-0.1", 1.5, "2/n", "1/n^-1", "1/n^11"])
def test_a_bad_rate_is_refused_by_name(written):
    with pytest.raises(InputError, match="alpha is"):
        parse_rate("alpha", written)
