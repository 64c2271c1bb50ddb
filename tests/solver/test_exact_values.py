import subprocess
import sys

import numpy as np
import pytest

import tui_dq
from tui_dq.solver import NoFiniteAnswer, ending_chances, greedy_policy_values, solve
from tui_dq.world.level.reading import parse_level
from tui_dq.world.world import World


def bundled(name):
    return tui_dq.load(name)


def drawn(rows, world="", tiles=""):
    drawing = "\n".join(rows.split())
    return World(parse_level(f"map = '''\n{drawing}\n'''\n[world]\n{world}\n[tiles]\n{tiles}", "drawn.toml"))


def arrows(world, solution):
    return [world.action_names(state)[action] for state, action in enumerate(solution.policy)]


def table_of(world, actions):
    """One run's values, whose greedy policy takes these actions."""
    values = np.zeros((1, world.entries))
    values[0, world.first_entry[:-1] + actions] = 1
    return values


def always(world, name):
    names = [world.action_names(state) for state in range(world.states)]
    return table_of(world, [row.index(name) if name in row else 0 for row in names])


@pytest.mark.parametrize(
    ("name", "gamma", "value"),
    [
        ("casino", None, 0),
        ("jackpot", None, 0.1),
        ("noisy-3x3", None, 0.36266),
        ("roulette", None, 0),
        ("frozen-lake", None, 0.54203),
        ("frozen-lake", 1, 14 / 17),
        ("frozen-lake-8x8", None, 0.41464),
        ("cliff", None, -13),
        ("windy", None, -15),
        ("four-by-three", 0.9, 0.29647),
    ],
)
def test_start_values_are_the_published_ones(name, gamma, value):
    world = bundled(name)
    assert solve(world, gamma or world.level.learning.gamma).start_value == pytest.approx(value, abs=5e-6)


@pytest.mark.parametrize(
    ("name", "action", "value"),
    [("casino", "left", -0.1), ("casino", "right", 0), ("jackpot", "left", 0.1), ("cliff", "right", -113)],
)
def test_first_actions_have_the_published_values(name, action, value):
    world = bundled(name)
    (start,) = world.starts
    row = solve(world, 1).q[world.row(start)]
    assert row[world.action_names(start).index(action)] == pytest.approx(value, abs=1e-12)


def test_four_by_three_matches_russell_and_norvig():
    values = solve(bundled("four-by-three"), 1).values.round(3).tolist()
    assert values == [0.812, 0.868, 0.918, 1, 0.762, 0.660, -1, 0.705, 0.655, 0.611, 0.388]


def test_five_by_five_matches_sutton_and_barto():
    values = solve(bundled("five-by-five"), 0.9).values.round(1).tolist()
    assert values[:5] == [22.0, 24.4, 22.0, 19.4, 17.5]
    assert values[-5:] == [14.4, 16.0, 14.4, 13.0, 11.7]


def test_noisy_3x3_earns_a_fifth_a_step_at_best():
    world = bundled("noisy-3x3")
    steps = drawn("..X ... S..", "step_reward = -1", 'X = { actions = [{ name = "exit", to = "end" }] }')
    assert solve(world, 1).start_value / -solve(steps, 1).start_value == pytest.approx(0.2)


def test_importing_the_solver_leaves_scipy_alone():
    code = "import sys, tui_dq.solver; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


SWING = """
a = { actions = [{ name = "on", reward = 1, to = "b" }] }
b = { actions = [{ name = "back", reward = -1, to = "a" }] }
"""


@pytest.mark.parametrize(
    ("rows", "rules", "tiles", "cell", "words"),
    [
        ("S.+G", "", '"+" = { reward = 1e-9 }', (0, 1), "pays for ever"),
        ("S#+", "", '"+" = { reward = 1e100, start = true }', (0, 2), "pays for ever"),
        ("SG#S", "step_reward = -1", "", (0, 3), "costs for ever"),
        ("GSt", "step_reward = -1", 't = { actions = [{ name = "wait", to = "stay" }] }', (0, 2), "costs"),
        ("GSab", "", SWING, (0, 2), "never settle"),
    ],
)
def test_no_finite_answer_names_the_cell_and_the_mend(rows, rules, tiles, cell, words):
    world = drawn(rows, rules + '\nmoves = ["left", "right"]', tiles)
    with pytest.raises(NoFiniteAnswer, match=words) as caught:
        solve(world, 1)
    assert caught.value.cell == cell
    assert f"{list(cell)}" in str(caught.value)
    assert "γ below 1" in str(caught.value)
    assert np.isfinite(solve(world, 0.999999).q).all()


def test_resting_for_ever_beats_a_costly_exit_and_a_walled_in_cell_is_worth_nothing():
    world = drawn("SH#.")
    solution = solve(world, 1)
    assert solution.values.tolist() == [0, 0]
    assert not np.signbit(solution.values).any()
    assert solution.reachable.tolist() == [True, False]
    assert arrows(world, solution)[0] != "right"


@pytest.mark.parametrize("values", ["[0.1, 0.2, -0.3]", "[-0.1, -0.2, 0.3]"])
def test_a_mean_that_is_zero_but_for_rounding_neither_pays_nor_costs(values):
    assert solve(drawn("S.", f"step_reward = {{ values = {values} }}"), 1).values.tolist() == [0, 0]


@pytest.mark.parametrize("name", ["frozen-lake", "frozen-lake-8x8"])
def test_the_undiscounted_policy_ends_and_earns_its_value(name):
    world = bundled(name)
    solution = solve(world, 1)
    worth = greedy_policy_values(world, 1, table_of(world, solution.policy))
    assert not worth.never_ends[0]
    assert worth.start_value[0] == pytest.approx(solution.start_value, rel=1e-12)


@pytest.mark.parametrize("gamma", [0, 0.01, 0.95, 1])
@pytest.mark.parametrize("step_reward", [0, -1])
def test_arrows_point_to_the_goal_from_any_distance(gamma, step_reward):
    world = drawn("S" + "." * 500 + "G", f"step_reward = {step_reward}")
    assert set(arrows(world, solve(world, gamma))) == {"right"}


def test_arrows_pass_by_an_ending_worth_nothing_when_the_goal_underflows():
    world = drawn("HS" + "." * 400 + "G", tiles="H = { reward = 0 }")
    assert set(arrows(world, solve(world, 0.01))) == {"right"}


def test_tiny_values_keep_their_digits_and_their_ties():
    world = drawn("S" + "." * 449 + " " + "." * 449 + "G")
    solution = solve(world, 0.5)
    assert solution.start_value == pytest.approx(0.5**449, rel=1e-12, abs=0)
    assert solution.optimal[world.row(0)].tolist() == [False, True, True, False]


@pytest.mark.parametrize("gamma", [0.9, 0.999999])
def test_mirrored_actions_tie(gamma):
    world = drawn("+...S...+ .........", "slip = 0.3", '"+" = { reward = 1e100 }')
    assert solve(world, gamma).optimal[world.row(4)].tolist() == [False, True, False, True]


def test_a_far_goal_draws_cells_away_from_a_near_one():
    world = drawn("gS" + "." * 400 + "G", "step_reward = -1", "g = { end = true }\nG = { reward = 1000 }")
    assert solve(world, 1).values.tolist() == list(range(600, 1001))


def test_many_portals_share_their_many_targets():
    rows = " ".join(["S" + "Pa" * 100 + "G"] * 100)
    world = drawn(rows, "step_reward = -1", 'P = { to = "a" }\na = {}')
    # One target in a hundred is beside a goal: a hundred jumps on average, then the goal's +1.
    assert solve(world, 1).start_value == pytest.approx(-99, rel=1e-12)


@pytest.mark.parametrize("length", [5, 10, 14, 40])
def test_an_ending_that_takes_ages_to_reach_is_still_exact(length):
    rules = 'moves = ["left", "right"]\nslip = 0.1\nslip_to = "any"\nstep_reward = -1'
    world = drawn("S" + "." * (length - 1) + "G", rules, "G = { reward = -1 }")
    # Against the drift, getting one cell further takes 10 steps plus nine times as long as the last did.
    steps = sum(10 * (9**cell - 1) // 8 for cell in range(1, length + 1))
    worth = greedy_policy_values(world, 1, always(world, "left"))
    assert worth.start_value[0] == pytest.approx(-steps, rel=1e-11)
    assert not worth.never_ends[0]


@pytest.mark.parametrize(
    ("rows", "tiles", "value"),
    [
        ("GS+.", '"+" = { reward = 3 }', 3),
        ("GS.+", '"+" = { reward = 3 }', np.inf),
        ("GS.-", '"-" = { reward = -3 }', -np.inf),
        ("GSab", SWING, np.nan),
        ("S+ S-", '"+" = { reward = 3 }\n"-" = { reward = -3 }', np.nan),
    ],
)
def test_an_undiscounted_policy_that_never_ends_is_worth_what_its_loop_pays(rows, tiles, value):
    world = drawn(rows, tiles=tiles)
    worth = greedy_policy_values(world, 1, always(world, "right"))
    np.testing.assert_equal(worth.start_value, [value])
    assert worth.never_ends[0]


def test_a_run_is_worth_the_same_in_any_batch():
    world = bundled("roulette")
    values = np.random.default_rng(0).integers(0, 300, (2500, world.entries)).astype(float)
    forwards, backwards = (
        greedy_policy_values(world, 0.95, values),
        greedy_policy_values(world, 0.95, values[::-1]),
    )
    assert 0 < forwards.never_ends.sum() < len(values)
    assert np.array_equal(forwards.never_ends, backwards.never_ends[::-1])
    assert np.array_equal(forwards.start_value, backwards.start_value[::-1])


def test_ending_chances_name_every_kind_of_ending():
    assert ending_chances(bundled("frozen-lake")) == pytest.approx({"G": 14 / 17, "H": 1})
    assert ending_chances(bundled("four-by-three")) == pytest.approx({"+": 1, "-": 1})
    assert ending_chances(bundled("five-by-five")) == {}
    assert ending_chances(drawn("HS#G")) == {"G": 0, "H": 1}
