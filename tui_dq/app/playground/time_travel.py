"""The questions and answers of moving through time."""

from functools import partial

from tui_dq.app.dialogs.form import Field, Prompt
from tui_dq.app.dialogs.menu import Menu, ask
from tui_dq.app.playground.stage import Stage
from tui_dq.drawing.inspector import inspected_cell
from tui_dq.drawing.log import logged
from tui_dq.errors import InputError
from tui_dq.formatting import number, place
from tui_dq.runs.run import Run
from tui_dq.runs.search import Destination, Goal, NoMatchError, Slices, goals, run_until
from tui_dq.text.narration import journey
from tui_dq.text.searches import goal_in_words, why_no_match
from tui_dq.world.world import NO_STATE


def ask_where(stage: Stage) -> None:
    learner = stage.run.learners[stage.board.scene().shown[0]].label
    hint = f"A step, such as 2500 or 50M. Or an episode of {learner}, such as e12."
    ask(
        stage.screen,
        Prompt("Go to", [Field("where", "Step", hint=hint)], lambda texts: Destination.parse(texts["where"])),
        stage.jump_to,
    )


def pick_from_log(stage: Stage) -> None:
    stage.pause()
    records = [record for _, record in logged(stage.board.scene(), 1000)]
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
        ask(stage.screen, Menu("Go to an update", rows, [record.step for record in records]), stage.jump_to)
    else:
        stage.screen.notify("There are no updates yet.")


def ask_until(stage: Stage) -> None:
    stage.pause()
    choices = [
        (goal, backwards)
        for backwards in (False, True)
        for goal in goals(stage.run, inspected_cell(stage.board.scene()))
    ]
    rows = [
        ["◂ back" if backwards else "▸ on", f"until {goal_in_words(goal)}"] for goal, backwards in choices
    ]
    ask(stage.screen, Menu("Run until", rows, choices), lambda choice: search(stage, *choice))


def search(stage: Stage, goal: Goal, backwards: bool) -> None:
    stage.pause()
    stage.last_goal = goal
    stage.trail.append((stage.run.step, None))
    stage.start("searching", _searching(stage.run, goal, backwards))


def _searching(run: Run, goal: Goal, backwards: bool) -> Slices[None]:
    try:
        yield from run_until(run, goal, backwards)
    except NoMatchError as error:
        raise InputError(why_no_match(goal, error)) from None


def search_again(stage: Stage, backwards: bool) -> None:
    if stage.last_goal is None:
        ask_until(stage)
    else:
        search(stage, stage.last_goal, backwards)


def come_back(stage: Stage) -> None:
    while stage.trail[-1:] == [(stage.destination, None)]:  # A search that found nothing went nowhere.
        stage.trail.pop()
    if stage.trail:
        stage.go_to(*stage.trail.pop())
    else:
        stage.screen.notify("There is no jump to come back from.")


def explain(stage: Stage, shows_account: bool) -> None:
    """Open the account or the history of the inspected entry."""
    from tui_dq.app.explain.page import Question, Update
    from tui_dq.app.explain.screen import ExplainScreen

    stage.pause()
    scene = stage.board.scene()
    state = int(scene.run.world.state_grid[inspected_cell(scene)])
    if state == NO_STATE:
        stage.screen.notify("That cell has no entries. Move the cursor to another.")
        return

    def show(question: Question) -> None:
        ask(stage.screen, ExplainScreen(stage.run, stage.truth, question), follow)

    def follow(answer: tuple[Question, Update]) -> None:
        question, update = answer
        stage.board.put_cursor(stage.run.world.cell(update.entry.state))
        stage.board.turn_to(update.entry)
        stage.jump_to(update.step, partial(show, question))

    show(Question(stage.board.inspected_entry(), shows_account))
