"""Values that are infinite or cannot be computed, where a start leads and where none does."""

import numpy as np
import pytest
from screens import playing

import tui_dq
from tui_dq.solver import greedy_policy_values

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

DRIFT = "slip = 0.01\nslip_to = 'any'\nstep_reward = {}"
POCKET = "S.G#.", "step_reward = -1", "G = { reward = -1 }"


def undiscounted(rows, world="", tiles=""):
    drawing = "\n".join(rows.split())
    return f"map = '''\n{drawing}\n'''\n[world]\n{world}\n[learning]\ngamma = 1\n[tiles]\n{tiles}"


def corridor(length):
    return "S" + "." * (length - 1) + "G"


def steps_against_the_drift(length):
    """Getting one cell further takes 300 steps, plus 297 times as long as the last cell took."""
    return sum(300 * (297**cell - 1) // 296 for cell in range(1, length + 1))


@pytest.mark.parametrize(("length", "reward"), [(151, 1), (125, 1), (500, 1e-6), (90, 1e100)])
def test_a_value_too_large_to_compute_is_refused(cli, level_file, length, reward):
    rules = DRIFT.format(reward)
    result = cli("solve", level_file(undiscounted(corridor(length), rules)))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no finite answer" in result.stderr
    assert "steps" in result.stderr


def test_compare_has_no_q_star_where_it_is_too_large(cli, level_file):
    level = level_file(undiscounted(corridor(151), DRIFT.format(1)))
    assert "no finite Q*" in cli("compare", level, "--runs", 2, "--steps", 20, "--jobs", 1).output


@pytest.mark.parametrize("length", [20, 100])
def test_a_huge_policy_value_is_exact(level_file, length):
    world = tui_dq.load(level_file(undiscounted(corridor(length), DRIFT.format(1))))
    left = np.tile([0.0, 0, 0, 1], (1, world.states))
    value = greedy_policy_values(world, 1, left).start_value[0]
    assert value == pytest.approx(steps_against_the_drift(length), rel=1e-11)


@pytest.mark.parametrize("length", [8, 100])
def test_a_huge_optimal_value_is_exact_and_the_policy_earns_it(cli, level_file, length):
    (answer,) = cli.json_lines("solve", level_file(undiscounted(corridor(length), DRIFT.format(1))))
    assert answer["start_value"] == pytest.approx(steps_against_the_drift(length), rel=1e-11)
    assert {cell["policy"] for cell in answer["cells"][1:]} == {"left"}


def test_a_policy_improves_where_its_gains_are_below_the_rounding_of_its_values(cli, level_file):
    # Plain policy iteration stalls at 1.01e16. With 120 digits it goes on to 4.19e16.
    level = level_file(undiscounted("#S.......... #.#..#...... ......G.....", DRIFT.format(1)))
    assert cli.json_lines("solve", level)[0]["start_value"] == pytest.approx(4.19e16, rel=2e-3)


def test_a_policy_that_cannot_be_checked_is_not_called_optimal(cli, level_file):
    rooms = "S.......#...#. #......#.G.... .............."
    result = cli("solve", level_file(undiscounted(rooms, DRIFT.format(1).replace("0.01", "0.001"))))
    assert result.exit_code == 2
    assert "too many steps" in result.stderr


@pytest.mark.parametrize("reward", [1, 0, -1])
def test_a_policy_that_is_too_slow_to_value_has_no_value(level_file, reward):
    world = tui_dq.load(level_file(undiscounted(corridor(151), DRIFT.format(reward))))
    left_and_right = np.tile([[0.0, 0, 0, 1], [0, 1, 0, 0]], (1, world.states))
    assert np.isnan(greedy_policy_values(world, 1, left_and_right).start_value).tolist() == [True, False]


SWING = """
a = { actions = [{ name = "on", reward = 1, to = "b" }] }
b = { actions = [{ name = "back", reward = -1, to = "a" }] }
"""
CHOICE = """
c = { actions = [{ name = "in", to = "t" }, { name = "out", reward = 5, to = "end" }] }
t = { actions = [{ name = "wait", reward = %d, to = "stay" }] }
"""
EXIT = 'e = { start = true, actions = [{ name = "out", to = "end" }] }'


@pytest.mark.parametrize(
    ("level", "values"),
    [
        (POCKET, [-2, -1, None]),
        (("SG.#.", "step_reward = -1"), [1, 1, None]),
        (("SG#+.#.", "", '"+" = { reward = 1 }'), [1, None, None, 0]),
        (("SG#ab", "", SWING), [1, None, None]),
        (("SG#ct", "", CHOICE % -1), [1, 5, None]),
        (("SG#ct", "", CHOICE % 1), [1, None, None]),
        (("SG#ab#ct#.", "step_reward = -1", SWING + CHOICE % 1), [1, *[None] * 5]),
        (("e#" + "." * 151 + "G", DRIFT.format(1), EXIT), [1, *[None] * 151]),
    ],
)
def test_a_cell_that_no_start_leads_to_never_blocks_the_answer(cli, level_file, level, values):
    (answer,) = cli.json_lines("solve", level_file(undiscounted(*level)))
    assert answer["start_value"] == values[0]
    assert [cell["value"] for cell in answer["cells"]] == values
    assert [cell["policy"] is None for cell in answer["cells"]] == [value is None for value in values]


def test_an_action_into_an_unreachable_trap_has_no_value(cli, level_file):
    (answer,) = cli.json_lines("solve", level_file(undiscounted("SG#ct", "", CHOICE % -1)))
    assert (answer["cells"][1]["q"], answer["cells"][1]["policy"]) == ({"in": None, "out": 5}, "out")


def test_a_refusal_names_the_trouble_that_a_start_leads_to(cli, level_file):
    stderr = cli("solve", level_file(undiscounted("ab#S", "step_reward = -1", SWING))).stderr
    assert "[0, 3] is in a trap that costs for ever" in stderr


def test_solve_says_which_cells_have_no_value(cli, level_file):
    lines = cli.output("solve", level_file(undiscounted(*POCKET))).splitlines()
    assert lines[0].endswith("the start is worth -2.00000")
    assert lines[3].split() == ["-2.000", "-1.000", "G", "#", "none"]
    assert lines[6].split() == ["right", "right", "G", "#", "none"]
    assert "no finite value" in lines[-1]


async def test_the_maps_show_no_number_for_a_cell_without_a_value(level_file):
    async with playing(level_file(undiscounted(*POCKET))) as user:
        await user.press("v")
        await user.until("none")
        assert "nan" not in user.text


def beside_a_field(rows, height, width=140):
    """From 20,000 cells the solver searches in another order, and meets other policies on the way."""
    return " ".join(row.ljust(width, "#") for row in [*rows.split(), "#", *["f" * width] * height])


@pytest.mark.parametrize("height", [1, 150])
@pytest.mark.parametrize("length", [8, 30])
def test_a_field_that_no_start_leads_to_changes_no_value(level_file, length, height):
    level = undiscounted(beside_a_field(corridor(length), height), DRIFT.format(1), "f = { reward = -1 }")
    value = tui_dq.solve(tui_dq.load(level_file(level))).start_value
    assert value == pytest.approx(steps_against_the_drift(length), rel=1e-11)


def test_a_huge_reward_that_no_start_leads_to_changes_no_value(level_file):
    level = undiscounted(corridor(100) + "#" + "f" * 10 + "G", DRIFT.format(1), "f = { reward = 1e100 }")
    value = tui_dq.solve(tui_dq.load(level_file(level))).start_value
    assert value == pytest.approx(steps_against_the_drift(100), rel=1e-11)


def test_two_slow_corridors_are_each_worth_what_they_are_alone(level_file):
    level = undiscounted(f"{corridor(8)}#{corridor(9)}", DRIFT.format(1))
    mean = (steps_against_the_drift(8) + steps_against_the_drift(9)) / 2
    assert tui_dq.solve(tui_dq.load(level_file(level))).start_value == pytest.approx(mean, rel=1e-11)
