"""Whatever the text, the outcome is a level that can be played or a clear error."""

import math
import random
import re
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from tui_dq import World
from tui_dq.support.compilable import view
from tui_dq.world.draws import draws_at, stream_of
from tui_dq.world.dynamics import END, actions_in, sample_transition
from tui_dq.world.level.catalog import bundled_levels
from tui_dq.world.level.reading import parse_level
from tui_dq.world.level.source import LevelError

SCRAPS = [
    *"[]{}=,.#'\"\\ \t\n\rSGHa01-é\x00\x1b\u00a0\ufeff",
    *["'''", '"""', '""', "[[tiles.a.actions]]", "nan", "1e999", "1e100", "true", "[]", "{}", "07:32:00"],
    *["to", "wall", "end", "start", "wind", "slip", "reward", "values", "stay", "map", "tiles"],
]
TILE_KEYS = {
    "wall": ["true", "false"],
    "start": ["true", "false"],
    "end": ["true", "false"],
    "to": ["'S'", "'a'", "'b'", "'.'"],
    "slip": ["0", "0.5", "1"],
    "wind": ["'up'", "'down-left'", "'left', wind_strength = [0, 3]"],
    "reward": ["-1e100", "{ low = -1e100, high = 1e100 }", "{ values = [1, 2], weights = [5e-324, 0] }"],
    "actions": [f"[{{ name = 'x', count = 2, to = '{to}' }}]" for to in ("end", "stay", "a", "b", "S")],
}


def outcome(text, filename):
    try:
        level = parse_level(text, filename)
    except LevelError as error:
        assert 1 <= error.line <= len(re.split(r"\r\n?|\n", text)), text
        assert str(error).isprintable() and "`$" not in error.reason, text
        return "error"
    world = World(level)
    dynamics = view(world.dynamics, 0)
    for state in range(min(world.states, 6)):
        action = actions_in(dynamics, state) - 1
        outcome = sample_transition(dynamics, state, action, draws_at(stream_of(0), state))
        assert math.isfinite(outcome.reward) and END <= outcome.next < world.states, text
    return "level"


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.sampled_from(SCRAPS) | st.text(max_size=2)).map("".join))
def test_any_text(text):
    assert {outcome(text, "a.toml"), outcome("S" + text, "a.txt")} <= {"level", "error"}


def test_damaged_bundled_levels():
    rng, outcomes = random.Random(0), Counter()
    for path in bundled_levels().values():
        for _ in range(60):
            pieces = re.findall(r"\w+|.", path.read_text("utf-8").partition("\nmap")[2], re.DOTALL)
            at = rng.randrange(len(pieces))
            pieces[at : at + rng.randrange(3)] = rng.choices(SCRAPS, k=rng.randrange(3))
            outcomes[outcome("map" + "".join(pieces), "a.toml")] += 1
    assert min(outcomes["level"], outcomes["error"]) > 50


def test_tiles_with_any_mix_of_keys():
    rng, outcomes = random.Random(0), Counter()
    for _ in range(600):
        rows = "\n".join("".join(rng.choices("SSab.G#", k=3)) for _ in range(rng.randint(1, 3)))
        lines = [f"map = '''{rows}'''", f"world.slip_to = '{rng.choice(['any', 'stay', 'sides'])}'"]
        lines.append(f"world.moves = {rng.sample(['up', 'left', 'stay', 'down-right'], rng.randint(1, 3))}")
        for character in ["a", "b", rng.choice("SG#.")]:
            names = rng.sample(list(TILE_KEYS), rng.randrange(3))
            keys = ", ".join(f"{name} = {rng.choice(TILE_KEYS[name])}" for name in names)
            lines.append(f"tiles.'{character}' = {{ {keys} }}")
        outcomes[outcome("\n".join(lines), "a.toml")] += 1
    assert min(outcomes["level"], outcomes["error"]) > 50
