"""A long `trace` is read from the loop's log, and says just what the records of single steps say."""

import json

import pytest
from runs.replaying import EVENTS, afresh

from tui_dq import Run, save_run
from tui_dq.learning.rules import RULES
from tui_dq.runs import tracing


@pytest.fixture
def from_the_log(monkeypatch, interpreted):
    """After the first few steps, lines come from the log, which Python fills in just as a kernel does."""
    monkeypatch.setattr(tracing, "WORTH_COMPILING", 0)
    monkeypatch.setattr(tracing, "FIRST_STEPS", 1)
    monkeypatch.setattr(tracing, "RECORDED_STEPS", 3)
    monkeypatch.setattr(tracing, "LOGGED_STEPS", 50)
    step_once = Run.step_once

    def trace(cli, *arguments):
        with monkeypatch.context() as patch:
            patch.setattr(tracing, "WORTH_COMPILING", 10_000)
            words = cli.output("trace", *arguments)
        with monkeypatch.context() as patch:
            patch.setattr(Run, "step_once", lambda run: step_once(run) if run.step < 3 else pytest.fail())
            assert cli.output("trace", *arguments) == words
            return cli.json_lines("trace", *arguments)

    return trace


def recorded(run, steps):
    return json.loads(json.dumps([record.as_dict() for _ in range(steps) for record in run.step_once()]))


OFF_POLICY = [name for name in RULES if "sarsa" not in name]


@pytest.mark.parametrize(
    ("learners", "experience"),
    [
        (",".join(OFF_POLICY[:5]), "own"),
        (",".join(OFF_POLICY[5:]), "own"),
        (",".join(name for name in RULES if name not in OFF_POLICY), "own"),
        ("sarsa,double,double-expected-sarsa", "shared"),
    ],
)
def test_every_built_in_rule_logs_what_it_records(
    cli, from_the_log, new_run, fairground, learners, experience
):
    run = new_run(fairground, learners=learners, experience=experience)
    flags = "--learners", learners, "--experience", experience
    assert from_the_log(cli, fairground, "--steps", 120, *flags) == recorded(run, 120)


def test_a_saved_run_logs_what_it_records(cli, from_the_log, new_run, fairground, here):
    run = afresh(new_run(fairground), EVENTS)
    lines = recorded(run, 300)
    save_run(run, here / "saved.dqrun")
    assert from_the_log(cli, "saved.dqrun") == lines


PRINTING_RULE = """
from tui_dq import Lookup, rule

@rule(tables=1)
def loud(tables, coin):
    print("looking up")
    only = tables[0]
    return Lookup(only, only, only.argmax(), only, only.max())
"""


def test_what_a_rule_prints_comes_just_before_its_step(cli, level_file):
    said = cli.output("trace", "cliff", "--learners", level_file(PRINTING_RULE, "loud.py"), "--steps", 3)
    assert [line.split()[0] for line in said.splitlines()[-6:]] == ["looking", "step"] * 3
