"""An action's `to` as a table of weights."""

from collections import Counter

import pytest

import tui_dq
from tui_dq.editor.form_fields import action_fields, with_answers
from tui_dq.editor.review import advise
from tui_dq.editor.sketch import Sketch
from tui_dq.solver import ending_chances
from tui_dq.support.compilable import view
from tui_dq.world.draws import draws_at, stream_of
from tui_dq.world.dynamics import END, sample_transition

THREE_AGES = """\
map = "Sab"
[learning]
gamma = 0.9
[tiles]
S.actions = [{ name = "wait", to = { a = 0.9, S = 0.1 } }, { name = "cut", to = "S" }]
a.actions = [{ name = "wait", to = { b = 0.9, S = 0.1 } }, { name = "cut", to = "S", reward = 1 }]
b.actions = [{ name = "wait", to = { b = 9, S = 1 }, reward = 4 }, { name = "cut", to = "S", reward = 2 }]
"""


def level(to, drawn="Sabbs#G"):
    tiles = f'a = {{}}\nb = {{}}\ns = {{}}\nS = {{ actions = [{{ name = "go", to = {to} }}] }}\n'
    return f'map = "{drawn}"\n[tiles]\n{tiles}'


def test_a_homework_mdp_has_its_textbook_values():
    assert tui_dq.solve(tui_dq.loads(THREE_AGES)).values == pytest.approx([26.244, 29.484, 33.484])


def test_each_copy_of_each_action_is_drawn_by_its_weights():
    world = tui_dq.loads(
        'map = "aSSbb"\n[tiles]\na = {}\nb = {}\nS.actions = [{ name = "x", to = "a" }, '
        '{ name = "y", count = 2, to = { END = 1, stay = 2, b = 4, a = 3, S = 0 } }]'
    )
    dynamics, tries = view(world.dynamics, 0), 4000
    by_weight = {END: 0.1, 2: 0.2, 3: 0.2, 4: 0.2, 0: 0.3}
    for action, wanted in enumerate([{0: 1}, by_weight, by_weight]):
        taken = [
            sample_transition(dynamics, 2, action, draws_at(stream_of(1), step)) for step in range(tries)
        ]
        shares = {state: count / tries for state, count in Counter(each.next for each in taken).items()}
        assert shares == pytest.approx(wanted, abs=0.025)
        assert {world.way_and_gust(2, each.outcome) for each in taken} == {(action, 0)}


def test_a_weighted_action_never_counts_as_a_slip():
    run = tui_dq.Run(tui_dq.loads(THREE_AGES))
    records = [record for _ in range(100) for record in run.step_once()]
    assert {(record.slipped, record.pushed) for record in records} == {(None, 0)}
    assert {record.next for record in records if record.action == "wait"} == {(0, 0), (0, 1), (0, 2)}


def test_ending_chances_follow_the_weights():
    assert ending_chances(tui_dq.loads(level("{ end = 1, a = 3 }", "S#aG"))) == {"G": 0.75, "S": 0.25}


@pytest.mark.parametrize(
    ("to", "words"),
    [
        ("{}", "is empty. Give it weights"),
        ("{ a = 0 }", "all 0"),
        ("{ a = -1 }", 'The weight of "a" in to of item 1 in actions of tile "S" cannot be -1'),
        ("{ a = nan }", "Write a finite number"),
        ("{ a = true }", "cannot be true"),
        ("{ a = '0.5' }", "Leave out the quotes"),
        ("{ ab = 1 }", 'cannot have a weight for "ab"'),
        ("{ a = 1, z = 0 }", '"z", which is not on the map'),
        ("{ '#' = 1 }", "is a wall"),
        ("{ G = 1, a = 1 }", "Write end in its place"),
        ("{ end = 1, End = 1 }", 'two weights for "end"'),
        ("['a', 'b']", "weights such as { a = 0.9, S = 0.1 }"),
        pytest.param(f"{{ {', '.join(f'k{n} = 1' for n in range(257))} }}", "limit is 256", id="many"),
    ],
)
def test_bad_weights_are_refused_with_their_line(to, words):
    with pytest.raises(tui_dq.InputError) as refusal:
        tui_dq.loads(level(to), "a.toml")
    assert str(refusal.value).startswith("a.toml:6: ")
    assert words in str(refusal.value)


def test_too_many_destinations_over_the_map_are_refused():
    drawn = "\n".join(["S" * 100] * 100)
    action = "{ name = 'x', count = 256, to = { S = 1, end = 1 } }"
    with pytest.raises(tui_dq.InputError, match="5,120,000 destinations"):
        tui_dq.loads(f"map = '''{drawn}'''\ntiles.S.actions = [{action}]")


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ('"a"', "a:0.9, S:0.1", {"a": 0.9, "S": 0.1}),
        ("{ S = 1, a = 2 }", "s:1, a = 3", {"s": 1, "a": 3}),
        ("{ S = 1, a = 2 }", "S:1, s:2, end", {"S": 1, "s": 2, "end": 1}),
        ("{ S = 1, a = 2 }", "stay", "stay"),
    ],
)
def test_the_editors_form_writes_weights_and_reads_them_back(before, text, after):
    sketch, fields = Sketch.of(level(before), is_toml=True), action_fields("S", 0)
    sketch = with_answers(sketch, fields, {each.name: each.current(sketch) for each in fields} | {"to": text})
    assert tui_dq.loads(sketch.text).level.tiles["S"].actions[0].to == after
    assert fields[1].value(fields[1].current(sketch)) == after


@pytest.mark.parametrize(("to", "warns"), [("{ a = 0.9 }", True), ("{ a = 0.9, S = 0.1 }", False)])
def test_the_editor_warns_of_chances_that_do_not_add_up(to, warns):
    warnings = advise(tui_dq.loads(level(to)), None).warnings
    assert any("add up to 0.9" in each.text for each in warnings) == warns


def test_a_tile_with_weights_can_be_a_cache_key():
    first, second = (tui_dq.loads(THREE_AGES).level.tiles for _ in range(2))
    assert len({first["S"], second["S"], first["a"]}) == 2
