import json
import re

import pytest

from tui_dq import __version__
from tui_dq.world.level.catalog import bundled_levels

RUN_FLAGS = "--seed --learners --experience --gamma --alpha --epsilon --initial"
TRACE_FIELDS = {
    **dict.fromkeys(["step", "episode"], int),
    **dict.fromkeys(["learner", "action", "updated", "selector", "selected", "evaluator"], str),
    **dict.fromkeys(["state", "next"], list),
    **dict.fromkeys(["explored", "terminated", "truncated"], bool),
    **dict.fromkeys(["reward", "lookup", "target", "alpha", "old", "new"], float),
}
NULL_AT_AN_ENDING = dict.fromkeys(["next", "selector", "selected", "evaluator"], type(None))
ODD_NAME = '[/b][red]:smile: "%s{0}" \\ 桂é'
ODD_LEVEL = f"""
name = '{ODD_NAME}'
map = "S"
[tiles]
S = {{ actions = [{{ name = '{ODD_NAME}', reward = 1, to = "end" }}] }}
"""
ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


def test_version(cli):
    assert cli.output("--version") == f"tui-dq {__version__}\n"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("", "play levels solve trace --version"),
        ("play", f"--at {RUN_FLAGS}"),
        ("trace", f"--steps --json {RUN_FLAGS}"),
        ("solve", "--gamma --json"),
    ],
)
def test_help_names_every_command_and_flag(cli, command, words):
    assert set(words.split()) <= set(cli.output(*command.split(), "--help").split())


def test_levels_gives_each_bundled_level_a_line(cli):
    _, *lines = cli.output("levels").splitlines()
    assert [line.split()[0] for line in lines] == list(bundled_levels())


def test_solve_lists_every_cell_with_actions_reachable_or_not(cli, level_file):
    level = level_file('map = "S.G#."\n[world]\nmoves = ["left", "right"]')
    (solved,) = cli.json_lines("solve", level, "--gamma", 0.5)
    assert solved["start_value"] == 0.5
    assert [(cell["cell"], cell["value"], cell["q"]) for cell in solved["cells"]] == [
        ([0, 0], 0.5, {"left": 0.25, "right": 0.5}),
        ([0, 1], 1, {"left": 0.25, "right": 1}),
        ([0, 4], 0, {"left": 0, "right": 0}),
    ]


def test_solve_lays_values_and_policy_out_as_the_map(cli):
    lines = [line.split() for line in cli.output("solve", "four-by-three").splitlines()]
    assert ["0.762", "#", "0.660", "-1.000"] in lines
    assert ["up", "left", "left", "left"] in lines


def test_trace_lines_have_their_fields_and_types(cli, fairground):
    lines = cli.trace(fairground, 300)
    assert [(line["step"], line["learner"]) for line in lines[:3]] == [(1, "q"), (1, "double"), (2, "q")]
    assert any(line["terminated"] for line in lines)
    for line in lines:
        expected = TRACE_FIELDS | (NULL_AT_AN_ENDING if line["terminated"] else {})
        assert {name: type(line[name]) for name in expected} == expected


def test_the_largest_settings_still_give_finite_numbers(cli, level_file):
    level = level_file('map = "S"\n[world]\nstep_reward = { mean = 1e100, sd = 1e100 }')
    lines = cli.trace(level, 100, "--initial", 1e100, "--gamma", 1, "--alpha", 1)
    assert {type(line[name]) for line in lines for name in ("lookup", "target", "new")} == {float}


def test_trace_in_words_tells_the_same_updates(cli, fairground):
    sentences = cli.output("trace", fairground, "--steps", 200).splitlines()
    for text, line in zip(sentences, cli.trace(fairground, 200), strict=True):
        assert text.split()[:5] == f"step {line['step']} episode {line['episode']} {line['learner']}".split()
        assert ("exploring" in text, "step limit" in text) == (line["explored"], line["truncated"])
        roles = f"{line['selector']} selects {line['selected']}.*, {line['evaluator']} evaluates"
        assert re.search("the episode ends" if line["terminated"] else roles, text)
        target, table, *written = re.search(r"target (\S+),.*; (\w) (\S+) → (\S+)$", text).groups()
        assert table == line["updated"]
        assert [*map(float, [target, *written])] == pytest.approx(
            [line["target"], line["old"], line["new"]], abs=0.00051
        )


def test_a_label_is_the_text_as_typed(cli):
    lines = cli.trace("casino", 1, "--learners", "Q, double:alpha=.50,coin=always-a")
    assert [(line["learner"], line["alpha"]) for line in lines] == [
        ("Q", 0.1),
        ("double:alpha=.50,coin=always-a", 0.5),
    ]


def test_markup_and_odd_characters_in_names_stay_text(cli, level_file):
    level = level_file(ODD_LEVEL)
    assert cli.output("solve", level).count(ODD_NAME) == 2
    assert ODD_NAME in cli.output("trace", level)
    assert cli.json_lines("solve", level)[0]["cells"][0]["q"] == {ODD_NAME: 1}
    assert cli.trace(level, 1)[0]["action"] == ODD_NAME


@pytest.mark.posix
@pytest.mark.parametrize("name", ["\x1b[2J.txt", "caf\udce9.txt"], ids=["escape", "latin-1"])
def test_a_level_may_have_any_file_name(cli, level_file, name):
    level = level_file("SG", name)
    assert cli.json_lines("solve", level)[0]["start_value"] == 1
    assert cli("solve", level).stdout.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("command", "env"),
    [("levels", ASCII), ("solve casino", {"PYTHONIOENCODING": "cp1252"}), ("trace casino", ASCII)],
)
def test_output_survives_an_encoding_that_lacks_its_signs(cli, command, env):
    process = cli.process(*command.split(), env=env)
    output, errors = process.communicate()
    assert (process.returncode, errors) == (0, b"")
    assert output.count(b"\n") == cli.output(*command.split()).count("\n")


def test_json_is_readable_as_utf8_whatever_the_locale(cli, level_file):
    process = cli.process("trace", level_file(ODD_LEVEL), "--json", env={"PYTHONIOENCODING": "latin-1"})
    output, errors = process.communicate()
    assert errors == b""
    assert json.loads(output.decode().splitlines()[0])["action"] == ODD_NAME
