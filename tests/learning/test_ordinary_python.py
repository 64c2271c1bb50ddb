"""Rules as students write them: with NumPy, helpers and mistakes."""

import json
import re
import sys
import warnings

import pytest
from rule_files import TEMPLATE, VALUE_LINE, looking_up, write

import tui_dq
from tui_dq import InputError, Run, Settings
from tui_dq.learning.user_rules import files, guarded

RULE = """import math
import numpy as np
from tui_dq import Lookup, rule
@rule(tables={tables})
def mine(tables, coin{options}):
    row, other = tables[coin], tables[-1 % len(tables) - coin]
    {body}
"""
ENDLESS = "while other[best] {}: pass\n    # The learning"


def rule_file(folder, body, tables=2, options=""):
    return write(folder, RULE.format(body=body.replace("; ", "\n    "), tables=tables, options=options))


def new_values(cli, learner, level="noisy-3x3"):
    result = cli("trace", level, "--steps", 150, "--learners", learner, "--json")
    assert result.exit_code == 0, result.stderr
    return [json.loads(line)["new"] for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("body", "same_as"),
    [
        ("return Lookup(row, row, row.argmax(), row, np.max(row))", "q"),
        ("return Lookup(row, row, np.argmax(row), row, -np.min(-row))", "q"),
        ("v = np.array(row); return Lookup(row, v, v.argmax(), list(row), v.max())", "q"),
        ("return Lookup(row, row, 0, row, row[row == row.max()].mean() * 0 + sorted(row[:])[-1])", "q"),
        ("t = tables[0] + tables[1]; a = t.argmax(); return Lookup(row, t, a, t, t[a] / 2)", "averaged"),
        ("t = sum(tables) / 2; return Lookup(row, t, t.argmax(), t, t.max())", "averaged"),
        ("t = np.float64(0.5) * row + other * 0.5; return Lookup(row, t, 0, t, max(t))", "averaged"),
        ("t = np.mean(tables, axis=0); return Lookup(row, t, np.argmax(t), t, t.max())", "averaged"),
        ("t = np.stack([row, other]).sum(0) / 2; return Lookup(row, t, 0, t, t.max())", "averaged"),
        ("t = np.minimum(row, other); a = row.argmax(); return Lookup(row, row, a, t, t[a])", "clipped"),
        ("a = row.argmax(); return Lookup(row, row, a, other, tables[1 - coin, a])", "double"),
    ],
)
def test_rows_take_the_numpy_that_students_write(cli, here, body, same_as):
    assert new_values(cli, rule_file(here, body, 1 if same_as == "q" else 2)) == new_values(cli, same_as)


def test_an_option_with_a_whole_default_is_an_index_and_still_takes_a_fraction(cli, here):
    file = rule_file(here, "return Lookup(row, row, k, row, row[k] * share)", 1, ", k: int = 0, share=1")
    for options, action in (("", "up"), (":k=1:share=0.5", "right")):
        assert {line["selected"] for line in cli.trace("five-by-five", 5, "--learners", file + options)} == {
            action
        }


def test_a_rule_sees_the_global_that_its_helper_sets(cli, here):
    helper = "kept = 0.0\ndef keep(value):\n    global kept\n    kept = value\n"
    assert new_values(cli, write(here, looking_up("keep(other[best]) or kept", helper))) == new_values(
        cli, "double"
    )


def test_a_rule_file_loads_as_a_script_does(cli, here):
    dataclass = "from dataclasses import dataclass\nimport helpers\n@dataclass\nclass Box:\n    size: float\n"
    text = "from __future__ import annotations\n" + looking_up("Box(helpers.size()).size", dataclass)
    for size in (1, 2):
        (folder := here / f"student{size}").mkdir()
        write(folder, f"def size(): return {size}", "helpers.py")
        write(folder, text)
    lines = cli.trace("five-by-five", 1, "--learners", "student1/mine.py,student2/mine.py")
    assert [line["lookup"] for line in lines] == [1, 2]
    assert "helpers" not in sys.modules


@pytest.mark.parametrize(
    ("value", "refusal"),
    [
        (
            "sum([t[0], t[1] / 3, 0.1, t[2] ** 3 / 1e4, 2 ** (t[3] / 99), abs(t[3]) ** 0.5]) / 5"
            " + math.exp(-t[0] ** 2) + np.max(-t) / 9 + (int(t[0] * 1e9) * 2**31 % 7 if coin else 0)",
            "",
        ),
        ("np.exp(t[0] / 99)", "numpy.exp"),
        ("np.array([t[0], t[1]]).mean()", "an array's mean"),
        ("round(t[0], 2)", "round"),
        ("np.float32(t[0])", "float32"),
    ],
    ids=["compiled", "exp", "mean", "round", "float32"],
)
def test_a_rule_gives_one_run_however_it_is_reached(cli, here, value, refusal):
    file = rule_file(here, f"t = (row + other) / 2; return Lookup(row, t, t.argmax(), t, {value})")
    run, stepped = Run("noisy-3x3", Settings(learners=file, alpha=1)), []
    for _ in range(1500):
        run.step_once()
        stepped.append(run.start_value(0))
    flags = "--alpha 1 --runs 1 --steps 1500 --points 1500 --json"
    result = cli("compare", "noisy-3x3", "--learners", file, *flags.split())
    assert json.loads(result.stdout)["learners"][file]["start_value"]["mean"] == stepped
    assert re.search(f"runs slowly.*line 8 .{refusal}", result.stderr) if refusal else not result.stderr


def test_an_endless_loop_is_stopped_and_named_compiled_or_not(cli, here, monkeypatch):
    monkeypatch.setattr(guarded, "LONGEST_CALL_SECONDS", 0.3)
    words = f"mine.py:{VALUE_LINE + 2}: It was stopped"
    file = write(here, TEMPLATE.replace("# The learning", ENDLESS.format("< -15")))
    run = Run("noisy-3x3", Settings(learners=f"q,{file}"))
    with pytest.raises(InputError, match=words) as jumping:
        run.go_to(50_000)
    with pytest.raises(InputError) as stepping:
        run.step_once()
    assert str(stepping.value) == str(jumping.value)
    # With shared experience, a comparison uses the single run's kernel.
    result = cli("compare", "noisy-3x3", "--learners", f"{file},q", "--experience", "shared", "--runs", 2)
    assert (result.exit_code, words in result.stderr) == (2, True)


def test_an_endless_loop_outside_the_rule_is_stopped_too(cli, here, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_LOAD_SECONDS", 0.2)
    result = cli("trace", "casino", "--learners", write(here, TEMPLATE + "while True: pass\n"))
    assert (result.exit_code, "mine.py:16: It was stopped" in result.stderr) == (2, True)


@pytest.mark.parametrize("edited", ["mine.py", "helpers.py"])
def test_a_saved_run_says_when_its_rule_has_changed(cli, here, edited):
    write(here, "SHARE = 1.0\n", "helpers.py")
    text = looking_up("SHARE * other[best]", "from helpers import SHARE\n")
    tui_dq.save_run(Run("casino", Settings(learners=["q", write(here, text)])), "my.dqrun")
    (here / "windows.py").write_bytes(text.replace("\n", "\r\n").encode())
    with warnings.catch_warnings(action="error"):
        tui_dq.read_run("my.dqrun", ["windows.py"])

    write(here, (here / edited).read_text().replace("1.0", "0.5").replace("SHARE *", "2 * SHARE *"), edited)
    with cli.process("trace", "my.dqrun", "--rule", "mine.py") as process:
        assert b"mine.py has changed since my.dqrun was saved" in process.communicate()[1]
    with pytest.warns(UserWarning, match="mine.py has changed"):
        tui_dq.read_run("my.dqrun", ["mine.py"])

    saved = (here / "my.dqrun").read_text("utf-8")
    write(here, re.sub("rule_digests.*\n", "", saved).replace("version = 2", "version = 1"), "old.dqrun")
    assert cli.output("trace", "old.dqrun", "--rule", "mine.py", "--steps", 1)


def test_each_rule_gets_its_own_helper_even_by_an_import_inside_it(cli, here):
    for size in (1, 2):
        (folder := here / f"student{size}").mkdir()
        write(folder, f"SIZE = {size}", "helpers.py")
        rule_file(folder, "import helpers; return Lookup(row, row, 0, row, helpers.SIZE)")
    lines = cli.trace("five-by-five", 1, "--learners", "student1/mine.py,student2/mine.py")
    assert [line["lookup"] for line in lines] == [1, 2]


@pytest.mark.parametrize("helper", ["\nwhile True: pass", "def f():\n    while True: pass"])
def test_an_endless_loop_in_a_helper_is_named_there(cli, here, monkeypatch, helper):
    monkeypatch.setattr(files, "LONGEST_LOAD_SECONDS", 0.3)
    monkeypatch.setattr(guarded, "LONGEST_CALL_SECONDS", 0.2)
    write(here, helper, "helpers.py")
    result = cli("trace", "casino", "--learners", write(here, looking_up("helpers.f()", "import helpers\n")))
    assert "helpers.py:2: It was stopped" in result.stderr


def test_saving_a_run_never_replaces_its_rule(here):
    with pytest.raises(InputError, match="would replace an input"):
        tui_dq.save_run(Run("casino", Settings(learners=write(here, TEMPLATE))), "mine.py")


def test_a_mix_of_chosen_actions_with_a_count_bonus_is_traced(cli, here):
    body = (
        "hopeful = row + 1 / (step.counts[0] + 1).sqrt(); "
        "mix = (row.one_hot(hopeful.argmax()) + row.one_hot(0)) / 2; "
        "return Lookup(row, hopeful, mix, row, row.expectation(mix))"
    )
    file = rule_file(here, body, 1, ", step")
    lines = cli.trace("five-by-five", 200, "--learners", file)
    assert {next(iter(line["weights"].values())) for line in lines} == {0.5, 1}
