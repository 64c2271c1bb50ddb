"""An update in words, a phase at a time."""

from enum import IntEnum

from tui_dq.learning.rows import VALUES_HERE
from tui_dq.runs.record import Record
from tui_dq.runs.row_names import name_of
from tui_dq.runs.selection import Kind, Selection, selection_of
from tui_dq.runs.trace_fields import epsilon_greedy_choice, slip_of, wind_of
from tui_dq.support.words import factor, listed, number, place, signed
from tui_dq.world.dynamics import END
from tui_dq.world.world import World

A_MIX = "a mix of actions"


class Phase(IntEnum):
    ACT = 0
    COIN = 1
    SELECT = 2
    EVALUATE = 3
    WRITE = 4


def sentence(record: Record, phase: Phase) -> str:
    """One phase in plain words, short enough for three narrow lines."""
    lookup, update, table = record.lookup, record.update, record.updated
    if phase == Phase.ACT:
        how = "by exploring" if record.explored else "greedily"
        reason = {
            "shared": "It learns from the first learner's",
            "as chosen": f"It takes the a′ that it chose {how},",
            "driven": "You make it take",
            "exploring": "It explores at random, takes",
            "greedy": "It takes its best action,",
            "greedy tie": "It breaks a tie at random, takes",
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
        old, target = number(update.old), number(update.target)
        return f"{table} moves α = {factor(update.alpha)} of the way from {old} to {target}."
    if lookup is None:
        if phase == Phase.SELECT:
            return "The episode has ended, so there is no next cell and nothing to select."
        return "Nothing follows an ending: the lookup is 0, and the target is the reward."
    return (selecting if phase == Phase.SELECT else evaluating)(selection_of(record))


def weight(chance: float) -> str:
    """An action's weight in a mix, as text."""
    return number(chance, 3)


def how_chosen(selection: Selection) -> str:
    """How a′ was chosen: "exploring", "greedy" or "greedy tie"."""
    return epsilon_greedy_choice(bool(selection.record.selected_explored), selection.tied)


def selecting(selection: Selection) -> str:
    """The sentence for the phase in which the rule selects."""
    selector, name, tied = name_of(selection.selector), selection.name, selection.tied
    if selection.kind is Kind.MIX:
        return _weighting(selection)
    if selection.kind is Kind.NEXT_ACTION:
        return _choosing_next_action(selection)
    if selection.kind is Kind.OTHER:
        return f"The rule selects {name}, which is not the highest action in {selector}."
    if selection.selector.tables.kind == VALUES_HERE:
        return f"The rule selects {name} by the values at the cell that it has just left."
    if selection.inputs and (other := selection.passed_over) is not None and tied == 1:
        return _passing_over(selection, other)
    where = "" if selection.inputs else "At the next cell "
    if tied > 1:
        how = f"so it selects {name} at random" if selection.draws_ties else f"and the rule selects {name}"
        return f"{where}{tied} actions tie in {selector}, {how}."
    return f"{where}{selector} selects its highest action, {name}."


def _weighting(selection: Selection) -> str:
    actions, tied = len(selection.names), selection.tied
    most = weight(selection.weights[selection.action])
    if len(selection.weights) == 1:
        shares = f"{selection.name} gets all the weight"
    elif tied == actions:
        shares = f"all {actions} actions get the same weight, {most}"
    elif tied > 1:
        shares = f"{tied} actions get the most, {most} each"
    else:
        shares = f"{selection.name} gets the most, {most}"
    if (epsilon := selection.epsilon) is None:
        return f"At the next cell π weights the actions: {shares}."
    return f"π is ε-greedy on {name_of(selection.selector)}, with ε = {factor(epsilon)}: {shares}."


def _choosing_next_action(selection: Selection) -> str:
    how = {
        "exploring": "it explores, and at random picks",
        "greedy": "it chooses its best action,",
        "greedy tie": f"{selection.tied} actions tie, so at random it picks",
    }[how_chosen(selection)]
    if selection.record.truncated:
        return f"Next, {how} a′ = {selection.name}. It is cut off, so a′ is not taken."
    return f"At the next cell {how} a′ = {selection.name}."


def _passing_over(selection: Selection, other: int) -> str:
    """Why `other` was not selected, with the working for the action that the formula changes more."""
    selector, evaluator = selection.selector, selection.evaluator
    moved = max((other, selection.action), key=lambda action: abs(selector.at(action) - evaluator.at(action)))
    inputs = listed([f"{name_of(row)} = {number(row.at(moved))}" for row in selection.inputs], "and")
    return (
        f"{name_of(selector)} selects {selection.name}, not {selection.names[other]}. "
        f"For {selection.names[moved]} it is {number(selector.at(moved))}, from {inputs}."
    )


def evaluating(selection: Selection) -> str:
    """The sentence for the phase in which the rule evaluates what it selected."""
    evaluator, name, value = name_of(selection.evaluator), selection.name, number(selection.value)
    if not selection.is_evaluated:
        what = "weighted sum" if selection.kind is Kind.MIX else f"value of {name}"
        return f"The rule looks up {value}, which is not the {what} in {evaluator}."
    if selection.record.truncated:
        what = "the mix" if selection.kind is Kind.MIX else name
        return f"The step limit is no ending, so {evaluator} still evaluates {what}, at {value}."
    if selection.kind is Kind.MIX:
        return f"Each value in {evaluator} is multiplied by its weight, and the sum, {value}, is looked up."
    if selection.is_own_max:
        return f"{evaluator} evaluates its own choice: if {value} is high by luck, the luck is passed on."
    if selection.is_second_opinion:
        return f"{evaluator} gives a second opinion on {name}, and its {value} is looked up."
    return f"{evaluator} evaluates {name}, and its {value} is looked up."


def journey(record: Record) -> str:
    update = record.update
    return move_in_words(record.world, update.state, update.action, update.outcome, update.next)


def move_in_words(world: World, state: int, action: int, outcome: int, next_state: int) -> str:
    """Such as `up, wind 1 → (2,3)`: the action, any slip, wind or wall, and the next cell."""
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
