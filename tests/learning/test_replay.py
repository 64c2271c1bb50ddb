"""Replays `trace --json` with plain dictionaries, sharing no code with the learners."""

import math
import random
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from tui_dq.world.level.catalog import bundled_levels

DEFAULTS = {"gamma": 0.95, "alpha": 0.1, "epsilon": 0.1, "initial": 0, "coin": "fair"}
RATES = [0, 0.05, 0.5, 1, "1/n", "1/n^0.5", "1/n^0.8", "1/n^2"]
CHOICES = {
    "gamma": [0, 0.5, 0.99, 1],
    "alpha": RATES,
    "epsilon": RATES,
    "initial": [-3, 0, 5.5],
    "coin": ["fair", "alternate", "always-a"],
}
MOVE = ("step", "episode", "state", "action", "reward", "next", "terminated", "truncated")


def close(left, right):
    return math.isclose(left, right, rel_tol=1e-12, abs_tol=1e-12)


def rate(form, n):
    return n ** -float(form.partition("^")[2] or 1) if isinstance(form, str) else form


class Checker:
    """Follows one learner's lines, keeping tables of its own."""

    def __init__(self, rule, settings, actions, level):
        self.rule, self.settings, self.actions = rule, settings, actions
        self.names = "Q" if rule == "q" else "AB"
        self.values = defaultdict(lambda: settings["initial"])
        self.updates, self.visits = Counter(), Counter()
        rows = level["map"].split()
        self.starts = [(r, c) for r, row in enumerate(rows) for c, tile in enumerate(row) if tile == "S"]
        self.max_steps = level.get("world", {}).get("max_steps")
        self.step, self.episode, self.length, self.cells = 0, 1, 0, self.starts

    def check_episode(self, line):
        self.step, self.length = self.step + 1, self.length + 1
        assert (line["step"], line["episode"]) == (self.step, self.episode)
        assert tuple(line["state"]) in self.cells
        assert line["terminated"] == (line["next"] is None)
        assert line["truncated"] == (self.length == self.max_steps and not line["terminated"])
        if line["terminated"] or line["truncated"]:
            self.episode, self.length, self.cells = self.episode + 1, 0, self.starts
        else:
            self.cells = [tuple(line["next"])]

    def check_acting(self, line):
        """Returns the step's ε."""
        cell = tuple(line["state"])
        self.visits[cell] += 1
        means = {
            action: sum(self.values[name, cell, action] for name in self.names) / len(self.names)
            for action in self.actions[cell]
        }
        assert line["action"] in means
        assert line["explored"] or close(means[line["action"]], max(means.values()))
        return rate(self.settings["epsilon"], self.visits[cell])

    def check_update(self, line):
        updated, lookup = line["updated"], 0
        coins = {"fair": self.names, "alternate": "BA"[self.step % 2], "always-a": "A"}
        assert updated in coins[self.settings["coin"]]
        if line["terminated"]:
            assert line["selector"] is line["selected"] is line["evaluator"] is None
        else:
            other, cell = self.names.replace(updated, ""), tuple(line["next"])
            roles = {"q": ("Q", "Q"), "double": (updated, other), "inverse": (other, updated)}
            selector, evaluator = roles[self.rule]
            assert (line["selector"], line["evaluator"]) == (selector, evaluator)
            row = {action: self.values[selector, cell, action] for action in self.actions[cell]}
            assert close(row[line["selected"]], max(row.values()))
            lookup = self.values[evaluator, cell, line["selected"]]
        entry = updated, tuple(line["state"]), line["action"]
        self.updates[entry] += 1
        alpha, old = rate(self.settings["alpha"], self.updates[entry]), self.values[entry]
        target = line["reward"] + self.settings["gamma"] * lookup
        self.values[entry] = new = old + alpha * (target - old)
        for name, value in {
            "lookup": lookup,
            "target": target,
            "alpha": alpha,
            "old": old,
            "new": new,
        }.items():
            assert close(line[name], value), (name, value, line)


def assert_as_likely_as(events):
    """Given whether each event happened and its chance, their number is within chance of what is expected."""
    assert all(happened == chance for happened, chance in events if chance in (0, 1))
    surplus = sum(happened - chance for happened, chance in events)
    assert abs(surplus) <= 1 + 4.5 * math.sqrt(sum(chance * (1 - chance) for _, chance in events))


def replay(cli, path, steps, learners, flags):
    level = tomllib.loads(Path(path).read_text(encoding="utf-8"))
    (solved,) = cli.json_lines("solve", path, "--gamma", 0)
    actions = {tuple(cell["cell"]): list(cell["q"]) for cell in solved["cells"]}
    common = DEFAULTS | level.get("learning", {}) | flags
    checkers = {
        rule + "".join(f":{name}={value}" for name, value in own.items()): Checker(
            rule, common | own, actions, level
        )
        for rule, own in learners
    }
    typed = [f"--{name}={value}" for name, value in flags.items()]
    lines = cli.trace(path, steps, "--learners", ",".join(checkers), *typed)
    assert [line["learner"] for line in lines] == list(checkers) * steps

    explorations, tosses = [], []
    for at in range(0, len(lines), len(checkers)):
        together, acted = lines[at : at + len(checkers)], []
        for line, checker in zip(together, checkers.values(), strict=True):
            checker.check_episode(line)
            if acted and flags.get("experience") == "shared":
                assert [line[name] for name in MOVE] == [together[0][name] for name in MOVE]
            else:
                acted.append((line["explored"], checker.check_acting(line)))
            checker.check_update(line)
        explorations.append(acted[0])
        # On the same draws, whoever explores has a higher ε than whoever does not, and fair coins agree.
        assert all(high > low for did, high in acted if did for other, low in acted if not other)
        fair = {line["updated"] for line in together if checkers[line["learner"]].settings["coin"] == "fair"}
        assert len(fair - {"Q"}) <= 1
        tosses += [(table == "A", 0.5) for table in fair - {"Q"}]
    assert_as_likely_as(explorations)
    assert_as_likely_as(tosses)


@pytest.mark.parametrize("name", bundled_levels())
def test_every_update_on_a_bundled_level_follows_the_rules(cli, name):
    replay(cli, bundled_levels()[name], 220, [("q", {}), ("double", {}), ("inverse", {})], {})


@pytest.mark.parametrize("seed", range(24))
def test_every_update_follows_the_rules_under_any_settings(cli, fairground, seed):
    chance = random.Random(seed)

    def some_of(*names):
        return {name: chance.choice(CHOICES[name]) for name in names if chance.random() < 0.5}

    experience = ("own", "shared")[seed % 2]
    learners = []
    for rule in chance.sample(["q", "double", "inverse"], 3):
        acts = experience == "own" or not learners
        learners.append((rule, some_of("alpha", "initial", *["epsilon"] * acts, *["coin"] * (rule != "q"))))
    flags = some_of("gamma", "alpha", "epsilon", "initial")
    flags |= {"experience": experience, "seed": chance.randrange(2**63)}
    path = chance.choice([fairground, fairground, *map(bundled_levels().get, ["casino", "noisy-3x3"])])
    replay(cli, path, 200, learners, flags)
