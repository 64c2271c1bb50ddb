"""What the tests of time travel share."""

import numpy as np

from tui_dq import Run
from tui_dq.learning.jit.kernels import Kernel
from tui_dq.runs.compiling import compile_here
from tui_dq.runs.events import Change, Drive, ForceCoin, SetValue

# Every kind, for q and double on the fairground: at step 0, at checkpoints and between them.
EVENTS = (
    SetValue(0, "q", "Q", (0, 0), "right", 3.0),
    Drive(0, "right"),
    ForceCoin(31, "B"),
    Drive(32, "down"),
    SetValue(128, "double", "B", (0, 0), "right", -4.0),
    Change(128, "alpha", "0.5"),
    SetValue(150, "q", "Q", (0, 0), "right", 7.0),
    SetValue(150, "q", "Q", (0, 0), "right", 9.0),
    Change(170, "coin", "alternate"),
    Change(200, "epsilon", "0.6", "q"),
    Drive(255, "up"),
    ForceCoin(255, "A"),
)


def fill(run, learner, values):
    """Type a value into each entry of each of a learner's tables."""
    world, label, names = run.world, run.learners[learner].label, run.learners[learner].table_names
    values = np.reshape(values, (world.entries, len(names)))
    for state in range(world.states):
        for action, row in zip(world.action_names(state), values[world.row(state)], strict=True):
            for table, value in zip(names, row, strict=True):
                run.intervene(SetValue(run.step, label, table, world.label(state), action, float(value)))


def finish(slices):
    for _ in range(10_000):
        try:
            next(slices)
        except StopIteration as stop:
            return stop.value
    raise AssertionError("it never arrives")


def lines_of(recent):
    return [[record.as_dict() for record in records] for records in recent]


def afresh(run, events=None):
    """The same run at step 0, with nothing remembered."""
    return Run(run.world, run.settings, run.solution, run.events if events is None else events)


def interpret(monkeypatch):
    monkeypatch.setattr(Kernel, "function", None)
    monkeypatch.setattr(Kernel, "is_settled", True)


def use_engine(engine, run, monkeypatch):
    if engine == "compiled":
        compile_here(run.kernels)
    else:
        interpret(monkeypatch)
