import tomllib

import pytest

from tui_dq.world.level.source import find, line_of, spans

TEXT = r'''about = """ not = a key, \""" [nor] a # section \\"""
MAP = "S"  # slip = 1
[ tiles . "\u007e" ]
reward . values = [
  1.5, # a comment ]
  -2,
]
[[tiles.a.actions]]
name = 'x\'
[[tiles.a.actions]]
name = "y"
[tiles.a.actions.reward]
sd = 1
[tiles.A]
actions = [{ name = "z", reward = { values = [] } },
           { name = "w" }]
'''


@pytest.mark.parametrize(
    ("key", "line"),
    [
        (("map",), 2),
        (("tiles", "~", "reward", "values", 1), 6),
        (("tiles", "a", "actions", 0, "name"), 9),
        (("tiles", "a", "actions", 1, "to"), 10),
        (("tiles", "a", "actions", 1, "reward", "sd"), 13),
        (("tiles", "A", "actions", 1, "name"), 16),
        (("tiles", "A", "wall"), 14),
    ],
)
def test_a_key_is_found_however_it_is_written(key, line):
    assert line_of(TEXT, key) == line_of("\ufeff" + TEXT.replace("\n", "\r\n"), key) == line


def test_every_span_holds_the_value_that_tomllib_reads_there():
    written = [(span.key, TEXT[span.start : span.end]) for span in spans(TEXT) if span.is_value]
    scalars = [(key, text) for key, text in written if text not in "[{"]
    assert len(scalars) == 9
    for key, text in scalars:
        value = tomllib.loads(TEXT)
        for part in key:
            value = value[part]
        assert tomllib.loads(f"value = {text}") == {"value": value}


def test_the_map_can_be_replaced_in_place():
    text = "\ufeff# map = 'x'\r\nmap = '''\r\nS.\r\n''' # kept\r\n"
    span = find(text, ("map",))
    assert text[: span.start] + "'SG'" + text[span.end :] == "\ufeff# map = 'x'\r\nmap = 'SG' # kept\r\n"
