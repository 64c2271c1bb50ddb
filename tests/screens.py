"""Drives the app as a user does, and reads its screen as plain text."""

import asyncio
import re
from contextlib import asynccontextmanager

from tui_dq.app.application import Application
from tui_dq.level.catalog import load_level
from tui_dq.runs.run import Run
from tui_dq.runs.settings import Settings
from tui_dq.world.world import World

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
        await self.pilot.press(*keys)
        await self.settle()

    async def type(self, text):
        await self.press(*text)

    async def click(self, x, y):
        await self.pilot.click(offset=(x, y))
        await self.settle()

    async def settle(self):
        """Let a redraw that is waiting for its frame happen."""
        await self.pilot.pause()
        while getattr(getattr(self.app.screen, "draw", None), "is_pending", False):
            await self.pilot.pause(0.005)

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
    app = Application(Run(World(load_level(str(level))), Settings(**settings)), at)
    async with using(app, size) as user:
        await user.until(lambda: not app.screen.stage.is_solving and "paused" in user.lines[0])
        yield user
