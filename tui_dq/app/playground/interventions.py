"""The dialogs for intervening in a run: driving, typing a value, changing a setting or forcing the coin."""

from collections.abc import Callable
from functools import partial

from tui_dq.app.dialogs.form import Field, Prompt
from tui_dq.app.dialogs.menu import Menu, ask, choose, confirm
from tui_dq.app.playground.hosting import HostScreen
from tui_dq.drawing.inspector import inspected_cell
from tui_dq.formatting import counted, number, place
from tui_dq.learning.learner import COINS, parse_number
from tui_dq.runs.events import CHANGEABLE, Change, Drive, Event, ForceCoin, SetValue
from tui_dq.text.events import describe

EVERYONE = "all"


def ask_intervention(screen: HostScreen) -> None:
    screen.controller.pause()
    run = screen.controller.run
    choices: dict[str, Callable[[], None]] = {
        "Drive the learners by hand": screen.controller.toggle_driving,
        f"Type a value into an entry of {place(inspected_cell(screen.view.scene()))}": partial(
            _ask_value, screen
        ),
        "Change α, ε or the coin rule from here on": partial(_ask_change, screen),
    }
    most = max(run.learners, key=lambda learner: learner.tables)
    for table in most.table_names if most.tables > 1 else ():
        choices[f"Force the next coin to say {table}"] = partial(
            intervene, screen, ForceCoin(run.step, table)
        )
    if run.events:
        choices[f"Go to or remove one of {counted(len(run.events), 'event')}"] = partial(_ask_event, screen)
    choose(screen, f"Intervene at step {run.step:,}", choices)


def intervene(screen: HostScreen, event: Event) -> None:
    """Add an event, first asking if that replaces a future. Driving also takes the step."""

    run, add = screen.controller.run, partial(screen.controller.intervene, event)
    if run.furthest == run.step:
        add()
        return
    later = sum(each.step > run.step for each in run.events)
    lost = f", and its {counted(later, 'later event')} will be removed" if later else ""
    question = (
        f"This run has been to step {run.furthest:,}. All after step {run.step:,} will be replaced{lost}."
    )
    confirm(screen, question, "Replace the future", add)


def drive(screen: HostScreen, action: str | None) -> None:
    """Take this action, or ask for one if no acting learner's cell has it."""
    screen.controller.pause()
    run = screen.controller.run
    acting = range(1 if run.is_shared else len(run.learners))
    names = list(
        dict.fromkeys(name for each in acting for name in run.world.action_names(run.position(each)))
    )
    if action is not None and action in names:
        intervene(screen, Drive(run.step, action))
    else:
        ask(screen, Menu("Take an action", [[name] for name in names], names), partial(drive, screen))


def _ask_value(screen: HostScreen) -> None:
    run, cell = screen.controller.run, inspected_cell(screen.view.scene())
    entry = screen.view.inspected_entry()
    tables = {
        f"{index + 1}:{name}": (learner.label, name)
        for index, learner in enumerate(run.learners)
        for name in learner.table_names
    }
    current = f"{entry.learner + 1}:{run.learners[entry.learner].table_names[entry.table]}"
    names = tuple(run.world.action_names(entry.state))
    fields = [
        Field("value", "New value", hint=f"{entry.name(run)} is now {number(entry.value(run))}."),
        Field("table", "Table", current, "The learner's number, and its table.", choices=tuple(tables)),
        Field("action", "Action", names[entry.action], choices=names),
    ]

    def answer(texts: dict[str, str]) -> Event:
        return SetValue(
            run.step,
            *tables[texts["table"]],
            cell,
            texts["action"],
            parse_number("The value", texts["value"]),
        )

    ask(screen, Prompt(f"Type a value at {place(cell)}", fields, answer), partial(intervene, screen))


def _ask_change(screen: HostScreen) -> None:
    run = screen.controller.run
    fields = [
        Field("setting", "Setting", "alpha", choices=tuple(CHANGEABLE)),
        Field(
            "value",
            "New value",
            hint=f"For α and ε: a number, 1/n or 1/n^p. For the coin: {', '.join(COINS)}.",
        ),
        Field("learner", "For", EVERYONE, choices=(EVERYONE, *(learner.label for learner in run.learners))),
    ]

    def answer(texts: dict[str, str]) -> Event:
        event = Change(
            run.step,
            texts["setting"],
            texts["value"],
            None if texts["learner"] == EVERYONE else texts["learner"],
        )
        run.check_events([event])
        return event

    ask(screen, Prompt("Change a setting from here on", fields, answer), partial(intervene, screen))


def _ask_event(screen: HostScreen) -> None:
    events = screen.controller.run.events

    def ask_about_event(index: int) -> None:
        choices = {
            "Go to it": partial(screen.controller.jump_to, events[index].step),
            "Remove it, and replay without it": partial(screen.controller.remove_event, index),
        }
        choose(screen, f"Step {events[index].step:,}", choices, describe(events[index]))

    rows = [[f"step {event.step:,}", describe(event)] for event in events]
    ask(screen, Menu("Events", rows, range(len(events))), ask_about_event)
