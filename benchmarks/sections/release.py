"""The checkout against release 0.2.0, which is taken from git. They take turns, on the same libraries."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks.levels import drawn_level, generated_level
from benchmarks.playground import READING_MS, wait_until_open
from benchmarks.programs import ENVIRONMENT, MEDIUM
from benchmarks.table import Row
from benchmarks.terminal import Terminal, now

RELEASE = "14a98fc"
CHECKOUT = Path(__file__).parents[2]
ROUNDS, PRESSES = 3, 21
SLOWEST = 1.05  # beside the release, on a bundled level


class Version:
    def __init__(self, source: Path, cache: Path) -> None:
        self._cache = cache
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

    def open(self, *arguments: str) -> Terminal:
        return Terminal([sys.executable, "-P", "-m", "tui_dq", *arguments], MEDIUM, self._environment)

    def first_frame_ms(self) -> float:
        with self.open("play", "cliff") as app:
            return app.time_to_first("step 0")

    def keypress_ms(self, level: str) -> float:
        with self.open("play", level) as app:
            wait_until_open(app)
            return median(app.time_to_paint(" ", rf"step {step + 1}\b").shown for step in range(PRESSES))

    def first_comparison_ms(self) -> float:
        with self.open() as app:
            app.wait_for("truly worth")
            app.rest(READING_MS)
            sent = app.send("c")
            return app.wait_for("over 1,000 seeds").arrived - sent


def _in_turns(folder: Path, measure: Callable[[Version], float], rounds: int = ROUNDS) -> dict[str, float]:
    """The medians, as a row's `figure` and `baseline`."""
    if not (released := folder / "release").exists():
        archive = folder / "release.zip"
        subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=CHECKOUT, check=True)
        shutil.unpack_archive(archive, released)
    ours = Version(CHECKOUT, folder / "checkout-cache")
    theirs = Version(released, folder / "release-cache")
    pairs = [(measure(ours), measure(theirs)) for _ in range(rounds)]
    figure, baseline = map(median, zip(*pairs, strict=True))
    return {"figure": figure, "baseline": baseline}


def first_comparison(folder: Path) -> Iterator[Row]:
    times = _in_turns(folder, lambda each: each.forget_compiled().command_ms("compare", "noisy-3x3"))
    yield Row("The first `compare` after installing", unit="ms", **times, at_most=SLOWEST)
    times = _in_turns(folder, lambda each: each.forget_compiled().first_comparison_ms())
    yield Row("The first `c`, after ten seconds of reading", unit="ms", **times, at_most=SLOWEST)


def screen(folder: Path) -> Iterator[Row]:
    times = _in_turns(folder, Version.first_frame_ms, 15)
    yield Row("First frame on cliff", unit="ms", **times, at_most=SLOWEST)
    for level in ("noisy-3x3", "cliff"):
        times = _in_turns(folder, lambda each, level=level: each.keypress_ms(level), 5)
        yield Row(f"Space to paint, {level}", unit="ms", **times, at_most=SLOWEST)


def comparing(folder: Path) -> Iterator[Row]:
    for level in ("noisy-3x3", "roulette"):
        rates = _in_turns(folder, lambda each, level=level: each.workload("updates_per_second", level), 5)
        yield Row(f"Comparing on {level}, one core", unit="M updates/s", **rates, at_least=1 / SLOWEST)


def commands(folder: Path) -> Iterator[Row]:
    for command in (
        "solve cliff",
        "compare noisy-3x3",
        "compare noisy-3x3 --tune",
        "trace noisy-3x3 --steps 100000 --json",
        "trace noisy-3x3 --steps 20000",
        "why noisy-3x3 --at 1000000 --cell 2,0 --action up",
    ):
        times = _in_turns(folder, lambda each, command=command: each.command_ms(*command.split()), 5)
        yield Row(f"`{command}`", unit="ms", **times, at_most=SLOWEST)


def jumping(folder: Path) -> Iterator[Row]:
    times = _in_turns(folder, lambda each: each.workload("longest_jump_ms", "noisy-3x3"))
    yield Row("The longest jump on noisy-3x3", unit="ms", **times, at_most=SLOWEST)


def large_levels(folder: Path) -> Iterator[Row]:
    slippery = generated_level(folder, 512, slip=0.2)
    yield Row(
        "`solve`, slippery 512×512",
        unit="ms",
        **_in_turns(folder, lambda each: each.command_ms("solve", slippery)),
    )
    for name, level in (
        ("field", generated_level(folder, 512)),
        ("random level", drawn_level(folder, 512, 512)),
    ):
        times = _in_turns(folder, lambda each, level=level: each.workload("longest_jump_ms", level))
        yield Row(f"The longest jump on a 512×512 {name}", unit="ms", **times)


MEASURES = [first_comparison, screen, comparing, commands, jumping, large_levels]
