"""A map with spaces for floor: the message says so, and its advice gives the level that was drawn."""

import pytest

import tui_dq
from tui_dq.world.level.source import LevelError


@pytest.mark.parametrize("indent", ["", "  "])
@pytest.mark.parametrize(
    ("rows", "cell"),
    [
        (["######", "#   g#", "#s   #", "######"], (1, 1)),
        (["#####", "# S #", "# . #", "# G #", "#####"], (1, 1)),
        (["  g", "S.."], (0, 0)),
        (["  G", "S..."], (0, 0)),
        (["S....", " .  G"], (1, 0)),
        (["S . .", "....G"], (0, 1)),
    ],
)
def test_the_first_space_is_named_and_the_advice_keeps_every_cell(cli, level_file, rows, cell, indent):
    path = level_file("\n".join(indent + row for row in rows), "room.txt")
    message = cli("solve", path).stderr
    assert "space" in message
    assert 'Draw floor as "."' in message
    assert "between every two" not in message
    with pytest.raises(LevelError) as caught:
        tui_dq.load(path)
    assert caught.value.cell == cell


def test_once_the_floor_is_drawn_a_wrong_character_is_placed_where_it_stands(cli, level_file):
    assert '"g" at cell [1, 4]' in cli("solve", level_file("######\n#...g#\n#s...#\n######", "a.txt")).stderr


def test_a_character_is_given_no_cell_while_the_spacing_is_unclear(cli, level_file):
    assert ':2: "g" is not a tile' in cli("solve", level_file("####\n#   g\n#S", "a.txt")).stderr


def test_import_names_the_formats_own_floor(cli, level_file):
    message = cli("import", "frozenlake", level_file("  G\nSFFF", "a.txt")).stderr
    assert 'Draw floor as "F"' in message
