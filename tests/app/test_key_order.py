"""Keys act on the step that earlier keys lead to, whatever is being replayed meanwhile."""

import asyncio
import os
import random
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from screens import playing, solving, using
from textual.events import Key
from textual.keys import key_to_character

import tui_dq
from tui_dq.app.application import Application
from tui_dq.playground import compiler, controller
from tui_dq.runs import replay as pace

FORCE_COIN = ["i", "down", "down", "down", "enter"]


@pytest.fixture(autouse=True)
def in_small_slices(monkeypatch, here):
    """Every jump takes several frames, even on a fast machine with the engine compiled."""
    monkeypatch.setattr(controller, "WORK_SECONDS", 0)
    monkeypatch.setattr(compiler, "COMPILE_AFTER_SECONDS", 1000)
    monkeypatch.setattr(pace.Pace, "note", lambda self, *_: setattr(self, "steps", 400))


def send(user, *keys):
    for key in keys:
        user.app.post_message(Key(key, key_to_character(key)))


async def finish(user, *keys):
    """Send keys in one burst, then save the run, and give it as it was saved."""
    name = f"run{len(list(Path().iterdir()))}.dqrun"
    send(user, *keys, "ctrl+s", "ctrl+u", *name.removesuffix(".dqrun"), "enter")
    await user.until(Path(name).exists)
    run, step = tui_dq.read_run(name, list(Path().glob("*.py")))
    await user.until(lambda: user.step == step)  # The replay against Q* may have begun since.
    return step, run.events


@asynccontextmanager
async def opening(at):
    run = tui_dq.Run(tui_dq.load("noisy-3x3"), tui_dq.Settings(seed=3))
    async with using(Application(run, at), (80, 24)) as user:
        yield user


async def test_keys_pressed_while_opening_at_a_step_act_from_that_step():
    async with opening(5000) as user:
        assert await finish(user, *["space"] * 20, *"b" * 30) == (4990, ())


@pytest.mark.parametrize(("keys", "step"), [(["space"], 1501), (["escape"], 1500), (["i", "escape"], 1500)])
async def test_keys_act_on_the_shown_step_during_the_replay_against_q_star(keys, step, monkeypatch):
    measure = tui_dq.Run.measure_against

    def measure_and_press(*arguments):
        monkeypatch.setattr(tui_dq.Run, "measure_against", measure)
        measure(*arguments)
        send(user, *keys, *FORCE_COIN)

    async with solving(at=1500) as (user, solve):
        monkeypatch.setattr(tui_dq.Run, "measure_against", measure_and_press)
        await solve()
        await user.until("At step")
        saved_at, (event,) = await finish(user)
        assert saved_at == event.step == step


async def test_keys_wait_for_the_replay_without_a_removed_event():
    async with playing(size=(80, 24)) as user:
        remove = ["i", "end", "enter", "enter", "down", "enter"]
        assert await finish(user, *FORCE_COIN, *"g1500", "enter", *remove, "space") == (1501, ())


async def test_keys_wait_for_the_replay_with_a_reloaded_rule(cli):
    Path("mine.py").write_text(text := cli.output("rule-template"), encoding="utf-8")
    async with playing(at=1500, learners="mine.py") as user:
        screen = user.app.screen
        notify = screen.notify
        screen.notify = lambda words, **options: (
            send(user, "space") if "Reloaded" in words else None,
            notify(words, **options),
        )
        Path("mine.py").write_text(text + "\n# changed\n", encoding="utf-8")
        await user.until("Reloaded the rule")
        await user.until(lambda: user.step == 1501 and "paused" in user.lines[0])


async def test_escape_stops_a_long_jump_and_drops_the_keys_that_wait_for_it():
    async with playing(size=(80, 24)) as user:
        send(user, *"g900M", "enter", "r", "ctrl+s", "enter")
        await user.until(lambda: "going to" in user.text and user.step > 0)
        send(user, "escape", "escape")  # The first is for the dialog that would have opened.
        await user.rest()
        assert user.step > 0 and not list(Path().iterdir())


async def test_q_quits_during_a_long_jump():
    async with opening(900_000_000) as user:
        send(user, "space", "q")
        for _ in range(3000):
            if user.app.return_code is None:
                await asyncio.sleep(0.02)
        assert user.app.return_code == 0


async def test_keys_wait_for_a_lessons_page():
    async def shown(is_burst):
        async with playing(size=(80, 24)) as user:
            for keys in [["L", "enter"], *[["space"]] * 4, ["b"]]:
                await give(user, keys, is_burst)
            await finish(user)
            return user.step, user.panel("caption")

    assert await shown(True) == await shown(False)


async def give(user, keys, is_burst):
    if is_burst:
        send(user, *keys)
    else:
        for key in keys:
            await user.press(key)
        await user.until(lambda: "paused" in user.lines[0] and "…" not in "".join(user.panel("caption")))


def random_commands(seed):
    chance = random.Random(seed)
    commands = []
    for _ in range(10):
        jump = ["g", *chance.choice([str(chance.randrange(1500)), f"e{chance.randint(1, 99)}"]), "enter"]
        # The last two keys answer "replace the future?", and only move the cursor if that is not asked.
        coin = [*FORCE_COIN, "down", "enter"]
        until = ["u", "down", "down", "enter"]
        commands.append(chance.choice([["space"], ["b"], ["f"], ["backspace"], jump, jump, coin, until]))
    return commands


@pytest.mark.parametrize("seed", range(int(os.environ.get("TUI_DQ_BURSTS", "1"))))
async def test_a_burst_ends_where_the_same_commands_do_one_at_a_time(seed):
    async def tables(is_burst):
        async with opening(700) if is_burst else playing(size=(80, 24), at=700, seed=3) as user:
            for keys in random_commands(seed):
                await give(user, keys, is_burst)
            ending = await finish(user)
            await user.until(lambda: user.is_solved)
            send(user, "x", "enter", "ctrl+u", *str(is_burst), "enter")
            await user.until(Path(f"{is_burst}.csv").exists)
            return ending, Path(f"{is_burst}.csv").read_text(encoding="utf-8")

    assert await tables(True) == await tables(False)
