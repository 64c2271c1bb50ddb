"""The fields of `trace`, worked out a column at a time, which is several times faster than by line."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from msgspec import UNSET

from tui_dq.learning.learner import Learner
from tui_dq.world.dynamics import END
from tui_dq.world.level.schema import Direction
from tui_dq.world.world import World


class UpdateColumns(NamedTuple):
    """Some updates of one learner, in the engine's numbers. At an ending, what was looked up is ignored."""

    step: Sequence[int]
    episode: Sequence[int]
    state: Sequence[int]
    action: Sequence[int]
    explored: Sequence[bool]
    outcome: Sequence[int]
    reward: Sequence[float]
    next: Sequence[int]
    ended_episode: Sequence[bool]
    updated: Sequence[int]
    selector: Sequence[str]
    evaluator: Sequence[str]
    selected: Sequence[int | list[float]]  # an action, or a chance for each
    selected_explored: Sequence[bool | None]
    lookup: Sequence[float]
    target: Sequence[float]
    alpha: Sequence[float]
    old: Sequence[float]
    new: Sequence[float]


def choice_of(was_planned: bool, is_driven: bool, is_shared: bool, explored: bool, tied: int) -> str:
    """How an action was chosen, where `tied` actions were greedy."""
    if was_planned:
        return "as chosen"
    if is_shared:
        return "shared"
    if is_driven:
        return "driven"
    return epsilon_greedy_choice(explored, tied)


def epsilon_greedy_choice(explored: bool, tied: int) -> str:
    if explored:
        return "exploring"
    return "greedy" if tied == 1 else "greedy tie"


def fields_of(world: World, learner: Learner, updates: UpdateColumns) -> dict[str, Iterable[Any]]:
    """Each field's value in each update, or UNSET where its line does not have the field."""
    visited = {*updates.state, *updates.next} - {END}
    labels = {state: world.label(state) for state in visited}
    names = {state: world.action_names(state) for state in visited}
    moves = list(zip(updates.state, updates.action, updates.outcome, strict=True))
    slips = {move: slip_of(world, *move) for move in set(moves)}
    terminated = [state == END for state in updates.next]
    selections = list(zip(map(names.get, updates.next), updates.selected, strict=True))

    def unless_terminated(values: Sequence[Any], otherwise: Any = None) -> list[Any]:
        return [otherwise if ends else value for value, ends in zip(values, terminated, strict=True)]

    fields: dict[str, Iterable[Any]] = {
        "step": updates.step,
        "episode": updates.episode,
        "learner": repeat(learner.label, len(terminated)),
        "state": map(labels.get, updates.state),
        "action": [names[state][action] for state, action in zip(updates.state, updates.action, strict=True)],
        "explored": updates.explored,
        "slipped": map(slips.get, moves),
        "reward": updates.reward,
        "next": map(labels.get, updates.next),
        "terminated": terminated,
        "truncated": unless_terminated(updates.ended_episode, False),
        "updated": map(learner.table_names.__getitem__, updates.updated),
        "selector": unless_terminated(updates.selector),
        "selected": [
            actions[selected] if actions and not isinstance(selected, list) else None
            for actions, selected in selections
        ],
        "evaluator": unless_terminated(updates.evaluator),
        "lookup": unless_terminated(updates.lookup, 0.0),
        "target": updates.target,
        "alpha": updates.alpha,
        "old": updates.old,
        "new": updates.new,
        "weights": [
            actions and dict(zip(actions, selected, strict=False)) if isinstance(selected, list) else UNSET
            for actions, selected in selections
        ],
    }
    if learner.uses("next_action"):
        fields["selected_explored"] = unless_terminated(updates.selected_explored)
    return fields


def slip_of(world: World, state: int, action: int, outcome: int) -> Direction | None:
    """The direction that a move really went, if not the intended one."""
    if not world.has_map:
        return None
    way, _ = world.way_and_gust(state, outcome)
    return None if way == action else world.ways[way]


def wind_of(world: World, state: int, outcome: int) -> int:
    """The strength of the wind that followed a move."""
    if not world.has_map:
        return 0
    _, gust = world.way_and_gust(state, outcome)
    return world.tile(world.cell(state)).gusts[gust]
