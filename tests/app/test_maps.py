"""The maps, their greedy paths and their colours."""

import re
from collections import Counter

import platformdirs
import pytest
from rich.color import Color, ColorSystem
from screens import NUMBER, playing

from tui_dq.drawing.styles import DARK, LIGHT


def maps(user):
    return "\n".join(user.panel("maps"))


def level(tmp_path, rows, settings=""):
    path = tmp_path / "level.toml"
    path.write_text(
        f"map = '''\n{rows}\n'''\n[learning]\ngamma = 1\nalpha = 0.5\n{settings}", encoding="utf-8"
    )
    return path


async def test_the_cliff_shows_its_price_and_the_two_paths():
    async with playing("cliff", (100, 30), at=12_000, learners="q,sarsa") as user:
        assert "-100, to S" in maps(user)
        await user.press("2")
        assert "Q-learning  13 steps to G, return -13" in maps(user)
        assert "Sarsa  17 steps to G, return -17" in maps(user)


@pytest.mark.parametrize(
    ("rows", "settings", "outcome", "sign"),
    [
        ("S.G", "", "best actions tie at the start", "?"),
        ("S.G", "[world]\nmoves = ['left']", "loops for ever", "↻"),
        ("S.G", "[world]\nmoves = ['left']\nmax_steps = 9", "loops until the step limit", "↻"),
        ("S..G", "[world]\nmoves = ['right']\nmax_steps = 2", "cut off after 2 steps", "→"),
        ("S.G", "[world]\nmoves = ['right']\nslip = 0.5", "intended path only: moves slip", "→"),
        (
            "S.G",
            "[world]\nmoves = ['right']\nstep_reward = { values = [-3, 1] }",
            "2 steps to G, mean return 0",
            "→",
        ),
    ],
)
async def test_a_path_says_no_more_than_is_true(tmp_path, rows, settings, outcome, sign):
    async with playing(level(tmp_path, rows, settings), (80, 24), learners="q") as user:
        await user.press("2")
        title, *cells, _ = (line.strip() for line in user.panel("maps") if line.strip())
        assert title == f"Q-learning  {outcome}" and sign in "".join(cells)


def cells(user):
    """The maps without their legend."""
    return "\n".join([line for line in user.panel("maps") if line.strip()][:-1])


async def test_the_default_view_shows_every_entry_of_every_table():
    async with playing("noisy-3x3", (120, 36), at=200) as user:
        tables = [value for learner in (0, 1) for value in user.run.tables(learner).ravel().tolist()]
        shown = Counter(map(float, re.findall(NUMBER, cells(user))))
        rounded = Counter(round(value, 1) for value in tables)
        assert shown <= rounded and len(tables) == 108
        [beside_a_mark] = (rounded - shown).elements()
        assert re.search(rf"{beside_a_mark:.0f}[^.\d]", cells(user)) and "…" not in cells(user)


async def test_a_shortened_value_is_rounded_once(tmp_path):
    path = level(tmp_path, "S..\n...\n..G", "initial = -13.46")
    async with playing(path, (120, 36)) as user:
        shown = ""
        for _ in range(6):
            await user.press("space")
            shown += cells(user)
        assert re.search(r"-13[^.\d]", shown) and not re.search(r"-14[^.\d]", shown)


@pytest.mark.parametrize("keys", [(), ("2",)])
async def test_all_the_casinos_bets_show(keys):
    async with playing("casino", (100, 30), at=300) as user:
        await user.press(*keys)
        assert len(re.findall(NUMBER, re.sub("return.*", "", cells(user)))) == 36
        assert cells(user).count("◆") == 3 and re.search(r"◆(bet )?9 +.?0\.06", cells(user))


async def test_the_maps_view_shows_the_tables_apart_or_combined():
    async with playing("noisy-3x3", (120, 36), at=200) as user:
        await user.press("2")
        assert len(re.findall(NUMBER, cells(user))) == 108 and "Double Q B" in cells(user)
        await user.press("2")
        assert len(re.findall(NUMBER, cells(user))) == 72


@pytest.mark.parametrize("level", ["noisy-3x3", "four-by-three"])
@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_a_number_has_one_pair_of_marks_and_touches_no_other(level, size):
    async with playing(level, size, at=28) as user:
        for key in [*["space"] * 6, "2"]:
            await user.press(key)
            assert not re.search(r"[\[<{]{2}|\(.\)|Xexit|- -1|\d-\d|\.\d+\.", cells(user))
            assert not re.search(r"●[-\d]|\d●", cells(user))


@pytest.mark.parametrize("size", [(80, 24), (120, 36)])
async def test_slow_mode_marks_nothing_before_its_phase(tmp_path, size):
    path = level(tmp_path, "S.G", "initial = 1\n[world]\nmoves = ['right']")
    async with playing(path, size, learners="double") as user:
        await user.press("s")
        for marks in ("", "", "[", "[<", "[<{"):
            await user.press("space")
            assert "".join(each for each in "[<{" if each in cells(user)) == marks
            assert cells(user).count("→") == (4 if marks else 2)


async def test_a_marked_move_that_is_not_greedy_shows_no_value():
    async with playing("noisy-3x3", (80, 24), at=201) as user:
        assert "<←>" in cells(user) and "-12.9" not in cells(user)


async def test_a_mix_marks_no_entry_as_looked_up():
    async with playing("noisy-3x3", (120, 36), at=5, learners="expected-sarsa") as user:
        assert "{" in cells(user) and "<" not in cells(user)


async def test_a_value_with_no_room_for_its_decimal_is_left_out():
    async with playing("cliff", (150, 45), at=6000) as user:
        assert "…" in cells(user) and not re.search(r"-\d{3}(?![.,])", cells(user))


async def test_a_small_value_does_not_read_as_zero():
    async with playing("casino", (100, 30), at=60) as user:
        assert "≈0.0" in cells(user) and not re.search(r"0\.00\b", cells(user))


async def test_slow_mode_keeps_the_tiles_on_a_small_screen():
    async with playing("noisy-3x3", (80, 24)) as user:
        await user.press("s", "space")
        assert cells(user).count("S") == cells(user).count("X") == 3


async def test_one_far_value_does_not_stretch_the_scale(tmp_path):
    settings = "[world]\nmoves = ['right']\nstep_reward = -1\n[tiles]\nH = { reward = -1000 }"
    async with playing(level(tmp_path, "S.....H", settings), at=6, learners="q") as user:
        assert "-500" in maps(user) and float(re.search(r"values ≤-([\d.]+)", maps(user))[1]) <= 2


async def test_every_map_that_scrolls_says_where_it_is():
    async with playing("harbour", (80, 24)) as user:
        assert len(re.findall(r"rows 0–\d+, cols 0–\d+", maps(user))) == 3


@pytest.mark.parametrize("scheme", [DARK, LIGHT])
def test_ten_learners_differ_even_in_256_colours(scheme):
    assert len({Color.parse(each).downgrade(ColorSystem.EIGHT_BIT).number for each in scheme.learners}) == 10


async def test_the_theme_is_remembered_and_a_bad_file_is_harmless():
    async with playing(size=(80, 24)) as user:
        await user.press("t")
    path = platformdirs.user_config_path("tui-dq", appauthor=False) / "theme"
    async with playing(size=(80, 24)) as user:
        assert user.app.theme == "light"
    path.write_bytes(b"\xff\x00")
    async with playing(size=(80, 24)) as user:
        assert user.app.theme == "dark"
        path.unlink()
        path.mkdir()
        await user.press("t")
        assert user.app.theme == "light"


async def test_the_legend_says_what_a_learner_with_several_tables_acts_on():
    async with playing(size=(200, 55), learners="q,double,maxmin:tables=3") as user:
        assert "mean" not in maps(user)
        await user.press("2")
        assert "greedy path, on the tables' mean or minimum" in maps(user)


async def test_a_level_of_one_cell_fills_the_maps_view_with_its_actions():
    async with playing("roulette", (200, 55), learners="q") as user:
        await user.press("2")
        assert len(re.findall(r"(?:straight|split) \d+", maps(user))) > 40


async def test_a_large_level_keeps_the_start_of_the_path_in_view():
    async with playing("harbour", (80, 24), at=3000) as user:
        await user.press("2")
        assert len(re.findall(r"rows 0–\d+ of 20, columns 0–", maps(user))) == 2


async def test_a_long_list_of_actions_is_ranked_in_columns():
    async with playing("roulette", (120, 36), at=300, learners="q") as user:
        await user.press("2")
        rows = [re.findall(r" ([-+]?\d+\.\d+|0)(?= )", line) for line in user.panel("maps")[1:]]
        first = [float(row[0]) for row in rows if len(row) > 1][:10]
        assert len(first) == 10 and first == sorted(first, reverse=True) and "highest first" in maps(user)
