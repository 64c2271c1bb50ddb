import re
from functools import partial

import pytest

from tui_dq import InputError
from tui_dq.editor.form_fields import (
    ABOUT,
    LEARNING,
    WORLD,
    action_fields,
    as_typed,
    read_reward,
    reward_in_words,
    tile_fields,
    with_answers,
    without_action,
)
from tui_dq.editor.sketch import Sketch
from tui_dq.world.level import schema
from tui_dq.world.level.reading import parse_level

MAP = "# mine\nmap = 'S.aG'  # drawn\n"
BET = "name = 'bet', to = 'end'"
LAYOUTS = {
    "sections": f"[world]\nslip = 0.1  # icy\n\n[tiles]\na = {{ actions = [{{ {BET} }}] }}\n",
    "capitals": f"[World]\nSLIP = 0.1  # icy\n[TILES]\na = {{ Actions = [{{ {BET} }}] }}",
    "dotted": f"world.slip = 0.1  # icy\ntiles.a.actions = [{{ {BET} }}]\n",
    "inline": f"world = {{ slip = 0.1 }}  # icy\ntiles = {{ a = {{ actions = [{{ {BET} }}] }} }}\n",
    "long": "[[tiles.a.actions]]\nname = 'bet'\nto = 'end'\n[world]\nslip = 0.1  # icy\n[tiles.H]\n",
}


def answer(sketch, fields, **answers):
    return with_answers(sketch, fields, {each.name: each.current(sketch) for each in fields} | answers)


def test_the_forms_reach_every_key():
    def asked(fields):
        return {each.name for each in fields}

    def keys(*sections):
        return {name for section in sections for name in section.__struct_fields__}

    assert asked(WORLD) == keys(schema.WorldSection)
    assert asked(LEARNING) == keys(schema.LearningSection, schema.CompareSection)
    assert asked(tile_fields("a")) | {"actions"} == keys(schema.Tile)
    assert asked(action_fields("a", 0)) == keys(schema.Action)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_forms_change_any_layout_and_keep_its_comments(layout, newline):
    sketch = Sketch.of("\ufeff" + (MAP + LAYOUTS[layout]).replace("\n", newline), True)
    sketch = answer(sketch, WORLD, slip="0.3", step_reward="-1 to 0", moves="left right")
    sketch = answer(sketch, LEARNING, alpha="1/n", episodes="30")
    sketch = answer(sketch, ABOUT, name='My "own"')
    sketch = answer(sketch, tile_fields("G"), reward="5")
    sketch = answer(sketch, tile_fields("a"), reward="1 +- 2")
    sketch = answer(sketch, action_fields("a", 0), count="3")
    sketch = answer(sketch, action_fields("a", 1), name="wait", to="stay", reward="0:9, 10:1")
    level = parse_level(sketch.text, "x.toml")
    assert (level.world.slip, level.world.step_reward.low, level.world.moves) == (0.3, -1, ("left", "right"))
    assert (level.learning.alpha, level.compare.episodes, level.name) == ("1/n", 30, 'My "own"')
    bet, wait = level.tiles["a"].actions
    assert (bet.count, wait.reward.weights) == (3, (9, 1))
    assert (level.tiles["G"].reward, level.tiles["a"].reward.sd) == (5, 2)
    assert all(comment in sketch.text for comment in ("\ufeff# mine", "# drawn", "# icy"))
    assert sketch.text.count("\n") == sketch.text.count(newline)

    sketch = answer(without_action(sketch, "a", 0), WORLD, slip="")
    level = parse_level(sketch.text, "x.toml")
    assert (level.tiles["a"].actions, level.world.slip) == ((wait,), 0)
    assert parse_level(without_action(sketch, "a", 0).text, "x.toml").tiles["a"].actions == ()


def test_a_form_left_as_it_was_changes_nothing():
    sketch = Sketch.of("S.G", False)
    assert all(answer(sketch, form) is sketch for form in (WORLD, LEARNING, ABOUT, tile_fields("G")))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("5", "mean 5, sd 0"),
        ("-0.2 +- 3", "mean -0.2, sd 3"),
        ("-1 to 3", "mean 1, sd 1.155"),
        ("0, 10", "mean 5, sd 5"),
        ("0:9, 10:1", "mean 1, sd 3"),
    ],
)
def test_each_form_of_reward_is_typed_as_it_is_shown(text, words):
    assert (as_typed(read_reward(text)), reward_in_words(text)) == (text, words)


@pytest.mark.parametrize(
    "answers",
    [
        {"slip": "2"},
        {"step_reward": "nan"},
        {"step_reward": "3 to 1"},
        {"step_reward": "0,5"},
        {"moves": "n"},
    ],
)
def test_bad_answers_are_refused(answers):
    with pytest.raises(InputError):
        answer(Sketch.of("S.G", False), WORLD, **answers)


def test_a_form_fixes_one_fault_while_another_remains():
    sketch = Sketch.of("map = '..G'\n[world]\nslip = 7\n", True)
    assert answer(sketch, WORLD, slip="0.7").text == "map = '..G'\n[world]\nslip = 0.7\n"


MOVES = """[world]
moves = [  # how to move
    "right",  # on
    "left",  # back
    "stay"  # rest
    # "down" is no use
]  # no more
"""


@pytest.mark.parametrize(
    ("moves", "lines"),
    [
        ("right left stay up", ['"right",  # on', '"left",  # back', '"stay",  # rest', '"up",']),
        ("right stay", ['"right",  # on', "# back", '"stay",  # rest']),
        ("left right stay", ['"left",  # back', '"right",  # on', '"stay",  # rest']),
    ],
)
def test_a_list_keeps_its_lines_and_each_item_its_comment(moves, lines):
    text = answer(Sketch.of(MAP + MOVES, True), WORLD, moves=moves).text
    assert [line.strip() for line in text.splitlines()[3:]] == [
        "moves = [  # how to move",
        *lines,
        '# "down" is no use',
        "]  # no more",
    ]


COMMENTED = """[world.step_reward]  # 1
# 2
values = [
  0,  # 3
  1,  # 4
]
weights = [9, 1]  # 5
[tiles.w]
wind = 'up'  # 6
wind_strength = [0,  # 7
  1]  # 8
[tiles.a]
actions = [  # 9
  { name = 'bet', to = 'end', reward = { values = [1,  # 10
    2] } },  # 11
  { name = 'wait', to = 'stay' },  # 12
]
"""


@pytest.mark.parametrize(
    "change",
    [
        *(partial(answer, fields=WORLD, step_reward=text) for text in ("", "3", "0 +- 1", "0, 2, 5")),
        *(partial(answer, fields=tile_fields("w"), wind_strength=text) for text in ("2", "1 2 3")),
        partial(answer, fields=tile_fields("w"), wind="none", wind_strength=""),
        *(partial(answer, fields=action_fields("a", 0), reward=text) for text in ("", "1:2, 3:4")),
        lambda sketch: without_action(sketch, "a", 1),
        lambda sketch: without_action(without_action(sketch, "a", 0), "a", 0),
    ],
)
def test_no_form_drops_a_comment(change):
    before = Sketch.of(MAP + COMMENTED, True)
    after = change(before)
    assert parse_level(after.text, "x.toml").rows == ("S.aG",) and after.text != before.text
    assert sorted(map(int, re.findall(r"# (\d+)", after.text))) == list(range(1, 13))
