"""Exports, the run's inputs, and the recovery of interventions."""

import asyncio
import os
import threading
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from screens import editing, in_lesson, playing, using

import tui_dq
from tui_dq.app.application import Application
from tui_dq.runs import spreadsheet
from tui_dq.support.recovery import orphans

pytestmark = pytest.mark.usefixtures("here")
OFFER = "Unsaved work"


@pytest.fixture
def gate(monkeypatch):
    """An export stops at its first cell for as long as this is closed, up to a moment for each cell."""
    opened, as_cell = threading.Event(), spreadsheet.as_cell
    monkeypatch.setattr(spreadsheet, "as_cell", lambda value: (opened.wait(0.05), as_cell(value))[1])
    yield opened
    opened.set()


async def begin_export(user):
    await user.press("x", "enter")
    await user.answer("tables")
    await user.until(os.listdir)


async def test_quitting_waits_for_an_export(gate):
    async with playing("maze") as user:
        await begin_export(user)
        await user.press("q")
        await user.until("Finishing the export")
        gate.set()
        for _ in range(3000):
            if user.app.return_code is None:
                await asyncio.sleep(0.02)
        assert user.app.return_code == 0
    assert list(Path().iterdir()) == [Path("tables.csv")]


async def test_an_export_that_is_cut_short_leaves_nothing(gate):
    async with playing("maze") as user:
        await begin_export(user)
        await user.press("ctrl+c")
    assert not list(Path().iterdir())


async def refuses(user, keys, name):
    before = Path(name).read_bytes()
    await user.press(*keys)
    await user.answer(name)
    await user.pick("Overwrite it")
    assert "would replace an input" in user.prose and Path(name).read_bytes() == before
    await user.press("escape")


@pytest.mark.parametrize("keys", [["ctrl+s"], ["x", "enter"], ["x", "down", "enter"]])
async def test_nothing_is_written_over_the_level_or_a_rule(cli, keys):
    Path("mine.toml").write_text("map = 'S.G'")
    Path("mine.py").write_text(cli.output("rule-template"), encoding="utf-8")
    os.link("mine.toml", "link.csv")
    async with playing("mine.toml", learners="q,mine.py") as user:
        for name in ("mine.py", "link.csv"):
            await refuses(user, keys, name)


async def test_nothing_is_written_over_a_lesson_or_its_run():
    tui_dq.save_run(tui_dq.Run(tui_dq.load("casino")), "first.dqrun")
    Path("lesson.toml").write_text("title = 'T'\n[[pages]]\ntext = 'Look.'\nrun = 'first.dqrun'")
    async with in_lesson(Path("lesson.toml")) as user:
        await user.until("Look.")
        for name in ("lesson.toml", "first.dqrun"):
            await refuses(user, ["ctrl+s"], name)


async def test_nothing_is_written_over_the_file_of_a_played_draft():
    Path("mine.toml").write_text("map = 'S.G'")
    async with editing(Path("mine.toml")) as user:
        await user.press("p")
        await refuses(user, ["ctrl+s"], "mine.toml")


async def intervene(user):
    await user.press("space", "space", "i")
    await user.pick("Force the next coin to say A")


@asynccontextmanager
async def reopening(level="noisy-3x3", **settings):
    async with using(Application(tui_dq.Run(tui_dq.load(level), tui_dq.Settings(**settings)))) as user:
        await user.until(OFFER)
        yield user


async def test_interventions_are_offered_until_they_are_saved():
    async with playing(seed=7) as user:
        await intervene(user)
        await user.press("space", "ctrl+c")
    async with playing("casino") as user:
        assert OFFER not in user.text
    async with reopening() as user:
        await user.pick("Not now")
    async with reopening() as user:
        await user.pick("Recover")
        await user.rest()
        assert user.step == 3 and "seed 7" in user.lines[0] and "◈" in user.timeline
    async with reopening() as user:
        await user.press("enter", "q")
        await user.pick("Save the run first")
        await user.press("enter")
    assert Path("noisy-3x3-seed7.dqrun").exists() and not orphans("runs")


async def test_the_newest_copy_is_offered_first():
    async with playing(seed=7) as user:
        await intervene(user)
    async with reopening(seed=8) as user:
        await user.pick("Not now")
        await intervene(user)
    async with reopening() as user:
        await user.press("enter")
        await user.until(lambda: user.step == 2)
        assert "seed 8" in user.lines[0]


@pytest.mark.parametrize("key", ["q", "n"])
async def test_discarded_interventions_are_not_offered(key):
    async with playing() as user:
        await intervene(user)
        await user.press(key, "down", "enter")
    assert not orphans("runs")


async def test_a_live_copy_is_not_offered_and_an_offered_one_can_be_discarded(user_folders):
    async with playing() as first:
        await intervene(first)
        await first.until(lambda: list(user_folders.rglob("runs/*.json")))
        async with playing() as second:
            assert OFFER not in second.text
    async with reopening() as user:
        await user.pick("Discard it")
    assert not orphans("runs")


@pytest.mark.parametrize(("answer", "copies"), [(["escape"], 1), (["ctrl+c"], 1), (["down", "enter"], 0)])
async def test_a_played_drafts_copy_goes_only_if_the_quitting_goes_through(answer, copies):
    async with editing() as user:
        await user.press("right", "space", "p")
        await intervene(user)
        await user.press("q", "down", "enter")
        assert "Unsaved changes" in user.text
        await user.press(*answer)
    assert len(orphans("runs")) == copies


async def test_recovering_runs_only_a_rule_file_that_was_named(cli):
    rule = cli.output("rule-template")
    Path("mine.py").write_text(rule + "\nopen('ran', 'w').close()\n", encoding="utf-8")
    async with playing(learners="double,mine.py") as user:
        await intervene(user)
    Path("ran").unlink()
    async with reopening() as user:
        await user.pick("Recover")
        await user.until(lambda: "--learners" in user.prose)
    assert not Path("ran").exists()
    async with reopening(learners="./mine.py") as user:
        await user.pick("Recover")
        await user.until(lambda: user.step == 2 and "◈" in user.timeline)
