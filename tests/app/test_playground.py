import asyncio
import re

import pytest
from screens import SIZES, playing
from textual.events import Key

from tui_dq.playground.screen import Playground
from tui_dq.world.level.catalog import bundled_levels


async def test_it_opens_paused_at_step_0_with_the_level_and_its_true_value():
    async with playing(size=(80, 24)) as user:
        assert re.match(r" noisy-3x3 +step 0 +paused", user.lines[0])
        assert "truly worth 0.36" in user.text and "space step" in user.lines[-1]
        assert all(key in user.lines[-1] for key in ("y why", "c compare", "e edit", "q quit"))


async def test_play_runs_until_paused_and_reaches_the_compiled_engine():
    async with playing() as user:
        await user.press("p", *"+" * 7)
        assert "playing, full speed" in user.lines[0]
        await user.until(lambda: user.step > 2_000_000)
        await user.press("p", "z")
        paused_at = user.step
        await user.pilot.pause(0.1)
        assert user.step == paused_at and "paused" in user.lines[0]
        assert f"{paused_at:,}" in user.panel("log")[2]


async def test_finishing_stops_at_the_first_ending(cli):
    ending = next(line for line in cli.trace("frozen-lake", 100) if line["terminated"])
    async with playing("frozen-lake") as user:
        await user.press("f")
        assert user.step == ending["step"] and "The episode ends here" in user.text


async def test_finishing_says_so_where_episodes_never_end():
    async with playing("five-by-five") as user:
        await user.press("f")
        await user.until("Episodes never end")
        assert user.step == 0


async def test_restart_repeats_the_run_and_the_next_seed_does_not():
    async with playing(at=3) as user:
        await user.press("z")
        first, log = user.text, user.panel("log")
        await user.press("r")
        assert user.step == 0
        await user.press(*["space"] * 3)
        assert user.text == first
        await user.press("n", *["space"] * 3)
        assert "seed 1" in user.lines[0] and user.panel("log") != log


async def test_the_views_cycle_and_agree_with_each_other():
    async with playing("maze", (200, 55), initial=2.0) as user:
        seen = {}
        for view in ("values", "error against Q*", "A minus B", "update counts", "true Q*", "values"):
            *maps, legend = [line for line in user.panel("maps") if line.strip()]
            assert legend.strip().removeprefix("best ").startswith(view)
            seen[view] = {float(each) for each in re.findall(r"-?\d+\.\d+", "\n".join(maps))}
            await user.press("v")
        assert seen["values"] == {2.0} and seen["A minus B"] == {0.0}
        errors = {round(2 - error, 2) for error in seen["error against Q*"]}
        assert errors and errors <= {round(value, 2) for value in seen["true Q*"]}


@pytest.mark.parametrize("size", SIZES)
async def test_the_cursor_shows_a_cell_in_every_table_beside_the_truth(size):
    async with playing(size=size) as user:
        await user.press("up", "up", "up", "right", "right", "right")
        inspector = "\n".join(user.panel("inspector"))
        assert "Cell (0,2)" in inspector and re.search(r"true Q\* +5\.00\*", inspector)
        assert all(f"{name} " in inspector for name in "QAB")
        await user.click(*user.find("●"))
        assert "Cell (2,0)" in user.text


async def test_the_brackets_page_through_a_cell_with_many_actions():
    async with playing("roulette") as user:
        await user.press("]")
        names = user.panel("inspector")[1]
        await user.press(*"]" * 6)
        assert user.panel("inspector")[1] != names


async def test_curves_and_log_can_be_reached_on_the_smallest_screen():
    async with playing(size=(80, 24), at=50) as user:
        await user.press("3")
        assert all(title in user.text for title in ("Start value", "Error against Q*", "Return per episode"))
        await user.press("z")
        assert re.search(r"50 +Double Q +[AB] +\(\d,\d\)", user.text) and "target" in user.text


async def test_the_coins_tosses_are_counted(cli):
    heads = sum(line["updated"] == "A" for line in cli.trace("noisy-3x3", 30))
    async with playing(at=30) as user:
        await user.click(*user.find("● A" if "○ B" in user.text else "● B"))
        assert f"A in {heads} of 30 steps" in user.prose or f"B in {30 - heads} of 30 steps" in user.prose


async def test_learners_that_do_not_fit_are_a_key_away():
    async with playing(size=(80, 24), at=1, learners="q,double,inverse,q:alpha=0.5") as user:
        assert "learners 1–2 of 4" in user.lines[0]
        await user.press("tab")
        assert "Inverse" in user.cards()[0] and "q:alpha=0.5" in user.cards()[1]


async def test_a_large_map_scrolls_to_follow_the_cursor(tmp_path):
    (level := tmp_path / "long.txt").write_text("S" + "." * 59 + "G")
    async with playing(level, (80, 24)) as user:
        assert "G" not in "".join(user.panel("maps"))
        await user.press(*["right"] * 61)
        assert "G" in "".join(user.panel("maps"))


async def test_learning_can_be_watched_where_there_is_no_finite_answer():
    async with playing("five-by-five", gamma=1.0) as user:
        assert "for ever" in " ".join(user.text.split())
        await user.press("space", "m")
        assert "target" in user.text and "true Q*" not in user.text


async def test_the_picker_previews_and_opens_a_level():
    async with playing(size=(80, 24), seed=5) as user:
        await user.press("l")
        assert all(name in user.text for name in bundled_levels())
        await user.press("down")
        assert "ten bets" in user.text
        await user.press("enter")
        assert re.match(r" casino +step 0 .*seed 5 +γ 1", user.lines[0])


async def test_settings_are_changed_in_the_app_and_bad_ones_are_explained():
    async with playing(at=5) as user:
        await user.press("o", *"inverse", "down", "7", "enter")
        assert "alpha is '7'" in user.text
        await user.press("backspace", *"0.25", "enter", "space")
        assert user.step == 1 and "Inverse Double Q" in user.text and "+ 0.25 ×" in user.text


@pytest.mark.parametrize("opener", ["l", "o"])
async def test_a_second_enter_closes_nothing_more(opener):
    async with playing() as user:
        await user.press(opener)
        for _ in range(2):
            user.app.post_message(Key("enter", None))
        await user.until(lambda: isinstance(user.app.screen, Playground))
        assert user.app.is_running and "noisy-3x3" in user.lines[0]


async def test_help_lists_every_binding():
    async with playing(size=(120, 80)) as user:
        await user.press("?")
        assert all(each.tooltip in user.text for each in Playground.BINDINGS)
        await user.press("escape")
        assert "Play or pause" not in user.text


async def test_the_palette_and_the_footer_run_commands():
    async with playing() as user:
        await user.press("ctrl+p", *"next seed")
        await user.until("Start again with the next seed")
        await user.press("down", "enter")
        await user.until("seed 1")
        await user.click(user.lines[-1].index("step"), 35)
        assert user.step == 1


async def test_the_theme_changes_the_panels_colours():
    async with playing() as user:
        dark = user.app.screen.get_style_at(5, 1).bgcolor
        await user.press("t")
        assert sum(user.app.screen.get_style_at(5, 1).bgcolor.triplet) > sum(dark.triplet) + 500


@pytest.mark.parametrize("keys", [["q"], ["ctrl+c"], ["?", "q"], ["o", "ctrl+c"], ["p", "q"]])
async def test_quitting(keys):
    async with playing() as user:
        await user.pilot.press(*keys)
        assert user.app.return_code == 0


async def test_markup_in_names_stays_text(tmp_path):
    (level := tmp_path / "odd.toml").write_text(
        "name = '[/] [b]x'\nabout = '[red]y[/]'\nmap = 'S'\n"
        "[tiles]\nS = { actions = [{ name = '[i]', to = 'end' }] }"
    )
    async with playing(level) as user:
        assert "[/] [b]x" in user.lines[0] and "[red]y[/]" in user.text
        await user.press("space")
        assert ") [i]" in user.text


async def test_a_frames_timer_still_fires_while_many_notices_wait_to_expire():
    async with playing() as user:
        for _ in range(33):  # One more than the most threads that asyncio's own executor has.
            user.app.notify("Noted.", timeout=30)
        await user.until(lambda: len(user.app.screen.query("Toast")) == 33)
        drawn = asyncio.Event()
        user.app.screen.set_timer(0.01, drawn.set)
        await drawn.wait()
        assert len(user.app.screen.query("Toast")) == 33
