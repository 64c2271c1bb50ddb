"""A user's interventions in a run. Each is an event at a step, and a replay repeats it there."""

from msgspec import Struct

from tui_dq.learning.learner import Learner, parse_number
from tui_dq.runs.curves import MAX_STEP
from tui_dq.support.errors import InputError
from tui_dq.support.words import listed, number, place, quoted
from tui_dq.world.mdp import Label
from tui_dq.world.world import World

MAX_EVENTS = 20_000
CHANGEABLE = {"alpha": "α", "epsilon": "ε", "coin": "the coin rule"}


class _Event(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, tag_field="kind"):
    step: int  # how many steps had been taken


class Drive(_Event, frozen=True, tag="drive"):
    """In the next step, every acting learner whose cell has this action takes it."""

    action: str


class ForceCoin(_Event, frozen=True, tag="coin"):
    """In the next step, the coin names this table for every learner that has it."""

    table: str


class SetValue(_Event, frozen=True, tag="value"):
    learner: str
    table: str
    cell: Label  # in a world with no map, the state's number
    action: str
    value: float


class Change(_Event, frozen=True, tag="change"):
    """From now on a setting has this value: for one learner, or for all that have it."""

    setting: str
    value: str
    learner: str | None = None


Event = Drive | ForceCoin | SetValue | Change


def after_change(learner: Learner, change: Change) -> Learner:
    """The learner with the new setting, or as it was if the change is not for it."""
    if change.learner == learner.label or (
        change.learner is None and (change.setting != "coin" or learner.tables > 1)
    ):
        return learner.with_option(change.setting, change.value)
    return learner


def check_event(event: Event, world: World, learners: list[Learner], is_shared: bool) -> None:
    if not 0 <= event.step <= MAX_STEP:
        raise InputError(f"There is no step {event.step:,}.")
    by_label = {learner.label: learner for learner in learners}
    if isinstance(event, SetValue | Change) and event.learner not in (None, *by_label):
        raise InputError(
            f"There is no learner {quoted(event.learner or '')}, only {listed(by_label, 'and')}."
        )
    coin_tables = {name for learner in learners if learner.tables > 1 for name in learner.table_names}
    if isinstance(event, Drive) and event.action not in world.all_action_names:
        raise InputError(f"This level has no action {quoted(event.action)}.")
    if isinstance(event, ForceCoin) and event.table not in coin_tables:
        raise InputError(f"No learner has a coin that can say {quoted(event.table)}.")
    if isinstance(event, SetValue):
        parse_number("The value", event.value)
        if event.table not in list(by_label[event.learner].table_names):
            raise InputError(f"{event.learner} has no table {quoted(event.table)}.")
        state = world.state_of(event.cell)
        if state is None or event.action not in world.action_names(state):
            where = f"The cell {place(event.cell)}" if world.has_map else f"The state {event.cell}"
            raise InputError(f"{where} has no action {quoted(event.action)}.")
    if isinstance(event, Change):
        if event.setting not in CHANGEABLE:
            raise InputError(
                f"Only {listed(CHANGEABLE, 'and')} can change in mid-run, not {quoted(event.setting)}."
            )
        if event.setting == "coin" and not coin_tables:
            raise InputError("No learner has a coin.")
        unaffected = [each.label for each in learners[1:] if is_shared and not each.uses("epsilon")]
        if event.setting == "epsilon" and event.learner in unaffected:
            raise InputError(
                "With shared experience only the first learner acts, so this ε would do nothing."
            )
        for learner in learners:
            after_change(learner, event)


def describe(event: Event) -> str:
    if isinstance(event, Drive):
        return f"drive: the next action is {event.action}"
    if isinstance(event, ForceCoin):
        return f"the next coin says {event.table}"
    if isinstance(event, SetValue):
        return f"{event.learner}: {event.table}{place(event.cell)} {event.action} = {number(event.value)}"
    return f"{event.learner or 'all'}: {CHANGEABLE[event.setting]} becomes {event.value}"
