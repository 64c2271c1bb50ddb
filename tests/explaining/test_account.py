"""The exact account of a value's error."""

import random
from itertools import pairwise

import pytest
from rule_files import looking_up, write
from runs.replaying import EVENTS, afresh

import tui_dq
from tui_dq.editor.random_level import random_level
from tui_dq.explaining import account as accounting
from tui_dq.explaining import account as ledger
from tui_dq.learning.jit.kernels import Kernel
from tui_dq.learning.rules import RULES
from tui_dq.runs import replay as checkpoints
from tui_dq.runs.compiling import compile_here
from tui_dq.runs.events import Change, Drive, SetValue

ODD_RULES = ["other[best] + 1", "(mine + other)[best] / 2", "0.9 * other.max() + 0.1 * other.min()"]


def at(step, level, **settings):
    run = tui_dq.Run(level, tui_dq.Settings(**settings))
    run.go_to(step)
    return run


@pytest.mark.parametrize(
    ("level", "step", "entry", "expected"),
    [
        ("noisy-3x3", 500, ((2, 0), "right"), (15.5097, 0.3627, 22.0653, -6.9230, 0.0047)),
        ("noisy-3x3", 500, ((2, 0), "up", "double", "A"), (-9.2011, 0.3627, -6.0476, -1.9441, -1.5721)),
        ("frozen-lake", 3000, ((2, 0), "up"), (0.0339, 0.5918, -0.0255, -0.3498, -0.1826)),
        ("cliff", 300, ((3, 0), "down"), (-3, -14, 0, -3, 14)),
    ],
)
def test_independently_computed_accounts(level, step, entry, expected):
    found = tui_dq.why(at(step, level), *entry)
    assert (found.value, found.true, found.luck, found.selection, found.initial) == pytest.approx(
        expected, abs=1e-4
    )
    assert (found.typed, found.rule) == (0, 0)
    if level == "cliff":
        assert (found.luck, found.steps, found.steps_with_luck) == (0, [], 0)


@pytest.mark.parametrize("seed", range(len(RULES) + len(ODD_RULES)))
@pytest.mark.usefixtures("interpreted")
def test_the_parts_add_up_on_random_levels_with_interventions(seed, here):
    draws = random.Random(seed)
    name = [*RULES, *ODD_RULES][seed]
    rule = name if name in RULES else write(here, looking_up(name))
    world = tui_dq.loads(random_level(seed, 3, 4))
    rates = {"alpha": draws.choice([1, 0.3, "1/n"]), "epsilon": 0.4, "initial": draws.uniform(-3, 3)}
    settings = tui_dq.Settings(
        learners=[rule, "double:alpha=0.5"], experience=draws.choice(["own", "shared"]), seed=seed, **rates
    )
    run = tui_dq.Run(world, settings, tui_dq.solve(world))
    start = int(world.starts[0])
    cell, actions = world.cell(start), world.action_names(start)
    for step in sorted(draws.sample(range(150), 6)):
        run.go_to(step)
        run.intervene(
            SetValue(step, rule, run.learners[0].table_names[0], cell, draws.choice(actions), step / 9)
        )
        run.intervene(draws.choice([Drive(step, actions[0]), Change(step, "alpha", "0.2")]))
    run.go_to(draws.choice([run.step, 200]))
    for learner in (0, 1):
        for action in actions[:2]:
            found = tui_dq.why(run, cell, action, learner, run.learners[learner].table_names[-1])
            assert sum(found.parts.values()) == pytest.approx(found.value - found.true, abs=1e-9)
            assert found.luck_by_state.sum() == pytest.approx(found.luck)
            assert found.rule == 0 or not run.learners[learner].is_built_in


def test_a_chain_runs_from_the_lucky_step_through_each_lookup_to_the_value():
    run = at(0, "noisy-3x3")
    records = [run.step_once()[0] for _ in range(500)]
    found = tui_dq.why(run, (2, 0), "right")
    assert [(each.step, round(each.luck, 4)) for each in found.steps[:2]] == [(41, 5.3093), (37, 5.0438)]
    assert max(len(each.chain) for each in found.steps) > 2
    for lucky in found.steps:
        links = [records[link.step - 1] for link in lucky.chain]
        assert (links[0].step, links[-1].state, links[-1].action) == (lucky.step, (2, 0), "right")
        for earlier, later in pairwise(links):
            assert (later.next, later.selected) == (earlier.state, earlier.action)


def test_compiled_and_in_short_stretches_the_account_is_the_same(new_run, fairground, monkeypatch):
    learners = "q,double,double-expected-sarsa"
    run = afresh(new_run(fairground, learners=learners), EVENTS)
    run.go_to(700)

    def accounts():
        return [tui_dq.why(run, (0, 0), "right", learner) for learner in range(3)]

    with monkeypatch.context() as patch:
        patch.setattr(Kernel, "function", None)
        whole = accounts()
    compile_here(accounting.kernels_for(run))
    monkeypatch.setattr(accounting, "LOG_BYTES", 2**15)
    monkeypatch.setattr(ledger, "KEPT_LINKS", 150)
    for expected, found in zip(whole, accounts(), strict=True):
        assert found.parts == pytest.approx(expected.parts)
        assert found.steps[:5] == expected.steps[:5]
    assert run.step == 700


def test_an_account_in_many_stretches_needs_no_checkpoint(monkeypatch):
    whole = at(2**15, "casino")
    expected = tui_dq.why(whole, (0, 1), "left")
    monkeypatch.setattr(checkpoints, "MOST_CHECKPOINTS", 0)
    monkeypatch.setattr(accounting, "LOG_BYTES", 2**17)
    run = at(2**15, "casino")
    assert tui_dq.why(run, (0, 1), "left").parts == pytest.approx(expected.parts)


def test_luck_that_survives_is_the_maximization_bias():
    runs = [at(60, "casino", seed=seed) for seed in range(100)]
    q, double = (
        sum(tui_dq.why(run, (0, 1), "left", learner).luck for run in runs) / 100 for learner in (0, 1)
    )
    assert (q, double) == pytest.approx((0.138, 0.008), abs=0.025)


@pytest.mark.parametrize(
    "entry", [((9, 9), "left"), ((0, 1), "up"), ((0, 1), "left", "q", "B"), ((0, 1), "left", 2)]
)
def test_an_entry_that_does_not_exist_is_refused(entry):
    with pytest.raises(tui_dq.InputError):
        tui_dq.why(at(1, "casino"), *entry)
