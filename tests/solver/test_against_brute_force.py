"""Random small levels against an oracle that shares no code with the world or the solver."""

import json
import random
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_dq.solver import NoFiniteAnswer, ending_chances, greedy_policy_values, solve
from tui_dq.support.compilable import view
from tui_dq.world.draws import draws_at, stream_of
from tui_dq.world.dynamics import END, sample_transition
from tui_dq.world.level.reading import parse_level
from tui_dq.world.world import World

COMPASS = ["up", "up-right", "right", "down-right", "down", "down-left", "left", "up-left"]
BUILT_IN = {
    ".": {},
    "#": {"wall": True},
    "S": {},
    "G": {"end": True, "reward": 1},
    "H": {"end": True, "reward": -1},
}
seeds = given(st.integers(0, 2**32))
quickly = settings(derandomize=True, deadline=None, max_examples=60)


@pytest.fixture(params=["plain", "ordered"])
def each_kind_of_sweep(request, monkeypatch):
    if request.param == "ordered":
        monkeypatch.setattr("tui_dq.solver.sweeps.FEWEST_NODES", 0)


def random_level(seed):
    luck = random.Random(seed)
    height, width = luck.randint(1, 4), luck.randint(2, 4)
    cells = ["S", *luck.choices("...#SGHabwPx", k=height * width - 1)]
    luck.shuffle(cells)
    targets = [character for character in "Sabwx" if character in cells]
    costs_only = luck.random() < 0.6

    def reward():
        costs = [0, 0, -1, {"mean": -0.5, "sd": 1}, {"low": -3, "high": 1}, {"values": [-1, 1]}]
        return luck.choice(costs if costs_only else [*costs, 1, {"values": [5, -1], "weights": [1, 3]}])

    def some(**keys):
        return {key: value for key, value in keys.items() if luck.random() < 0.6}

    def action(name):
        to = luck.choice(["end", "stay", *targets])
        return {"name": name, "to": to, **some(reward=reward(), count=2)}

    rules = some(
        moves=luck.sample([*COMPASS, "stay"], luck.randint(2, 9)),
        slip=luck.choice([0.25, 0.5, 1]),
        slip_to=luck.choice(["sides", "stay", "any"]),
        step_reward=reward(),
        bump_reward=reward(),
    )
    tiles = {
        "a": some(reward=reward(), slip=luck.choice([0, 0.5])),
        "b": some(reward=reward()),
        "w": {
            "wind": luck.choice(COMPASS),
            **some(wind_strength=luck.choice([2, [0, 1, 3]]), reward=reward()),
        },
        "P": {"to": luck.choice(targets), **some(reward=reward())},
        "x": {"actions": [action("one"), action("two")][: luck.randint(1, 2)], **some(reward=reward())},
    }
    rows = ["".join(cells[row * width : (row + 1) * width]) for row in range(height)]
    return rows, rules, {character: tile for character, tile in tiles.items() if character in cells}


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def mean(reward):
    if not isinstance(reward, dict):
        return reward
    if "values" in reward:
        return np.average(reward["values"], weights=reward.get("weights"))
    return reward["mean"] if "mean" in reward else (reward["low"] + reward["high"]) / 2


class Oracle:
    def __init__(self, rows, rules, tiles):
        self.rules = rules
        self.moves = rules.get("moves", COMPASS[::2])
        self.drawn = {(r, c): character for r, row in enumerate(rows) for c, character in enumerate(row)}
        self.tiles = {cell: (BUILT_IN | tiles)[character] for cell, character in self.drawn.items()}
        self.cells = [cell for cell, tile in self.tiles.items() if not tile.keys() & {"wall", "end", "to"}]
        self.starts = [self.cells.index(cell) for cell in self.all_of("S")]
        actions = [(state, each) for state, cell in enumerate(self.cells) for each in self.actions(cell)]
        self.state = np.array([state for state, _ in actions])
        self.first = np.searchsorted(self.state, range(len(self.cells)))
        self.next = np.zeros((len(actions), len(self.cells)))
        self.rewards = np.zeros(len(actions))
        self.endings = defaultdict(lambda: np.zeros(len(actions)))
        for entry, (_, outcomes) in enumerate(actions):
            for chance, reward, cell, to in outcomes:
                self.rewards[entry] += chance * mean(reward)
                if to == "end":
                    self.endings[self.drawn[cell]][entry] += chance
                    continue
                targets = [cell] if to == "stay" else self.all_of(to)
                for target in targets:
                    self.next[entry, self.cells.index(target)] += chance / len(targets)

    def all_of(self, character):
        return [cell for cell in self.drawn if self.drawn[cell] == character]

    def actions(self, cell):
        if "actions" not in self.tiles[cell]:
            return [list(self.outcomes(cell, move)) for move in self.moves]
        return [
            [(1, action.get("reward", self.rules.get("step_reward", 0)), cell, action["to"])]
            for action in self.tiles[cell]["actions"]
            for _ in range(action.get("count", 1))
        ]

    def step(self, cell, way):
        to = (cell[0] + ("down" in way) - ("up" in way), cell[1] + ("right" in way) - ("left" in way))
        return cell if self.drawn.get(to, "#") == "#" else to

    def ways(self, cell, move):
        if move == "stay":
            return [(1, move)]
        slip = self.tiles[cell].get("slip", self.rules.get("slip", 0))
        wrong = {
            "sides": [COMPASS[(COMPASS.index(move) + turn) % 8] for turn in (2, -2)],
            "stay": ["stay"],
            "any": [other for other in self.moves if other != move],
        }[self.rules.get("slip_to", "sides")]
        return [(1 - slip, move), *((slip / len(wrong), way) for way in wrong)]

    def outcomes(self, cell, move):
        strengths = np.atleast_1d(self.tiles[cell].get("wind_strength", 1))
        for chance, way in self.ways(cell, move):
            for strength in strengths:
                landed = moved = self.step(cell, way)
                for _ in range(strength):
                    landed = self.step(landed, self.tiles[cell].get("wind", "stay"))
                tile = self.tiles[landed]
                reward = tile.get("reward", self.rules.get("step_reward", 0))
                if way != "stay" and moved == cell == landed:
                    reward = self.rules.get("bump_reward", reward)
                yield (
                    chance / len(strengths),
                    reward,
                    landed,
                    "end" if "end" in tile else tile.get("to", "stay"),
                )

    def value_iteration(self, gamma, rewards):
        values = np.zeros(len(self.cells))
        while True:
            q = rewards + gamma * self.next @ values
            before, values = values, np.maximum.reduceat(q, self.first)
            if np.abs(values - before).max() < 1e-13:
                return q

    def follow(self, table, gamma):
        """By state, what a table's greedy policy earns in 2^24 steps, and its chance of not having ended."""
        best = table == np.maximum.reduceat(table, self.first)[self.state]
        choice = best * (self.state == np.arange(len(self.cells))[:, None])
        choice = choice / choice.sum(axis=1, keepdims=True)
        earned, steps = choice @ self.rewards, choice @ self.next
        for doubling in range(24):
            earned, steps = earned + gamma ** (2**doubling) * steps @ earned, steps @ steps
        return earned, steps.sum(axis=1)

    def table_of(self, policy):
        return np.isin(np.arange(len(self.state)), self.first + policy)


def both(seed):
    rows, rules, tiles = random_level(seed)
    drawing = "\n".join(rows)
    text = f"map = '''\n{drawing}\n'''\nworld = {toml(rules)}\ntiles = {toml(tiles)}"
    return World(parse_level(text, "random.toml")), Oracle(rows, rules, tiles)


@pytest.mark.usefixtures("each_kind_of_sweep")
@quickly
@seeds
def test_discounted_values_ties_and_policy_match_value_iteration(seed):
    world, oracle = both(seed)
    assert [world.cell(state) for state in range(world.states)] == oracle.cells
    for gamma in (0, 0.9):
        q, solution = oracle.value_iteration(gamma, oracle.rewards), solve(world, gamma)
        values = np.maximum.reduceat(q, oracle.first)
        assert solution.q == pytest.approx(q, abs=1e-10)
        assert solution.start_value == pytest.approx(values[oracle.starts].mean(), abs=1e-10)
        shortfall = values[oracle.state] - q
        assert solution.optimal[shortfall == 0].all()
        assert not solution.optimal[shortfall > 1e-9].any()
        assert solution.optimal[oracle.first + solution.policy].all()


@pytest.mark.usefixtures("each_kind_of_sweep")
@quickly
@seeds
def test_undiscounted_values_are_the_limit_of_discounted_ones(seed):
    world, oracle = both(seed)
    nearly = solve(world, 1 - 1e-10)
    try:
        solution = solve(world, 1)
    except NoFiniteAnswer as refusal:
        value = nearly.values[oracle.cells.index(refusal.cell)]
        trouble = "pays for ever" if value > 1e4 else "costs for ever" if value < -1e4 else "never settle"
        assert trouble in str(refusal)
        return
    earned, unended = oracle.follow(oracle.table_of(solution.policy), 1)
    finite = np.isfinite(solution.values)
    assert finite[solution.reachable].all()
    assert earned[finite] == pytest.approx(solution.values[finite], rel=1e-6, abs=1e-6)
    rival_earned, rival_unended = oracle.follow(oracle.table_of(nearly.policy), 1)
    rival_ends = rival_unended < 1e-9
    assert finite[rival_ends & (np.abs(nearly.values) < 1e4)].all()
    rival_ends &= finite
    assert np.all(rival_earned[rival_ends] <= earned[rival_ends] + 1e-6)
    assert np.all(unended[rival_ends & np.isclose(rival_earned, earned)] < 1e-9)
    if finite.all() and (np.all(oracle.rewards <= 0) or np.all(oracle.rewards >= 0)):
        assert solution.q == pytest.approx(oracle.value_iteration(1, oracle.rewards), abs=1e-6)


@quickly
@seeds
def test_greedy_worth_matches_following_the_policy(seed):
    world, oracle = both(seed)
    tables = np.random.default_rng(seed).integers(0, 4, (3, world.entries)).astype(float)
    for gamma in (0.9, 1):
        worth = greedy_policy_values(world, gamma, tables)
        for table, value, never_ends in zip(tables, worth.start_value, worth.never_ends, strict=True):
            earned, unended = (each[oracle.starts].mean() for each in oracle.follow(table, gamma))
            assert never_ends == (unended > 1e-9)
            if np.isfinite(value):
                assert value == pytest.approx(earned, rel=1e-8, abs=1e-8)
            else:
                assert gamma == 1 and never_ends
                assert np.isnan(value) or earned * np.sign(value) > 100


@quickly
@seeds
def test_ending_chances_match_value_iteration(seed):
    world, oracle = both(seed)
    chances = ending_chances(world)
    for character in chances.keys() | oracle.endings.keys():
        q = oracle.value_iteration(1, oracle.endings[character])
        expected = np.maximum.reduceat(q, oracle.first)[oracle.starts].mean()
        assert chances[character] == pytest.approx(expected, abs=1e-7)


@settings(quickly, max_examples=20)
@seeds
def test_taking_an_action_has_the_chances_that_are_solved(seed):
    world, oracle = both(seed)
    dynamics, tries = view(world.dynamics, 0), 1000
    for entry in random.Random(seed).choices(range(world.entries), k=3):
        state = int(oracle.state[entry])
        action = entry - int(oracle.first[state])
        taken = [
            sample_transition(dynamics, state, action, draws_at(stream_of(seed), step))
            for step in range(tries)
        ]
        shares = (
            np.bincount([each.next for each in taken if each.next != END], minlength=world.states) / tries
        )
        assert shares == pytest.approx(oracle.next[entry], abs=0.08)
        assert np.mean([each.reward for each in taken]) == pytest.approx(oracle.rewards[entry], abs=0.4)
