"""Builds an MDP from Gymnasium's table: `P[state][action] = [(chance, next, reward, terminated), ...]`."""

import math
import reprlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from tui_dq.support.errors import InputError
from tui_dq.support.words import CONTROL
from tui_dq.world.arrays import offsets
from tui_dq.world.dynamics import END, WEIGHTED, Dynamics
from tui_dq.world.level.schema import MAX_ACTIONS, MAX_ENTRIES, MAX_MAGNITUDE, LearningSection
from tui_dq.world.mdp import MDP, NO_LIMIT, ActionNames, OutcomeTable, RewardTable

TOLERANCE = 1e-6  # of a sum of chances, which may have been stored in single precision
MAX_UNUSED_STATES = 10_000
FORM = "(chance, next, reward, terminated)"


class TableSource(NamedTuple):
    """What a world with no map is made from."""

    mdp: MDP
    name: str
    learning: LearningSection


class _Outcome(NamedTuple):
    chance: float
    destination: int
    reward: float


# A number that the table skips keeps its place, as a state that nothing leads to.
UNUSED_STATE = [[_Outcome(1.0, END, 0.0)]]


def mdp_of_table(table: object, starts: object, max_steps: int | None, names: Sequence[str] | None) -> MDP:
    states = _read_states(table)
    rows = [states.get(state, UNUSED_STATE) for state in range(max(states) + 1)]
    members = _read_starts(starts, states)
    rewards, weighted = RewardTable(), OutcomeTable()
    outcomes_per_way, first_choice = np.ones(len(rows), np.int32), np.zeros(len(rows), np.int32)
    for state, row in enumerate(rows):
        if any(len(action) > 1 for action in row):
            outcomes_per_way[state] = WEIGHTED
            first_choice[state] = weighted.add([tuple(each.chance for each in action) for action in row])
    outcomes = [outcome for row in rows for action in row for outcome in action]
    reward = np.array([rewards.number(outcome.reward) for outcome in outcomes], np.int32)
    action_counts = [len(row) for row in rows]
    dynamics = Dynamics(
        first_entry=offsets(action_counts),
        first_outcome=offsets([sum(map(len, row)) for row in rows]),
        slip=np.zeros(len(rows)),
        outcomes_per_way=outcomes_per_way,
        slip_ways=np.zeros(0, np.int32),
        slip_choices=1,
        destination=np.array([outcome.destination for outcome in outcomes], np.int32),
        reward=reward,
        first_member=offsets([len(members)]),
        members=np.array(members, np.int32),
        max_steps=max_steps or NO_LIMIT,
        first_choice=first_choice,
        **weighted.arrays(),
        **rewards.arrays(),
    )
    return MDP(dynamics, rewards.means(), _action_names(names, action_counts))


def _read_states(table: object) -> dict[int, list[list[_Outcome]]]:
    """The outcomes of each action of each state that has any actions."""
    numbered = _numbered(table, "The table", "state")
    every = {state: _numbered(row, f"State {state}", "action") for state, row in numbered.items()}
    rows = {state: row for state, row in every.items() if row}
    if not rows:
        raise InputError(f"The table has no actions. Give P[state][action] = [{FORM}, ...].")
    if max(rows) + 1 - len(rows) > MAX_UNUSED_STATES:
        raise InputError(
            f"The table skips more than {MAX_UNUSED_STATES:,} numbers below state {max(rows)}. "
            "Number its states from 0."
        )
    if (entries := sum(map(len, rows.values()))) > MAX_ENTRIES:
        raise InputError(f"The table has {entries:,} state–action pairs, and the limit is {MAX_ENTRIES:,}.")
    return {state: _read_actions(state, row, rows) for state, row in rows.items()}


def _read_actions(state: int, row: dict[int, Any], states: Collection[int]) -> list[list[_Outcome]]:
    if len(row) > MAX_ACTIONS:
        raise InputError(f"State {state} has {len(row):,} actions, and the limit is {MAX_ACTIONS}.")
    actions = []
    for action in range(len(row)):
        if action not in row:
            raise InputError(f"State {state} has no action {action}. Number its actions from 0, with no gap.")
        try:
            actions.append(_read_outcomes(row[action], states))
        except InputError as error:
            raise InputError(f"State {state}, action {action}: {error}") from None
    return actions


def _read_outcomes(listed: Any, states: Collection[int]) -> list[_Outcome]:
    """The outcomes that can happen, with chances that add up to 1."""
    if not _is_list(listed):
        raise InputError(f"the outcomes are {_shown(listed)}. Give a list of {FORM}.")
    outcomes = [_read_outcome(each, states) for each in listed]
    total = math.fsum(outcome.chance for outcome in outcomes)
    if abs(total - 1) > TOLERANCE:
        raise InputError(f"the chances add up to {total:.9g}. Make them add up to 1.")
    return [_Outcome(chance / total, to, reward) for chance, to, reward in outcomes if chance > 0]


def _read_outcome(outcome: Any, states: Collection[int]) -> _Outcome:
    if not _is_list(outcome) or len(outcome) != 4:
        raise InputError(f"{_shown(outcome)} is not an outcome. Give a list of {FORM}.")
    chance, next_state, reward, terminated = map(plain, outcome)
    if not (isinstance(chance, Real) and 0 <= chance <= 1 + TOLERANCE):  # type: ignore[operator]
        raise InputError(f"a chance is {_shown(chance)}. Give a number from 0 to 1.")
    if not (isinstance(reward, Real) and abs(reward) <= MAX_MAGNITUDE):  # type: ignore[operator]
        raise InputError(f"a reward is {_shown(reward)}. Give a finite number, within ±{MAX_MAGNITUDE:g}.")
    if not (isinstance(terminated, Real) and terminated in (0, 1)):
        raise InputError(f"terminated is {_shown(terminated)}. Give True or False, last in {FORM}.")
    if terminated:
        return _Outcome(float(chance), END, float(reward))
    if not (isinstance(next_state, Real) and next_state in states):
        raise InputError(
            f"it leads to state {_shown(next_state)}, for which the table has no actions. "
            "Add that state, or mark the outcome as terminated."
        )
    return _Outcome(float(chance), int(float(next_state)), float(reward))


def _read_starts(starts: Any, states: Collection[int]) -> list[int]:
    """Whole numbers are states. Floats are the chance of starting in each state."""
    starts = plain(starts)
    given = [starts] if isinstance(starts, Integral) else starts
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"starts is {_shown(starts)}. Give a state's number, or a list of them.")
    numbers = list(map(plain, given))
    if any(isinstance(each, float) for each in numbers):
        numbers = _equally_likely(numbers)
    if not numbers:
        raise InputError("starts is empty. Give at least one state.")
    for each in numbers:
        if type(each) is not int or each not in states:
            raise InputError(f"starts has {_shown(each)}, which is not a state with actions in the table.")
    state, count = Counter(numbers).most_common(1)[0]
    if count > 1:
        raise InputError(f"starts lists state {state} more than once. List each once, or chances as floats.")
    return sorted(numbers)


def _equally_likely(chances: list[Any]) -> list[int]:
    """The states that have a chance, which must be the same for all."""
    are_chances = all(isinstance(each, int | float) and 0 <= each <= 1 for each in chances)
    if not are_chances or abs(math.fsum(chances) - 1) > TOLERANCE:
        raise InputError(
            "starts has floats, but they are not chances that add up to 1. Give states as whole numbers."
        )
    states = [state for state, chance in enumerate(chances) if chance > 0]
    if any(abs(chances[state] * len(states) - 1) > TOLERANCE for state in states):
        raise InputError(
            "starts has uneven chances, and episodes can only start evenly. "
            "List the states, or add a first state whose action leads to them with those chances."
        )
    return states


def _action_names(names: Sequence[str] | None, counts: list[int]) -> ActionNames:
    most = max(counts)
    names = [str(action) for action in range(most)] if names is None else names
    if not _is_list(names) or not all(isinstance(name, str) and not CONTROL.search(name) for name in names):
        raise InputError(f"action_names is {_shown(names)}. Give a list of names, in printable text.")
    if len(names) != most or len({name for name in names if name.strip()}) != most:
        raise InputError(f"action_names must have {most} different names, one for each action number.")
    return ActionNames([list(map(str, names[:count])) for count in range(most + 1)], np.array(counts))


def _numbered(items: Any, owner: str, kind: str) -> dict[int, Any]:
    """A dict's values by their keys, or a list's by their positions."""
    if _is_list(items):
        return dict(enumerate(items))
    if not isinstance(items, Mapping):
        raise InputError(f"{owner} is {_shown(items)}. Give a dict or a list, with an item for each {kind}.")
    for key in items:
        if not isinstance(key, Integral) or key < 0:
            raise InputError(f"{owner} has the {kind} {_shown(key)}. Use whole numbers from 0.")
    return {int(key): value for key, value in items.items()}


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def plain(value: Any) -> Any:
    """A NumPy number as Python's own."""
    return value.item() if isinstance(value, np.generic | np.ndarray) and value.ndim == 0 else value


def _shown(value: object) -> str:
    return reprlib.repr(plain(value))
