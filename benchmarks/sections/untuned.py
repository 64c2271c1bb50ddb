"""Every feature through every interface, on a small and a large level that nothing was tuned on."""

from collections.abc import Callable, Iterator
from pathlib import Path

import tui_dq
from benchmarks.levels import drawn_level
from benchmarks.playground import wait_until_open
from benchmarks.programs import command_ms, open_app
from benchmarks.table import Row
from benchmarks.terminal import Terminal, time_of
from tui_dq.explaining.account import kernels_for
from tui_dq.runs.compiling import compile_here
from tui_dq.world.world import World

SIZES = (11, 17), (180, 240)
SARSAS = tui_dq.Settings(learners="sarsa,double-expected-sarsa")


def levels(folder: Path) -> Iterator[tuple[str, Path]]:
    for height, width in SIZES:
        yield f"{width}×{height}", drawn_level(folder, height, width)


def from_python(folder: Path) -> Iterator[Row]:
    for size, path in levels(folder):
        for name, work in _python_work(path, folder / "untuned.dqrun").items():
            yield Row(f"Python, {size}: {name}", time_of(work), "ms")


def _python_work(path: Path, saved: Path) -> dict[str, Callable[[], object]]:
    world = tui_dq.load(path)
    run = tui_dq.Run(world, solution=tui_dq.solve(world))
    start = world.cell(world.starts[0])
    compile_here(kernels_for(run))
    for settings in (tui_dq.Settings(), SARSAS):
        tui_dq.compare(world, settings, runs=2, steps=2)  # to compile
    return {
        "load": lambda: tui_dq.load(path),
        "solve": lambda: tui_dq.solve(tui_dq.load(path)),
        "1,000 single steps": lambda: [run.step_once() for _ in range(1000)],
        "go to step 5 million": lambda: run.go_to(5_000_000),
        "go back to 3 million": lambda: run.go_to(3_000_000),
        "save and reopen": lambda: (tui_dq.save_run(run, saved), tui_dq.read_run(saved)),
        "why, at step 3 million": lambda: tui_dq.why(run, start, world.action_names(world.starts[0])[0]),
        "compare 1,000 runs of 10,000 steps": lambda: tui_dq.compare(world, steps=10_000),
        "the same, with two Sarsas": lambda: tui_dq.compare(world, SARSAS, steps=10_000),
        "the same, tuned": lambda: tui_dq.compare(world, steps=10_000, tune=True),
        "from a transition table, and solve": lambda: tui_dq.solve(_corridor(world.states), 0.99),
    }


def _corridor(states: int) -> World:
    """Action 0 goes back and action 1 on, each with a tenth's chance of staying."""
    table = {
        state: {
            action: [(0.9, min(to, states - 1), -1.0, to == states), (0.1, state, -1.0, False)]
            for action, to in enumerate((max(state - 1, 0), state + 1))
        }
        for state in range(states)
    }
    return tui_dq.from_transitions(table, [0])


def from_commands(folder: Path) -> Iterator[Row]:
    for size, path in levels(folder):
        world = tui_dq.load(path)
        for command in (
            "solve",
            "why --at 1M --action right --cell {},{}".format(*world.cell(world.starts[0])),
            "trace --steps 5000",
            "compare --steps 10000",
            "compare --steps 10000 --tune",
            "compare --steps 10000 --runs 100 --sweep alpha",
        ):
            name, *flags = command.split()
            yield Row(f"Command, {size}: `{command}`", command_ms(name, path, *flags), "ms")
        side = int(size.partition("×")[0])
        (lake := folder / "lake.txt").write_text(
            "\n".join(["S" + "F" * (side - 1), *["F" * (side - 1) + "H"] * side, "F" * (side - 1) + "G"])
        )
        yield Row(
            f"Command, {side}×{side + 2}: `import frozenlake`", command_ms("import", "frozenlake", lake), "ms"
        )
    yield Row("Command: `check-rule inverse`", command_ms("check-rule", "inverse"), "ms")


def on_screen(folder: Path) -> Iterator[Row]:
    for size, path in levels(folder):
        with open_app("play", path, cache=folder / "untuned-cache") as app:
            yield Row(f"Screen, {size}: first frame", app.time_to_first("step 0"), "ms")
            wait_until_open(app)
            _answer(app, "g", "Go to")
            _answer(app, "100k\r", r"step 100,000  paused")  # This compiles.
            app.wait_until_idle()
            for name, keys, shown in (
                ("step", " ", r"step 100,001\b"),
                ("step back", "b", r"step 100,000\b"),
                ("another view", "v", r"error against Q\*"),
                ("why, to its conclusion", "y", r"in all: value"),
                ("back from it", "\x1b", "paused"),
                ("compare, to its first curves", "c", "Untrained"),
                ("back from it", "\x1b", "paused"),
                ("open the editor", "e", "Tiles"),
            ):
                took = _answer(app, keys, shown)
                if keys != "\x1b":
                    yield Row(f"Screen, {size}: {name}", took, "ms")
                app.rest(300)
    with open_app("learn", "2", cache=folder / "untuned-cache") as app:
        app.wait_for("Let us work")
        app.wait_until_idle()
        yield Row("Screen: a lesson's next page", _answer(app, " ", "The means are"), "ms")


def _answer(app: Terminal, keys: str, shown: str) -> float:
    sent = app.send(keys)
    return app.wait_for(shown).arrived - sent


MEASURES = [from_python, from_commands, on_screen]
