"""Drives the app as a user does, and reads its screen as plain text."""

import asyncio
import re
import threading
from contextlib import asynccontextmanager
from unittest.mock import patch

from textual.events import Key
from textual.keys import key_to_character

import tui_dq
from tui_dq import solver
from tui_dq.app.application import Application
from tui_dq.editor.draft import Draft
from tui_dq.teaching.lessons.lesson import read_lesson
from tui_dq.widgets.panel import Panel

SIZES = [(80, 24), (120, 36), (200, 55)]
NUMBER = r"-?\d+\.\d+(?:e[-+]\d+)?"


class User:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def step(self):
        return int(re.search(r"step ([\d,]+)", self.lines[0])[1].replace(",", ""))

    @property
    def prose(self):
        """The screen's words, with no regard to where lines break."""
        return " ".join(re.sub("[│▌]", " ", self.text).split())

    @property
    def above_timeline(self):
        return self.lines[:-2]

    @property
    def timeline(self):
        return self.lines[-2]

    @property
    def run(self):
        """The run that the playground is drawn from."""
        return self.app.screen.view.snapshot.run

    def panel(self, name):
        x, y, width, height = self.app.screen.query_one(f"#{name}").region
        return [line[x : x + width] for line in self.lines[y : y + height]]

    def cards(self, across=2):
        lines = self.panel("updates")
        pitch = (len(lines[0]) + 2) // across
        return ["\n".join(line[pitch * n : pitch * (n + 1)] for line in lines) for n in range(across)]

    def find(self, text):
        return next((line.index(text), y) for y, line in enumerate(self.lines) if text in line)

    async def press(self, *keys):
        """The pilot's own press waits for the processor to go idle, which is slow while anything runs."""
        for key in keys:
            if len(key) == 1 and not key.isalnum():
                await self.pilot.press(key)  # It knows the names of punctuation keys.
            else:
                self.app.post_message(Key(key, key_to_character(key)))
                await self._drain()
        await self.settle()

    async def burst(self, *keys):
        """Send the keys all at once, as a fast typist or a slow connection does."""
        for key in keys:
            self.app.post_message(Key(key, key if len(key) == 1 else key_to_character(key)))
        while self.app.is_running and (self.app.message_queue_size or not self.app.input_queue.is_idle):
            await asyncio.sleep(0.002)
        if self.app.is_running:
            await self.settle()

    async def type(self, text):
        await self.press(*text)

    async def answer(self, text):
        """Type into the focused field all at once, and press enter."""
        for character in text:
            self.app.post_message(Key(character, character))
        await self.press("enter")

    async def pick(self, words):
        """Click a line of a menu."""
        await self.click(*self.find(words))

    async def go(self, where):
        await self.press("g")
        await self.answer(str(where))
        await self.rest()

    async def rest(self):
        await self.until(lambda: "paused" in self.lines[0])

    async def click(self, x, y):
        await self.pilot.click(offset=(x, y))
        await self.settle()

    async def settle(self):
        """Let a redraw that is waiting for its frame happen."""
        await self.pilot.pause(0.01)
        await self._drain()
        for _ in range(10):  # While a run plays, another frame is always due.
            if self._is_frame_due:
                await self.pilot.pause(0.005)
        await self._drain()

    async def _drain(self):
        """Handle the waiting messages, and those that they set off."""
        await self.pilot.pause(0)
        await self.pilot.pause(0)
        while self.app.is_running and not self.app.input_queue.is_idle:
            await self.pilot.pause(0)
        for _ in range(20):  # On a slow machine, a run that is moving always has a message waiting.
            if self.app.is_running and self._has_messages:
                await self.pilot.pause(0)

    @property
    def _has_messages(self):
        nodes = (self.app, *self.app.screen.walk_children(with_self=True))
        return not self.app.input_queue.is_idle or any(node.message_queue_size for node in nodes)

    @property
    def is_solved(self):
        """Whether the run on screen is measured against Q*, or never can be."""
        snapshot = self.app.screen_stack[0].view.snapshot
        return bool(snapshot.run.solution or snapshot.problem)

    @property
    def _is_frame_due(self):
        screen = self.app.screen
        is_due = getattr(screen, "is_frame_due", False) or any(
            each.is_frame_due for each in screen.query(Panel)
        )
        return is_due and self.app.is_running and self.app.return_code is None

    async def until(self, condition):
        """Wait for some text, or for a function to be true."""
        for _ in range(3000):
            if condition in self.text if isinstance(condition, str) else condition():
                return await self.settle()
            await asyncio.sleep(0.02)
        raise AssertionError(f"never saw {condition!r} on\n{self.text}")


@asynccontextmanager
async def using(app, size=(120, 36)):
    async with app.run_test(size=size, notifications=True) as pilot:
        yield User(pilot)


@asynccontextmanager
async def playing(level="noisy-3x3", size=(120, 36), at=0, **settings):
    """The playground, once it has solved the level and reached the step."""
    app = Application(tui_dq.Run(tui_dq.load(str(level)), tui_dq.Settings(**settings)), at)
    async with using(app, size) as user:
        await user.until(lambda: user.is_solved and "paused" in user.lines[0])
        yield user


@asynccontextmanager
async def in_lesson(path, size=(120, 36)):
    lesson = read_lesson(path)
    async with using(Application(lesson.pages[0].run.open(), lesson=lesson), size) as user:
        await user.until(lambda: user.is_solved)
        yield user


@asynccontextmanager
async def editing(path=None, size=(120, 36)):
    async with using(Application(Draft.open(path)), size) as user:
        await user.settle()
        yield user


@asynccontextmanager
async def solving(level="noisy-3x3", at=0):
    """The playground without its Q*, and a function that lets the solver finish."""
    gate, solve = threading.Event(), solver.solve

    def held(*arguments):
        gate.wait()
        return solve(*arguments)

    async def finish():
        gate.set()
        await user.until(lambda: app.screen_stack[0].controller.exact.solution)

    app = Application(tui_dq.Run(tui_dq.load(str(level)), tui_dq.Settings()), at)
    with patch.object(solver, "solve", held):
        async with using(app) as user:
            await user.rest()
            yield user, finish
