"""Histories and the split of an error, against the records of single steps."""

import numpy as np
import pytest
from runs.replaying import EVENTS, afresh, finish, use_engine

from tui_dq.explaining.entry import Entry
from tui_dq.explaining.inquiry import MOST_MOVES, history_of
from tui_dq.runs.compiling import compile_here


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


def test_the_parts_add_up_to_the_targets_error_and_are_averaged(new_run, fairground):
    run = afresh(new_run(fairground, learners="q,double,inverse"), EVENTS)
    jumped, truth = afresh(run), run.solution
    compile_here(jumped.kernels[:2])  # The third learner jumps in Python.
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
