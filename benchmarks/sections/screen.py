"""The playground, in a pseudo-terminal."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import mkdtemp

from benchmarks.levels import generated_level
from benchmarks.playground import (
    FULL_SPEED,
    READING_MS,
    is_compiled,
    play_at_full_speed,
    step_of,
    view_changes,
    wait_until_open,
    warm_cache,
)
from benchmarks.programs import MEDIUM, SIZES, open_app, open_floor
from benchmarks.table import Row
from benchmarks.terminal import PATIENCE_MS, Frame, Paint, Terminal, now

STARTS = 15
ROUNDS, PRESSES = 3, 7
PLAY_MS, PAUSE_MS = 3000, 5000
LATE_MS = 5
CLOCK_TICK_MS = 10  # the least CPU time that the system reports


def first_frame(folder: Path) -> Iterator[Row]:
    warm = warm_cache(folder)
    openers: dict[str, Callable[[], Terminal]] = {
        "floor": open_floor,
        "empty": lambda: open_app("play", "cliff", cache=Path(mkdtemp(dir=folder))),
        "warm": lambda: open_app("play", "cliff", cache=warm),
    }
    times = defaultdict(list)
    for _ in range(STARTS):
        for name, opener in openers.items():
            with opener() as terminal:
                times[name].append(terminal.time_to_first("step 0"))
    floor = median(times.pop("floor"))
    for cache, starts in times.items():
        yield Row(f"First frame on cliff, {cache} compile cache", median(starts), "ms", floor, at_most=1.3)


def keypress(folder: Path) -> Iterator[Row]:
    levels: dict[str, str | Path] = {name: name for name in ("noisy-3x3", "cliff", "roulette", "harbour")}
    levels["512×512"] = generated_level(folder, 512)
    for name, level in levels.items():
        for size in SIZES:
            with open_floor(size) as floor, open_app("play", level, cache=folder, size=size) as app:
                times: dict[Terminal, list[Paint]] = {floor: [], app: []}
                for terminal in times:
                    wait_until_open(terminal)
                for _ in range(ROUNDS):
                    for terminal, paints in times.items():
                        for _ in range(PRESSES):
                            paints.append(terminal.time_to_paint(" ", rf"step {len(paints) + 1}\b"))
                    app.wait_until_idle()  # or its background work would slow the floor
            baseline, shown = (median(paint.shown for paint in paints) for paints in times.values())
            where = f"{name} at {size[0]}×{size[1]}"
            goal = 3.5 if (name, size) == ("cliff", MEDIUM) else 5
            yield Row(f"Space to paint, {where}", shown, "ms", baseline, at_most=goal)
            if (settled := median(paint.settled for paint in times[app])) > shown + LATE_MS:
                yield Row(f"Space to the late frame, {where}", settled, "ms")


def longest_wait(folder: Path) -> Iterator[Row]:
    def longest(app: Terminal, is_last: Callable[[Frame], bool]) -> float:
        waits = []
        for wait, frame in view_changes(app):
            waits.append(wait)
            if is_last(frame):
                break
        return max(waits)

    def longest_within(app: Terminal, ms: float) -> float:
        end = now() + ms
        return longest(app, lambda frame: frame.arrived > end)

    def after_start(app: Terminal) -> float:
        app.time_to_first("step 0")
        return longest_within(app, 1000)

    def until_compiled(app: Terminal) -> float:
        app.time_to_first("step 0")
        app.send(FULL_SPEED + "p")
        app.wait_for("compiling")
        return longest(app, is_compiled)

    def while_reading(app: Terminal) -> float:
        app.time_to_first("step 0")
        return longest_within(app, READING_MS)

    def at_full_speed(app: Terminal) -> float:
        play_at_full_speed(app)
        return longest_within(app, PLAY_MS)

    warm = warm_cache(folder)
    for when, scenario, cache in [
        ("in the first second", after_start, warm),
        ("while compiling ahead", while_reading, None),
        ("while compiling", until_compiled, None),
        ("while loading a warm cache", until_compiled, warm),
        ("at full speed", at_full_speed, warm),
    ]:
        waits = []
        for _ in range(ROUNDS):
            with open_app(cache=cache or Path(mkdtemp(dir=folder))) as app:
                waits.append(scenario(app))
        yield Row(f"Longest wait of a key {when}", median(waits), "ms", at_most=100)


def full_speed(folder: Path) -> Iterator[Row]:
    for size in SIZES:
        with open_app(cache=warm_cache(folder), size=size) as app:
            play_at_full_speed(app)
            app.rest(500)  # while the slices of work grow to their full size
            frames = app.rest(PLAY_MS)
        # One drawing can arrive as several frames, so only those with a new step count.
        shown = {step: frame.arrived for frame in frames if (step := step_of(frame))}
        first, last = min(shown), max(shown)
        seconds = (shown[last] - shown[first]) / 1000
        where = f"Play at full speed, {size[0]}×{size[1]}"
        yield Row(where, (len(shown) - 1) / seconds, "frames/s", at_least=20)
        yield Row(where, (last - first) / seconds / 1e6, "M steps/s")


def paused(folder: Path) -> Iterator[Row]:
    with open_app(cache=warm_cache(folder)) as app, open_floor() as floor:
        wait_until_open(floor)
        play_at_full_speed(app)
        app.send("p")
        app.wait_for("paused")
        app.rest(1000)
        before = app.cpu_ms() - floor.cpu_ms()
        app.rest(PAUSE_MS)
        extra = max(round(app.cpu_ms() - floor.cpu_ms() - before), 0)
    yield Row(
        f"CPU beyond the floor's in a pause of {PAUSE_MS // 1000} s", extra, "ms", at_most=CLOCK_TICK_MS
    )


def memory(folder: Path) -> Iterator[Row]:
    def resident_at(step: int) -> float:
        next(frame for frame in app.frames(PATIENCE_MS) if (step_of(frame) or 0) >= step)
        return app.process.memory_info().rss / 1e6

    with open_app(cache=warm_cache(folder)) as app:
        play_at_full_speed(app)
        early, late = resident_at(1_000_000), resident_at(100_000_000)
    yield Row("Memory at 100 million steps, against 1 million", late, "MB", early, at_most=1.1)


MEASURES = [first_frame, keypress, longest_wait, full_speed, paused, memory]
