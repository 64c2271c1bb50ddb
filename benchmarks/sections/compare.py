"""Many-seed learning, with its curves recorded, against the yardstick."""

import subprocess
import sys
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import tui_dq
from benchmarks.baselines import yardstick
from benchmarks.levels import generated_level
from benchmarks.playground import READING_MS
from benchmarks.programs import ENVIRONMENT, command_ms, open_app
from benchmarks.table import Row
from benchmarks.terminal import now
from tui_dq.comparing.plan import Horizon, Plan
from tui_dq.comparing.study import Study
from tui_dq.runs.settings import Settings
from tui_dq.support.process import cores

UNIT = "M updates/s"
ROUNDS = 7


def plan_for(level: str | Path, runs: int = 1000, steps: int = 10_000, learners: str = "q,double") -> Plan:
    """A plan whose kernels are compiled already."""
    world, settings = tui_dq.load(str(level)), Settings(learners=learners)
    Study(Plan(world, settings, Horizon("step", 2), 2)).run()
    return Plan(world, settings, Horizon("step", steps), runs)


def rate(plan: Plan, jobs: int) -> float:
    began = now()
    Study(plan).run(jobs)
    return plan.runs * plan.horizon.length * len(plan.learners) / (now() - began) / 1000


def against_the_yardstick(folder: Path) -> Iterator[Row]:
    plan = plan_for("noisy-3x3")
    rounds = [(yardstick.updates_per_second() / 1e6, rate(plan, 1), rate(plan, 2)) for _ in range(ROUNDS)]
    baseline, one, two = map(median, zip(*rounds, strict=True))
    yield Row("noisy-3x3 on one core, against the yardstick", one, UNIT, baseline, at_least=0.8)
    yield Row("noisy-3x3 on two cores, against one", two, UNIT, one, at_least=1.8)


def other_levels(folder: Path) -> Iterator[Row]:
    plans = {name: plan_for(name) for name in ("casino", "roulette", "frozen-lake-8x8", "harbour")}
    field = generated_level(folder, 100, slip=0.2)
    plans["slippery 100×100"] = plan_for(field)
    plans["slippery 100×100, 200 runs of a million steps"] = plan_for(field, 200, 1_000_000)
    plans["noisy-3x3, one run of 50 million steps"] = plan_for("noisy-3x3", 1, 50_000_000)
    for name, plan in plans.items():
        yield Row(f"{name}, on {cores()} cores", rate(plan, cores()), UNIT)


def whole_command(folder: Path) -> Iterator[Row]:
    def import_ms() -> float:
        began = now()
        subprocess.run([sys.executable, "-c", "import numba"], env=ENVIRONMENT, check=True)
        return now() - began

    plan_for("noisy-3x3")
    baseline = median(import_ms() + 2e10 / yardstick.updates_per_second() for _ in range(ROUNDS))
    figure = command_ms("compare", "noisy-3x3")
    yield Row(
        "`compare noisy-3x3`, against importing Numba and the yardstick", figure, "ms", baseline, at_most=2
    )


def on_screen(folder: Path) -> Iterator[Row]:
    """The first `c` comes after ten seconds of reading."""
    for cache in ("empty", "warm"):
        with open_app(cache=folder / "compare-cache") as app:
            app.wait_for("truly worth")
            app.rest(READING_MS)
            for press in ("first", "second")[: 1 + (cache == "warm")]:
                sent = app.send("c")
                verdict = app.wait_for("over 1,000 seeds").arrived
                yield Row(
                    f"The {press} `c` to the final verdict, {cache} compile cache",
                    verdict - sent,
                    "ms",
                    at_most=600,
                )
                tuned = app.wait_for("unclear").arrived
                yield Row(
                    "From there to the verdict at each one's best α", tuned - verdict, "ms", at_most=2000
                )
                app.send("\x1b")
                app.wait_for("paused")


def memory(folder: Path) -> Iterator[Row]:
    def peak_bytes(runs: int, steps: int) -> int:
        plan = plan_for("noisy-3x3", runs, steps)
        tracemalloc.start()
        Study(plan).run(1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    yield Row(
        "Peak memory for 10 million steps a run, against 3 million",
        peak_bytes(2, 10**7) / 1e3,
        "kB",
        peak_bytes(2, 3 * 10**6) / 1e3,
        at_most=1.1,
    )
    yield Row(
        "Memory for each further run of a learner",
        (peak_bytes(60_000, 300) - peak_bytes(10_000, 300)) / 100_000,
        "bytes",
    )


MEASURES = [against_the_yardstick, other_levels, whole_command, on_screen, memory]
