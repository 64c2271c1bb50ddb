"""Seeded random levels whose goal can always be reached."""

import random
from collections.abc import Callable

from tui_dq.support.errors import InputError
from tui_dq.world.level.schema import MAX_SIDE

# How many of the cells off the safe way get each character. The rest are floor.
SHARES = {"#": 0.2, "~": 0.2, "H": 0.04, "B": 0.03}
TEMPLATE = """\
# Drawn at random from seed {seed}. A way free of walls, holes and casinos leads from S to G.
name = "random-{seed}"
about = "Noisy floor and casinos lose on average, but a lucky draw makes them look better than the goal."
map = '''
{drawing}
'''

[learning]
gamma = {gamma}

[tiles]
# The goal ends the episode. So does a hole, H, which costs 1.
G = {{ reward = 5 }}
# Noisy floor: sd is the spread of what landing here pays.
"~" = {{ reward = {{ mean = -0.2, sd = 3 }} }}
# A casino: every bet ends the episode.
B = {{ actions = [{{ name = "bet", count = 10, reward = {{ mean = -0.1, sd = 3 }}, to = "end" }}] }}
"""


def random_level(seed: int, height: int, width: int) -> str:
    if not (1 <= height <= MAX_SIDE and 1 <= width <= MAX_SIDE and height * width >= 3):
        raise InputError(f"A random level needs at least 3 cells, and sides of 1 to {MAX_SIDE}.")
    # Of the generator's methods, only random() is promised to give the same numbers on every Python.
    draw = random.Random(seed).random
    cells = [[_character(draw()) for _ in range(width)] for _ in range(height)]
    way = _safe_way(draw, height, width)
    for row, column in way:
        cells[row][column] = "~" if cells[row][column] == "~" else "."
    for (row, column), character in ((way[0], "S"), (way[len(way) // 2], "~"), (way[-1], "G")):
        cells[row][column] = character
    if draw() < 0.5:
        cells.reverse()
    # The longer the way, the less it may be discounted if the goal is to be worth the walk.
    gamma = 0.95 if len(way) <= 20 else 0.99 if len(way) <= 100 else 0.999
    return TEMPLATE.format(seed=seed, drawing="\n".join(map("".join, cells)), gamma=gamma)


def _character(luck: float) -> str:
    for character, share in SHARES.items():
        if (luck := luck - share) < 0:
            return character
    return "."


def _safe_way(draw: Callable[[], float], height: int, width: int) -> list[tuple[int, int]]:
    """A shortest path between two opposite corners, drawn uniformly."""
    way = [(0, 0)]
    for steps_left in range(height + width - 2, 0, -1):
        row, column = way[-1]
        way.append((row + 1, column) if draw() * steps_left < height - 1 - row else (row, column + 1))
    return way
