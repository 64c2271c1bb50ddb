"""Writing to what the Python interface hands out, or was handed, changes no result."""

import gymnasium
import numpy as np
import pytest
from copiers import COPIERS

import tui_dq
import tui_dq.gym


@pytest.mark.parametrize("copier", [lambda each: each, *COPIERS])
def test_shared_arrays_are_read_only(copier, new_run):
    run = new_run("noisy-3x3")
    run.go_to(50)
    comparison = copier(tui_dq.compare(run.world, runs=2, steps=50))
    account, run = copier(tui_dq.why(run, (2, 0), "right")), copier(run)
    world, solution, results = run.world, run.solution, comparison["q"]
    arrays = [
        *(run.tables(0), run.update_counts(0), account.luck_by_state),
        *(solution.q, solution.values, solution.policy, solution.optimal, solution.reachable),
        *(world.starts, world.first_entry, world.state_grid, world.has_moves, world.reward_means),
        *(comparison.x, comparison.solution.q, results.final("earned"), results.curves["error"].count),
    ]
    for array in arrays:
        with pytest.raises(ValueError, match="read-only"):
            array[...] = 0
    tables, before = run.tables(0), run.tables(0).copy()
    run.go_to(30_000)
    assert (tables == run.tables(0)).all() and (tables != before).any()


def test_the_rest_are_copies(new_run):
    run = new_run("casino")
    run.go_to(50)
    comparison = tui_dq.compare("noisy-3x3", runs=2, steps=50)
    sweep = tui_dq.sweep("noisy-3x3", "alpha", [0.1, 0.5], runs=2, steps=50)
    env = gymnasium.make("tui-dq/casino-v0")
    for get in (
        lambda: run.world.action_names(0),
        lambda: run.curves(0)[0],
        lambda: run.curves(0)[1]["start_value"],
        lambda: np.asarray(run.records[0].update.here),
        lambda: comparison["q"].curves["start_value"].mean,
        lambda: sweep.values,
        lambda: env.reset(seed=0)[1]["action_mask"],
    ):
        before = repr(get())
        get()[0] = 77
        assert repr(get()) == before


def test_a_world_keeps_nothing_that_it_was_handed():
    table, starts, names = [[[[1.0, 0, 1.0, False]]]], np.array([0]), ["rest"]
    world = tui_dq.from_transitions(table, starts, gamma=0.5, action_names=names)
    table[0][0][0][2], starts[0], names[0] = 9.0, 5, "other"
    assert (tui_dq.solve(world).start_value, world.action_names(0)) == (2, ["rest"])


def test_a_rule_cannot_write_to_the_tables_through_numpy(new_run):
    @tui_dq.rule(tables=1)
    def scribbler(tables, coin, transition):
        for rows in (tables, tables[0], transition.here, transition.counts):
            np.asarray(rows)[...] = rows[:][...] = 99
            rows.fill(99)
        return tui_dq.Lookup(tables[0], tables[0], tables[0].argmax(), tables[0], tables[0].max())

    run = new_run("noisy-3x3", learners=("q", scribbler))
    run.go_to(200)
    assert (run.tables(0) == run.tables(1)).all()
