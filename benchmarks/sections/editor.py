"""The editor, in a pseudo-terminal."""

from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from benchmarks.levels import generated_level
from benchmarks.playground import wait_until_open, warm_cache
from benchmarks.programs import ENVIRONMENT, MEDIUM, SIZES, TUI_DQ, open_floor
from benchmarks.table import Row
from benchmarks.terminal import Size, Terminal

PRESSES, EDITS = 21, 7
RIGHT, DOWN, LEFT = (f"\x1b[1;2{letter}" for letter in "CBD")  # with shift, which paints
OFF_THE_START = "\x1b[B"  # Painting over it would leave nothing to solve.
SNAKE = [OFF_THE_START + RIGHT, *[RIGHT] * 7, DOWN, *[LEFT] * 7, DOWN, *[RIGHT] * 7]


def _open(folder: Path, side: int, size: Size = MEDIUM) -> Terminal:
    """With a state folder of its own, since it is killed with its draft unsaved."""
    places = {"NUMBA_CACHE_DIR": str(warm_cache(folder)), "XDG_STATE_HOME": mkdtemp(dir=folder)}
    return Terminal([TUI_DQ, "edit", generated_level(folder, side, slip=0.1)], size, ENVIRONMENT | places)


def painting(folder: Path) -> Iterator[Row]:
    for side in (10, 200):
        for size in SIZES:
            with open_floor(size) as floor, _open(folder, side, size) as app:
                wait_until_open(floor)
                app.time_to_first("Tiles")
                app.wait_until_idle()
                presses, strokes = [], []
                for step, key in enumerate(SNAKE[:PRESSES], 1):
                    presses.append(floor.time_to_paint(" ", rf"step {step}\b").shown)
                    strokes.append(app.time_to_paint(key, "~").shown)
                    if side == 10:  # The dearest stroke is one that has values and a result to clear.
                        app.wait_for("seeds")
            where = f"Paint a cell of {side}×{side} at {size[0]}×{size[1]}"
            yield Row(where, median(strokes), "ms", median(presses), at_most=5)


def painting_while_solving(folder: Path) -> Iterator[Row]:
    for side, pauses in ((10, (55, 70, 100)), (200, (450, 600, 900)), (512, (450, 600, 900))):
        with _open(folder, side) as app:
            app.time_to_first("Tiles")
            waits = []
            for key, pause in zip(SNAKE[:12], cycle(pauses)):
                app.rest(pause)
                waits.append(app.time_to_paint(key, "~").shown)
        yield Row(f"Longest wait to paint while {side}×{side} is checked and solved", max(waits), "ms")


def live_result(folder: Path) -> Iterator[Row]:
    with _open(folder, 10) as app:
        app.time_to_first("seeds")
        app.wait_until_idle()
        waits = [app.time_to_paint(key, "seeds").shown for key in SNAKE[:EDITS]]
    yield Row("Edit of 10×10 to its live result", median(waits), "ms", at_most=500)


def opening(folder: Path) -> Iterator[Row]:
    for side in (50, 160, 512):
        with _open(folder, side) as app:
            yield Row(f"Start to the drawing, {side}×{side}", app.time_to_first("Tiles"), "ms")
            yield Row(f"Start to its exact values, {side}×{side}", app.time_to_first(") worth"), "ms")


MEASURES = [painting, painting_while_solving, live_result, opening]
