"""Builds the MDP of a grid level: from where each outcome lands, what it pays and where it leads."""

import numpy as np
from numpy.typing import NDArray

from tui_dq.mdp.dynamics import END, FIRST_GROUP, START_GROUP, WEIGHTED, Dynamics
from tui_dq.mdp.mdp import MDP, NO_LIMIT, ActionNames
from tui_dq.mdp.outcomes import OutcomeTable
from tui_dq.mdp.ragged import offsets
from tui_dq.mdp.rewards import RewardTable
from tui_dq.world.layout import NO_STATE, Layout


def mdp_of_grid(layout: Layout) -> MDP:
    rules, tiles = layout.level.world, layout.tiles
    destinations, rewards, weighted = _Destinations(layout), RewardTable(), OutcomeTable()
    destination, reward = _outcomes_of_moves(layout, destinations, rewards)
    _set_own_actions(layout, destinations, rewards, destination, reward)

    names = [[name for action in tile.actions for name in action.names] or [*rules.moves] for tile in tiles]
    slip = layout.by_state([rules.slip if tile.slip is None else tile.slip for tile in tiles])
    outcomes_per_way = [WEIGHTED if tile.has_weights else len(tile.gusts) for tile in tiles]
    first_choice = [weighted.add(tile.chances_by_action) if tile.has_weights else 0 for tile in tiles]
    dynamics = Dynamics(
        first_entry=offsets(layout.by_state([len(each) for each in names])),
        first_outcome=layout.first_outcome,
        slip=np.where(layout.has_moves, slip, 0.0),
        outcomes_per_way=layout.by_state(outcomes_per_way).astype(np.int32),
        slip_ways=np.array([layout.ways.index(way) for way in layout.slips], np.int32),
        slip_choices=len(layout.slips) // len(rules.moves),
        destination=destination,
        reward=reward,
        first_member=offsets([len(group) for group in destinations.groups]),
        members=np.concatenate(destinations.groups).astype(np.int32),
        max_steps=rules.max_steps or NO_LIMIT,
        first_choice=layout.by_state(first_choice).astype(np.int32),
        **weighted.arrays(),
        **rewards.arrays(),
    )
    return MDP(dynamics, rewards.means(), ActionNames(names, layout.tile_of_state))


class _Destinations:
    """Numbers what a `to` names. A character that is drawn several times becomes a group."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._numbers = {"end": END}
        self.groups = [np.flatnonzero(layout.by_state([tile.start for tile in layout.tiles]))]

    def number(self, to: str) -> int:
        if to not in self._numbers:
            states = self._layout.states_by_character[to]
            if len(states) == 1:
                self._numbers[to] = int(states[0])
            else:
                self._numbers[to] = FIRST_GROUP - (START_GROUP + len(self.groups))
                self.groups.append(states)
        return self._numbers[to]


def _outcomes_of_moves(
    layout: Layout, destinations: _Destinations, rewards: RewardTable
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """By outcome, the destination and the reward that the tile landed on gives it."""
    rules, tiles = layout.level.world, layout.tiles
    sent_to = layout.by_place([END if tile.to is None else destinations.number(tile.to) for tile in tiles])
    leads_to = np.where(layout.state_of_place == NO_STATE, sent_to, layout.state_of_place)
    pays = [rewards.number(rules.step_reward if tile.reward is None else tile.reward) for tile in tiles]
    reward = layout.by_place(pays).astype(np.int32)[layout.landings]
    if rules.bump_reward is not None:
        reward[layout.is_bump] = rewards.number(rules.bump_reward)
    return leads_to.astype(np.int32)[layout.landings], reward


def _set_own_actions(
    layout: Layout,
    destinations: _Destinations,
    rewards: RewardTable,
    destination: NDArray[np.int32],
    reward: NDArray[np.int32],
) -> None:
    """Overwrite `destination` and `reward` at the outcomes of tiles' own actions."""
    step_reward = layout.level.world.step_reward
    for character, tile in zip(layout.characters, layout.tiles, strict=True):
        done = 0
        for action in tile.actions:
            states, targets = layout.states_by_character[character][:, None], action.chances
            copies = layout.first_outcome[states] + done + len(targets) * np.arange(action.count)
            pays = rewards.number(step_reward if action.reward is None else action.reward)
            for index, to in enumerate(targets):
                destination[copies + index] = states if to == "stay" else destinations.number(to)
                reward[copies + index] = pays
            done += action.count * len(targets)
