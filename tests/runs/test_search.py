"""Searches read tapes. Here they are checked against a plain reading of records and tables."""

from functools import cache

import numpy as np
import pytest
from runs.replaying import EVENTS, afresh, finish, use_engine

from tui_dq import InputError
from tui_dq.runs import search
from tui_dq.runs.search import Destination, NoMatchError, go_to, goals, run_until, why_no_match

LAST, CELL = 500, (1, 3)


def tops(values):
    return set(np.flatnonzero(values == values.max()))


def matches(run, before, records):
    """Whether a step matches each goal, given the tables before it."""
    turned = disputed = False
    for tables, record in zip(before, records, strict=True):
        here, after = run.world.row(record.update.state), tables.copy()
        after[record.entry, record.learner.table_names.index(record.updated)] = record.update.new
        turned |= tops(tables[here].mean(axis=1)) != tops(after[here].mean(axis=1))
        if record.next and record.learner.tables == 2:
            first, second = tables[run.world.row(record.update.next)].T
            disputed |= not tops(first) & tops(second)
    return (
        records[0].state == records[1].state and records[0].action != records[1].action,
        any(record.state == CELL for record in records),
        any(record.terminated or record.truncated for record in records),
        turned,
        disputed,
    )


@pytest.fixture(scope="module")
def matching_steps(new_run, fairground):
    @cache
    def read(experience):
        run = afresh(new_run(fairground, experience=experience), EVENTS)
        found = [
            matches(run, [run.tables(0).copy(), run.tables(1).copy()], run.step_once()) for _ in range(LAST)
        ]
        return [(1 + np.flatnonzero(column)).tolist() for column in zip(*found, strict=True)]

    return read


@pytest.mark.parametrize("engine", ["interpreted", "compiled"])
@pytest.mark.parametrize(
    ("experience", "goal"),
    [*(("own", goal) for goal in range(5)), *(("shared", goal) for goal in range(1, 5))],
)
def test_a_search_stops_at_the_nearest_match(
    new_run, fairground, matching_steps, monkeypatch, engine, experience, goal
):
    run = afresh(new_run(fairground, experience=experience), EVENTS)
    use_engine(engine, run, monkeypatch)
    steps, goal = matching_steps(experience)[goal], goals(run, CELL)[goal]
    assert len(steps) > 3
    assert (1 + np.flatnonzero(goal.condition(run.fork().log(LAST)))).tolist() == steps
    for origin in {steps[0] + 1, steps[1], steps[-1] - 1, 64, 255} & set(range(steps[0] + 1, steps[-1])):
        for backwards in (False, True):
            run.go_to(origin)
            finish(run_until(run, goal, backwards))
            earlier, later = (
                [each for each in steps if each < origin],
                [each for each in steps if each > origin],
            )
            assert run.step == (earlier[-1] if backwards else later[0])
    run.go_to(steps[0])
    with pytest.raises(InputError, match="no earlier step"):
        finish(run_until(run, goal, backwards=True))
    assert run.step == steps[0]


def test_a_search_reaches_far_back(new_run):
    run = new_run("casino")
    run.go_to(30)
    written = next(each[0] for each in reversed(run.recent) if each[0].reward)
    run.go_to(100_000)
    goal = search.Goal("that value is written", lambda logs: logs[0]["new"] == written.new)
    finish(run_until(run, goal, backwards=True))
    assert run.step == written.step


@pytest.mark.parametrize(
    ("goal", "cause"), [(0, "Only one learner"), (1, "no entries"), (2, "never end"), (4, "two tables")]
)
def test_a_search_that_cannot_match_says_why(new_run, level_file, goal, cause):
    run = new_run(level_file("S.#", "endless.txt"), learners="q")
    goal = goals(run, (0, 2))[goal]
    with pytest.raises(NoMatchError) as raised:
        next(run_until(run, goal))
    assert cause in why_no_match(goal, raised.value)


@pytest.mark.parametrize("engine", ["interpreted", "compiled"])
@pytest.mark.parametrize("learner", [0, 1])
def test_going_to_an_episode_lands_on_its_first_update(new_run, fairground, monkeypatch, engine, learner):
    run = afresh(new_run(fairground), EVENTS)
    use_engine(engine, run, monkeypatch)
    straight = afresh(run)
    episodes = [straight.step_once()[learner].episode for _ in range(LAST)]
    for episode in (30, 1, 2, episodes[-1], *range(29, 2, -3)):
        finish(go_to(run, Destination(episode, is_episode=True), learner))
        assert run.step == 1 + episodes.index(episode)


def test_a_search_backwards_finds_the_only_match_at_any_distance(new_run, level_file):
    run = new_run(level_file("map = 'S.'\n[world]\nmax_steps = 40"), learners="q")
    for step in range(41, 81):
        run.go_to(step)
        finish(run_until(run, search.episode_end(run), backwards=True))
        assert run.step == 40


@pytest.mark.parametrize(("drawing", "cause"), [("S.", "never end"), ("S.H", "not ended after 300")])
def test_an_episode_that_never_comes_is_given_up(new_run, level_file, monkeypatch, drawing, cause):
    monkeypatch.setattr(search, "SEARCH_STEPS", 300)
    run = new_run(level_file(drawing, "endless.txt"), epsilon=0)
    with pytest.raises(InputError, match=cause):
        finish(go_to(run, Destination(50, is_episode=True)))
    assert run.step == 0


def test_destinations_are_read_as_people_write_them():
    steps = {"0": 0, " 2,500 ": 2500, "50M": 50_000_000, "step 3k": 3000, "1_000": 1000}
    assert {text: Destination.parse(text) for text in steps} == {t: Destination(n) for t, n in steps.items()}
    assert Destination.parse("e12") == Destination.parse("Episode 12") == Destination(12, is_episode=True)


@pytest.mark.parametrize(
    "text", ["", "-1", "1e6", "e0", "²", "9" * 16, "9" * 5000], ids=lambda text: text[:20]
)
def test_a_bad_destination_is_refused(text):
    with pytest.raises(InputError, match=r"no step|from 1"):
        Destination.parse(text)
