"""The dialogs for going to another step of a run, and for asking where a value came from."""

from collections.abc import Callable
from functools import partial

from tui_dq.app.dialogs.form import Field, Prompt
from tui_dq.app.dialogs.menu import Menu, ask
from tui_dq.app.messages import ExplainEntry
from tui_dq.app.playground.hosting import HostScreen
from tui_dq.drawing.inspector import inspected_cell
from tui_dq.drawing.log import logged
from tui_dq.formatting import number, place
from tui_dq.runs.entry import Entry
from tui_dq.runs.run import Run
from tui_dq.runs.search import Destination, goals
from tui_dq.text.narration import journey
from tui_dq.text.searches import goal_in_words


def ask_step(screen: HostScreen) -> None:
    index = screen.view.scene().shown[0]
    learner = screen.controller.run.learners[index].label
    hint = f"A step, such as 2500 or 50M. Or an episode of {learner}, such as e12."
    ask(
        screen,
        Prompt("Go to", [Field("where", "Step", hint=hint)], lambda texts: Destination.parse(texts["where"])),
        partial(screen.controller.jump_to, learner=index),
    )


def pick_from_log(screen: HostScreen) -> None:
    screen.controller.pause()
    records = [record for _, record in logged(screen.view.scene(), 1000)]
    rows = [
        [
            f"{each.step:,}",
            each.learner.label,
            f"{place(each.state)} {journey(each)}",
            f"{each.updated} {number(each.update.old)} → {number(each.update.new)}",
        ]
        for each in records
    ]
    if rows:
        ask(
            screen,
            Menu("Go to an update", rows, [record.step for record in records]),
            screen.controller.jump_to,
        )
    else:
        screen.notify("There are no updates yet.")


def ask_until(screen: HostScreen) -> None:
    screen.controller.pause()
    choices = [
        (goal, backwards)
        for backwards in (False, True)
        for goal in goals(screen.controller.run, inspected_cell(screen.view.scene()))
    ]
    rows = [
        ["◂ back" if backwards else "▸ on", f"until {goal_in_words(goal)}"] for goal, backwards in choices
    ]
    ask(screen, Menu("Run until", rows, choices), lambda choice: screen.controller.search(*choice))


def search_again(screen: HostScreen, backwards: bool) -> None:
    if screen.controller.last_goal is None:
        ask_until(screen)
    else:
        screen.controller.search(screen.controller.last_goal, backwards)


def explain(screen: HostScreen, shows_account: bool) -> None:
    """Open the account or the history of the inspected entry, or with none chosen of the one just written."""
    screen.controller.pause()
    controller, scene, entry = screen.controller, screen.view.scene(), screen.view.inspected_entry()

    def follow(entry: Entry, step: int, reopen: Callable[[Run], object]) -> None:
        screen.view.put_cursor(controller.run.world.cell(entry.state))
        screen.view.turn_to(entry)
        controller.jump_to(step, on_return=lambda: reopen(controller.run))

    if screen.view.cursor is None and screen.view.action is None and scene.run.records:
        record = scene.run.records[learner := scene.shown[0]]
        entry = Entry.named(scene.run, record.cell, record.action, learner, record.updated)
    screen.post_message(ExplainEntry(controller.run, controller.exact, entry, shows_account, follow))
