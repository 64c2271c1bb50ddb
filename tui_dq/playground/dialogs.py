"""The playground's dialogs. Each is built from data, changes nothing, and is dismissed with an answer.

A menu's answer may be a `FollowUp`, which gives the next dialog or else the final answer.
"""

import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from rich.syntax import Syntax
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from tui_dq.explaining.entry import Entry
from tui_dq.learning.learner import COINS, Learner, parse_number
from tui_dq.learning.rules import RULES
from tui_dq.runs.batch import check_size
from tui_dq.runs.events import CHANGEABLE, Change, Event, ForceCoin, SetValue, describe
from tui_dq.runs.narration import journey
from tui_dq.runs.record import Record
from tui_dq.runs.run import Run
from tui_dq.runs.search import Destination, Goal, goal_in_words, goals
from tui_dq.runs.settings import Settings
from tui_dq.support.words import counted, number, place, printable
from tui_dq.widgets.dialogs import Dialog, Menu
from tui_dq.widgets.forms import Field, Prompt
from tui_dq.widgets.panel import styles_of
from tui_dq.world.world import Cell


class RuleSourceDialog(Dialog[None]):
    DEFAULT_CSS = """
    RuleSourceDialog > Vertical { width: 118; }
    RuleSourceDialog VerticalScroll { height: auto; max-height: 90vh; }
    RuleSourceDialog Static { margin-top: 1; }
    """
    heading = "The running rules"
    keys = "↑↓ scroll · esc closes"

    def __init__(self, learners: Sequence[Learner]) -> None:
        super().__init__()
        self._learners = learners

    def body(self) -> ComposeResult:
        styles = styles_of(self.app).for_learners(self._learners)
        theme = "github-dark" if self.app.current_theme.dark else "friendly"
        with VerticalScroll():
            for rule in dict.fromkeys(learner.rule for learner in self._learners):
                title = Text()
                for index, learner in enumerate(self._learners):
                    if learner.rule is rule:
                        title.append(f" {index + 1} ", styles.badge(index)).append(
                            f" {learner.label}  ", styles.learner(index)
                        )
                lines = (rule.source or inspect.getsource(rule.look_up)).expandtabs(4).rstrip().splitlines()
                code = "\n".join(map(printable, lines))
                yield Static(title)
                yield Static(
                    Syntax(
                        code,
                        "python",
                        theme=theme,
                        word_wrap=True,
                        line_numbers=bool(rule.source),
                        background_color=styles.scheme.paper,
                    )
                )


EVERYONE = "all"
OWN_FILE = "a file"
MENU_WIDTH = 71  # of the text of a menu with a scrollbar, in the smallest terminal
RATE_HINT = "A number from 0 to 1, 1/n or 1/n^p. Leave it empty to share the run's."
HINTS = {"alpha": RATE_HINT, "epsilon": RATE_HINT, "initial": "What every entry holds at step 0."}


FollowUp = partial


class StartDriving(NamedTuple):
    pass


class GoToStep(NamedTuple):
    step: int


class RemoveEvent(NamedTuple):
    position: int


Intervention = Event | StartDriving | GoToStep | RemoveEvent


def _menu(heading: str, answers: Mapping[str, object], question: str = "") -> Menu[object]:
    return Menu(heading, [[words] for words in answers], list(answers.values()), question)


def step_prompt(learner: Learner) -> Prompt[Destination]:
    hint = f"A step, such as 2500 or 50M. Or an episode of {learner.label}, such as e12."
    return Prompt(
        "Go to", [Field("where", "Step", hint=hint)], lambda texts: Destination.parse(texts["where"])
    )


def log_menu(records: Sequence[Record]) -> Menu[int]:
    """The answer is a step."""
    rows = [
        [
            f"{each.step:,}",
            each.learner.label,
            f"{place(each.state)} {journey(each)}",
            f"{each.updated} {number(each.update.old)} → {number(each.update.new)}",
        ]
        for each in records
    ]
    return Menu("Go to an update", rows, [record.step for record in records])


def until_menu(run: Run, cell: Cell) -> Menu[tuple[Goal, bool]]:
    """The answer is a goal, and whether to search backwards."""
    choices = [(goal, backwards) for backwards in (False, True) for goal in goals(run, cell)]
    rows = [
        ["◂ back" if backwards else "▸ on", f"until {goal_in_words(goal)}"] for goal, backwards in choices
    ]
    return Menu("Run until", rows, choices)


def action_menu(names: Sequence[str]) -> Menu[str]:
    return Menu("Take an action", [[name] for name in names], names)


def intervention_menu(run: Run, cell: Cell, inspected_entry: Callable[[], Entry]) -> Menu[object]:
    """The final answer is an `Intervention`. `inspected_entry` may refuse a cell with no entries."""
    answers: dict[str, object] = {
        "Drive the learners by hand": StartDriving(),
        f"Type a value into an entry of {place(cell)}": FollowUp(
            lambda: _value_prompt(run, cell, inspected_entry())
        ),
        "Change α, ε or the coin rule from here on": FollowUp(_change_prompt, run),
    }
    most = max(run.learners, key=lambda learner: learner.tables)
    for table in most.table_names if most.tables > 1 else ():
        answers[f"Force the next coin to say {table}"] = ForceCoin(run.step, table)
    if run.events:
        words = f"Go to or remove one of {counted(len(run.events), 'event')}"
        answers[words] = FollowUp(_events_menu, run.events)
    return _menu(f"Intervene at step {run.step:,}", answers)


def lost_future_in_words(run: Run) -> str:
    """What an intervention at the present step would replace."""
    later = sum(each.step > run.step for each in run.events)
    lost = f", and its {counted(later, 'later event')} will be removed" if later else ""
    return f"This run has been to step {run.furthest:,}. All after step {run.step:,} will be replaced{lost}."


def _value_prompt(run: Run, cell: Cell, entry: Entry) -> Prompt[Event]:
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

    return Prompt(f"Type a value at {place(cell)}", fields, answer)


def _change_prompt(run: Run) -> Prompt[Event]:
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

    return Prompt("Change a setting from here on", fields, answer)


def _events_menu(events: Sequence[Event]) -> Menu[object]:
    rows = [[f"step {event.step:,}", describe(event)] for event in events]
    return Menu("Events", rows, [FollowUp(_event_menu, index, event) for index, event in enumerate(events)])


def _event_menu(index: int, event: Event) -> Menu[object]:
    answers = {"Go to it": GoToStep(event.step), "Remove it, and replay without it": RemoveEvent(index)}
    return _menu(f"Step {event.step:,}", answers, describe(event))


def learners_menu(run: Run) -> Menu[object]:
    """The final answer is the `Settings` with the new learners."""
    answers = {"Add a learner": FollowUp(_rule_menu, run)}
    for index, learner in enumerate(run.learners):
        answers[f"{index + 1}  {learner.label}"] = FollowUp(_learner_menu, run, index)
    return _menu("Learners", answers, "Any change starts the run again.")


def _labels(run: Run) -> list[str]:
    return [learner.label for learner in run.learners]


def _with_learners(run: Run, labels: list[str]) -> Settings:
    settings = replace(run.settings, learners=",".join(labels))
    check_size(run.world, settings.learners_on(run.world))
    return settings


def _rule_menu(run: Run) -> Menu[object]:
    summaries = {name: rule.summary for name, rule in RULES.items()}
    summaries[OWN_FILE] = "Your own rule, written in Python."
    indent = " " * (max(map(len, summaries)) + 2)
    rows = [
        [textwrap.fill(summary, MENU_WIDTH, initial_indent=name.ljust(len(indent)), subsequent_indent=indent)]
        for name, summary in summaries.items()
    ]
    return Menu("Add a learner", rows, [FollowUp(_add_rule, run, name) for name in summaries])


def _add_rule(run: Run, name: str) -> Settings | Prompt[Settings]:
    labels = _labels(run)
    if name == OWN_FILE:
        hint = "A Python file, which will be run. To begin one: tui-dq rule-template -o mine.py"
        return Prompt(
            "Add your own rule",
            [Field("file", "File", hint=hint, placeholder="mine.py")],
            lambda texts: _with_learners(run, [*labels, texts["file"]]),
        )
    if name in labels:  # A second learner with the same rule needs an option to set it apart.
        return _options_prompt(run, len(labels), run.learners[labels.index(name)])
    return _with_learners(run, [*labels, name])


def _learner_menu(run: Run, index: int) -> Menu[object]:
    learner = run.learners[index]
    others = [label for label in _labels(run) if label != learner.label]
    answers: dict[str, object] = {"Change its options": FollowUp(_options_prompt, run, index, learner)}
    if others:
        answers["Remove it"] = FollowUp(_with_learners, run, others)
    if index:
        words = "Put it first, for the others to be compared with"
        answers[words] = FollowUp(_with_learners, run, [learner.label, *others])
    return _menu(learner.label, answers)


def _options_prompt(run: Run, index: int, learner: Learner) -> Prompt[Settings]:
    name, given = learner.name, learner.own_options
    usual = {"tables": learner.rule.tables, **learner.rule.options}

    def field(option: str) -> Field:
        if option == "coin":
            return Field(option, option, learner.coin if option in given else "fair", choices=tuple(COINS))
        placeholder = str(usual.get(option, "the run's"))
        return Field(option, option, given.get(option, ""), HINTS.get(option, ""), placeholder)

    def answer(texts: dict[str, str]) -> Settings:
        labels = _labels(run)
        chosen = [
            f"{option}={text}"
            for option, text in texts.items()
            if text and (option, text) != ("coin", "fair")
        ]
        labels[index : index + 1] = [":".join([name, *chosen])]
        return _with_learners(run, labels)

    fields = [field(option) for option in learner.option_names]
    return Prompt(f"Options of {name}", fields, answer)
