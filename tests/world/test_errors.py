"""Each mistake is refused with its file, its line and its fix."""

import os

import pytest

from tui_dq.world.level.reading import parse_level, read_level
from tui_dq.world.level.source import LevelError


def refusal(text, filename="a.toml"):
    with pytest.raises(LevelError) as caught:
        parse_level(text, filename)
    return caught.value


def test_the_message_is_file_line_cause_and_fix():
    error = refusal("map = 'S'\n[world]\nslipp = 0.1", "my/a.toml")
    assert str(error) == 'my/a.toml:3: The key "slipp" is unknown. Did you mean "slip"?'
    assert (error.line, error.cell, error.reason) == (3, None, str(error).split(": ")[1])


MAPS = [
    ("S.G\n.x.", 1, (1, 1), '"x" at cell [1, 1] is not a tile'),
    ("S . G\n. . x", 1, (1, 2), "is not a tile"),
    ("s.G", 0, (0, 0), 'Did you mean "S"'),
    ("S.G\n.\u200b.", 1, (1, 1), "U+200B (zero width space)"),
    ("S.G\n. .\n...", 1, (1, 1), 'A space is not a cell. Draw floor as "."'),
    ("S G\n...", 0, (0, 1), "A space is not a cell"),
    ("S G\n..", 0, (0, 1), "A space is not a cell"),
    ("S  G", 0, (0, 1), "A space is not a cell"),
    ("S,,G", 0, (0, 1), "A comma is not a cell"),
    ("S. \n .G", 1, (1, 0), "looks like a cell"),
    ("S . G\n.   .\n. . .", 1, None, "not spaced like the others"),
    ("# my maze\nS.G", 0, None, '"#" is a wall'),
    ("S;G", 0, (0, 1), "a comma between them"),
    ("S,G,", 0, (0, 1), "none at its ends"),
    ("S.\n...\n..G", 0, (0, 1), "This row is 2 wide, but the map is 3 wide"),
    ("S..\n...\n...G", 2, (2, 3), "This row is 4 wide"),
    ("S.\n\n.G", 1, None, "blank line inside"),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("drawn", "row", "cell", "words"), MAPS)
def test_a_mistake_in_the_map_is_placed_at_its_line_and_cell(drawn, row, cell, words, newline):
    for text, filename, first_line in [
        (f"\ufeff\n{drawn}\n", "a.txt", 2),
        (f"name = 'x'\nMap = '''\n\n{drawn}\n'''", "a.toml", 4),
        (f'map = """{drawn}"""', "a.toml", 1),
    ]:
        error = refusal(text.replace("\n", newline), filename)
        assert (error.line, error.cell) == (first_line + row, cell)
        assert words in error.reason


TILES = [
    ("a = { rewad = 1 }", 'Did you mean "reward"'),
    ("a = { terminal = true }", 'Did you mean "end"'),
    ("a = { mean = 1 }", "in a reward"),
    ("a = 5", "a table such as { reward = 5 }"),
    ("ab = {}", "one visible character"),
    ("' ' = {}", "one visible character"),
    ('"\\u001b" = {}', r'"\x1b" under [tiles]'),
    ("~ = {}", "put quotes around"),
    ("# = { wall = false }", 'Write "#" = {'),
    ("a = { wall = 1 }", "true or false"),
    ("a = { wall = True }", "lower case"),
    ("a = { slip = 1, SLIP = 1 }", "set twice"),
    ("a = { reward = nan }", "cannot be nan"),
    ("a = { reward = -inf }", "finite number"),
    ("a = { reward = 1e101 }", "finite number"),
    (f"a = {{ reward = {'9' * 400} }}", "finite number"),
    ("a = { reward = '1' }", 'reward of tile "a" cannot be the text "1"'),
    ("a = { reward = {} }", "has no keys"),
    ("a = { reward = { mean = 1 } }", "Give it mean and sd"),
    ("a = { reward = { mean = 1, sd = 1, low = 0, high = 1 } }", "has mean, sd, low and high"),
    ("a = { reward = { mean = 1, sd = -1 } }", 'reward.sd of tile "a" cannot be -1'),
    ("a = { reward = { low = 2, high = 1 } }", "Swap them"),
    ("a = { reward = { values = [] } }", "an empty list"),
    ("a = { reward = { values = [1, nan] } }", "item 2 in reward.values"),
    ("a = { reward = { values = [1, 2], weights = [1] } }", "2 values but 1 weights"),
    ("a = { reward = { values = [1], weights = [0] } }", "at least one positive"),
    ("a = { reward = { values = [1, 2], weights = [2, -1] } }", "cannot be -1"),
    ("a = { wall = true, start = true }", "Remove one"),
    ("a = { start = true, to = 'S' }", "Remove one"),
    ("a = { end = true, slip = 0.5 }", "Remove one"),
    ("S = { wall = true }", "add start = false"),
    ("G = { to = 'S' }", "add end = false"),
    ("G = { actions = [{ name = 'x', to = 'end' }] }", "add end = false"),
    ("'#' = { reward = 0 }", "bump_reward"),
    ("a = { wind = 'up', actions = [{ name = 'x', to = 'end' }] }", "never slip or drift"),
    ("a = { wind = 'stay' }", "pushes nowhere"),
    ("a = { wind = 'north' }", 'Did you mean "up"'),
    ("a = { wind_strength = 1 }", "no wind"),
    ("a = { wind = 'up', wind_strength = 1.5 }", "a whole number from 0 to 512"),
    ("a = { wind = 'up', wind_strength = [] }", "an empty list"),
    ("a = { to = 'end' }", "end = true"),
    ("a = { to = 'z' }", "not on the map"),
    ("a = { to = '#' }", "is a wall"),
    ("a = { to = 'G' }", "ends the episode"),
    ("a = { to = 'a' }", "a to of its own"),
    ("a = { actions = [] }", "an empty list"),
    ("a = { actions = [{ name = 'x' }] }", 'has no "to"'),
    ("a = { actions = [{ name = 'x', to = 'G' }] }", 'Write to = "end"'),
    ("a = { actions = [{ name = 'x', to = 'exit' }] }", 'Write "end", "stay" or a character'),
    ("a = { actions = [{ name = ' ', to = 'end' }] }", "is blank"),
    ('a = { actions = [{ name = "x\\ty", to = "end" }] }', "U+0009"),
    ("a = { actions = [{ name = 'x', to = 'end', count = 0 }] }", "from 1 to 256"),
    ("a = { actions = [{ name = 'x', to = 'end', reward = { sd = 1 } }] }", "reward of item 1 in actions"),
    ("a.actions = [{ name = 'x', to = 'S', count = 2 }, { name = 'x 2', to = 'S' }]", 'called "x 2"'),
]
SETTINGS = [
    ("world", "slip = 1.5", "a number from 0 to 1"),
    ("world", "slip = '0.1'", "Leave out the quotes"),
    ("world", "slip = 2/3", "numbers like 0.5"),
    ("world", "slip = 2001-01-01", "cannot be 2001-01-01"),
    ("world", "slip_to = 'side'", 'Did you mean "sides"'),
    ("world", "slip_to = “any”", "Retype it"),
    ("world", "slip_to = 'any", "quotes are not closed"),
    ("world", "moves = []", "an empty list"),
    ("world", "moves = 'up'", "a [list]"),
    ("world", "moves = ['up', 'UP']", "twice"),
    ("world", "moves = ['up_left']", 'Did you mean "up-left"'),
    ("world", "moves = ['up'", "end it with ]"),
    ("world", "slip_to = 'any'\nslip = 0.1\nmoves = ['up']", "no other move"),
    ("world", "max_steps = 0", "a whole number from 1"),
    ("world", "step_reward = { low = 1 }", "step_reward has low"),
    ("world", "bump_reward = { low = 1 }", "bump_reward has low"),
    ("world", "gamma = 0.9", "under [learning]"),
    ("world", "name = 'x'", "above the first [section]"),
    ("world", "zzz = 1", "use moves, slip"),
    ("world", "[WORLD]", "set twice"),
    ("world", "[world]", "set twice"),
    ("learning", "gamma = true", "cannot be true"),
    ("learning", "alpha = 2", '"1/n"'),
    ("learning", "epsilon = '1/t'", "1/n^0.8"),
    ("learning", "alpha = 'nan'", "1/n^0.8"),
    ("learning", "initial = inf", "finite"),
]


@pytest.mark.parametrize(("section", "line", "words"), [("tiles", *case) for case in TILES] + SETTINGS)
def test_a_mistake_in_a_setting_is_placed_at_its_line(section, line, words):
    drawn = "SaG#" if line.startswith("a") and section == "tiles" else "S.G#"
    error = refusal(f"# A level\nmap = '''\n{drawn}\n'''\n[{section}]\n{line}\n\n# The end\n")
    assert (error.line, words in error.reason) == (6, True), error.reason


@pytest.mark.parametrize(
    ("text", "filename", "line", "words"),
    [
        ("\n```toml\nmap = 'S'\n```", "a.toml", 2, "Markdown"),
        ("", "a.txt", 1, "The map is empty"),
        ("", "a.toml", 1, 'has no "map"'),
        ("\nmap = '..G'", "a.toml", 2, "no start"),
        ("map = ['S.G']", "a.toml", 1, "one to a line"),
        ('\nmap = "S.\\n.x"', "a.toml", 2, "cell [1, 1]"),
        ("\nmap = '''\nS.G\n", "a.toml", 2, "quotes are not closed"),
        ("S.G\n...", "a.toml", 1, "bare map"),
        ("\nmap = 'S'", "a.toml.txt", 2, "end in .toml"),
        ('map = "S"\nname = "\\u001b[2J"', "a.toml", 2, "U+001B"),
        ('map = "S"\nabout = "\\u009b"', "a.toml", 2, "U+009B"),
        ("map = 'S'\nworld = 1", "a.toml", 2, "as a [section]"),
        ("map = 'S'\nG = { reward = 1 }", "a.toml", 2, "under [tiles]"),
    ],
)
def test_a_mistake_in_the_file_as_a_whole(text, filename, line, words):
    error = refusal(text, filename)
    assert (error.line, words in error.reason) == (line, True), error.reason


@pytest.mark.parametrize(
    ("encoding", "line"), [("utf-16", 1), ("utf-16-le", 1), ("utf-32", 1), ("cp1252", 2)]
)
def test_another_encoding_is_named(encoding, line, tmp_path):
    (tmp_path / "a.toml").write_text("map = 'S'\nname = 'x'" + " # é" * (line - 1), encoding)
    with pytest.raises(LevelError, match=f"a.toml:{line}: .* UTF-8"):
        read_level(tmp_path / "a.toml")


@pytest.mark.parametrize(
    ("name", "words"),
    [("", "folder"), ("missing", "Cannot read"), ("a\0b", "Cannot read"), (os.devnull, "device")],
)
def test_a_path_that_is_no_file_is_refused(name, words, tmp_path):
    with pytest.raises(LevelError, match=words):
        read_level(tmp_path / name)
