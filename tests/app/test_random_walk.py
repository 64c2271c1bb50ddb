"""Seeded walks of keys, text, clicks, drags and resizes.

For a longer search, set TUI_DQ_WALKS to a count of seeds (500), or to the first and last (500-999, or 7-7).
"""

import asyncio
import os
import random
import re
import shlex
import sys
import traceback
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path

import pytest
from screens import SIZES, editing, playing, using
from textual import events
from textual.geometry import Size
from textual.keys import key_to_character

import tui_dq
from tui_dq.app.application import Application
from tui_dq.world.level.catalog import bundled_levels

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
INTERVENE, RENAME = "i down down enter down 0 enter", "e i x enter"
# The keys that lead to each screen and question, and words that it shows. At | the files change on disk.
# The keys before ^ go to an earlier app, which ends without saving.
DOORS = [
    ("", ""),
    ("c", "runs of"),
    ("space y", ""),
    ("e", "play"),
    ("e s", "Text"),
    ("L enter", ""),
    ("s space", ""),
    ("4 space down", "[4 Table]"),
    ("e p", "step 0"),
    (f"{RENAME} q", "Unsaved changes"),
    (f"{INTERVENE} n", "Unsaved interventions"),
    (f"{RENAME} p {INTERVENE} e", "Unsaved interventions"),
    ("ctrl+s a enter ctrl+s a enter", "Overwrite it"),
    (f"space b {INTERVENE}", "Replace the future"),
    (f"{RENAME} S a enter i y enter | ctrl+s", "Changed on disk"),
    (f"{RENAME} ^ e", "Unsaved work"),
    (f"{INTERVENE} ^", "Unsaved work"),
    (f"{RENAME} E i y enter |", "Changed in both places"),
]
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
MOVES = 12
FIRST, _, LAST = os.environ.get("TUI_DQ_WALKS", str(max(len(LEVELS), len(DOORS)))).partition("-")
SEEDS = range(int(FIRST), int(LAST) + 1) if LAST else range(int(FIRST))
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

    def burst(self):
        """A key of this screen, and before it takes effect, keys for whatever it opens."""
        self.send(self.random.choice(sorted(self.app.screen.active_bindings)))
        for _ in range(self.random.randint(1, 3)):
            self.random.choice([self.type, self.press, self.answer, self.answer, self.click])()

    def answer(self):
        moves = self.random.choices(["down", "down", "up", "pagedown"], k=self.random.randrange(4))
        self.send(*moves, self.random.choice(["enter", "enter", "enter", "escape"]))

    def change_files(self):
        print("the levels change on disk")
        for path in Path().rglob("*.toml"):
            path.write_bytes(path.read_bytes() + b"\n# changed\n")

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
                x, y = map(self.random.randrange, self.app.window_size)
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
        print("on", type(self.app.screen).__name__, getattr(self.app.screen, "heading", ""), end=": ")
        moves = [self.press] * 7 + [self.burst] * 3 + [self.type, self.click] * 2
        moves += [self.drag, self.scroll, self.resize, self.change_files]
        if self.app.screen.is_modal:
            moves += [self.answer] * 8
        is_cramped = self.app.window_size.width < 80 or self.app.window_size.height < 24
        self.random.choice(moves + [self.resize] * 20 * is_cramped)()
        await self.look()

    async def follow(self, keys):
        for index, part in enumerate(keys.split("|")):
            if index:
                self.change_files()
            self.send(*part.split())
            await self.look()

    async def _catch_up(self):
        """The pilot's own pause waits for ever on a screen that closes meanwhile."""
        calm = 0
        while calm < CALM_TURNS and self.app.is_running and not self.app._exception:
            await asyncio.sleep(0 if self.app.input_queue.is_idle else 0.002)
            nodes = (self.app, *self.app.screen.walk_children(with_self=True))
            is_busy = not self.app.input_queue.is_idle or any(node.message_queue_size for node in nodes)
            calm = 0 if is_busy else calm + 1

    def report(self, error):
        """What a replay may not show again, since timing differs."""
        print(f"\nThe walk failed with {error!r}. The app's own error is {self.app._exception!r}.")
        for screen in self.app.screen_stack:
            waiting = [node for node in screen.walk_children(with_self=True) if node.message_queue_size]
            print(screen, "focus:", screen.focused, "messages wait at:", waiting)
        print("workers:", list(self.app.workers), "input is idle:", self.app.input_queue.is_idle)
        for frame in sys._current_frames().values():
            print("A thread is at:", *traceback.format_stack(frame, 6), sep="\n")
        if self.app.screen_stack:
            print(self.user.text)

    async def look(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            await self._catch_up()
            self.app.screen._on_timer_update()
            await self._catch_up()
        if self.app._exception:
            raise self.app._exception
        assert self.app.is_running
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
    for name, text in ODD_LEVELS.items():
        Path(f"{name}.toml").write_text(text, encoding="utf-8")


@asynccontextmanager
async def walking(app, seed):
    # Textual prints to this, and on Windows its encoding lacks most characters.
    sys.__stdout__.reconfigure(errors="backslashreplace")
    async with using(app, SIZES[0]) as user:
        walker = Walker(user, seed)
        try:
            await walker.look()
            yield walker
        except Exception as error:
            walker.report(error)
            raise


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_random_walk_never_crashes_hangs_or_draws_nan(seed, sandbox):
    choose = random.Random(seed).choice
    name = LEVELS[seed % len(LEVELS)]
    level = tui_dq.load(f"{name}.toml" if name in ODD_LEVELS else name).level
    settings = tui_dq.Settings(learners=choose(LEARNERS), experience=choose(["own", "shared"]), seed=seed)
    at = choose([0, 1, 300])
    door, words = DOORS[(seed % len(LEVELS) + seed // len(LEVELS)) % len(DOORS)]
    earlier, _, keys = door.rpartition("^")
    print(f"Replay with TUI_DQ_WALKS={seed}-{seed}.", name, settings, "at", at, "through", repr(door))
    if earlier:
        async with walking(Application(tui_dq.Run(tui_dq.World(level), settings)), seed) as walker:
            await walker.follow(earlier)
    async with walking(Application(tui_dq.Run(tui_dq.World(level), settings), at), seed) as walker:
        if not earlier:  # Otherwise the offer to recover may cover the status line at once.
            await walker.user.rest()
        await walker.follow(keys)
        await walker.user.until(words)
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
