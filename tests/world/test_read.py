"""What a level file means, in every form that people save it."""

import pytest

from tui_dq import loads
from tui_dq.world.level.reading import parse_level, read_level
from tui_dq.world.level.schema import Action, LearningSection, RandomReward, Tile, WorldSection

ROWS = ("S.B.G", ".###.", "..~..")
ALLEY = """\
name = "Back alley"
about = "The short way passes a casino."
map = '''
S.B.G
.###.
..~..
'''

[world]
slip = 0.1
moves = ["up", "right", "down-left"]
slip_to = "any"

[learning]
alpha = "1/n^0.8"

[tiles]
G = { reward = 5 }
"~" = { reward = { mean = 0, sd = 2 }, wind = "up" }
B = { actions = [{ name = "bet", count = 10, reward = { mean = -0.1, sd = 1 }, to = "end" }] }
"""


def meaning(level):
    return level.name, level.about, level.rows, level.world, level.learning, level.tiles


def test_every_section_is_read():
    level = parse_level(ALLEY, "alley.toml")
    assert (level.name, level.about, level.rows) == ("Back alley", "The short way passes a casino.", ROWS)
    assert level.world == WorldSection(slip=0.1, moves=("up", "right", "down-left"), slip_to="any")
    assert level.learning == LearningSection(alpha="1/n^0.8")
    assert level.tiles["~"] == Tile(reward=RandomReward(mean=0, sd=2), wind="up")
    assert level.tiles["B"].actions == (Action("bet", "end", RandomReward(mean=-0.1, sd=1), count=10),)


def test_an_entry_changes_only_the_keys_that_it_names():
    assert parse_level(ALLEY, "alley.toml").tiles["G"] == Tile(end=True, reward=5)


def test_a_bare_map_has_every_default_and_its_files_name():
    level = parse_level("S.\n#G", "maps/my maze.txt")
    assert (level.name, level.about, level.rows) == ("my maze", "", ("S.", "#G"))
    assert level.world == WorldSection(("up", "right", "down", "left"), 0, "sides", 0, None, None)
    assert level.learning == LearningSection(gamma=0.95, alpha=0.1, epsilon=0.1, initial=0)


SAVED = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final newline": str.rstrip,
    "indented": lambda text: "".join("  \t" + line for line in text.splitlines(keepends=True)),
    "trailing spaces": lambda text: text.replace("\n", " \t \n"),
}
DRAWN = {
    "blank lines around": lambda rows: ["", " ", *rows, "\t", ""],
    "spaces": lambda rows: [" ".join(row) for row in rows],
    "tabs": lambda rows: ["\t".join(row) for row in rows],
    "commas": lambda rows: [",".join(row) for row in rows],
    "commas and spaces": lambda rows: [", ".join(row) for row in rows],
    "no-break spaces": lambda rows: ["\u00a0" + "\u00a0".join(row) for row in rows],
    "a spreadsheet's empty row": lambda rows: [*(",".join(row) for row in rows), ",,,,"],
    "first indent lost": lambda rows: [rows[0], *("    " + row for row in rows[1:])],
}


@pytest.mark.parametrize("drawn", DRAWN)
@pytest.mark.parametrize("saved", SAVED)
def test_files_as_people_save_them_give_the_same_level(saved, drawn, tmp_path):
    def reread(name, text):
        (tmp_path / name).write_bytes(SAVED[saved](text).encode())
        level = read_level(tmp_path / name)
        assert level.text == SAVED[saved](text)
        return level

    toml = ALLEY.replace("\n".join(ROWS), "\n".join(DRAWN[drawn](ROWS)))
    assert meaning(reread("ALLEY.TOML", toml)) == meaning(parse_level(ALLEY, "alley.toml"))
    for rows in [("#S.", "#.G"), ("S", ".", "G"), ("S.G",), ("S",)]:
        assert reread("map.txt", "\n".join(DRAWN[drawn](rows)) + "\n").rows == rows


def test_keys_and_fixed_words_may_be_in_any_case():
    shouted = ALLEY.upper().replace("BACK ALLEY", "Back alley").replace("BET", "bet")
    level, plain = parse_level(shouted, "a.toml"), parse_level(ALLEY, "a.toml")
    assert (level.name, level.world, level.tiles) == (plain.name, plain.world, plain.tiles)


def test_tile_characters_keep_their_case():
    level = parse_level("map = 'SaA'\ntiles.a.to = 'A'\ntiles.A.reward = 2", "a.toml")
    assert (level.tiles["a"], level.tiles["A"]) == (Tile(to="A"), Tile(reward=2))


@pytest.mark.parametrize(("drawn", "row"), [("S,G", "S,G"), ("S , G", "S,G"), (",S,", ",S,")])
def test_a_comma_that_is_a_tile_is_a_cell(drawn, row):
    assert parse_level(f"map = '{drawn}'\n[tiles]\n',' = {{}}", "a.toml").rows == (row,)


def test_a_row_of_walls_is_never_a_comment():
    assert parse_level("# # #\n# S #\n# # #", "a").rows == ("###", "#S#", "###")


def test_users_text_is_kept_and_about_is_folded():
    text = "name = ' [b]é & <x> '\nabout = '''\n  two\n\tlines \n'''\nmap = 'S'"
    level = parse_level(text, "a.toml")
    assert (level.name, level.about) == (" [b]é & <x> ", "two lines")


def test_a_files_name_cannot_bring_in_control_characters():
    assert parse_level("S", "a\x1b[2J\udcff.txt").name == r"a\x1b[2J\udcff"


@pytest.mark.parametrize(
    "harmless",
    [
        "tiles.x = { to = 'y' }",
        "tiles.H = { wall = true }",
        "tiles.H = { wall = true, end = false }",
        "tiles.G = { end = false, to = 'S' }",
        "tiles.'#' = { wall = false, reward = 1 }",
        "tiles.S = { reward = 1, slip = 0, actions = [{ name = 'a', to = 'STAY' }] }",
        "tiles.S = { wind = 'up', wind_strength = [0, 0, 512] }",
        "tiles.S.reward = { values = [1, 2], weights = [0, 1e-9] }",
        "tiles.S.reward = { low = 1, high = 1 }",
        "world = { slip_to = 'any', moves = ['up'] }",
        "world.max_steps = 1e6",
        "# = a comment",
    ],
)
def test_harmless_settings_are_accepted(harmless):
    assert loads(f"map = 'SGH#'\n{harmless}", "a.toml").starts.tolist() == [0]
