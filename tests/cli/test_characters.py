"""The stand-ins that --ascii prints."""

import ast
from pathlib import Path

import tui_dq
from tui_dq.cli.streams import stand_in

PACKAGE = Path(tui_dq.__file__).parent
ONLY_READ = set("„‚‛—\N{NARROW NO-BREAK SPACE}\uffff")  # They are looked for in input.
UNKNOWN = "\N{REPLACEMENT CHARACTER}"


def test_every_character_in_our_strings_levels_and_lessons_has_a_stand_in():
    texts = [path.read_text("utf-8") for path in PACKAGE.rglob("*.toml")]
    for path in PACKAGE.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        texts += [node.value for node in nodes if isinstance(node, ast.Constant) and type(node.value) is str]
    characters = {each for each in set("".join(texts)) - ONLY_READ if not each.isascii()}
    assert {each for each in characters if "?" in stand_in(each)} <= {UNKNOWN}
