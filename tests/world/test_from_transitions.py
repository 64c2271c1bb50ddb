"""Worlds made from Gymnasium's transition tables."""

import json
import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest

import tui_dq
import tui_dq.gym
from tui_dq.comparing.reports import comparison_as_dict
from tui_dq.runs.events import SetValue

STAY = [(1.0, 0, 0, False)]
# State 1 is missing, and the first action reaches state 2 with either of two rewards.
GAMBLE = {
    0: {0: [(0.2, 2, 10, False), (0.3, 2, -1, False), (0.0, 0, 99, False), (0.5, 1, 0, True)], 1: STAY},
    2: {0: [(np.float32(1), None, np.int64(4), np.True_)]},
}


def gymnasium_world(name, **options):
    env = gymnasium.make(name).unwrapped
    return tui_dq.from_transitions(env.P, env.initial_state_distrib, **options), env.P


@pytest.mark.parametrize(("name", "value"), [("CliffWalking", -9.73316), ("FrozenLake", 0.18047)])
def test_gymnasiums_worlds_have_their_known_values(name, value):
    latest = max(each for each in gymnasium.registry if each.startswith(f"{name}-v"))
    world, _ = gymnasium_world(latest, gamma=0.95)
    assert tui_dq.solve(world).start_value == pytest.approx(value, abs=5e-6)


def test_taxi_is_solved_and_stepped_in_its_own_numbers():
    taxi = next(name for name in gymnasium.registry if name.startswith("Taxi"))
    world, table = gymnasium_world(taxi, gamma=0.9, max_steps=50)
    solution = tui_dq.solve(world)
    assert len(world.starts) == 300
    for state, actions in table.items():
        backed_up = [
            sum(p * (reward + (0 if done else 0.9 * solution.values[to])) for p, to, reward, done in outcomes)
            for outcomes in actions.values()
        ]
        assert solution.q[world.row(state)] == pytest.approx(backed_up)
    run = tui_dq.Run(world, solution=solution)
    records = [record.as_dict() for _ in range(60) for record in run.step_once()]
    assert any(record["truncated"] for record in records)
    for record in json.loads(json.dumps(records)):
        [(_, to, reward, done)] = table[record["state"]][int(record["action"])]
        assert (record["next"], record["reward"], record["slipped"]) == (None if done else to, reward, None)


def test_a_reward_is_drawn_together_with_its_next_state():
    world = tui_dq.from_transitions(GAMBLE, 0, gamma=0.5, action_names=["bet", "wait"])
    assert tui_dq.solve(world).values == pytest.approx([2.7, 0, 4])
    run = tui_dq.Run(world, tui_dq.Settings(learners="q", epsilon=1))
    records = [record for _ in range(3000) for record in run.step_once()]
    bets = [(each.next, each.reward) for each in records if (each.state, each.action) == (0, "bet")]
    shares = {outcome: count / len(bets) for outcome, count in Counter(bets).items()}
    assert shares == pytest.approx({(2, 10): 0.2, (2, -1): 0.3, (None, 0): 0.5}, abs=0.04)


def test_an_event_names_a_state_by_its_number():
    run = tui_dq.Run(tui_dq.from_transitions(GAMBLE, [0]))
    run.intervene(SetValue(0, "q", "Q", 2, "0", 7.0))
    assert run.tables(0)[run.world.row(2), 0] == [7]
    with pytest.raises(tui_dq.InputError, match="state 3"):
        run.intervene(SetValue(0, "q", "Q", 3, "0", 7.0))


def test_a_comparison_gives_a_verdict_a_figure_and_json(tmp_path):
    world = pickle.loads(pickle.dumps(tui_dq.from_transitions(GAMBLE, 0, name="gamble")))
    comparison = tui_dq.compare(world, runs=8, episodes=30, jobs=1)
    report = comparison_as_dict(pickle.loads(pickle.dumps(comparison)))
    assert (report["level"], report["level_text"]) == ("gamble", None)
    assert comparison.true_start_value == pytest.approx(1.7 + 0.5 * 0.95 * 4)
    assert "30 episodes" in comparison.verdict
    comparison.figure(tmp_path / "a.svg")
    assert "gamble" in (tmp_path / "a.svg").read_text("utf-8")
    run = tui_dq.Run(world, tui_dq.Settings(learners="q"))
    while run.episodes(0) < 30:
        run.step_once()
    assert comparison["q"].final("steps")[0] == run.step  # Compiled, it draws the same outcomes.


@pytest.mark.parametrize(
    ("outcomes", "words"),
    [
        ([(0.5, 0, 0, False)], "add up to 0.5"),
        ([], "add up to 0"),
        ([(-0.5, 0, 0, False), (1.5, 0, 0, False)], "a chance is -0.5"),
        ([(np.nan, 0, 0, False)], "a chance is nan"),
        ([(1, 0, np.inf, False)], "a reward is inf"),
        ([(1, 0, "1", False)], "a reward is '1'"),
        ([(1, 7, 0, False)], "leads to state 7"),
        ([(1, -1, 0, False)], "leads to state -1"),
        ([(1, 0, 0, "no")], "terminated is 'no'"),
        ([(1, 0, 0)], "is not an outcome"),
        ((1, 0, 0, False), "is not an outcome"),
    ],
)
def test_a_bad_outcome_is_refused_with_its_state_and_action(outcomes, words):
    with pytest.raises(tui_dq.InputError, match=f"^State 1, action 2: .*{words}"):
        tui_dq.from_transitions([[STAY], [STAY, STAY, outcomes]], 0)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"P": {}}, "no actions"),
        ({"P": {"0": [STAY]}}, "has the state '0'"),
        ({"P": {0: {1: STAY}}}, "State 0 has no action 0"),
        ({"P": {0: [STAY], 10**12: [STAY]}}, "skips more than"),
        ({"starts": 1}, "not a state"),
        ({"starts": []}, "empty"),
        ({"starts": [0, 0, 2]}, "more than once"),
        ({"starts": np.array([0.25, 0, 0.75])}, "uneven"),
        ({"starts": {0: 1}}, "Give a state's number"),
        ({"gamma": 2}, "gamma cannot be 2"),
        ({"max_steps": 0}, "max_steps cannot be 0"),
        ({"name": "\x1b"}, "control character"),
        ({"action_names": ["a", "a"]}, "2 different names"),
    ],
)
def test_bad_arguments_are_refused(given, words):
    with pytest.raises(tui_dq.InputError, match=words):
        tui_dq.from_transitions(**{"P": GAMBLE, "starts": 0} | given)


def test_a_paying_loop_is_named_by_its_state():
    with pytest.raises(tui_dq.NoFiniteAnswer, match="through state 0 pays"):
        tui_dq.solve(tui_dq.from_transitions([[[(1, 0, 1, False)]]], 0, gamma=1))


def test_what_needs_a_map_is_refused(tmp_path):
    world, path = tui_dq.from_transitions(GAMBLE, 0), tmp_path / "a.dqrun"
    for ask in (
        lambda: world.cell(0),
        lambda: world.on_map(np.zeros(3)),
        lambda: tui_dq.save_run(tui_dq.Run(world), path),
        lambda: gymnasium.make("tui-dq/level-v0", level=world, render_mode="ansi"),
    ):
        with pytest.raises(tui_dq.InputError, match="has no map"):
            ask()
    assert not path.exists()
