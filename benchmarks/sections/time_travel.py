"""Stepping back, jumping and asking why, far into a run."""

import random
import tracemalloc
from collections import deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import tui_dq
from benchmarks.levels import drawn_level, generated_level
from benchmarks.playground import warm_cache
from benchmarks.programs import open_app
from benchmarks.table import Row
from benchmarks.terminal import Terminal, time_of
from tui_dq.explaining.account import accounts_of, kernels_for
from tui_dq.explaining.entry import Entry
from tui_dq.explaining.inquiry import history_of
from tui_dq.runs.compiling import compile_here
from tui_dq.runs.replay import BUDGET_BYTES
from tui_dq.runs.run import Run
from tui_dq.runs.settings import Settings
from tui_dq.solver import solve

FAR, FAR_ON_LARGE, ASKED_AT = 50_000_000, 30_000_000, 1_000_000
PRESSES, JUMPS = 21, 12


def paused_at(step: int) -> str:
    return f"step {step:,}  paused"


def jump_ms(app: Terminal, step: int) -> float:
    app.time_to_paint("g", "Go to")
    app.time_to_paint(str(step), str(step))
    return app.time_to_paint("\r", paused_at(step)).shown


def far_in_a_run(folder: Path) -> Iterator[Row]:
    with open_app("play", "--at", str(FAR), cache=warm_cache(folder)) as app:
        app.wait_for(paused_at(FAR))
        app.wait_until_idle()
        back = [app.time_to_paint("b", paused_at(FAR - 1 - press)).shown for press in range(PRESSES)]
        on = [app.time_to_paint(" ", paused_at(FAR - press)).shown for press in reversed(range(PRESSES))]
        jumps = [jump_ms(app, step) for step in random.Random(0).sample(range(FAR), JUMPS)]
        resident = app.process.memory_info().rss / 1e6
    yield Row("`b` against space to paint, at step 50 million", median(back), "ms", median(on), at_most=2)
    yield Row(f"Jump to a visited step, worst of {JUMPS}", max(jumps), "ms", at_most=100)
    yield Row("Memory after those jumps", resident, "MB", at_most=400)


def large_level(folder: Path) -> Iterator[Row]:
    for name, level in (
        ("field", generated_level(folder, 512)),
        ("random level", drawn_level(folder, 512, 512)),
    ):
        world = tui_dq.load(level)
        run, held = Run(world, Settings(), tui_dq.solve(world)), 0
        compile_here(run.kernels)
        tracemalloc.start()
        for step in range(0, FAR_ON_LARGE + 1, 1_000_000):
            run.go_to(step)
            held = max(held, tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
        back = [time_of(partial(run.go_to, FAR_ON_LARGE - 1 - press)) for press in range(300)]
        steps = random.Random(0).sample(range(FAR_ON_LARGE), 40)
        jumps = [time_of(partial(run.go_to, step)) for step in steps]
        yield Row(f"Checkpoints on a 512×512 {name}, at most", held / 1e6, "MB", BUDGET_BYTES / 1e6, 1)
        yield Row("A step back there, median of 300", median(back), "ms")
        yield Row("A step back there, worst of 300", max(back), "ms")
        yield Row(f"A jump to a visited step there, median of {len(jumps)}", median(jumps), "ms")
        yield Row(f"A jump to a visited step there, worst of {len(jumps)}", max(jumps), "ms", at_most=250)


def asking_why(folder: Path) -> Iterator[Row]:
    world = tui_dq.load("noisy-3x3")
    solution = solve(world, world.level.learning.gamma)
    run = Run(world, Settings(), solution)
    compile_here(kernels_for(run))
    run.go_to(ASKED_AT)
    entries = [Entry(0, 0, int(world.starts[0]), action) for action in range(world.common_actions)]
    times = [time_of(partial(deque, history_of(run, entry)[1], 0)) for entry in entries]
    yield Row(f"An entry's history at step 1 million, worst of {len(times)}", max(times), "ms")
    times = [time_of(partial(accounts_of, run, entry.in_each_learner(run), solution)) for entry in entries]
    title = f"An entry's account in both learners at step 1 million, worst of {len(times)}"
    yield Row(title, max(times), "ms", at_most=1000)


MEASURES = [far_in_a_run, large_level, asking_why]
