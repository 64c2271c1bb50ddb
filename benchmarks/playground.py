"""What the measures know about the playground's keys and words."""

import re
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from benchmarks.programs import open_app
from benchmarks.terminal import PATIENCE_MS, Frame, Terminal
from tui_dq.playground.scene import MapLayer

FULL_SPEED = "+" * 7
STATUS = re.compile(r"step ([\d,]+)  (?:playing|paused).*")
READING_MS = 10_000  # before a user's first key
KEY_GAP_MS = 30  # as when a key is held


def step_of(frame: Frame) -> int | None:
    status = STATUS.search(frame.text)
    return int(status[1].replace(",", "")) if status else None


def is_compiled(frame: Frame) -> bool:
    """Whether this frame shows play with no compiling under way."""
    status = STATUS.search(frame.text)
    return status is not None and "playing" in status[0] and "compiling" not in status[0]


def wait_until_open(app: Terminal) -> None:
    app.time_to_first("step 0")
    app.wait_until_idle()


def play_at_full_speed(app: Terminal) -> None:
    """Return once the compiled loop is playing."""
    wait_until_open(app)
    app.send(FULL_SPEED + "p")
    next(filter(is_compiled, app.frames(PATIENCE_MS)))


def warm_cache(folder: Path) -> Path:
    """A cache that holds the code for the default learners and level."""
    cache = folder / "warm-cache"
    if not cache.exists():
        with open_app(cache=cache) as app:
            play_at_full_speed(app)
    return cache


def view_changes(app: Terminal) -> Iterator[tuple[float, Frame]]:
    """Press `v` for ever. Give each press's wait, and the frame with the legend of its view."""
    first, *others = MapLayer
    for view in cycle([*others, first]):
        sent = app.send("v")
        frame = app.wait_for(rf"{re.escape(view.value)}(:| +\S)")
        yield frame.arrived - sent, frame
        app.rest(KEY_GAP_MS)
