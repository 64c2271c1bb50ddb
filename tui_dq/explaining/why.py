"""`tui_dq.why`, and the account that it returns, which prints itself in words."""

from tui_dq import solver
from tui_dq.explaining.account import Account, accounts_of
from tui_dq.explaining.entry import Entry
from tui_dq.explaining.words import PART_NAMES, Figures, parts_shown, question, sentence
from tui_dq.runs.run import Run


class Explanation(Account):
    """An account that can put itself into words."""

    @property
    def sentence(self) -> str:
        return sentence(self)

    def __repr__(self) -> str:
        figures = Figures.of(self)
        rows = {PART_NAMES[name]: figures.signed(figures.parts[name]) for name in parts_shown([self])}
        left, right = max(map(len, rows)), max(map(len, rows.values()))
        lines = [f"  {name:{left}}  {figure:>{right}}" for name, figure in rows.items()]
        return "\n".join([question(self), sentence(self), *lines])


def why(
    run: Run, cell: object, action: str | int, learner: str | int = 0, table: str | None = None
) -> Explanation:
    """Split a value's error against Q*, at the run's present step, into parts that add up exactly.

    This solves the world if the run has no solution, and so may raise NoFiniteAnswer.
    """
    entry = Entry.named(run, cell, action, learner, table)
    (account,) = accounts_of(run, [entry], run.solution or solver.solve(run.world, run.gamma))
    return Explanation(**vars(account))
