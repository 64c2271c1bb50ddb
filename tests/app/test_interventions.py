import csv
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from screens import playing, solving, using

from tui_dq import read_run
from tui_dq.playground import jobs

ODD_LEVEL = """
name = '[/] <b>&amp;'
map = 'S'
[tiles]
S = { actions = [{ name = '=[i]<&', to = 'end', reward = 2 }] }
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def intervene(user, words):
    await user.press("i")
    await user.pick(words)


async def hush(user):
    user.app.clear_notifications()
    await user.until(lambda: not user.app.screen.query("Toast"))


async def drive(user):
    await user.press("d", "right", "escape")
    assert all("right" in card.splitlines()[1] for card in user.cards())


async def force_the_coin(user):
    await intervene(user, "coin to say B")
    await user.press("space")
    assert "forced coin" in user.cards()[1] and "B learns" in user.cards()[1]


async def type_a_value(user):
    await intervene(user, "Type a value")
    await user.answer("77")
    assert "77.0" in "".join(user.panel("maps"))


async def change_alpha(user):
    await intervene(user, "Change α")
    await user.press("down")
    await user.answer("0.25")
    await user.press("space")
    assert all("+ 0.25 ×" in card for card in user.cards())


@pytest.mark.parametrize("act", [drive, force_the_coin, type_a_value, change_alpha])
async def test_an_intervention_is_marked_kept_on_replay_and_removable(act):
    async with playing(at=2) as user:
        await act(user)
        await user.go(9)
        await hush(user)
        changed = user.text
        assert user.timeline.count("◈") == 1
        await user.press("r")
        await user.click(user.timeline.index("◈"), 34)
        assert user.step == 2
        await user.click(119, 34)
        assert user.text == changed
        await intervene(user, "Go to or remove")
        await user.press("enter", "down", "enter")
        removed = user.text
    async with playing(at=9) as user:
        assert removed == user.text != changed


async def test_an_event_halfway_between_two_columns_shares_the_column_of_its_step():
    async with playing(at=51) as user:
        await force_the_coin(user)
        await user.go(102)
        await user.go(51)
        assert "◈" in user.timeline and "┃" not in user.timeline


async def test_bad_values_are_explained_and_leave_no_event():
    async with playing() as user:
        await intervene(user, "Type a value")
        await user.answer("nan")
        assert "The value is" in user.text
        await user.press("escape")
        await intervene(user, "Change α")
        await user.press("down")
        await user.answer("7")
        assert "alpha is '7'" in user.text
        await user.press("escape")
        assert "◈" not in user.timeline


async def test_driving_lists_actions_that_no_arrow_takes_and_ends_with_play(level_file):
    async with playing(level_file(ODD_LEVEL)) as user:
        await user.press("d", "up")
        assert "Take an action" in user.text and "=[i]<&" in user.text
        await user.press("enter")
        assert user.step == 1 and "driving" in user.lines[0]
        await user.press("p")
        assert "playing" in user.lines[0]


async def test_the_future_is_replaced_only_after_saying_so():
    async with playing(at=5) as user:
        await user.press("d", "up", "b", "b", "left")
        assert "All after step 4 will be" in user.text and "1 later event will be removed" in user.text
        await user.press("enter")
        assert user.step == 4 and user.timeline.endswith(" 6 ")
        await user.press("left", "down", "enter")
        assert user.step == 5 and user.timeline.endswith(" 5 ") and user.timeline.count("◈") == 1


async def test_intervening_in_play_pauses_at_the_step_that_the_menu_names():
    async with playing() as user:
        await user.press("+", "+", "p", "i")
        step = re.search(r"Intervene at step (\d+)", user.text)[1]
        await user.pilot.pause(0.1)
        await user.pick("coin to say A")
        await user.until(f"At step {step}, the next coin says A")


async def test_every_way_to_lose_interventions_asks_first():
    async with playing() as user:
        await user.press("d", "up", "escape")
        for keys in (["q"], ["n"], ["l", "enter"], ["o", "q", "enter"], ["y", "q"]):
            await user.press(*keys)
            assert "Unsaved interventions" in user.text
            await user.press("escape", "escape")
            assert user.step == 1 and "◈" in user.timeline
        await user.press("n")
        await user.pick("Discard them")
        assert "seed 1" in user.lines[0] and "◈" not in user.timeline


async def test_a_value_typed_at_a_checkpoint_is_there_after_going_back_and_on():
    async with playing(at=640) as user:
        await type_a_value(user)
        await user.go(660)
        expected = user.panel("maps")
        await user.go(100)
        await user.go(660)
        assert user.panel("maps") == expected


async def test_quitting_waits_for_a_save_that_works_and_the_file_reopens_the_same_screen(app_of):
    async with playing(at=20) as user:
        await user.press("d", "up", "escape")
        saved = user.text
        await user.press("q", "enter")
        await user.answer("no/such")
        assert f"Cannot save '{Path('no/such.dqrun')}'" in user.text and user.app.return_code is None
        await user.answer("mine")
        assert user.app.return_code == 0

    async with using(app_of("play", "mine.dqrun")) as user:
        await user.until(lambda: user.text == saved)
        await user.pilot.press("q")
        assert user.app.return_code == 0
    async with using(app_of("play", "mine.dqrun", "--at", "7")) as user:
        await user.until(lambda: user.step == 7 and "◈" in user.timeline)


async def test_saving_asks_before_overwriting():
    (path := Path("noisy-3x3-seed0.dqrun")).write_text("precious")
    async with playing(at=3) as user:
        await user.press("ctrl+s", "enter")
        assert "exists already" in user.text
        await user.press("enter")
        assert path.read_text() == "precious"
        await user.press("ctrl+s", "enter", "down", "enter")
        assert read_run(path)[1] == 3


async def test_a_solution_that_arrives_behind_a_dialog_does_not_move_its_answer():
    async with solving(at=3000) as (user, finish):
        await user.press("i")
        await finish()
        await user.pick("Type a value")
        await user.answer("77")
        await user.until("At step 3,000, q:")
        await user.press("m")
        await user.until(lambda: "paused" in user.lines[0] and "true Q*" in user.text)
        assert user.step == 3000 and "77.0" in "".join(user.panel("maps"))


async def test_exporting_during_a_search_keeps_the_step_while_a_solution_waits(level_file, monkeypatch):
    may_end, run_until = [], jobs.run_until

    def held(*arguments):
        while not may_end:
            yield
        yield from run_until(*arguments)

    monkeypatch.setattr(jobs, "run_until", held)
    monkeypatch.setattr("tui_dq.runs.search.SEARCH_STEPS", 3000)
    async with solving(level_file("S#G", "walled.txt"), at=3000) as (user, finish):
        await user.press("u")
        await user.pick("A and B disagree")
        assert "searching" in user.lines[0]
        await finish()
        await user.press("x", "enter", "enter")
        may_end.append(True)
        await user.until("Saved")
        assert Path("walled-seed0-step3000.csv").read_text().splitlines()[1].startswith("3000,")


async def test_exports_keep_names_as_text_and_the_picture_shows_no_dialog(level_file):
    async with playing(level_file(ODD_LEVEL), at=1) as user:
        await user.press("ctrl+p", *"expo")
        await user.until("the screen as SVG")
        await user.press("down", "enter")
        await user.until("The screen, as SVG")
        await user.press("down", "enter", "enter", "x", "enter", "enter")
        await user.until("Saved 'level-seed0-step1.csv'")
        await user.press("x", "enter")
        await user.answer("no/such")
        await user.until("Cannot save")
    picture = " ".join("".join(ElementTree.parse("level-seed0-step1.svg").getroot().itertext()).split())
    assert "[/] <b>&amp; step 1" in picture and "=[i]<&" in picture and "Export" not in picture
    first, *others = csv.DictReader(Path("level-seed0-step1.csv").read_text().splitlines())
    assert (first["action"], first["value"], first["true_q"]) == ("'=[i]<&", "0.2", "2.0")
    assert [row["table"] for row in others] == ["A", "B"]


async def test_the_full_card_says_when_no_reward_has_been_seen(level_file):
    async with playing(level_file("map = 'S.......G'"), at=1) as user:
        await user.press("m")
        assert all("No reward seen yet" in card for card in user.cards())


@pytest.mark.parametrize("keys", [["y"], ["i", "down", "enter"]])
async def test_a_wall_has_no_entry_to_explain_or_to_type_into(level_file, keys):
    async with playing(level_file("S#G", "walled.txt")) as user:
        await user.press("right", "right", *keys)
        await user.until("That cell has no entries")
