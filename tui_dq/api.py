"""The functions of the public interface. docs/python.md shows them in use."""

from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex

from tui_dq import solver
from tui_dq.errors import InputError
from tui_dq.level.checks import check_name
from tui_dq.level.error import SourceError
from tui_dq.level.read import parse_level
from tui_dq.level.schema import Document
from tui_dq.level.validation import validate
from tui_dq.runs.account import Account
from tui_dq.runs.accounting import accounts_of
from tui_dq.runs.entry import Entry
from tui_dq.runs.loading import WorldOrLevel, load
from tui_dq.runs.run import Run
from tui_dq.runs.settings import Settings
from tui_dq.solver import Solution
from tui_dq.text import account as words
from tui_dq.world.table import TableSource, mdp_of_table, plain
from tui_dq.world.world import World

__all__ = ["from_transitions", "load", "loads", "solve", "why"]


def loads(text: str, name: str = "untitled.toml") -> World:
    """The world of a level's text. A name that does not end in .toml makes it a bare map."""
    return World(parse_level(text, name))


def from_transitions(
    P: Any,
    starts: SupportsIndex | Iterable[Any],
    *,
    gamma: float | None = None,
    max_steps: int | None = None,
    name: str = "table",
    action_names: Sequence[str] | None = None,
) -> World:
    """The world of Gymnasium's table, `P[state][action] = [(chance, next, reward, terminated), ...]`.

    `starts` is a state, several states, or an even chance for each as in `initial_state_distrib`.
    """
    # The options are checked as the same keys of a level are.
    options = {"map": "", "name": name, "world": _given(max_steps=max_steps), "learning": _given(gamma=gamma)}
    try:
        checked = validate(options, Document)
        check_name(checked.name or "", ("name",))
    except SourceError as error:
        raise InputError(error.reason) from None
    mdp = mdp_of_table(P, starts, checked.world.max_steps, action_names)
    return World(TableSource(mdp, name, checked.learning))


def _given(**options: object) -> dict[str, object]:
    """The options that are not None, with NumPy's numbers as Python's."""
    return {key: plain(value) for key, value in options.items() if value is not None}


def solve(world: WorldOrLevel, gamma: float | None = None) -> Solution:
    """Q* and an optimal policy, at the level's γ unless another is given. This may raise NoFiniteAnswer."""
    world = load(world)
    return solver.solve(world, Settings(gamma=gamma).learning(world).gamma)


class Explanation(Account):
    """An account that can put itself into words."""

    @property
    def sentence(self) -> str:
        return words.sentence(self)

    def __repr__(self) -> str:
        return words.in_plain_text(self)


def why(
    run: Run, cell: object, action: str | int, learner: str | int = 0, table: str | None = None
) -> Explanation:
    """Split a value's error against Q*, at the run's present step, into parts that add up exactly.

    This solves the world if the run has no solution, and so may raise NoFiniteAnswer.
    """
    entry = Entry.named(run, cell, action, learner, table)
    (account,) = accounts_of(run, [entry], run.solution or solver.solve(run.world, run.gamma))
    return Explanation(**vars(account))
