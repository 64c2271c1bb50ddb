"""An update in words, a phase at a time."""

from enum import IntEnum

from tui_dq.formatting import factor, number, place, signed
from tui_dq.runs.record import Record, ties
from tui_dq.runs.selection import Selection, selection_of
from tui_dq.text.lookups import evaluating, in_one_clause, selecting


class Phase(IntEnum):
    ACT = 0
    COIN = 1
    SELECT = 2
    EVALUATE = 3
    WRITE = 4


def choice(record: Record) -> str:
    """How the action was chosen."""
    if record.update.was_planned:
        return "as chosen"
    if (row := record.acting_row) is None:
        return "driven" if record.is_driven else "shared"
    if record.explored:
        return "exploring"
    return "greedy" if ties(row, record.update.action) == 1 else "greedy tie"


def detours(record: Record) -> list[str]:
    """What came between the intended action and the next cell."""
    events = []
    if slipped := record.slipped:
        events.append("stuck" if slipped == "stay" else f"slid {slipped}")
    if pushed := record.pushed:
        events.append(f"wind {pushed}")
    if record.world.has_map and record.world.has_moves[record.update.state]:
        landed = record.landed
        if not events and landed == record.state and record.action != "stay":
            events.append("blocked")
        if record.next not in (None, landed):
            events.append(f"via {place(landed)}")
    return events


def journey(record: Record) -> str:
    end = "end" if (after := record.next) is None else place(after)
    return f"{', '.join([record.action, *detours(record)])} → {end}"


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
        }[choice(record)]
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


def in_one_line(record: Record) -> str:
    """A whole update, as `trace` prints it."""
    update = record.update
    looked_up = in_one_clause(Selection(record)) if record.lookup else "the episode ends, so the lookup is 0"
    cut = "cut off by the step limit, which is no ending; " if record.truncated else ""
    return (
        f"{place(record.state)} {choice(record)}: {journey(record)}, r = {signed(record.reward)}; "
        f"{cut}{looked_up}; target {number(update.target, 3)}, α {factor(update.alpha)}; "
        f"{record.updated} {number(update.old, 3)} → {number(update.new, 3)}"
    )
