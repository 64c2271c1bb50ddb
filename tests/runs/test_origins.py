"""Histories, chains and the split of an error, against the records of single steps."""

from itertools import pairwise

import numpy as np
import pytest
from runs.replaying import EVENTS, afresh, finish, use_engine

from tui_dq.runs.compiling import compile_here
from tui_dq.runs.entry import Entry
from tui_dq.runs.events import Drive, SetValue
from tui_dq.runs.origins import MOST_LINKS, MOST_MOVES, chain_of, history_of, why_looked_up
from tui_dq.runs.row_names import name_of
from tui_dq.runs.run import Run

LEFT_AT_START = Entry(learner=0, table=0, state=1, action=0)  # in the casino


def answer(ask, run, entry):
    result, work = ask(run, entry)
    finish(work)
    return result


def writes(record, entry):
    table = record.learner.table_names[entry.table]
    return (record.update.state, record.update.action, record.updated) == (entry.state, entry.action, table)


@pytest.mark.parametrize("engine", ["interpreted", "compiled"])
@pytest.mark.parametrize("last", [0, 150, 900])
@pytest.mark.parametrize("entry", [Entry(0, 0, 0, 1), Entry(1, 1, 0, 1)], ids=["Q", "B"])
def test_a_history_is_what_single_steps_wrote(new_run, bits_of, fairground, monkeypatch, engine, last, entry):
    run = afresh(new_run(fairground, initial=0.25), EVENTS)
    use_engine(engine, run, monkeypatch)
    values, moves = [entry.value(run)], []
    for _ in range(last):
        if writes(record := run.step_once()[entry.learner], entry):
            moves.append((record.step, record.update.old, record.update.new))
        values.append(entry.value(run))
    bits, history = bits_of(run), answer(history_of, run, entry)
    assert (history.steps[0], history.steps[-1], history.updates) == (0, last, len(moves))
    assert history.values.tolist() == [values[step] for step in history.steps]
    assert history.moves == sorted(moves, key=lambda move: -abs(move[2] - move[1]))[:MOST_MOVES]
    assert bits_of(run) == bits


@pytest.mark.parametrize("is_solved", [True, False])
def test_each_link_looked_up_what_the_next_one_wrote(new_run, fairground, is_solved):
    run = new_run(fairground, learners="q,double,inverse")
    run = Run(run.world, run.settings, run.solution if is_solved else None, EVENTS)
    compile_here(run.kernels)
    records, followed = [run.step_once() for _ in range(600)], 0
    for learner, table in ((0, 0), (1, 0), (2, 1)):
        for state in range(0, run.world.states, 2):
            chain = answer(chain_of, run, entry := Entry(learner, table, state, 1))
            assert chain.conclusion
            assert len(chain.links) <= MOST_LINKS
            assert [link.entry for link in chain.links[:1]] in ([], [entry])
            for link in chain.links:
                assert link.record.as_dict() == records[link.record.step - 1][learner].as_dict()
                assert writes(link.record, link.entry)
                assert (link.split is not None) == is_solved
                assert not link.is_cause or chain.sign * (link.record.update.new - link.record.update.old) > 0
            for later, earlier in pairwise(chain.links):
                assert earlier.record.step < later.record.step
                if later.is_cause:
                    followed += 1
                    source = later.record.next, later.record.selected, name_of(later.record.lookup.evaluator)
                    assert source == (earlier.record.state, earlier.record.action, earlier.record.updated)
                    assert later.record.looked_up == earlier.record.update.new
                else:
                    assert (earlier.entry, earlier.is_cause) == (later.entry, True)
    assert followed > 5


@pytest.mark.parametrize("seed", range(5))
def test_the_casinos_chain_ends_at_a_lucky_bet(new_run, seed):
    run = new_run("casino", seed=seed)
    while LEFT_AT_START.value(run) <= 0.02:
        run.step_once()
    chain = answer(chain_of, run, LEFT_AT_START)
    bet = chain.links[-1].record
    assert (chain.sign, bet.action[:3], bet.terminated) == (1, "bet", True)
    assert bet.reward > 0
    assert f"the lucky step {bet.step}:" in chain.conclusion
    assert "for that very reason" in why_looked_up(chain.links[0].record)


@pytest.mark.parametrize("value", [50.0, -50.0])
def test_a_chain_ends_at_a_typed_value(new_run, value):
    run = new_run("casino")
    while run.step < 30 or run.position(0) != LEFT_AT_START.state:
        run.step_once()
    for bet in range(1, 11):
        run.intervene(SetValue(run.step, "q", "Q", (0, 0), f"bet {bet}", value))
    run.intervene(Drive(run.step, "left"))
    run.step_once()
    chain = answer(chain_of, run, LEFT_AT_START)
    assert (chain.sign, [link.record.step for link in chain.links]) == (np.sign(value), [run.step])
    assert "was typed in" in chain.conclusion
    assert f"at step {run.step - 1}" in chain.conclusion


def test_an_untouched_entry_has_only_its_first_value(new_run):
    chain = answer(chain_of, new_run("casino", initial=3), LEFT_AT_START)
    assert chain.links == []
    assert "Its first value was 3" in chain.conclusion


def test_with_two_tables_a_lookup_is_put_down_to_the_other(new_run):
    run = new_run("casino", learners="double:coin=always-a")
    run.intervene(SetValue(0, "double:coin=always-a", "B", (0, 0), "bet 1", 5))
    run.intervene(SetValue(0, "double:coin=always-a", "A", (0, 0), "bet 2", 1))
    run.intervene(Drive(0, "left"))
    words = why_looked_up(*run.step_once())
    assert "only because A happened to select it" in words
    assert "In B it ranked 2 of 10" in words


def test_the_parts_add_up_to_the_targets_error_and_are_averaged(new_run, fairground):
    run = afresh(new_run(fairground, learners="q,double,inverse"), EVENTS)
    jumped, truth = afresh(run), run.solution
    compile_here(jumped.kernels)
    jumped.go_to(400)
    for learner, records in enumerate(zip(*(run.step_once() for _ in range(400)), strict=True)):
        splits = np.array([record.split(truth) for record in records])
        errors = [record.update.target - truth.q[record.entry] for record in records]
        assert splits.sum(axis=1) == pytest.approx(errors, abs=1e-12)
        assert splits[:, 1].min() < splits[:, 1].max() <= 1e-12
        assert jumped.mean_split(learner) == run.mean_split(learner) == pytest.approx(splits.mean(axis=0))


def test_a_level_without_chance_has_no_luck(new_run):
    run = new_run("cliff")
    assert max(abs(run.step_once()[0].split(run.solution).luck) for _ in range(200)) < 1e-9
