import sys
import tomllib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from tui_dq.editor import draft
from tui_dq.editor.brush import Tool, flood, shape, with_tile
from tui_dq.editor.draft import UndoHistory
from tui_dq.editor.sketch import Sketch
from tui_dq.world.level.catalog import bundled_levels
from tui_dq.world.level.reading import parse_level

AS_SAVED = {
    "a.txt": "S..\n.#G",
    "b.txt": "\ufeff\r\n  S . .  \r\n  . # G\r\n\r\n",
    "c.csv": "S, ., .\n., #, G\n",
    "d.txt": "S\t.\t.\r.\t#\tG\r",
    "e.toml": "\ufeff# mine\r\nMAP = '''\r\n    S,.,.\r\n    .,#,G\r\n    '''  # drawn\r\n",
    "f.toml": 'map = """S..\n.#G"""',
}


def level_of(sketch):
    return parse_level(sketch.text, "x.toml" if sketch.is_toml else "x.txt")


@pytest.mark.parametrize("name", AS_SAVED)
def test_painting_changes_one_character_of_the_file(name):
    text = AS_SAVED[name]
    painted = Sketch.of(text, name.endswith("toml")).painted([(1, 2)], "H")
    assert painted.text == text.replace("G", "H")


@pytest.mark.parametrize("name", AS_SAVED)
def test_resizing_keeps_the_style_and_can_be_reversed(name):
    sketch = Sketch.of(AS_SAVED[name], name.endswith("toml"))
    assert level_of(sketch.resized(3, 4)).rows == ("S...", ".#G.", "....")
    assert level_of(sketch.resized(1, 2)).rows == ("S.",)
    assert sketch.resized(5, 6).resized(2, 3).text == sketch.text


@pytest.mark.parametrize("name", AS_SAVED)
def test_a_ready_made_tile_joins_any_kind_of_file(name):
    sketch = with_tile(Sketch.of(AS_SAVED[name], name.endswith("toml")), "O")
    level = level_of(sketch.painted([(0, 1)], "O").painted([(1, 0)], "o"))
    assert (level.rows, level.tiles["O"].to) == (("SO.", "o#G"), "o")


@pytest.mark.parametrize("literal", ['"S.G"', "'S.G'", r'"S.G\n..."', "'''S.G'''"])
@pytest.mark.parametrize("character", "'\"\\")
def test_the_quotes_change_when_they_cannot_hold_the_map(literal, character):
    sketch = Sketch.of(f"map = {literal}\n", True).resized(2, 3).painted([(1, 0), (1, 1), (1, 2)], character)
    assert tomllib.loads(sketch.text)["map"].split() == ["S.G", character * 3]


def test_painting_fixes_short_rows_and_stray_spaces():
    assert Sketch.of("S G.\n..\n", False).painted([(0, 1), (1, 3)], ".").text == "S.G.\n....\n"


def test_every_bundled_level_is_drawn_as_it_is_read():
    for path in bundled_levels().values():
        sketch = Sketch.of(path.read_text(), True)
        assert tuple(row.cells for row in sketch.rows) == level_of(sketch).rows


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("S.#, \t\r\n'\"\\\ufeff", max_size=14), st.sampled_from(["", "'''", '"""', '"']))
def test_any_text_comes_back_unchanged_and_can_be_painted(inside, quote):
    text = f"map = {quote}{inside}{quote}\n" if quote else inside
    sketch = Sketch.of(text, bool(quote))
    assert sketch.text == text
    if sketch.rows:
        assert sketch.painted([(0, 0)], "G").text.count("G") == 1


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text(".#", min_size=6, max_size=6), min_size=5, max_size=5))
def test_the_fill_covers_what_scipy_says_is_joined(rows):
    labels, _ = ndimage.label(np.array([list(row) for row in rows]) == rows[2][3])
    joined = list(map(tuple, np.argwhere(labels == labels[2, 3]).tolist()))
    assert sorted(flood(Sketch.of("\n".join(rows), False), (2, 3))) == joined


def test_shapes():
    assert shape(Tool.LINE, (3, 0), (0, 3)) == [(3, 0), (2, 1), (1, 2), (0, 3)]
    assert set(shape(Tool.BOX, (2, 2), (0, 0))) - set(shape(Tool.RECTANGLE, (0, 0), (2, 2))) == {(1, 1)}


def undo_all(steps):
    """How many steps could be undone."""
    count = 0
    while True:
        before = steps.present
        steps.undo()
        if steps.present is before:
            return count
        count += 1


def test_undo_forgets_the_oldest_steps_of_a_huge_map_but_keeps_many_small_ones(monkeypatch):
    monkeypatch.setattr(draft, "MOST_BYTES", 2**21)
    steps = UndoHistory(Sketch.of("\n".join(["." * 512] * 512), False))
    for column in range(20):
        steps.change(steps.present.painted([(row, column) for row in range(512)], "#"))
    kept = undo_all(steps)
    assert 1 < kept <= 2**21 / (512 * sys.getsizeof("." * 512))
    for column in range(100):
        steps.change(steps.present.painted([(0, column)], "H"))
    assert undo_all(steps) == 100
