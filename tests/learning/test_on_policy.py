"""The rules that take the transition: Sarsa, Expected Sarsa, their doubles, and self-correcting Q."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from runs.replaying import afresh, fill, lines_of, use_engine

import tui_dq
from tui_dq.runs.events import Change, Drive, ForceCoin, SetValue

# One update worked by hand: r = 1, γ = 0.9, α = 0.1, ε = 0.1 and an old value of 1.
TWO_CELLS = """
map = "Sn"
[learning]
gamma = 0.9
[tiles]
S = { actions = [{ name = "go", reward = 1, to = "n" }] }
n = { actions = [{ name = "act", count = 3, to = "end" }] }
"""
SELF_LOOP = 'map = "S"\n[tiles]\nS = { actions = [{ name = "act", count = 2, reward = -1, to = "stay" }] }'
A, B = [1.0, 2.4, 0.5], [3.0, 1.5, 0.2]
LOW, HIGH = 0.1 / 3, 0.9 + 0.1 / 3
NEW_RULES = "sarsa,expected-sarsa,double-sarsa,double-expected-sarsa,self-correcting"
ONE_OF_EACH_KIND = "sarsa,double-expected-sarsa,self-correcting"  # Each takes seconds to compile.


@pytest.fixture
def filled(new_run, level_file):
    """A run with these rows at the second cell."""

    def start(learner, *rows, **settings):
        run = new_run(level_file(TWO_CELLS), learners=learner, **settings)
        fill(run, 0, np.transpose([[1.0, *row] for row in rows]))
        return run

    return start


def next_line(run):
    return run.step_once()[0].as_dict()


@pytest.mark.parametrize(
    ("learner", "rows", "selected", "evaluator", "lookup", "new"),
    [
        ("sarsa", [A], "act 2", "Q", 2.4, 1.216),
        ("double-sarsa:coin=always-a", [A, B], "act 1", "B", 3.0, 1.27),  # The mean is [2, 1.95, 0.35].
        ("expected-sarsa", [A], None, "Q", 2.29, 1.2061),  # 0.9 × 2.4 + 0.1 × 1.3
        ("double-expected-sarsa:coin=always-a", [A, B], None, "B", 1.35 + 0.47 / 3, 1.1356),
        ("self-correcting", [A], "act 3", "Q", 0.5, 1.045),  # P is 0, so it selects on −Q.
    ],
)
def test_an_update_worked_by_hand(filled, learner, rows, selected, evaluator, lookup, new):
    run = filled(learner, *rows)
    before = run.tables(0).copy()
    line = next_line(run)
    assert (line["selected"], line["evaluator"]) == (selected, evaluator)
    assert [line["lookup"], line["new"], run.tables(0)[0, 0]] == pytest.approx([lookup, new, new])
    assert np.count_nonzero(run.tables(0) - before) == 1
    if selected is None:
        assert line["weights"] == pytest.approx({"act 1": LOW, "act 2": HIGH, "act 3": LOW})


def test_the_policy_splits_a_tie_evenly(filled):
    line = next_line(filled("double-expected-sarsa:coin=always-a", [2, 2, 0], [1, 5, 9], epsilon=0.3))
    assert list(line["weights"].values()) == pytest.approx([0.45, 0.45, 0.1])
    assert line["lookup"] == pytest.approx(3.6)


def test_the_next_action_is_chosen_before_the_write(new_run, level_file):
    run = new_run(level_file(SELF_LOOP), learners="sarsa", epsilon=0, alpha=1, gamma=0.5)
    fill(run, 0, [0, -0.5])
    first = next_line(run)
    assert list(run.tables(0)[:, 0]) == [-1, -0.5]  # The write has made the other action the best.
    assert first["selected"] == next_line(run)["action"] == "act 1"


@pytest.mark.parametrize("learner", ["sarsa", "double-sarsa"])
def test_the_next_action_is_taken_unless_the_episode_is_cut_off(cli, fairground, learner):
    lines, after_a_cut = cli.trace(fairground, 600, "--learners", learner), []
    for line, then in pairwise(lines):
        if line["truncated"]:
            after_a_cut.append(line["selected"] == then["action"])
        elif not line["terminated"]:
            assert (line["selected"], line["selected_explored"]) == (then["action"], then["explored"])
    assert False in after_a_cut
    assert {line["selected_explored"] for line in lines} == {True, False, None}


def test_driving_overrides_the_next_action(filled):
    run = filled("sarsa", A, epsilon=0)
    assert next_line(run)["selected"] == "act 2"
    run.intervene(Drive(1, "act 3"))
    assert next_line(run)["action"] == "act 3"


@pytest.mark.parametrize("level", [SELF_LOOP, TWO_CELLS], ids=["self-loop", "two cells"])
def test_the_policy_has_the_epsilon_of_the_coming_visit(cli, level_file, level):
    visits, seen = Counter(), []
    flags = ("--learners", "expected-sarsa", "--epsilon", "1/n", "--initial", 5)
    for line in cli.trace(level_file(level), 40, *flags):
        visits[str(line["state"])] += 1
        weights = list((line["weights"] or {}).values())
        if len(set(weights)) > 1:
            seen.append((min(weights) * len(weights), 1 / (visits[str(line["next"])] + 1)))
    assert len(seen) > 10
    assert [used for used, _ in seen] == pytest.approx([due for _, due in seen])


def test_the_next_action_explores_with_the_epsilon_of_the_coming_visit(cli, level_file):
    """Q-learning draws at the visit itself, and on a self-loop both make the same visits."""
    level, explored = level_file(SELF_LOOP), 0
    for seed in range(12):
        lines = cli.trace(level, 8, "--learners", "sarsa,q", "--epsilon", "1/n", "--seed", seed)
        planned = [line["selected_explored"] for line in lines[:-2:2]]
        assert planned == [line["explored"] for line in lines[3::2]]
        explored += sum(planned)
    assert explored > 5


def test_double_expected_sarsa_without_exploring_looks_up_what_double_does(new_run, fairground):
    learners = "double,double-expected-sarsa:epsilon=0"
    run = new_run(fairground, learners=learners, experience="shared")
    for learner in range(2):
        fill(run, learner, np.random.default_rng(0).normal(size=run.tables(0).shape))
    for _ in range(300):
        double, expected = run.step_once()
        assert double.looked_up == expected.looked_up


@pytest.mark.parametrize("learner", ["sarsa", "double-sarsa"])
def test_with_shared_experience_only_the_first_learner_has_a_next_action(cli, learner):
    shared = ("--experience", "shared")
    result = cli("trace", "cliff", "--learners", f"q,{learner}", *shared)
    assert result.exit_code == 2 and "Put it first" in result.stderr
    alone = cli.trace("cliff", 50, "--learners", learner)
    assert cli.trace("cliff", 50, "--learners", f"{learner},q", *shared)[::2] == alone


def test_an_expected_follower_has_an_epsilon_of_its_own(cli):
    lines = cli.trace("cliff", 200, "--learners", "q,expected-sarsa:epsilon=0.8", "--experience", "shared")
    assert [line["action"] for line in lines[::2]] == [line["action"] for line in lines[1::2]]
    assert min(min(line["weights"].values()) for line in lines[1::2]) == pytest.approx(0.2)


def test_previous_values_start_at_initial_and_follow_each_write(new_run, level_file):
    run = new_run(level_file(SELF_LOOP), learners="self-correcting:beta=3", initial=5)
    values, previous = np.full(2, 5.0), np.full(2, 5.0)
    for _ in range(20):
        (record,) = run.step_once()
        assert list(record.lookup.selector) == pytest.approx(values - 3 * (values - previous))
        previous[record.entry], values[record.entry] = record.old, record.new


@pytest.mark.parametrize(
    ("learners", "experience", "engine"),
    [
        (NEW_RULES, "own", "interpreted"),
        ("sarsa,double-expected-sarsa:epsilon=1/n,self-correcting", "shared", "interpreted"),
        (ONE_OF_EACH_KIND, "own", "compiled"),
        (ONE_OF_EACH_KIND, "shared", "compiled"),
    ],
)
def test_jumps_and_saved_runs_give_the_bits_of_single_steps(
    new_run, bits_of, fairground, tmp_path, monkeypatch, learners, experience, engine
):
    events = (
        Drive(0, "right"),
        ForceCoin(31, "B"),
        Drive(32, "down"),
        SetValue(64, "sarsa", "Q", (0, 0), "right", 3.0),
        SetValue(64, "self-correcting", "Q", (0, 0), "right", -4.0),
        Change(100, "epsilon", "1/n^0.5"),
        Change(130, "alpha", "0.5"),
    )
    stepped, expected = afresh(new_run(fairground, learners=learners, experience=experience), events), {}
    while stepped.step < 250:
        stepped.step_once()
        if stepped.step in (33, 101, 250):
            expected[stepped.step] = bits_of(stepped), lines_of([stepped.records])
    tui_dq.save_run(stepped, tmp_path / "my.dqrun")
    assert "\nversion = 2\n" in (tmp_path / "my.dqrun").read_text("utf-8")
    reopened, _ = tui_dq.read_run(tmp_path / "my.dqrun")
    reopened.measure_against(stepped.solution)
    use_engine(engine, reopened, monkeypatch)
    assert all(bool(kernel.function) == (engine == "compiled") for kernel in reopened.kernels)
    for step in (250, 33, 101):
        reopened.go_to(step)
        assert (bits_of(reopened), lines_of([reopened.records])) == expected[step]
