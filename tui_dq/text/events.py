"""An intervention in words."""

from tui_dq.formatting import number, place
from tui_dq.runs.events import CHANGEABLE, Drive, Event, ForceCoin, SetValue


def describe(event: Event) -> str:
    if isinstance(event, Drive):
        return f"drive: the next action is {event.action}"
    if isinstance(event, ForceCoin):
        return f"the next coin says {event.table}"
    if isinstance(event, SetValue):
        return f"{event.learner}: {event.table}{place(event.cell)} {event.action} = {number(event.value)}"
    return f"{event.learner or 'all'}: {CHANGEABLE[event.setting]} becomes {event.value}"
