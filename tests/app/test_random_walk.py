"""Seeded walks of keys, text, clicks, drags and resizes. Set TUI_DQ_WALKS=500 for a longer search."""

import asyncio
import os
import random
import re
import shlex
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from screens import SIZES, editing, playing, using
from textual import events
from textual.geometry import Size
from textual.keys import key_to_character

from tui_dq.app.application import Application
from tui_dq.level.catalog import bundled_levels, load_level
from tui_dq.runs.run import Run
from tui_dq.runs.settings import Settings
from tui_dq.world.world import World

ODD_LEVELS = {
    "markup": """name = '[bold]迷路[/x] 🎲'
map = 'SBG'
[tiles]
B = { actions = [{ name = '[/]賭け', count = 3, reward = { mean = 0, sd = 1 }, to = 'end' }] }""",
    "huge": "map = 'S.G'\n[world]\nstep_reward = { low = -1e100, high = 1e100 }",
    "tiny": "map = 'S.G'\n[world]\nstep_reward = { low = -1e-300, high = 1e-300 }",
    "no-answer": "map = 'S.G'\n[world]\nstep_reward = 1\n[learning]\ngamma = 1",
    "one-cell": "map = 'S'",
}
LEVELS = [*bundled_levels(), *ODD_LEVELS]
LEARNERS = ["q,double", "q", "double", "q,double,inverse", "double:coin=always-a,inverse:alpha=1/n,q:alpha=1"]
# The keys that lead to each screen. Their number shares no factor with that of the levels.
DOORS = ["", "c", "space y", "e", "e s", "L enter", "s space"]
TEXTS = [
    "[/]",
    "[b]x",
    "[@click=app.quit]",
    "迷路🎲",
    "e\u0301\u202e",
    "\\",
    "'\"",
    "{0}%s",
    "1/n",
    " ",
    "e3",
]
TEXTS += ["0", "1", "7", "-1", "0.5", "1e100", "1e-300", "1e999", "9" * 30, "double", "a.toml"]
EVERYDAY_KEYS = ["enter", "enter", "escape", "down", "down", "tab", "space"]
SMALL_SIZES = [(79, 24), (80, 23), (20, 5), (1, 1)]
MOVES = 25
WALKS = int(os.environ.get("TUI_DQ_WALKS", len(LEVELS)))
NOT_A_NUMBER = re.compile(r"\b(nan|inf)\b", re.IGNORECASE)
CONTROL = re.compile(r"[\x00-\t\v-\x1f\x7f-\x9f]")
PATIENCE_SECONDS = 60
CALM_TURNS = 10  # of the event loop, with no message waiting


class Walker:
    """Sends events as a terminal does, without waiting for one to be handled before the next."""

    def __init__(self, user, seed):
        self.user, self.app, self.random = user, user.app, random.Random(seed)

    def send(self, *keys):
        print("keys", keys)
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else key_to_character(key)))

    def press(self):
        bound = sorted(self.app.screen.active_bindings)
        for _ in range(self.random.choice([1, 1, 2, 4])):
            self.send(self.random.choice(bound if self.random.random() < 0.7 else EVERYDAY_KEYS))

    def type(self):
        text = self.random.choice(TEXTS)
        if self.random.random() < 0.3:
            print("paste", ascii(text))
            self.app.post_message(events.Paste(text + self.random.choice(["", "\n", "\t\x1b[31m\x00"])))
        else:
            self.send(*text)
        self.send(*["enter"] * self.random.randrange(2))

    def point(self, *kinds):
        button = self.random.choice([1, 1, 1, 3])
        for kind in kinds:
            if kind is not events.MouseUp:
                x, y = map(self.random.randrange, self.app.size)
            print(kind.__name__, x, y, button)
            self.app.post_message(kind(None, x, y, 0, 0, button, False, False, False))

    def click(self):
        self.point(events.MouseDown, events.MouseUp)

    def drag(self):
        self.point(events.MouseDown, events.MouseMove, events.MouseMove, events.MouseUp)

    def scroll(self):
        self.point(self.random.choice([events.MouseScrollUp, events.MouseScrollDown]))

    def resize(self):
        any_size = self.random.randint(80, 140), self.random.randint(24, 45)
        size = Size(*self.random.choice([*SIZES, any_size, any_size, self.random.choice(SMALL_SIZES)]))
        print(size)
        self.app._driver._size = size
        self.app.post_message(events.Resize(size, size))

    async def move(self):
        moves = [self.press] * 9 + [self.type, self.click] * 2 + [self.drag, self.scroll, self.resize]
        is_cramped = self.app.size.width < 80 or self.app.size.height < 24
        self.random.choice(moves + [self.resize] * 20 * is_cramped)()
        await self.look()

    async def _catch_up(self):
        """The pilot's own pause waits for ever on a screen that closes meanwhile."""
        calm = 0
        while calm < CALM_TURNS and not self.app._exception:
            await asyncio.sleep(0)
            nodes = (self.app, *self.app.screen.walk_children(with_self=True))
            calm = 0 if any(node.message_queue_size for node in nodes) else calm + 1

    async def look(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            await self._catch_up()
            self.app.screen._on_timer_update()
            await self._catch_up()
        if self.app._exception:
            raise self.app._exception
        assert not NOT_A_NUMBER.search(text := self.user.text), text
        assert not CONTROL.search(text), ascii(text)


@pytest.fixture
def sandbox(tmp_path, tmp_path_factory, monkeypatch):
    """Whatever the walk types into a dialog that saves, it writes only in the tests' folder."""

    def open_inside(path, mode="r", *arguments, **options):
        if "r" not in mode and not path.resolve().is_relative_to(tmp_path_factory.getbasetemp()):
            raise PermissionError(13, "Permission denied")
        return open_anywhere(path, mode, *arguments, **options)

    open_anywhere = Path.open
    monkeypatch.setattr(Path, "open", open_inside)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", "pass"]))
    monkeypatch.setattr(Application, "suspend", lambda _: nullcontext())
    monkeypatch.setattr(Application, "exit", lambda *_, **__: None)  # The walk goes on after q.
    # Pytest reports a crash. Textual would first spend up to a minute drawing every local variable.
    monkeypatch.setattr(Application, "_fatal_error", Application._close_messages_no_wait)
    for name, text in ODD_LEVELS.items():
        Path(f"{name}.toml").write_text(text, encoding="utf-8")


@pytest.mark.parametrize("seed", range(WALKS))
async def test_a_random_walk_never_crashes_hangs_or_draws_nan(seed, sandbox):
    choose = random.Random(seed).choice
    name = LEVELS[seed % len(LEVELS)]
    level = load_level(f"{name}.toml" if name in ODD_LEVELS else name)
    settings = Settings(learners=choose(LEARNERS), experience=choose(["own", "shared"]), seed=seed)
    print(name, settings)
    async with using(Application(Run(World(level), settings), choose([0, 1, 300])), SIZES[0]) as user:
        await user.rest()
        walker = Walker(user, seed)
        for key in DOORS[seed % len(DOORS)].split():
            walker.send(key)
            await walker.look()
        for _ in range(MOVES):
            await walker.move()


async def test_pasted_control_characters_reach_neither_the_terminal_nor_a_files_name(sandbox):
    async with editing() as user:
        await user.press("ctrl+s")
        user.app.post_message(events.Paste("a\x1b\x00b"))
        await user.until("a\ufffd\ufffdb")
        await user.press("enter")
    assert Path("a\ufffd\ufffdb.toml").is_file()


@pytest.mark.parametrize("door", ["l", "L", "ctrl+p"])
async def test_an_open_menu_survives_a_terminal_of_a_few_columns(door):
    async with playing(size=SIZES[0]) as user:
        await user.press(door)
        menu = user.app.screen
        for width in (8, 4, 1, 80):
            await user.pilot.resize_terminal(width, 24)
        await user.until(lambda: user.app.screen is menu)
