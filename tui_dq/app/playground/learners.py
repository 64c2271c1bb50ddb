"""The dialogs for adding, removing and configuring learners."""

import textwrap
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from tui_dq.app.dialogs.form import Field, Prompt
from tui_dq.app.dialogs.menu import Menu, ask, choose
from tui_dq.app.playground.hosting import HostScreen
from tui_dq.app.playground.switching import apply_settings
from tui_dq.learning.learner import COINS, Learner
from tui_dq.learning.rules import RULES
from tui_dq.runs.batch import check_size
from tui_dq.runs.settings import Settings

OWN_FILE = "a file"
MENU_WIDTH = 71  # of the text of a menu with a scrollbar, in the smallest terminal
RATE_HINT = "A number from 0 to 1, 1/n or 1/n^p. Leave it empty to share the run's."
HINTS = {"alpha": RATE_HINT, "epsilon": RATE_HINT, "initial": "What every entry holds at step 0."}


def ask_learners(screen: HostScreen) -> None:
    choices: dict[str, Callable[[], object]] = {"Add a learner": partial(_ask_rule, screen)}
    for index, learner in enumerate(screen.controller.run.learners):
        choices[f"{index + 1}  {learner.label}"] = partial(_ask_about_learner, screen, index, learner)
    choose(screen, "Learners", choices, "Any change starts the run again.")


def _labels(screen: HostScreen) -> list[str]:
    return [learner.label for learner in screen.controller.run.learners]


def _checked(screen: HostScreen, labels: list[str]) -> Settings:
    world, settings = (
        screen.controller.run.world,
        replace(screen.controller.run.settings, learners=",".join(labels)),
    )
    check_size(world, settings.learners_on(world))
    return settings


def _ask_rule(screen: HostScreen) -> None:
    def add(name: str) -> None:
        labels = _labels(screen)
        if name == OWN_FILE:
            hint = "A Python file, which will be run. To begin one: tui-dq rule-template -o mine.py"
            prompt = Prompt(
                "Add your own rule",
                [Field("file", "File", hint=hint, placeholder="mine.py")],
                lambda texts: _checked(screen, [*labels, texts["file"]]),
            )
            ask(screen, prompt, partial(apply_settings, screen))
        elif name in labels:  # A twin needs an option to set it apart.
            _ask_options(screen, len(labels), screen.controller.run.learners[labels.index(name)])
        else:
            apply_settings(screen, _checked(screen, [*labels, name]))

    summaries = {name: rule.summary for name, rule in RULES.items()}
    summaries[OWN_FILE] = "Your own rule, written in Python."
    indent = " " * (max(map(len, summaries)) + 2)
    rows = [
        [textwrap.fill(summary, MENU_WIDTH, initial_indent=name.ljust(len(indent)), subsequent_indent=indent)]
        for name, summary in summaries.items()
    ]
    ask(screen, Menu("Add a learner", rows, list(summaries)), add)


def _ask_about_learner(screen: HostScreen, index: int, learner: Learner) -> None:
    def keep(labels: list[str]) -> None:
        apply_settings(screen, _checked(screen, labels))

    others = [label for label in _labels(screen) if label != learner.label]
    choices: dict[str, Callable[[], object]] = {
        "Change its options": partial(_ask_options, screen, index, learner)
    }
    if others:
        choices["Remove it"] = partial(keep, others)
    if index:
        choices["Put it first, for the others to be compared with"] = partial(keep, [learner.label, *others])
    choose(screen, learner.label, choices)


def _ask_options(screen: HostScreen, index: int, learner: Learner) -> None:
    name, given = learner.name, learner.own_options
    usual = {"tables": learner.rule.tables, **learner.rule.options}

    def field(option: str) -> Field:
        if option == "coin":
            return Field(option, option, learner.coin if option in given else "fair", choices=tuple(COINS))
        placeholder = str(usual.get(option, "the run's"))
        return Field(option, option, given.get(option, ""), HINTS.get(option, ""), placeholder)

    def answer(texts: dict[str, str]) -> Settings:
        labels = _labels(screen)
        chosen = [
            f"{option}={text}"
            for option, text in texts.items()
            if text and (option, text) != ("coin", "fair")
        ]
        labels[index : index + 1] = [":".join([name, *chosen])]
        return _checked(screen, labels)

    fields = [field(option) for option in learner.option_names]
    ask(screen, Prompt(f"Options of {name}", fields, answer), partial(apply_settings, screen))


def show_source(screen: HostScreen) -> None:
    from tui_dq.app.dialogs.rule_source import RuleSourceDialog

    screen.app.push_screen(RuleSourceDialog(screen.controller.run.learners))
