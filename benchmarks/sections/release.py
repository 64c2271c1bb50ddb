"""The checkout against release 0.1.0, which is taken from git. They take turns, on the same libraries."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks.levels import drawn_level, generated_level
from benchmarks.playground import READING_MS
from benchmarks.programs import ENVIRONMENT, MEDIUM
from benchmarks.table import Row
from benchmarks.terminal import Terminal, now

RELEASE = "937279d"
CHECKOUT = Path(__file__).parents[2]
ROUNDS = 3


class Version:
    def __init__(self, source: Path, cache: Path, verdict: str) -> None:
        """`verdict` is a text that appears on screen only once a comparison is done."""
        self._cache, self._verdict = cache, verdict
        self._environment = ENVIRONMENT | {"PYTHONPATH": str(source), "NUMBA_CACHE_DIR": str(cache)}
        self.python("-m", "compileall", "-q", source / "tui_dq")

    def python(self, *arguments: str | Path) -> bytes:
        # -P keeps the current folder's tui_dq from being imported in place of this version's.
        return subprocess.check_output([sys.executable, "-P", *arguments], env=self._environment)

    def forget_compiled(self) -> "Version":
        shutil.rmtree(self._cache, ignore_errors=True)
        return self

    def command_ms(self, *arguments: str | Path) -> float:
        began = now()
        self.python("-m", "tui_dq", *arguments)
        return now() - began

    def workload(self, name: str, level: str | Path) -> float:
        return float(self.python(CHECKOUT / "benchmarks" / "workloads.py", name, level))

    def first_comparison_ms(self) -> float:
        with Terminal([sys.executable, "-P", "-m", "tui_dq"], MEDIUM, self._environment) as app:
            app.wait_for("truly worth")
            app.rest(READING_MS)
            sent = app.send("c")
            return app.wait_for(self._verdict).arrived - sent


def _in_turns(folder: Path, measure: Callable[[Version], float]) -> dict[str, float]:
    """The medians, as a row's `figure` and `baseline`."""
    if not (released := folder / "release").exists():
        archive = folder / "release.zip"
        subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=CHECKOUT, check=True)
        shutil.unpack_archive(archive, released)
    ours = Version(CHECKOUT, folder / "checkout-cache", "over 1,000 seeds")
    theirs = Version(released, folder / "release-cache", "curves 1/")
    rounds = [(measure(ours), measure(theirs)) for _ in range(ROUNDS)]
    figure, baseline = map(median, zip(*rounds, strict=True))
    return {"figure": figure, "baseline": baseline}


def first_comparison(folder: Path) -> Iterator[Row]:
    times = _in_turns(folder, lambda each: each.forget_compiled().command_ms("compare", "noisy-3x3"))
    yield Row("The first `compare` after installing", unit="ms", **times, at_most=0.5)
    times = _in_turns(folder, lambda each: each.forget_compiled().first_comparison_ms())
    yield Row("The first `c`, after ten seconds of reading", unit="ms", **times)


def comparing(folder: Path) -> Iterator[Row]:
    for level, goal in (("noisy-3x3", 1), ("roulette", 2)):
        rates = _in_turns(folder, lambda each, level=level: each.workload("updates_per_second", level))
        yield Row(f"Comparing on {level}, one core", unit="M updates/s", **rates, at_least=goal)


def solving(folder: Path) -> Iterator[Row]:
    level = generated_level(folder, 512, slip=0.2)
    times = _in_turns(folder, lambda each: each.command_ms("solve", level))
    yield Row("`solve`, slippery 512×512", unit="ms", **times, at_most=0.333)


def tracing(folder: Path) -> Iterator[Row]:
    command = "trace", "noisy-3x3", "--steps", "100000", "--json"
    times = _in_turns(folder, lambda each: each.forget_compiled().command_ms(*command))
    yield Row("`trace --json` of 100,000 steps, the first time", unit="ms", **times)
    times = _in_turns(folder, lambda each: each.command_ms(*command))
    yield Row("`trace --json` of 100,000 steps, again", unit="ms", **times, at_most=0.25)
    times = _in_turns(folder, lambda each: each.command_ms("trace", "noisy-3x3", "--steps", "20000"))
    yield Row("`trace` of 20,000 steps, in words", unit="ms", **times)


def jumping(folder: Path) -> Iterator[Row]:
    for name, level in (
        ("field", generated_level(folder, 512)),
        ("random level", drawn_level(folder, 512, 512)),
    ):
        times = _in_turns(folder, lambda each, level=level: each.workload("longest_jump_ms", level))
        yield Row(f"The longest jump on a 512×512 {name}", unit="ms", **times)


MEASURES = [first_comparison, comparing, solving, tracing, jumping]
