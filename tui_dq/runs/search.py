"""Goes to a step, an episode, or the nearest step that meets a condition, forwards or backwards.

Each search is a generator that yields after every slice of work, so that it can be cancelled.
"""

import re
from collections.abc import Callable, Generator, Iterator
from operator import itemgetter
from typing import TypeAlias, TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from tui_dq.learning.log import TransitionLog
from tui_dq.runs.curves import MAX_STEP
from tui_dq.runs.replay import Replay
from tui_dq.runs.run import Run, check_step
from tui_dq.support.errors import InputError
from tui_dq.support.words import place
from tui_dq.world.world import NO_STATE, Cell

Found = TypeVar("Found")
Slices: TypeAlias = Generator[None, None, Found]
# Given each learner's log of some steps, whether each of those steps is a match.
Condition = Callable[[list[TransitionLog]], NDArray[np.bool_]]
SEARCH_STEPS = 10_000_000
FIRST_ROWS, MOST_ROWS = 32, 2**16
# By the goal's name: what is looked for, and why a run may have no such step at all.
WORDS = {
    "different actions": ("the learners act differently in the same cell", "Only one learner acts."),
    "cell updated": ("the cell {cell} is updated", "That cell has no entries."),
    "episode end": ("an episode ends", "Episodes never end on this level."),
    "greedy change": ("a greedy action changes", ""),
    "disagreement": ("A and B disagree on the argmax", "No learner has two tables."),
}


def travel(run: Run, step: int) -> Slices[None]:
    """Take a run to a step, with the latest steps' records."""
    while not run.is_at(step):
        run.approach(step)
        if not run.is_at(step):
            yield


def seek(fork: Replay, step: int, moves_bookmark: bool = True) -> Slices[None]:
    """Take a replay to a step, keeping no records."""
    while fork.step != step:
        fork.seek(step, moves_bookmark=moves_bookmark)
        if fork.step != step:
            yield


def scan(
    fork: Replay, first: int, last: int, visit: Callable[[int, list[TransitionLog]], bool | None]
) -> Slices[None]:
    """Replay steps `first` to `last`, calling `visit(step, logs)` on each stretch until it returns True."""
    yield from seek(fork, first - 1)
    rows = FIRST_ROWS
    while fork.step < last:
        if visit(fork.step + 1, fork.log(min(rows, fork.pace.steps, last - fork.step))):
            return
        rows = min(rows * 4, MOST_ROWS)
        if rows > fork.pace.steps or rows == MOST_ROWS:
            yield


class Goal(Struct, frozen=True):
    """A condition that a run can be run until."""

    name: str
    condition: Condition
    is_possible: bool = True  # False where it is plain from the start that no step can match
    cell: Cell | None = None


class NoMatchError(InputError):
    def __init__(self, searched: str) -> None:
        super().__init__(f"There is no {searched} that matches.")
        self.searched = searched


def episode_end(run: Run) -> Goal:
    return Goal("episode end", _any(itemgetter("ended_episode")), run.world.can_end)


def goals(run: Run, cell: Cell) -> list[Goal]:
    """Every goal for this run, with `cell` as the one whose update is looked for."""
    state = int(run.world.state_grid[cell])
    has_two_tables = any(learner.tables > 1 for learner in run.learners)
    return [
        Goal("different actions", _act_differently, len(run.learners) > 1 and not run.is_shared),
        Goal("cell updated", _any(lambda log: log["state"] == state), state != NO_STATE, cell),
        episode_end(run),
        Goal("greedy change", _any(itemgetter("changed_greedy"))),
        Goal("disagreement", _any(itemgetter("tables_disagreed")), has_two_tables),
    ]


def _any(matches: Callable[[TransitionLog], NDArray[np.bool_]]) -> Condition:
    """A step matches if it does on any learner's log."""
    return lambda logs: np.logical_or.reduce([matches(log) for log in logs])


def _act_differently(logs: list[TransitionLog]) -> NDArray[np.bool_]:
    first = logs[0]
    return _any(lambda log: (log["state"] == first["state"]) & (log["action"] != first["action"]))(logs)


def run_until(run: Run, goal: Goal, backwards: bool = False) -> Slices[None]:
    """Go to the nearest step that matches. If there is none, stay, and raise a NoMatchError."""
    if not goal.is_possible:
        raise NoMatchError("step")
    if backwards:
        step = yield from _last_match(run.fork(), run.step - 1, goal.condition)
    else:
        step = yield from _next_match(run.fork(), run.step, goal.condition, SEARCH_STEPS)
    if step is None:
        raise NoMatchError("earlier step" if backwards else f"step in the next {SEARCH_STEPS:,}")
    yield from travel(run, step)


def _next_match(fork: Replay, after: int, condition: Condition, within: int) -> Slices[int | None]:
    """The first match in the `within` steps after a step."""
    found: list[int] = []

    def visit(first: int, logs: list[TransitionLog]) -> bool:
        found.extend((first + np.flatnonzero(condition(logs))[:1]).tolist())
        return bool(found)

    yield from scan(fork, after + 1, min(after + within, MAX_STEP), visit)
    return found[0] if found else None


def _last_match(fork: Replay, until: int, condition: Condition) -> Slices[int | None]:
    """The latest match at or before a step."""
    found: list[int] = []

    def visit(first: int, logs: list[TransitionLog]) -> None:
        found.extend((first + np.flatnonzero(condition(logs))[-1:]).tolist())

    for first, last in _stretches_back(1, until):
        yield from scan(fork, first, last, visit)
        if found:
            return found[-1]
    return None


def _stretches_back(first: int, last: int) -> Iterator[tuple[int, int]]:
    """Steps replay only forwards, so the past is read in ranges that grow longer the earlier they are."""
    span = FIRST_ROWS
    while last >= first:
        yield max(last - span + 1, first), last
        last, span = last - span, span * 4


def goal_in_words(goal: Goal) -> str:
    return WORDS[goal.name][0].format(cell=place(goal.cell) if goal.cell else "")


def why_no_match(goal: Goal, error: NoMatchError) -> str:
    if not goal.is_possible:
        return WORDS[goal.name][1]
    return f"There is no {error.searched} at which {goal_in_words(goal)}."


class Destination(Struct, frozen=True):
    """A step, or the first step of an episode."""

    number: int
    is_episode: bool = False

    @classmethod
    def parse(cls, text: str) -> "Destination":
        match = re.fullmatch(
            r"(e|ep|episode|s|step)?\s*(\d[\d,_]{0,24})\s*([km]?)", text.strip().lower(), re.ASCII
        )
        if match is None:
            raise InputError(f"{text!r} is no step. Write one like 2500 or 50M, or an episode like e12.")
        number = int(re.sub("[,_]", "", match[2])) * {"": 1, "k": 10**3, "m": 10**6}[match[3]]
        is_episode = (match[1] or "s").startswith("e")
        check_step(number)
        if is_episode and number == 0:
            raise InputError("Episodes are counted from 1.")
        return cls(number, is_episode)


def destination_in_words(destination: Destination) -> str:
    return f"episode {destination.number:,}" if destination.is_episode else f"{destination.number:,}"


def go_to(run: Run, destination: Destination, learner: int = 0) -> Slices[None]:
    """Go to a step, or to the first update of one learner's episode."""
    step = destination.number
    if destination.is_episode:
        step = 1 + (yield from _step_after_episodes(run, learner, destination.number - 1))
    yield from travel(run, step)


def _step_after_episodes(run: Run, learner: int, count: int) -> Slices[int]:
    if count and not run.world.can_end:
        raise InputError("Episodes never end on this level, so there is only the first.")
    fork = run.fork()
    at = fork.checkpoints.last_before_episodes(learner, count)
    yield from seek(fork, at)
    while (left := count - fork.batches[learner].first.state.position.episodes) > 0:
        endings = np.flatnonzero(fork.log(rows := min(fork.pace.steps, MOST_ROWS))[learner]["ended_episode"])
        if len(endings) >= left:
            return fork.step - rows + int(endings[left - 1]) + 1
        at = fork.step - rows + int(endings[-1]) if len(endings) else at
        if fork.step - at > SEARCH_STEPS:
            raise InputError(f"Episode {count - left + 1:,} has not ended after {SEARCH_STEPS:,} steps.")
        yield
    return at
