"""The best chance of an ending within a step limit."""

import pytest

import tui_dq
from tui_dq.editor.review import advise
from tui_dq.solver import endings


def level(drawing, limit, more=""):
    return tui_dq.loads(f"map = '''\n{drawing}\n'''\n[world]\nmax_steps = {limit}\n{more}")


@pytest.mark.parametrize(
    ("name", "limit", "best"), [("frozen-lake", 100, 0.7442), ("frozen-lake-8x8", 200, 0.9132)]
)
def test_the_lakes(name, limit, best):
    low, high, _ = endings.chances_within(tui_dq.load(name), limit)["G"]
    assert low == high == pytest.approx(best, abs=5e-5)


@pytest.mark.parametrize(
    ("drawing", "limit", "more", "chance"),
    [
        ("S..G", 3, "", "100%"),
        ("S..GS", 2, "", "50%"),
        ("SP#aG#a.G", 2, "[tiles]\na = {}\nP = { to = 'a' }", "50%"),
        ("S.G", 3, "slip = 0.5\nslip_to = 'stay'", "50%"),
        ("SG", 10**15, "slip = 0.9999999\nslip_to = 'stay'", "100%"),
    ],
)
def test_chances_worked_by_hand(drawing, limit, more, chance):
    assert advise(level(drawing, limit, more), None).endings == f"Best chance of ending at G {chance}"


def test_a_chance_that_is_slow_to_compute_is_given_as_a_range(monkeypatch):
    monkeypatch.setattr(endings, "MAX_UPDATES", 10_000)
    world = level("SG", 2000, "slip = 0.999\nslip_to = 'stay'")  # The chance is 1 − 0.999²⁰⁰⁰, or 86%.
    assert "G between 50% and 100%" in advise(world, None).endings
