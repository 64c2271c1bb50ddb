"""What taking an action does, for each key of the level format."""

import math
from collections import Counter
from statistics import NormalDist, fmean

import numpy as np
import pytest

from tui_dq import loads
from tui_dq.support.compilable import view
from tui_dq.world.draws import GOLDEN_RATIO, REWARD, SLIP, WORD, bits, draws_at, stream_of
from tui_dq.world.dynamics import END, sample_transition, start_state

OPEN = ".../.S./..."
SAMPLES = 3000


def world_of(rows, *settings):
    drawn = rows.replace("/", "\n")
    return loads("\n".join([f"map = '''{drawn}'''", *settings]), "a.toml")


def tries(world, action, samples=SAMPLES):
    """The (next cell or "end", reward) of taking `action` at the start, on successive steps."""
    dynamics, state, stream = view(world.dynamics, 0), int(world.starts[0]), stream_of(7)
    number = world.action_names(state).index(action)
    taken = [sample_transition(dynamics, state, number, draws_at(stream, step)) for step in range(samples)]
    return [("end" if one.next == END else world.cell(one.next), one.reward) for one in taken]


def assert_chances(samples, chances):
    counts = Counter(samples)
    assert set(counts) == set(chances)
    for result, chance in chances.items():
        error = math.sqrt(chance * (1 - chance) / len(samples))
        assert counts[result] / len(samples) == pytest.approx(chance, abs=4 * error)


@pytest.mark.parametrize(
    ("move", "cell"),
    {
        "up": (0, 1),
        "right": (1, 2),
        "down": (2, 1),
        "left": (1, 0),
        "up-right": (0, 2),
        "down-right": (2, 2),
        "down-left": (2, 0),
        "up-left": (0, 0),
        "stay": (1, 1),
    }.items(),
)
def test_each_move_goes_its_way(move, cell):
    assert tries(world_of(OPEN, f"world.moves = ['{move}']"), move, 1) == [(cell, 0)]


PAID = "world = { step_reward = -1, bump_reward = -5, moves = ['up', 'right', 'left', 'stay'] }"
EAST_WIND = "tiles.S = { wind = 'right', wind_strength = 2 }"
CERTAIN = {
    "a goal pays 1 and ends": ("SG", [], "right", "end", 1),
    "a hole pays -1 and ends": ("SH", [], "right", "end", -1),
    "an edge blocks, and rows do not wrap": (".S/..", [], "right", (0, 1), 0),
    "a plain step pays step_reward": ("S.", [PAID], "right", (0, 1), -1),
    "a tile's reward replaces it": ("Sa", [PAID, "tiles.a.reward = 0"], "right", (0, 1), 0),
    "leaving a tile does not pay its reward": ("S.", ["tiles.S.reward = 3"], "right", (0, 1), 0),
    "a plain ending pays step_reward": ("Sa", [PAID, "tiles.a.end = true"], "right", "end", -1),
    "a bump pays the tile's reward": ("S#", ["tiles.S.reward = 3"], "right", (0, 0), 3),
    "bump_reward replaces it": ("S#", [PAID, "tiles.S.reward = 3"], "right", (0, 0), -5),
    "an edge bumps too": ("S", [PAID], "up", (0, 0), -5),
    "staying is no bump": ("S", [PAID, "tiles.S.reward = 3"], "stay", (0, 0), 3),
    "staying never slips": (OPEN, ["world = { slip = 1, moves = ['stay', 'up'] }"], "stay", (1, 1), 0),
    "a slip to stay is no bump": ("S#", [PAID[:-1] + ", slip = 1, slip_to = 'stay' }"], "right", (0, 0), -1),
    "a slip into an edge bumps": ("S.", [PAID[:-1] + ", slip = 1 }"], "right", (0, 0), -5),
    "a tile's slip overrides": (OPEN, ["world.slip = 1", "tiles.S.slip = 0"], "up", (0, 1), 0),
    "ice ahead does not slip": ("Sa", ["tiles.a.slip = 1"], "right", (0, 1), 0),
    "wind pushes one cell by default": (OPEN, ["tiles.S.wind = 'up'"], "left", (0, 0), 0),
    "wind ahead does not push": ("Sa.", ["tiles.a.wind = 'right'"], "right", (0, 1), 0),
    "only the last cell is landed on": ("SGH.", [EAST_WIND], "right", (0, 3), 0),
    "wind can blow into an ending": ("S..G", [EAST_WIND], "right", "end", 1),
    "a wall stops the wind": ("S.#.", [PAID, EAST_WIND], "right", (0, 1), -1),
    "an edge stops a gale": ("S.....", [EAST_WIND.replace("2", "512")], "right", (0, 5), 0),
    "a blocked move that drifts is no bump": ("S...", [PAID, EAST_WIND], "up", (0, 2), -1),
    "being blown back is no bump": (".S", [PAID, EAST_WIND], "left", (0, 1), -1),
    "wind pushes one who stays": ("S...", [PAID, EAST_WIND], "stay", (0, 2), -1),
    "a portal pays, and its target does not": (
        "Sab",
        ["tiles.a = { to = 'b', reward = 2 }", "tiles.b.reward = 9"],
        "right",
        (0, 2),
        2,
    ),
    "a portal back is no bump": ("Sa", [PAID, "tiles.a.to = 'S'"], "right", (0, 0), -1),
    "landing on a tile with actions pays": (
        "Sa",
        ["tiles.a = { reward = 2, actions = [{ name = 'x', to = 'end' }] }"],
        "right",
        (0, 1),
        2,
    ),
}


@pytest.mark.parametrize("rule", CERTAIN)
def test_a_move(rule):
    rows, settings, move, cell, reward = CERTAIN[rule]
    assert set(tries(world_of(rows, *settings), move, 20)) == {(cell, reward)}


def test_a_tiles_actions_replace_the_moves_and_trigger_nothing():
    world = world_of(
        "Sa",
        "world = { slip = 1, step_reward = -1, bump_reward = -5 }",
        "tiles.a.reward = 9",
        "tiles.S.reward = 9",
        "tiles.S.actions = [{ name = 'bet', count = 2, to = 'end', reward = 3 },",
        "  { name = 'wait', to = 'stay' }, { name = 'jump', to = 'a', reward = 0 }]",
    )
    results = {name: set(tries(world, name, 20)) for name in world.action_names(0)}
    assert results == {
        "bet 1": {("end", 3)},
        "bet 2": {("end", 3)},
        "wait": {((0, 0), -1)},
        "jump": {((0, 1), 0)},
    }
    assert world.action_names(1) == ["up", "right", "down", "left"]


@pytest.mark.parametrize(
    ("settings", "move", "chances"),
    [
        ("world.slip = 0.2", "up", {(0, 1): 0.8, (1, 0): 0.1, (1, 2): 0.1}),
        ("tiles.S.slip = 1", "left", {(0, 1): 0.5, (2, 1): 0.5}),
        ("world = { slip = 1, moves = ['up-right'] }", "up-right", {(0, 0): 0.5, (2, 2): 0.5}),
        ("world = { slip = 0.3, slip_to = 'stay' }", "up", {(0, 1): 0.7, (1, 1): 0.3}),
        (
            "world = { slip = 0.6, slip_to = 'any' }",
            "up",
            {(0, 1): 0.4, (1, 0): 0.2, (1, 2): 0.2, (2, 1): 0.2},
        ),
        (
            "world = { slip = 1, slip_to = 'any', moves = ['up', 'stay', 'left'] }",
            "up",
            {(1, 1): 0.5, (1, 0): 0.5},
        ),
        (
            "tiles.S = { wind = 'down', wind_strength = [0, 1, 1, 2] }",
            "up",
            {(0, 1): 0.25, (1, 1): 0.5, (2, 1): 0.25},
        ),
        (
            "tiles.S = { slip = 1, wind = 'down', wind_strength = [0, 1] }",
            "up",
            {(1, 0): 0.25, (1, 2): 0.25, (2, 0): 0.25, (2, 2): 0.25},
        ),
    ],
)
def test_slips_and_gusts_have_their_chances(settings, move, chances):
    assert_chances([cell for cell, _ in tries(world_of(OPEN, settings), move)], chances)


@pytest.mark.parametrize(
    "way_there", ["tiles.a = {}\ntiles.S.actions = [{ name = 'right', to = 'b' }]", "tiles.a.to = 'b'"]
)
def test_a_to_picks_evenly_whatever_the_reward(way_there):
    world = world_of("Sabbb", "world.step_reward.values = [0, 1]", "tiles.b = {}", way_there)
    assert_chances(
        tries(world, "right"), {((0, column), paid): 1 / 6 for column in (2, 3, 4) for paid in (0, 1)}
    )


def test_episodes_begin_evenly_on_every_start():
    world = world_of("S.S#a", "tiles.a.start = true")
    dynamics = view(world.dynamics, 0)
    cells = [world.cell(start_state(dynamics, draws_at(stream_of(seed), 0))) for seed in range(SAMPLES)]
    assert_chances(cells, dict.fromkeys([(0, 0), (0, 2), (0, 4)], 1 / 3))


def rewards(reward, samples=SAMPLES):
    return [paid for _, paid in tries(world_of("S", f"world.step_reward = {reward}"), "up", samples)]


@pytest.mark.parametrize(
    ("reward", "chances"),
    [
        ("{ values = [-12, 10] }", {-12: 0.5, 10: 0.5}),
        ("{ values = [1, 2, 1] }", {1: 2 / 3, 2: 1 / 3}),
        ("{ values = [1, 2, 3, 4, 5], weights = [0, 50, 10, 40, 0] }", {2: 0.5, 3: 0.1, 4: 0.4}),
        ("{ values = [1, 2], weights = [1e-200, 3e-200] }", {1: 0.25, 2: 0.75}),
        ("{ mean = 2, sd = 0 }", {2: 1}),
    ],
)
def test_listed_rewards_follow_their_weights(reward, chances):
    assert_chances(rewards(reward), chances)


@pytest.mark.parametrize(
    ("reward", "share_below"),
    [("{ mean = -1, sd = 3 }", NormalDist(-1, 3).cdf), ("{ low = -1, high = 3 }", lambda x: (x + 1) / 4)],
)
def test_continuous_rewards_follow_their_distribution(reward, share_below):
    shares = [share_below(paid) for paid in rewards(reward, 10_000)]
    assert_chances([math.floor(share * 20) for share in shares], dict.fromkeys(range(20), 1 / 20))


@pytest.mark.parametrize(
    "reward", ["2", "{ mean = 2, sd = 1 }", "{ low = 1, high = 3 }", "{ values = [1, 5], weights = [3, 1] }"]
)
def test_the_solvers_mean_is_the_mean_of_what_is_paid(reward):
    assert world_of("S", f"world.step_reward = {reward}").reward_means.tolist() == [2]
    assert fmean(rewards(reward)) == pytest.approx(2, abs=0.12)


@pytest.mark.parametrize(
    ("purpose", "setting"),
    [
        (REWARD, "world.step_reward = { values = [0, 1], weights = [99999, 1] }"),
        (REWARD, "world.step_reward = { values = [1, 0], weights = [1, 99999] }"),
        (SLIP, "world = { slip = 1e-5, bump_reward = 1 }"),
    ],
)
def test_a_chance_of_one_in_100_000_is_kept(purpose, setting):
    # The generator also runs on arrays. A rare event needs a draw near a multiple of one half, so only
    # those steps are taken: any event elsewhere would show as a shortfall.
    dynamics, steps, events = view(world_of("S.", setting).dynamics, 0), 1_000_000, 0
    shift = purpose // 2 * GOLDEN_RATIO & WORD  # to the purpose's word, without overflowing NumPy
    for seed in range(20):
        draws = draws_at(stream_of(seed), np.arange(steps, dtype=np.uint64))
        near = (bits(draws + shift, purpose % 2) + 2**18) & (2**31 - 1) < 2**19
        events += sum(sample_transition(dynamics, 0, 1, address).reward for address in draws[near].tolist())
    assert events == pytest.approx(200, abs=4 * math.sqrt(200))
