"""However a step is reached, the run is the one that single steps give."""

import tracemalloc
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from runs.replaying import finish, lines_of

from tui_dq import InputError
from tui_dq.runs import replay, search
from tui_dq.runs import replay as checkpoints
from tui_dq.runs.compiling import compile_here
from tui_dq.runs.replay import RECORDED

LAST = 700
STEPS = st.integers(0, 70) | st.integers(0, LAST)
WAYS = st.sampled_from(["go_to", "travel", "approach", "back", "step", "give up", "bookmark", "episode"])


@pytest.fixture(scope="module")
def straight(new_run, bits_of, fairground):
    """The bits after each single step, and the lines of each."""

    @cache
    def walk(experience):
        run = new_run(fairground, experience=experience)
        bits, lines = [bits_of(run)], []
        for _ in range(LAST + 200):
            lines += lines_of([run.step_once()])
            bits.append(bits_of(run))
        return bits, lines

    return walk


def next_ending(lines, step):
    later = (line for together in lines[step:] for line in together)
    return next(line["step"] for line in later if line["terminated"] or line["truncated"])


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    experience=st.sampled_from(["own", "shared"]),
    room=st.sampled_from([-1, 0, 2, checkpoints.MOST_CHECKPOINTS]),
    moves=st.lists(st.tuples(WAYS, STEPS, st.sampled_from([1, 5, 17, 64, 500])), min_size=2, max_size=10),
)
def test_any_path_to_a_step_gives_the_same_run(
    new_run, bits_of, fairground, straight, experience, room, moves
):
    bits, lines = straight(experience)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkpoints, "MOST_CHECKPOINTS", room)  # as on the largest levels
        run = new_run(fairground, experience=experience)
    compile_here(run.kernels)
    for way, step, budget in moves:
        if way == "go_to":
            run.go_to(step)
        elif way == "travel":
            finish(search.travel(run, step))
        elif way == "approach":
            finish(run.approach(step, budget) for _ in iter(lambda step=step: run.is_at(step), True))
        elif way == "back":
            run.go_to(step := max(run.step - budget, 0))
        elif way == "step":
            step = run.step + 1
            run.step_once()
        elif way == "give up":
            run.approach(step, budget)
            run.refill_records()
            step = run.step
        elif way == "bookmark":
            step = run.step
            run.fork()
        else:
            step = next_ending(lines, run.step)
            finish(search.run_until(run, search.episode_end(run)))
        assert run.step == step
        assert bits_of(run) == bits[step]
        assert len(run.recent) >= min(step, RECORDED)
        assert lines_of(run.recent) == lines[step - len(run.recent) : step]


@pytest.mark.parametrize("experience", ["own", "shared"])
@pytest.mark.usefixtures("interpreted")
def test_jumps_need_no_compiler(new_run, bits_of, fairground, straight, experience):
    run = new_run(fairground, experience=experience)
    for step in (600, 599, 100, 0, 650):
        run.go_to(step)
        assert bits_of(run) == straight(experience)[0][step]


def test_a_search_that_finds_nothing_comes_back(new_run, bits_of, monkeypatch):
    monkeypatch.setattr(search, "SEARCH_STEPS", 500)
    run = new_run("five-by-five")
    run.go_to(40)
    before = bits_of(run), lines_of([run.records])
    with pytest.raises(InputError, match="no step in the next 500"):
        finish(search.run_until(run, search.Goal("nothing", lambda logs: logs[0]["ended_episode"])))
    assert (bits_of(run), lines_of([run.records])) == before


def test_a_long_run_keeps_few_checkpoints_and_a_near_one(new_run, bits_of, fairground):
    run, direct = (new_run(fairground, experience="shared") for _ in range(2))
    run.go_to(300_000)
    run.go_to(1_200_000)
    spacings = [run.distance_to(step) for step in range(1000, 1_200_000, 1000)]
    assert max(spacings) > 1_200_000 / checkpoints.MOST_CHECKPOINTS
    assert run.distance_to(777_777) < 1_200_000 / 100
    run.go_to(777_777)
    direct.go_to(777_777)
    assert bits_of(run) == bits_of(direct)


@pytest.mark.parametrize("step", [-1, 10**15 + 1])
def test_a_step_out_of_range_is_refused(new_run, step):
    with pytest.raises(InputError, match="no step"):
        new_run("casino").go_to(step)


def test_a_record_keeps_the_rows_as_they_were_before_its_write(new_run, fairground):
    run = new_run(fairground, learners="double")
    history = [(run.tables(0).copy(), *run.step_once()) for _ in range(300)]
    assert any(record.next == record.state for _, record in history)
    for tables, record in history:
        assert list(record.acting_row) == list(tables[run.world.row(record.update.state)].mean(axis=1))
        if record.lookup:
            for row in (record.lookup.selector, record.lookup.evaluator):
                assert list(row) == list(tables[run.world.row(record.update.next), row.index])


def test_the_counts_are_those_of_the_records(new_run, fairground):
    run = new_run(fairground, learners="double")
    records = [run.step_once()[0] for _ in range(200)]
    tosses = [sum(record.updated == table for record in records) for table in "AB"]
    assert run.tosses(0) == list(run.update_counts(0).sum(axis=0)) == tosses
    assert run.episodes(0) == sum(record.terminated or record.truncated for record in records)


def test_a_far_jump_that_is_given_up_leaves_the_checkpoints(new_run):
    run = new_run("casino")
    run.go_to(5000)
    run.approach(10**15, 100)
    assert run.distance_to(4000) < 100


@pytest.mark.parametrize("origin", [0, 4000], ids=["forwards", "backwards"])
def test_a_jump_of_many_slices_leaves_a_cheap_way_back(new_run, monkeypatch, origin):
    monkeypatch.setattr(checkpoints, "MOST_CHECKPOINTS", 0)
    run = new_run("casino")
    run.go_to(origin)
    while not run.is_at(3000):
        run.approach(3000, 100)
    assert run.distance_to(2950) < 200


def test_checkpoints_stay_within_their_budget(new_run, monkeypatch):
    monkeypatch.setattr(checkpoints, "BUDGET_BYTES", 500_000)
    run, held = new_run("harbour"), []
    compile_here(run.kernels)
    only_arrays = [tracemalloc.DomainFilter(True, np.lib.tracemalloc_domain)]
    tracemalloc.start()
    try:
        for step in range(30_000, 300_000, 30_000):
            run.go_to(step)
            run.go_to(step - 1)
            held.append(
                sum(each.size for each in tracemalloc.take_snapshot().filter_traces(only_arrays).traces)
            )
    finally:
        tracemalloc.stop()
    assert 250_000 < max(held) <= 500_000


def test_threads_change_no_bit(new_run, bits_of, fairground, straight, monkeypatch):
    monkeypatch.setattr(replay, "WORTH_THREADS", 1)
    run = new_run(fairground, experience="own")
    compile_here(run.kernels)
    for step in (600, 100, 650, 40, 599):
        run.go_to(step)
        assert bits_of(run) == straight("own")[0][step]
