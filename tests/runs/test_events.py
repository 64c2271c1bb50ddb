"""Interventions do what they say, and any path through them gives the bits of a straight replay."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from runs.replaying import EVENTS, afresh, finish, lines_of

from tui_dq import InputError, why
from tui_dq.explaining.account import Accounting
from tui_dq.explaining.entry import Entry
from tui_dq.explaining.inquiry import history_of
from tui_dq.runs import replay as checkpoints
from tui_dq.runs import search
from tui_dq.runs.compiling import compile_here
from tui_dq.runs.events import MAX_EVENTS, Change, Drive, ForceCoin, SetValue

STEPS = st.sampled_from([0, 1, 31, 32, 33, 64, 128, 256]) | st.integers(0, 450)
WAYS = ["jump", "step", "back", "give up", "add", "add", "add here", "remove", "search", "fork", "ask"]
MOVES = st.tuples(st.sampled_from(WAYS), STEPS, st.sampled_from(EVENTS), st.integers(0, 9))


def make(run, way, step, event, choice):
    if way in ("jump", "add"):
        run.go_to(step)
    if way in ("add", "add here"):
        run.intervene(replace(event, step=run.step))
    elif way == "step":
        run.step_once()
    elif way == "back":
        run.go_to(max(run.step - 1 - choice, 0))
    elif way == "give up":
        run.approach(step, 1 + 9 * choice)
    elif way == "remove" and run.events:
        run.remove_event(choice % len(run.events))
    elif way == "search":
        with suppress(InputError):
            finish(search.run_until(run, search.goals(run, (0, 0))[choice // 2], backwards=choice % 2))
    elif way == "fork":
        finish(search.seek(run.fork(), step))
    elif way == "ask":
        entry = Entry(choice // 5, 0, 0, 1)
        finish(Accounting(run, [entry], run.solution).work() if choice % 2 else history_of(run, entry)[1])
    run.refill_records()


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    experience=st.sampled_from(["own", "shared"]),
    room=st.sampled_from([-1, 0, 2, checkpoints.MOST_CHECKPOINTS]),
    events=st.sampled_from([(), EVENTS]),
    moves=st.lists(MOVES, min_size=4, max_size=14),
    visits=st.lists(STEPS, min_size=2, max_size=3),
)
def test_any_mix_of_moves_and_events_lands_on_a_straight_replay(
    new_run, bits_of, fairground, experience, room, events, moves, visits
):
    def state_of(run):
        return bits_of(run), run.learners, lines_of(list(run.recent)[-16:])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkpoints, "MOST_CHECKPOINTS", room)
        run = afresh(new_run(fairground, experience=experience), events)
    compile_here(run.kernels)
    for move in moves:
        make(run, *move)
    seen = []
    for step in (run.step, *visits):
        run.go_to(step)
        seen.append((step, state_of(run)))
    straight = afresh(run)
    for step, state in sorted(seen, key=lambda visit: visit[0]):
        while straight.step < step:
            straight.step_once()
        assert state == state_of(straight)


@pytest.mark.parametrize("experience", ["own", "shared"])
def test_a_drive_and_a_coin_hold_for_one_step(new_run, experience):
    run = new_run("noisy-3x3", experience=experience, learners="q,double:coin=always-a")
    for action in ("up", "left", "down"):
        run.intervene(Drive(run.step, "right"))
        run.intervene(Drive(run.step, action))
        run.intervene(ForceCoin(run.step, "B"))
        assert [(each.action, each.updated) for each in run.step_once()] == [(action, "Q"), (action, "B")]
    assert len(run.events) == 6
    assert [(each.is_driven, each.updated) for each in run.step_once()] == [(False, "Q"), (False, "A")]


def test_a_typed_value_changes_one_entry_and_can_be_taken_back(new_run, bits_of):
    run = new_run("casino")
    run.go_to(40)
    bits, expected = bits_of(run), run.tables(1).copy()
    run.intervene(SetValue(40, "double", "B", (0, 0), "bet 3", 12.5))
    expected[2, 1] = 12.5
    assert (run.tables(1) == expected).all()
    run.remove_event(0)
    run.go_to(40)
    assert bits_of(run) == bits


def test_a_change_holds_from_its_step_on(new_run):
    run = new_run("casino")
    run.go_to(40)
    run.intervene(Change(40, "alpha", "0.75", "double"))
    for step, alphas in ((300, [0.1, 0.75]), (40, [0.1, 0.1]), (41, [0.1, 0.75])):
        run.go_to(step)
        assert [record.update.alpha for record in run.records] == alphas


@pytest.mark.parametrize("step", [45, 1024], ids=["after asking why", "at a checkpoint"])
@pytest.mark.parametrize("event", [SetValue(0, "q", "Q", (0, 1), "left", 77.0), Change(0, "alpha", "0.75")])
def test_an_intervention_holds_after_going_back_before_it_and_on_again(new_run, step, event):
    run = new_run("casino", learners="q")
    run.go_to(step)
    why(run, (0, 1), "left")
    run.intervene(replace(event, step=step))
    run.go_to(step + 20)
    expected = run.tables(0).tolist()
    for _ in range(2):  # The first time saves a new checkpoint, and the second time uses it.
        run.go_to(10)
        run.go_to(step + 20)
        assert run.tables(0).tolist() == expected


def test_intervening_in_the_past_replaces_the_future(new_run, fairground):
    run = afresh(new_run(fairground), EVENTS)
    run.go_to(400)
    run.go_to(32)
    assert run.furthest == 400
    run.intervene(coin := ForceCoin(32, "A"))
    assert (run.events, run.furthest) == ((*EVENTS[:4], coin), 32)


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (Drive(5, "left"), "at step 0"),
        (Drive(0, "up"), "no action"),
        (ForceCoin(0, "Q"), "coin"),
        (SetValue(0, "sarsa", "Q", (0, 1), "left", 1), "no learner"),
        (SetValue(0, "double", "AB", (0, 1), "left", 1), "no table"),
        (SetValue(0, "q", "Q", (0, -2), "left", 1), "no action"),
        (SetValue(0, "q", "Q", (0, 2), "left", 1), "no action"),
        (SetValue(0, "q", "Q", (0, 1), "left", float("nan")), "Write a number"),
        (Change(0, "gamma", "0.5"), "mid-run"),
        (Change(0, "alpha", "2"), "alpha"),
        (Change(0, "coin", "fair", "q"), "no coin"),
        (Change(0, "epsilon", "1", "double"), "only the first learner acts"),
    ],
)
def test_an_impossible_event_is_refused(new_run, event, cause):
    run = new_run("casino", experience="shared")
    with pytest.raises(InputError, match=cause):
        run.intervene(event)
    assert run.events == ()


def test_too_many_events_are_refused(new_run):
    with pytest.raises(InputError, match="20,000 events"):
        afresh(new_run("casino"), [Drive(0, "left")] * (MAX_EVENTS + 1))
