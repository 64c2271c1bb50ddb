"""The table view, on 4."""

import re

import pytest
from screens import NUMBER, in_lesson, playing

MARKED = r"[\[<{]-?\d[^ ]*[\]>}]"


def rows(user):
    return [line for line in user.panel("table") if re.match(r"\(\d+,\d+\)", line)]


def tagged(user, tag):
    return [line.split()[0] for line in rows(user) if tag in line.split()]


def marks(user):
    return "".join(sorted(each[0] for each in re.findall(MARKED, "\n".join(rows(user)))))


def level(tmp_path, text):
    (tmp_path / "level.toml").write_text(text)
    return tmp_path / "level.toml"


async def test_all_of_the_first_level_fits_the_smallest_screen_and_numbers_never_touch():
    async with playing(size=(80, 24), at=200) as user:
        await user.press("4")
        for _ in range(6):
            await user.press("space")
            words = [word for line in rows(user) for word in line.replace("│", " ").split()]
            shown = [float(word.strip("[]<>{}")) for word in words if re.fullmatch(rf".?{NUMBER}.?", word)]
            held = [
                value
                for learner in (0, 1)
                for row in user.run.tables(learner).reshape(9, 4, -1)
                for value in row.T.flat
            ]
            assert shown == pytest.approx(held, abs=0.0501)
            assert user.text.count("right") == 3 and user.text.count("(0,2) exit") == 2
            assert ("< > looked up" in user.text) == ("<" in marks(user))


async def test_the_cards_are_beneath_the_tables_where_there_is_room():
    async with playing(at=32) as user:
        await user.press("4")
        assert len(rows(user)) == 9 and "{19.5}" in rows(user)[-1] and "target" in user.text


async def test_each_mark_waits_for_its_phase_and_the_entry_keeps_its_old_value():
    async with playing(size=(80, 24), at=31) as user:
        await user.press("4", "s")
        seen = []
        for _ in range(5):
            await user.press("space")
            seen.append((marks(user), "19.5" in "".join(rows(user))))
        assert seen == [("", False), ("", False), ("[[", False), ("<[[", False), ("<[[{{", True)]


async def test_s_and_the_next_state_stay_in_sight_however_far_apart(tmp_path):
    text = "map = '''\n" + "\n".join(["." * 60] * 20 + ["S" + "." * 58 + "G"]) + "'''"
    async with playing(level(tmp_path, text), (80, 24)) as user:
        await user.press("4")
        gaps = 0
        for _ in range(10):
            await user.press("space")
            for tag, states in (("s", "state"), ("s′", "next")):
                cells = ["({},{})".format(*getattr(each, states)) for each in user.run.records]
                assert sorted(tagged(user, tag) + tagged(user, "s=s′")) == sorted(cells)
            gaps += " more" in user.text
        assert gaps and "of 1,259 states" in user.text


async def test_a_long_row_shows_both_the_written_and_the_selected_action():
    async with playing("roulette", (80, 24), at=300) as user:
        await user.press("4")
        assert marks(user) == "<[[{{" and "of 171" in "".join(user.panel("table"))


async def test_rows_of_other_actions_have_their_names():
    async with playing("casino", at=31) as user:
        await user.press("4")
        assert re.search(r"bet 1 .*\n\(0,0\).*\n +left +right.*\n\(0,1\)", "\n".join(user.panel("table")))


@pytest.mark.parametrize(("reward", "written"), [("-3e-9", "{-3.0e-9}"), ("2e40", "{2.0e40}")])
async def test_tiny_and_huge_values_are_readable(tmp_path, reward, written):
    text = f"map = 'S..G'\n[world]\nstep_reward = {reward}\n[learning]\nalpha = 1\ngamma = 0.5"
    async with playing(level(tmp_path, text), (80, 24), at=1) as user:
        await user.press("4")
        assert written in "".join(rows(user))


async def test_the_arrows_and_a_click_choose_the_entry_that_y_explains():
    async with playing(size=(80, 24), at=32) as user:
        await user.press("4", "up", "up", *["right"] * 9, "y")
        await user.until("B(2,1) right")
        await user.press("escape")
        await user.click(*user.find("<0.0>"))
        await user.press("y")
        await user.until("A(1,2) down")


async def test_tab_shows_the_learners_that_do_not_fit():
    async with playing(size=(80, 24), at=5, learners="q,double,sarsa") as user:
        await user.press("4")
        assert "Sarsa" not in user.text and "of 3: tab" in user.lines[0]
        await user.press("tab")
        assert "Sarsa" in "".join(user.panel("table"))


async def test_of_more_tables_than_fit_the_written_one_is_kept_and_they_are_counted():
    async with playing("casino", (80, 24), learners="maxmin:tables=8,q") as user:
        await user.press("4")
        for _ in range(8):
            await user.press("space")
            assert marks(user).count("{") == 2 and "6 of 8 tables" in user.text


async def test_w_and_a_click_on_its_name_open_it():
    async with playing(size=(80, 24)) as user:
        await user.press("w", "w", "w")
        assert "[4 Table]" in user.timeline and len(rows(user)) == 18
        await user.press("w")
        assert "[1 Update]" in user.timeline
        await user.click(*user.find("4 Table"))
        assert "[4 Table]" in user.timeline


async def test_a_lesson_page_can_show_it(tmp_path):
    path = tmp_path / "lesson.toml"
    path.write_text("title = 'Mine'\n[[pages]]\nlevel = 'noisy-3x3'\nstep = 32\nshow = 'table'\ntext = 'x'")
    async with in_lesson(path) as user:
        await user.until("{19.5}")
        assert "table B" in user.text and "target" not in user.text


async def test_slow_mode_has_its_words_where_the_cards_have_no_room():
    async with playing(size=(80, 24)) as user:
        await user.press("s", "space", "space", "space", "4")
        assert user.text.count("3/5 select") == 2 and "at random" in user.prose
        assert "[ ] selected" in user.text and "written" not in user.text


async def test_small_values_have_decimals():
    async with playing("casino", (100, 30), at=60) as user:
        await user.press("4")
        assert "-0.002" in rows(user)[0] and "e-" not in "".join(rows(user))


@pytest.mark.parametrize(("size", "states"), [((80, 24), 8), ((120, 36), 12)])
async def test_a_table_that_scrolls_gets_the_room_first(size, states):
    async with playing("cliff", size, at=1) as user:
        await user.press("4")
        assert len(rows(user)) >= 2 * states and "target" not in user.text
