"""Levels of any size, the same on every run."""

import random
from pathlib import Path

from tui_dq.editor.random_level import random_level

WALL_SHARE = 0.1
DRAWN_SEED = 2027


def generated_level(folder: Path, side: int, slip: float = 0.0, seed: int = 0) -> Path:
    """A square field with scattered walls. Its rim is clear, so the start and the goal are connected."""
    draws = random.Random(seed)
    cells = [["."] * side for _ in range(side)]
    for row in cells[1:-1]:
        row[1:-1] = ["#" if draws.random() < WALL_SHARE else "." for _ in range(side - 2)]
    cells[0][0], cells[-1][-1] = "S", "G"
    drawing = "\n".join(map("".join, cells))
    path = folder / f"field-{side}-slip-{slip:g}-seed-{seed}.toml"
    path.write_text(
        f"name = 'field'\nmap = '''\n{drawing}\n'''\n"
        f"[world]\nslip = {slip}\nstep_reward = -0.01\n[learning]\ngamma = 0.99\n"
    )
    return path


def drawn_level(folder: Path, height: int, width: int) -> Path:
    """One of the editor's random levels, with walls, holes, noisy floor and casinos."""
    path = folder / f"drawn-{width}x{height}.toml"
    path.write_text(random_level(DRAWN_SEED, height, width), "utf-8")
    return path
