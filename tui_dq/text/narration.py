"""An update in words, a phase at a time."""

from enum import IntEnum

from tui_dq.formatting import factor, number, place, signed
from tui_dq.mdp.dynamics import END
from tui_dq.runs.record import Record
from tui_dq.runs.selection import selection_of
from tui_dq.runs.trace_fields import slip_of, wind_of
from tui_dq.text.lookups import evaluating, selecting
from tui_dq.world.world import World


class Phase(IntEnum):
    ACT = 0
    COIN = 1
    SELECT = 2
    EVALUATE = 3
    WRITE = 4


def journey(record: Record) -> str:
    update = record.update
    return move_in_words(record.world, update.state, update.action, update.outcome, update.next)


def move_in_words(world: World, state: int, action: int, outcome: int, next_state: int) -> str:
    """The action, what came between it and the next cell, and that cell."""
    name, events = world.action_names(state)[action], []
    after = None if next_state == END else world.label(next_state)
    if slipped := slip_of(world, state, action, outcome):
        events.append("stuck" if slipped == "stay" else f"slid {slipped}")
    if wind := wind_of(world, state, outcome):
        events.append(f"wind {wind}")
    if world.has_map and world.has_moves[state]:
        landed = world.landing(outcome)
        if not events and landed == world.label(state) and name != "stay":
            events.append("blocked")
        if after not in (None, landed):
            events.append(f"via {place(landed)}")
    return f"{', '.join([name, *events])} → {'end' if after is None else place(after)}"


def sentence(record: Record, phase: Phase) -> str:
    """One phase in plain words, short enough for three narrow lines."""
    lookup, update, table = record.lookup, record.update, record.updated
    if phase == Phase.ACT:
        how = "by exploring" if record.explored else "greedily"
        reason = {
            "shared": "It learns from the first learner's",
            "as chosen": f"It takes the a′ that it chose {how},",
            "driven": "You make it take",
            "exploring": "It explores, and draws",
            "greedy": "It takes its best action,",
            "greedy tie": "Its best actions tie, so it draws",
        }[record.choice]
        slip = f" It slips, but {record.action} gets the credit." if record.slipped else ""
        return f"{reason} {record.action}, and is paid {signed(record.reward)}.{slip}"
    if phase == Phase.COIN:
        names = record.learner.table_names
        if len(names) == 1:
            return "There is one table, so no coin is needed: Q learns from every step."
        says = "is made to say" if record.is_coin_forced else "says"
        return f"The coin {says} {names[record.coin]}. Only {table} learns from this step."
    if phase == Phase.WRITE:
        return (
            f"{table} moves a share α = {factor(update.alpha)} of the way from {number(update.old)} "
            f"to the target, {number(update.target)}."
        )
    if lookup is None:
        if phase == Phase.SELECT:
            return "The episode has ended, so there is no next cell and nothing to select."
        return "Nothing follows an ending: the lookup is 0, and the target is the reward."
    return (selecting if phase == Phase.SELECT else evaluating)(selection_of(record))
