"""The questions and answers of breaking things on purpose."""

from collections.abc import Callable
from functools import partial

from tui_dq.app.dialogs.form import Field, Prompt
from tui_dq.app.dialogs.menu import Menu, ask, choose, confirm
from tui_dq.app.playground.stage import Stage
from tui_dq.drawing.inspector import inspected_cell
from tui_dq.errors import InputError
from tui_dq.formatting import counted, number, place
from tui_dq.learning.learner import COINS, parse_number
from tui_dq.runs.events import CHANGEABLE, Change, Drive, Event, ForceCoin, SetValue
from tui_dq.text.events import describe
from tui_dq.world.world import NO_STATE

EVERYONE = "all"


def ask_what(stage: Stage) -> None:
    stage.pause()
    run = stage.run
    choices: dict[str, Callable[[], None]] = {
        "Drive the learners by hand": partial(toggle_driving, stage),
        f"Type a value into an entry of {place(inspected_cell(stage.board.scene()))}": partial(
            _ask_value, stage
        ),
        "Change α, ε or the coin rule from here on": partial(_ask_change, stage),
    }
    most = max(run.learners, key=lambda learner: learner.tables)
    for table in most.table_names if most.tables > 1 else ():
        choices[f"Force the next coin to say {table}"] = partial(intervene, stage, ForceCoin(run.step, table))
    if run.events:
        choices[f"Go to or remove one of {counted(len(run.events), 'event')}"] = partial(_ask_event, stage)
    choose(stage.screen, f"Intervene at step {run.step:,}", choices)


def intervene(stage: Stage, event: Event) -> None:
    """Add an event, first asking if that replaces a future. Driving also takes the step."""

    def add() -> None:
        try:
            stage.run.intervene(event)
        except InputError as error:
            stage.screen.notify(str(error), severity="warning", markup=False)
            return
        if isinstance(event, Drive):
            stage.session.begin_step()
        else:
            stage.screen.notify(f"At step {event.step:,}, {describe(event)}.", markup=False, timeout=3)
        stage.draw()

    run = stage.run
    if run.furthest == run.step:
        add()
        return
    later = sum(each.step > run.step for each in run.events)
    lost = f", and its {counted(later, 'later event')} will be removed" if later else ""
    question = (
        f"This run has been to step {run.furthest:,}. All after step {run.step:,} will be replaced{lost}."
    )
    confirm(stage.screen, question, "Replace the future", add)


def toggle_driving(stage: Stage) -> None:
    stage.pause()
    stage.is_driving = not stage.is_driving


def drive(stage: Stage, action: str | None) -> None:
    """Take this action, or ask for one if no acting learner's cell has it."""
    stage.pause()
    run = stage.run
    acting = range(1 if run.is_shared else len(run.learners))
    names = list(
        dict.fromkeys(name for each in acting for name in run.world.action_names(run.position(each)))
    )
    if action is not None and action in names:
        intervene(stage, Drive(run.step, action))
    else:
        ask(stage.screen, Menu("Take an action", [[name] for name in names], names), partial(drive, stage))


def _ask_value(stage: Stage) -> None:
    run, cell = stage.run, inspected_cell(stage.board.scene())
    if run.world.state_grid[cell] == NO_STATE:
        stage.screen.notify("That cell has no entries. Move the cursor to another.")
        return
    entry = stage.board.inspected_entry()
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

    ask(stage.screen, Prompt(f"Type a value at {place(cell)}", fields, answer), partial(intervene, stage))


def _ask_change(stage: Stage) -> None:
    run = stage.run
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

    ask(stage.screen, Prompt("Change a setting from here on", fields, answer), partial(intervene, stage))


def _ask_event(stage: Stage) -> None:
    events = stage.run.events

    def remove(index: int) -> None:
        step = stage.run.step
        stage.run.remove_event(index)
        stage.replay_to(step)

    def ask_fate(index: int) -> None:
        fates = {
            "Go to it": partial(stage.jump_to, events[index].step),
            "Remove it, and replay without it": partial(remove, index),
        }
        choose(stage.screen, f"Step {events[index].step:,}", fates, describe(events[index]))

    rows = [[f"step {event.step:,}", describe(event)] for event in events]
    ask(stage.screen, Menu("Events", rows, range(len(events))), ask_fate)
