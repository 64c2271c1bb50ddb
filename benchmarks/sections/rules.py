"""Each rule's speed, and stepping from Python and through Gymnasium."""

import random
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import tui_dq
from benchmarks.programs import TUI_DQ
from benchmarks.sections.compare import UNIT, plan_for
from benchmarks.table import Row
from tui_dq.comparing.study import Study
from tui_dq.learning.rules import RULES

ROUNDS, RUNS, STEPS = 5, 500, 20_000


def in_turns(*jobs: Callable[[], object]) -> list[float]:
    """Each job's median CPU seconds."""

    def seconds(job: Callable[[], object]) -> float:
        began = time.process_time()
        job()
        return time.process_time() - began

    return [median(times) for times in zip(*([*map(seconds, jobs)] for _ in range(ROUNDS)), strict=True)]


def rates(*learners: str) -> list[float]:
    plans = [plan_for("noisy-3x3", RUNS, 10_000, learner) for learner in learners]
    times = in_turns(*(partial(lambda plan: Study(plan).run(1), plan) for plan in plans))
    return [RUNS * 10_000 / each / 1e6 for each in times]


def built_in_rules(folder: Path) -> Iterator[Row]:
    for name, rate in zip(RULES, rates(*RULES), strict=True):
        yield Row(f"`{name}`", rate, UNIT)


def own_rule(folder: Path) -> Iterator[Row]:
    (path := folder / "mine.py").write_bytes(subprocess.check_output([TUI_DQ, "rule-template"]))
    mine, double = rates(str(path), "double")
    yield Row("The template as a user's rule, against `double`", mine, UNIT, double, at_least=0.8)


def from_python(folder: Path) -> Iterator[Row]:
    run = tui_dq.Run(tui_dq.load("frozen-lake"), tui_dq.Settings(learners="double"))

    def step() -> None:
        for _ in range(STEPS):
            run.step_once()

    yield Row("`Run.step_once`, `double` on frozen-lake", STEPS / in_turns(step)[0], "steps/s")


def through_gymnasium(folder: Path) -> Iterator[Row]:
    import gymnasium

    actions = random.Random(0).choices(range(4), k=STEPS)

    def play(env: gymnasium.Env[int, int]) -> None:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    names = "tui_dq.gym:tui-dq/frozen-lake-v0", "FrozenLake-v1"
    ours, theirs = in_turns(*(partial(play, gymnasium.make(name)) for name in names))
    yield Row(
        "frozen-lake through Gymnasium, against its own", STEPS / ours, "steps/s", STEPS / theirs, at_least=2
    )


MEASURES = [built_in_rules, own_rule, from_python, through_gymnasium]
