"""Starts the installed `tui-dq`, and the floor that it is compared with."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from statistics import median

from benchmarks.terminal import Size, Terminal, now

TUI_DQ = Path(sysconfig.get_path("scripts"), "tui-dq")
SIZES = SMALL, MEDIUM, LARGE = (80, 24), (120, 36), (200, 55)
# These would change what is drawn, or how fast Python starts and prints.
UNUSUAL = ("NO_COLOR", "COLUMNS", "LINES", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in UNUSUAL}
FLOOR_APP = Path(__file__).parent / "baselines" / "floor_app.py"
MOST_RUNS, ENOUGH_MS = 5, 3000


def open_app(*arguments: str | Path, cache: Path, size: Size = MEDIUM) -> Terminal:
    """`cache` is the folder of compiled code: a new one makes a cold start."""
    return Terminal([TUI_DQ, *arguments], size, ENVIRONMENT | {"NUMBA_CACHE_DIR": str(cache)})


def open_floor(size: Size = MEDIUM) -> Terminal:
    return Terminal([sys.executable, FLOOR_APP], size, ENVIRONMENT)


def command_ms(*arguments: str | Path) -> float:
    """The median time of a command, with its output thrown away. A slow one is run fewer times."""
    times: list[float] = []
    while len(times) < MOST_RUNS and sum(times) < ENOUGH_MS:
        began = now()
        subprocess.run([TUI_DQ, *arguments], stdout=subprocess.DEVNULL, env=ENVIRONMENT, check=True)
        times.append(now() - began)
    return median(times)
