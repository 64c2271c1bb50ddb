"""Worksheets: updates on made-up tables, with numbers that can be worked by hand, as a Markdown page."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, count
from typing import TypeVar

from tui_dq.learning.learner import learner_of
from tui_dq.learning.rows import Blend
from tui_dq.learning.rule import Rule
from tui_dq.learning.state import initial_state
from tui_dq.learning.step import step
from tui_dq.runs.record import Record
from tui_dq.support.compilable import view
from tui_dq.teaching.exercises.exercise import UPDATE, Exercise
from tui_dq.world.draws import draws_at, pick, stream_of
from tui_dq.world.level.schema import LearningSection
from tui_dq.world.transitions import TableSource, mdp_of_table
from tui_dq.world.world import World

Thing = TypeVar("Thing")

ACTIONS = ("up", "right", "down", "left")
VALUES, REWARDS = range(-4, 10), (-3, -2, -1, 1, 2, 3, 4, 5)
GAMMAS, ALPHAS, EPSILONS = (0.5, 0.8, 0.9), (0.1, 0.2, 0.25, 0.5), (0.2, 0.4)
OPTIONS = {"c": (1, 2, 4), "beta": (2, 3)}
MOST_TABLES = 3
DECIMALS = 3  # Every step of a right answer is exact in this many.
LEAST_DIFFERENCE = 0.02 - 1e-9  # between any two answers, right or mistaken


class _Draws:
    """The engine's random numbers, which are the same on every machine."""

    def __init__(self, seed: int) -> None:
        self._addresses: Iterator[int] = (draws_at(stream_of(seed), index) for index in count())

    def one_of(self, things: Sequence[Thing]) -> Thing:
        return things[pick(next(self._addresses), 0, len(things))]

    def several_of(self, things: Sequence[Thing], how_many: int) -> list[Thing]:
        left = list(things)
        return [left.pop(self.one_of(range(len(left)))) for _ in range(how_many)]


def made_up_exercises(rules: Sequence[Rule], how_many: int, seed: int) -> list[Exercise]:
    """The rules take turns. About a quarter of the exercises end the episode, but no rule's first does."""
    draws, later = _Draws(seed), range(len(rules), how_many)
    endings = draws.several_of(later, min(max(how_many // 4, 1), len(later)))
    return [
        _made_up_exercise(rules[index % len(rules)], index in endings, draws) for index in range(how_many)
    ]


def _made_up_exercise(rule: Rule, is_ending: bool, draws: _Draws) -> Exercise:
    while True:
        exercise = Exercise(_update(rule, is_ending, draws), DECIMALS, DECIMALS)
        if _is_workable(exercise) and _tells_mistakes_apart(exercise):
            return exercise


def _is_workable(exercise: Exercise) -> bool:
    """Whether every step is exact in DECIMALS, no actions tie, and the old value is not 0."""
    record = exercise.record
    numbers = [record.looked_up, record.target, record.new]
    if record.lookup and isinstance(record.lookup.evaluator, Blend):
        numbers.append(record.lookup.evaluator.share)
    if record.lookup and (selection := exercise.selection) and selection.tied > 1:
        return False
    return all(exercise.rounding(each) < 1e-9 for each in numbers) and record.old != 0


def _tells_mistakes_apart(exercise: Exercise) -> bool:
    answers = [exercise.record.new, exercise.record.old, *(answer for _, answer in exercise.mistakes)]
    return all(abs(one - other) > LEAST_DIFFERENCE for one, other in combinations(answers, 2))


def _update(rule: Rule, is_ending: bool, draws: _Draws) -> Record:
    """One step of the engine, on tables filled at random."""
    world = _world(draws.one_of(REWARDS), is_ending)
    # Only an expectation is given ε. Elsewhere an ε of 1 makes any action as likely to be a′.
    epsilon = draws.one_of(EPSILONS) if "expected" in rule.name else 1.0
    settings = LearningSection(gamma=draws.one_of(GAMMAS), alpha=draws.one_of(ALPHAS), epsilon=epsilon)
    learner = learner_of(rule, defaults=settings)
    for name in rule.options:
        learner = learner.with_option(name, str(draws.one_of(OPTIONS[name])))
    if learner.tables > MOST_TABLES:
        learner = learner.with_option("tables", str(MOST_TABLES))

    seed = draws.one_of(range(2**16))
    state = initial_state(world, learner.tables, 0.0, learner.uses("previous"), [seed])
    for array in (state.values, state.previous) if learner.uses("previous") else (state.values,):
        for by_table in array.reshape(world.states, len(ACTIONS), learner.tables):
            for row in by_table.T:
                row[:] = draws.several_of(VALUES, len(ACTIONS))
    action, coin = draws.one_of(range(len(ACTIONS))), draws.one_of(range(learner.tables))
    parameters, dynamics = view(learner.parameters(), 0), view(world.dynamics, 0)
    update = step(learner.algorithm(), parameters, dynamics, view(state, 0), action, coin, None)
    return Record(world, learner, 1, 1, update, leader=None, is_driven=True, is_coin_forced=True)


@cache
def _world(reward: int, is_ending: bool) -> World:
    """Every action of state 0 pays this reward, and ends the episode or leads to state 1."""
    table = [[[(1.0, 1, reward, is_ending)]] * len(ACTIONS), [[(1.0, 0, 0, False)]] * len(ACTIONS)]
    return World(TableSource(mdp_of_table(table, 0, None, ACTIONS), "worksheet", LearningSection()))


def worksheet_text(exercises: Sequence[Exercise], seed: int, has_key: bool) -> str:
    paragraphs = [
        f"# Worksheet {seed}",
        f"Each exercise is one update, and stands alone. In all of them, {UPDATE}. "
        "Here r is the reward, γ the discount and α the step size. Where an episode ends, the lookup is 0. "
        "No answer needs more than three decimals.",
    ]
    for number, exercise in enumerate(exercises, 1):
        paragraphs += _question(exercise, number)
    if has_key:
        paragraphs.append(f"# Key to worksheet {seed}")
        for number, exercise in enumerate(exercises, 1):
            paragraphs += _key(exercise, number)
    return "\n\n".join(paragraphs) + "\n"


def _question(exercise: Exercise, number: int) -> Iterator[str]:
    yield f"## {number}. {exercise.record.learner.title}"
    yield exercise.rule
    yield exercise.situation
    yield "\n".join(f"- {given}" for given in exercise.givens)
    yield _table(exercise.table)
    yield from exercise.notes
    yield f"What is the new {exercise.entry}?"


def _key(exercise: Exercise, number: int) -> Iterator[str]:
    yield f"## Answer {number}: {exercise.value(exercise.record.new)}"
    yield "\n".join(f"- {step}" for step in exercise.steps)
    yield _table([["Mistake", "Gives"], *([name, exercise.value(new)] for name, new in exercise.mistakes)])


def _table(lines: list[list[str]]) -> str:
    """Its columns line up as plain text too: the first on the left, and the rest on the right."""
    first, *widths = (max(3, *map(len, column)) for column in zip(*lines, strict=True))
    rule = ["-" * first, *("-" * (width - 1) + ":" for width in widths)]
    padded = (
        [label.ljust(first), *map(str.rjust, cells, widths)] for label, *cells in [lines[0], rule, *lines[1:]]
    )
    return "\n".join(f"| {' | '.join(cells)} |" for cells in padded)
