import tomllib
from collections import Counter

import gymnasium
import numpy as np
import pytest
from click.testing import CliRunner
from gymnasium.envs.toy_text.frozen_lake import MAPS, generate_random_map
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_dq import World, loads, solve
from tui_dq.cli.main import main
from tui_dq.support.shell import command_line
from tui_dq.world.importing.convert import import_map
from tui_dq.world.importing.formats import FORMATS
from tui_dq.world.level.reading import parse_level
from tui_dq.world.level.source import LevelError

GYMNASIUM_ACTIONS = ["left", "down", "right", "up"]
LAKES = [MAPS["4x4"], MAPS["8x8"], *(generate_random_map(3 + seed, 0.7, seed=seed) for seed in range(8))]


def imported(name, text):
    return parse_level(import_map(name, text, "map.txt"), "map.toml")


def outcomes(world, state, name):
    """The chance of each (cell landed on, reward, ended), from the tables that the learners step through."""
    dynamics, action, found = world.dynamics, world.action_names(state).index(name), Counter()
    slip, slips = dynamics.slip[state], dynamics.slip_ways.reshape(-1, dynamics.slip_choices)[action]
    for way, chance in [(action, 1 - slip), *((way, slip / len(slips)) for way in slips)]:
        outcome = dynamics.first_outcome[state] + way
        reward, ends = world.reward_means[dynamics.reward[outcome]], dynamics.destination[outcome] == -1
        found[world.landing(outcome), float(reward), bool(ends)] += chance
    return found


@pytest.mark.parametrize("rows", LAKES)
def test_a_lake_has_gymnasiums_transition_table(rows):
    world, made = World(imported("frozenlake", repr(rows))), gymnasium.make("FrozenLake-v1", desc=rows)
    lake = made.unwrapped
    assert world.level.world.max_steps == made.spec.max_episode_steps
    assert world.states == sum(cell in "SF" for cell in "".join(rows))
    places = [row * world.width + column for row, column in map(world.cell, range(world.states))]
    assert [places[state] for state in world.starts] == list(np.flatnonzero(lake.initial_state_distrib))
    for state, place in enumerate(places):
        for action, name in enumerate(GYMNASIUM_ACTIONS):
            theirs = Counter()
            for chance, landed, reward, ended in lake.P[place][action]:
                theirs[divmod(landed, world.width), reward, ended] += chance
            assert dict(outcomes(world, state, name)) == pytest.approx(dict(theirs))


def test_the_cs188_book_grid_has_its_known_values():
    level = imported("cs188", "  _  _  _  1\n  _  #  _ -1\n  S  _  _  _\n")
    values = solve(World(level), level.learning.gamma).values.round(2).tolist()
    assert values == [0.64, 0.74, 0.85, 1, 0.57, 0.57, -1, 0.49, 0.43, 0.48, 0.28]
    pasted = "grid = [[' ',' ',' ',+1],  # top\n [' ','#',' ',-1.0],\n ['S',' ',' ',' ']]"
    assert imported("cs188", pasted) == level


def test_each_cs188_number_gets_its_own_exit():
    level = imported("cs188", "S " + " ".join(map(str, range(-100, 100))))
    assert [level.tiles[exit].actions[0].reward for exit in level.rows[0][1:]] == list(range(-100, 100))


def test_a_failed_mushroomrl_move_stays_put():
    world = World(imported("mushroomrl", "#.#\n*SG\n"))
    assert outcomes(world, 1, "left") == {((1, 0), -1, True): 0.9, ((1, 1), 0, False): 0.1}
    assert outcomes(world, 1, "right") == {((1, 2), 1, True): 0.9, ((1, 1), 0, False): 0.1}
    assert (world.level.learning.gamma, world.level.world.max_steps) == (0.9, 100)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff\r\n  SF \r\n  HG",
        "S F\nH G\n",
        "S,F\nH,G\n,\n",
        '["SF", "HG"]',
        "# my lake\ndesc = (\n  'SF',\n  'HG',\n)\n",
        '"2x2": ["SF", "HG"],',
        '"SF",\n"HG",',
        "[[b'S' b'F']\n [b'H' b'G']]",
    ],
)
def test_a_lake_is_read_however_it_was_pasted(text):
    assert imported("frozenlake", text) == imported("frozenlake", "SF\nHG\n")


@pytest.mark.parametrize(
    ("name", "text", "line", "words"),
    [
        ("frozenlake", "\nSF\n#G", 3, '"#" is not a cell'),
        ("frozenlake", '[\n"SFF",\n"FFF",\n\n"FG"]', 5, 'with "F" for floor'),
        ("frozenlake", "SFF\nF F\nFFG", 2, "A space is not a cell"),
        ("frozenlake", "\n", 1, "empty"),
        ("frozenlake", "FF\nFG", 1, "no start"),
        ("frozenlake", '["SF",\n"FG"', 1, "never closed"),
        ("frozenlake", '["SF"]\n["FG"]', 2, "second map"),
        ("frozenlake", '[\n__import__("os")]', 2, "does not belong"),
        ("frozenlake", "S.\n*G", 1, "tui-dq import mushroomrl"),
        ("frozenlake", "S\n" * 513, 513, "limit"),
        ("mushroomrl", "S" * 513, 1, "limit"),
        ("mushroomrl", "######\n#   g#\n#s   #\n######", 2, "A space is not a cell"),
        ("cs188", "S _\n_ nan", 2, '"nan" is not a cell'),
        ("cs188", "S 1e999", 1, "limit"),
        ("cs188", "S _\n\n_ 1", 2, "empty"),
    ],
)
def test_a_fault_is_reported_at_its_line(cli, level_file, name, text, line, words):
    result = cli("import", name, level_file(text, "map.txt"))
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"map.txt:{line}: " in result.stderr
    assert words in result.stderr


@pytest.mark.parametrize("file", [[], ["-"]])
def test_the_map_may_come_from_standard_input(file):
    result = CliRunner().invoke(main, ["import", "frozenlake", *file], input="SF\nHG")
    assert tomllib.loads(result.stdout)["map"] == "S.\nHG\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("frozenlake", "SF\nHG"),
        ("frozenlake", 'map = ["SF", "HG"]'),
        ("cs188", "_ _ 1\nS # -1"),
        ("cs188", "[[' ', 1], ['S', '#']]"),
        ("mushroomrl", "S.*\n#.G"),
    ],
)
def test_another_tools_map_is_given_the_command_that_imports_it(cli, level_file, name, text):
    path = level_file(text, "map.txt")
    assert command_line(["tui-dq", "import", name, path, "-o", "map.toml"]) in cli("solve", path).stderr
    assert parse_level(cli.output("import", name, path), "a.toml").rows


def test_only_other_tools_maps_are_sent_to_import(cli, level_file):
    assert "import frozenlake FILE" in cli("solve", level_file('map = "SFG"')).stderr
    assert "tui-dq import" not in cli("solve", level_file("S.x\n..G", "map.txt")).stderr


PIECES = [*"SSSFFGH.#*_ ,\n\n\r\t[]()'\"=1-\0\x0c\ufeff", "'S'", "' '", "1e400", "-.5", "'SF'"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.sampled_from(list(FORMATS)), st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_level_or_an_error_with_a_line(name, text):
    try:
        written = import_map(name, text, "map.txt")
    except LevelError as error:
        assert error.line >= 1
    else:
        assert loads(written, "map.toml").states
