"""Whole commands, from the start of the process to its end."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.levels import generated_level
from benchmarks.programs import ENVIRONMENT, TUI_DQ, command_ms
from benchmarks.table import Row
from benchmarks.terminal import now
from tui_dq.world.level.reading import read_level
from tui_dq.world.world import World

TRACE_STEPS = 100_000
SIDES = (50, 160, 512)


def start_up(folder: Path) -> Iterator[Row]:
    for command in ("--help", "levels", "solve noisy-3x3", "solve harbour"):
        yield Row(f"`{command}`", command_ms(*command.split()), "ms")


def load(folder: Path) -> Iterator[Row]:
    """From the file to a world, inside this process: what a reload or an edit waits for."""
    for side in SIDES:
        level, times = generated_level(folder, side, 0.2), []
        for _ in range(5):
            began = now()
            World(read_level(level))
            times.append(now() - began)
        yield Row(f"Load, slippery {side}×{side}", median(times), "ms")


def solve(folder: Path) -> Iterator[Row]:
    for side in SIDES:
        for ground, slip in (("open", 0.0), ("slippery", 0.2)):
            level = generated_level(folder, side, slip)
            yield Row(f"`solve`, {ground} {side}×{side}", command_ms("solve", level), "ms")


def trace(folder: Path) -> Iterator[Row]:
    environment = ENVIRONMENT | {"NUMBA_CACHE_DIR": str(folder / "trace-cache")}
    for flags, cache in [([], "no"), (["--json"], "empty"), (["--json"], "warm")]:
        command = [str(TUI_DQ), "trace", "noisy-3x3", "--steps", str(TRACE_STEPS), *flags]
        began = now()
        lines = subprocess.check_output(command, env=environment).count(b"\n")
        rate = 1000 * lines / (now() - began)
        yield Row(f"`{' '.join(command[1:])}`, {cache} compile cache", rate, "lines/s")


MEASURES = [start_up, load, solve, trace]
