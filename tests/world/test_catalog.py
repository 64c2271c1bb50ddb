from pathlib import Path

import pytest

import tui_dq
from tui_dq.world.level.catalog import TEACHING_ORDER, bundled_levels, find_level
from tui_dq.world.level.schema import expected


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_bundled_levels_come_in_teaching_order():
    assert tuple(bundled_levels()) == TEACHING_ORDER
    assert TEACHING_ORDER[0] == "noisy-3x3"


@pytest.mark.parametrize("name", TEACHING_ORDER)
def test_a_bundled_level_has_its_name_a_credit_and_a_line_on_what_to_watch(name):
    level = tui_dq.load(name).level
    assert (level.name, level.text[:2]) == (name, "# ")
    assert level.about.endswith(".") and len(level.about) <= 150
    assert len(tui_dq.World(level).starts) >= 1


def test_each_of_170_roulette_bets_loses_the_house_edge():
    *bets, leave = tui_dq.load("roulette").level.tiles["S"].actions
    assert (sum(bet.count for bet in bets), leave.reward, leave.to) == (170, 0, "end")
    assert [expected(bet.reward) for bet in bets] == pytest.approx([-2 / 38] * len(bets))


def test_a_users_file_comes_before_a_bundled_level_but_a_folder_does_not():
    Path("maze").write_text("SG")
    Path("cliff").mkdir()
    assert tui_dq.load("maze").level.rows == ("SG",)
    assert find_level("cliff") == bundled_levels()["cliff"]


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ("casion", 'Did you mean "casino"'),
        ("levels/Frozen_Lake.toml", 'Did you mean "frozen-lake"'),
        ("mine", 'Did you mean "mine.toml"'),
        ("", "tui-dq levels"),
        ("z" * 300, "tui-dq levels"),
        ("z\0\x1b", r'"z\\x00\\x1b"'),
    ],
)
def test_an_unknown_name_gets_a_suggestion(asked, words):
    Path("mine.toml").touch()
    with pytest.raises(tui_dq.InputError, match=words):
        find_level(asked)
