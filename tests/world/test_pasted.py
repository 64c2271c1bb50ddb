"""Maps as they stand in programs, as programs print them, and in CS188's test files."""

import tomllib

import gymnasium
import numpy as np
import pytest

LAKE = ["SF", "HG"]
ARRAYS = [np.asarray(LAKE, dtype="c"), np.array([list(row) for row in LAKE]), np.array(LAKE)]
CORRIDOR = '''class: "ValueIterationTest"

# a corridor
grid: """
   -2    S    _    4
"""
discount: "0.5"
noise: "0.0"
livingReward: "0.0"
'''


def frames(*actions):
    lake = gymnasium.make("FrozenLake-v1", desc=LAKE, render_mode="ansi", is_slippery=False)
    lake.reset(seed=0)
    shown = [lake.render()]
    for action in actions:
        lake.step(action)
        shown.append(lake.render())
    return shown


@pytest.fixture
def imported(cli, level_file):
    return lambda name, text: cli.output("import", name, level_file(text, "map.txt"))


@pytest.fixture
def start_value(cli, level_file, imported):
    return lambda name, text: cli.json_lines("solve", level_file(imported(name, text)))[0]["start_value"]


@pytest.mark.parametrize(
    "text",
    [
        *map(repr, ARRAYS),
        *map(str, ARRAYS),
        repr(list(ARRAYS[0])),
        repr([list(row) for row in ARRAYS[1]]),
        "\n".join(map(str, ARRAYS[0])),
        *frames(2),
        repr(frames(2)[1]),
        "\n".join(frames(2, 1)),
        frames()[0].replace("\x1b", ""),
        'LAKES["tiny"] = ["SF", "HG"]',
        'self.desc: list[str] = [\n    "SF",  # it\'s the top\n    # "FF",\n    "HG",\n];',
        'a = b = "SF", "HG"',
        'MAPS = {\n  "2x2": ("SF", "HG"),\n}',
        '{"name": "tiny", "size": [2, 2], "desc": ["SF", "HG"]}',
        '"""A lake."""\nimport gymnasium as gym\nMOVES = ["LEFT", "DOWN"]\n'
        'env = gym.make("FrozenLake-v1", desc=["SF", "HG"], is_slippery=True)\nprint("Go", Q[0, 1])',
        'def lake():\n    return np.asarray(["SF", "HG"], dtype="c")',
        'desc = [list("SF"), list("HG")]',
        'desc = [list(row) for row in ["SF", "HG"]]',
        'desc = """\n    SF\n    HG\n""".split()',
        "desc = '''\\\nSF\nHG'''",
        'desc = ("SF\\n"\n        "HG\\n")',
        ">>> desc = [\n...     \"SF\",\n...     \"HG\"]\n>>> desc\n['SF', 'HG']\n>>> ",
        '>>> env = gym.make("FrozenLake-v1")\n>>> print(env.render())\n  (Down)\nSF\nHG\n\n>>>',
        f"In [3]: env.unwrapped.desc\nOut[3]: \n{ARRAYS[0]!r}",
        'desc = "SF HG".split()',
        '    if small:\n        desc = """\nSF\nHG"""\n    return desc',
        '        desc = ["SF", "HG"]\n    env = make(desc=desc)',
        '    "SF",\n    "HG",',
        '%matplotlib inline\ndesc = ["SF", "HG"]',
        '>>> lake\nNameError: name \'lake\' is not defined\n>>> desc\n["SF", "HG"]',
        'desc = ["SF", "HG"]\nENDS = ["G", "H"]\ndone = letter in b"GH"',
        '"S","F"\n"H","G"\n',
        "SF       (S: starting point, safe)\nHG       (G: goal, where the frisbee is located)",
    ],
)
def test_a_lake_imports_as_a_program_holds_or_prints_it(imported, text):
    assert imported("frozenlake", text) == imported("frozenlake", "SF\nHG")


def test_the_small_lake_has_its_known_value(start_value):
    assert start_value("frozenlake", repr(ARRAYS[0])) == pytest.approx(0.95156, abs=5e-6)


def test_the_arguments_of_make_are_carried_over(imported):
    text = 'gym.make("FrozenLake-v1", desc=["SF", "HG"], is_slippery=False, max_episode_steps=1_000)'
    world = tomllib.loads(imported("frozenlake", text))["world"]
    assert (world["slip"], world["max_steps"]) == (0, 1000)
    text = 'FrozenLakeEnv(desc=["SF", "HG"], success_rate=3.0 / 4.0, reward_schedule=(5, -2, -0.5))'
    level = tomllib.loads(imported("frozenlake", text))
    assert (level["world"]["slip"], level["world"]["step_reward"]) == (0.25, -0.5)
    assert level["tiles"] == {"G": {"reward": 5}, "H": {"reward": -2}}


@pytest.mark.parametrize(
    "text",
    [
        'SLIP = False\nmake(desc=["SF", "HG"], is_slippery=SLIP, max_episode_steps=None)',
        '    desc=["SF", "HG"],\n    is_slippery=False,',
        'is_slippery = False\nmake(desc=["SF", "HG"], is_slippery=is_slippery)',
        'def lake(is_slippery: bool = False):\n    return make(desc=["SF", "HG"], is_slippery=is_slippery)',
        'slip: bool = False\noptions = {"desc": ["SF", "HG"], "is_slippery": slip}',
    ],
)
def test_a_setting_held_in_a_variable_is_carried_over(imported, text):
    world = tomllib.loads(imported("frozenlake", text))["world"]
    assert (world["slip"], world["max_steps"]) == (0, 100)


def test_a_named_lake_has_gymnasiums_step_limit(imported):
    for name in ("FrozenLake-v1", "FrozenLake8x8-v1"):
        level = tomllib.loads(imported("frozenlake", f'>>> print(make("{name}").render())\nSF\nHG'))
        assert level["world"]["max_steps"] == gymnasium.spec(name).max_episode_steps


def test_mushroomrls_arguments_are_carried_over(imported):
    text = 'grid = """\n#S*\n..G\n"""\nf(grid, prob=.8, pos_rew=10, neg_rew=-5, gamma=.95, horizon=50)'
    level = tomllib.loads(imported("mushroomrl", text))
    assert (level["world"]["slip"], level["world"]["max_steps"], level["learning"]["gamma"]) == (
        0.2,
        50,
        0.95,
    )
    assert level["tiles"] == {"G": {"reward": 10}, "H": {"reward": -5}}


def test_a_cs188_test_file_brings_its_own_dynamics(imported, start_value):
    assert start_value("cs188", CORRIDOR) == 1
    assert start_value("cs188", CORRIDOR.replace('Reward: "0.0"', 'Reward: "-0.1"')) == pytest.approx(0.85)
    text = 'grid: """\n # _ 1\n S # _\n"""\npolicy: """\n _ E _\n S _ _\n"""\nnoise: "0.3" # why not\n'
    level = tomllib.loads(imported("cs188", text))
    assert (level["map"], level["world"]["slip"], level["learning"]["gamma"]) == ("#.+\nS#.\n", 0.3, 0.9)


def test_other_formats_import_from_programs_too(imported):
    text = "def getGrid():\n    grid = [[' ', - 1],\n            ['S', '#']]\n    return Gridworld(grid)"
    assert imported("cs188", text) == imported("cs188", "_ -1\nS #")
    assert imported("mushroomrl", 'grid = """\n#S*\n..G\n"""') == imported("mushroomrl", "#S*\n..G")


@pytest.mark.parametrize(
    ("name", "text", "line", "words"),
    [
        ("frozenlake", 'MAPS = {"a": ["SF", "HG"],\n"b": ["SH", "FG"]}', 2, "second map"),
        ("frozenlake", '[["SF", "HG"],\n["SH", "FG"]]', 2, "second map"),
        ("frozenlake", 'a = ["SF", "HG"]\nb = ["SF", "XG"]', 2, "second map"),
        ("frozenlake", "SF\nHG\n\nSH\nFG", 4, "second map"),
        ("cs188", 'noise: "0"\ngrid: """\nS 1', 2, "unterminated"),
        ("frozenlake", "SF\nHG\n  (Up)\nSH\nFG", 4, "second map"),
        ("frozenlake", 'x = 1\ndesc = ["SF", "HG"] * 2', 2, "computed"),
        ("frozenlake", 'desc = ["SF", "HG"][::-1]', 1, "computed"),
        ("frozenlake", 'desc = top + ["SF", "HG"]', 1, "computed"),
        ("frozenlake", 'desc = np.array(list("SFHG")).reshape(2, 2)', 1, "computed"),
        ("frozenlake", 'desc = ["SF",\n"F" * 2, "HG"]', 2, "does not belong"),
        ("frozenlake", 'desc = [["S", "F"],\nrow]', 2, "does not belong"),
        ("frozenlake", repr(np.full((40, 40), "S")), 1, "left out"),
        ("frozenlake", 'gym.make("FrozenLake-v1", map_name="4x4")', 1, "no map"),
        ("frozenlake", 'd = """\nSF\nHX"""', 3, '"X" is not a cell'),
        ("frozenlake", 'f(["SG"], is_slippery=True)\nf(is_slippery=False)', 2, "is_slippery"),
        ("frozenlake", 'd = ["SG"]\nf(d, is_slippery=args.slip)', 2, "write is_slippery as True or False"),
        ("frozenlake", 'd = ["SG"]\nf(d, is_slippery=is_slippery)', 2, "Nothing is run"),
        ("frozenlake", 'on = True\nf(["SG"], is_slippery=not on)', 2, "Nothing is run"),
        ("frozenlake", 'on = True\non = False\nf(["SG"], is_slippery=on)', 2, "second, different"),
        ("frozenlake", "[" * 10_000 + '"S"', 1, "nested"),
        ("frozenlake", 'd = ["SG"]\nx = ' + "-" * 10_000 + "1", 1, "nested"),
        ("frozenlake", 'd = ["SG"]\nx = ' + "1+" * 100_000 + "1", 1, "nested"),
        ("frozenlake", 'd = ["SG"]\nx = a' + ".b" * 2000, 1, "nested"),
        ("frozenlake", 'd = ["SG", 0x' + "f" * 5000 + "]", 1, "too long"),
        ("frozenlake", 'd = ["SG"]\nprint "done"', 2, "not valid Python"),
        ("frozenlake", r'd = ["SF", "\ud800G"]', 1, "not a cell"),
        ("cs188", CORRIDOR.replace('"0.5"', '"1.5"'), 7, "discount"),
        ("cs188", CORRIDOR.replace('"0.5"', '"0,5"'), 7, "discount"),
        ("cs188", CORRIDOR.replace("4", "x"), 5, '"x" is not a cell'),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_cannot_be_read_for_sure_is_refused_with_the_cause(cli, level_file, name, text, line, words):
    result = cli("import", name, level_file(text, "map.txt"))
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"map.txt:{line}: " in result.stderr
    assert words in result.stderr


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("frozenlake", repr(ARRAYS[0])),
        ("frozenlake", 'LAKES["tiny"] = ["SF", "HG"]'),
        ("frozenlake", frames(2)[1]),
        ("cs188", CORRIDOR),
    ],
)
def test_opening_one_as_a_level_suggests_the_import(cli, here, name, text):
    (here / "map.txt").write_text(text, encoding="utf-8")
    assert f"tui-dq import {name} map.txt -o map.toml" in cli("solve", "map.txt").stderr
    (here / "map.toml").touch()
    assert "-o map-2.toml" in cli("solve", "map.txt").stderr
