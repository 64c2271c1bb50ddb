"""Work that any release can do from Python. `python workloads.py NAME LEVEL` prints its figure."""

import random
import sys
import time

import tui_dq

FAR, JUMPS = 30_000_000, 20


def updates_per_second(level: str) -> float:
    """Of a comparison on one core, in millions."""
    world = tui_dq.load(level)
    tui_dq.compare(world, runs=2, steps=2)  # to compile
    began = time.perf_counter()
    tui_dq.compare(world, runs=1000, steps=10_000, jobs=1)
    return 20 / (time.perf_counter() - began)


def longest_jump_ms(level: str) -> float:
    run, times = tui_dq.Run(tui_dq.load(level), tui_dq.Settings()), []
    run.go_to(FAR)
    for step in random.Random(0).sample(range(FAR), JUMPS):
        began = time.perf_counter()
        run.go_to(step)
        times.append(time.perf_counter() - began)
    return 1000 * max(times)


if __name__ == "__main__":
    print(globals()[sys.argv[1]](sys.argv[2]))
