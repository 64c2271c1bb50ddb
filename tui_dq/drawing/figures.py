"""Figures: numbers on screen that the / key or a click explains. The sentences for them follow."""

import math
from collections.abc import Callable
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from tui_dq.drawing.text import Block
from tui_dq.learning.learner import Learner
from tui_dq.learning.rows import COUNTS, PREVIOUS, VALUES, Row
from tui_dq.runs.narration import evaluating, weight
from tui_dq.runs.record import Record
from tui_dq.runs.row_names import name_of
from tui_dq.runs.selection import Selection
from tui_dq.support.words import counted, factor, listed, number, place, policy_value, signed

SETTINGS = {
    "seed": "It decides every random draw, so the same seed gives the same run.",
    "shared": "The first learner acts, and all of them learn from its moves.",
    "γ": "It is the discount: a reward one step later counts γ times as much.",
    "α": "It is the step size: the share of the way to the target that an entry moves.",
    "ε": "It is the chance of exploring, with an action drawn at random.",
}
COUNTED_BY_N = {"α": " n counts that entry's updates.", "ε": " n counts the visits to the cell."}
PARTS = {
    "luck": "came from the luck of the reward and the next cell",
    "selection": "came from selecting an action that is not truly the best",
    "lookup": "came from the error of the value looked up",
    "total": "is the sum of the three parts above",
}
Explain = Callable[[], str]


class Figure(Segment):
    """A segment that holds a number. `explain` builds its sentence, only when the user asks."""

    explain: Explain


class PlacedFigure(NamedTuple):
    x: int
    y: int
    figure: Figure


def figure(text: str, style: Style, explain: Explain) -> Figure:
    segment = Figure(text, style)
    segment.explain = explain
    return segment


def figures_in(block: Block) -> list[PlacedFigure]:
    """The block's figures with their positions, in reading order."""
    found = []
    for y, line in enumerate(block):
        x = 0
        for segment in line:
            if isinstance(segment, Figure):
                found.append(PlacedFigure(x, y, segment))
            x += segment.cell_length
    return found


def with_marked(block: Block, marked: Figure, style: Style) -> Block:
    """A copy of the block with one figure restyled."""
    return [
        [figure(marked.text, style, marked.explain) if each is marked else each for each in line]
        for line in block
    ]


def setting(text: str) -> str:
    """Explain one of the status line's settings, such as `γ 0.95`."""
    name, _, value = text.partition(" ")
    meaning_of_n = COUNTED_BY_N.get(name, "") if "n" in value else ""
    return f"{text}. {SETTINGS[name]}{meaning_of_n}"


def step(count: int) -> str:
    return f"Each learner has made {counted(count, 'update')} so far, one for each step."


def reward(record: Record) -> str:
    noisy = " It is drawn at random: the same move can pay something else." if record.is_reward_random else ""
    return f"{signed(record.reward)} is r, the reward paid this time for {_entry(record)}.{noisy}"


def coin(record: Record, tosses: list[int]) -> str:
    name = record.learner.table_names[record.coin]
    says = "was made to say" if record.is_coin_forced else "said"
    count = f" It has said {name} in {tosses[record.coin]:,} of {sum(tosses):,} steps." if tosses else ""
    return f"A coin decides which table learns. It {says} {name}, and only {record.updated} changes.{count}"


def next_value(selection: Selection, row: Row, action: int) -> str:
    """Explain a number in one of the next cell's rows that the rule used."""
    name, value = selection.names[action], row.at(action)
    what = {PREVIOUS: "the value before the last update", COUNTS: "the number of updates"}
    where = " at the next cell," if row.tables.kind in (VALUES, *what) else ""
    said = f"{number(value)} is {what.get(row.tables.kind, 'the value')} of {name}{where} in {name_of(row)}."
    if row is selection.evaluator and action in selection.looked_up and len(selection.weights) == 1:
        said += " This update looks it up."
    elif row is selection.selector and selection.weights == {action: 1.0}:
        said += f" The rule selects {name} on this row."
    return said


def next_weight(selection: Selection, action: int) -> str:
    share = weight(selection.weights.get(action, 0))
    return f"{share} is π, the weight that {selection.names[action]} has in the sum that is looked up."


def true_value(value: float, action: str, cell: str) -> str:
    if math.isnan(value):
        return f"No start leads to {cell}, and {action} has no true value there."
    return f"{number(value)} is Q*, what {action} at {cell} is truly worth. The learners never see it."


def discount(record: Record) -> str:
    gamma = factor(record.learner.gamma)
    return f"{gamma} is γ, the discount: what comes after this step counts {gamma} times as much."


def lookup(record: Record) -> str:
    if record.lookup is None:
        return "The lookup is 0, because the episode ended and nothing follows."
    said = evaluating(Selection(record))
    return f"{number(record.looked_up)} is the lookup, what the next cell is taken to be worth. {said}"


def target(record: Record) -> str:
    return (
        f"{number(record.target)} is the target, r + γ × lookup: what this one step suggests that "
        f"{_entry(record)} is worth."
    )


def old_value(record: Record) -> str:
    return f"{number(record.old, 3)} is what {record.updated} held for {_entry(record)} before this update."


def step_size(record: Record) -> str:
    alpha = factor(record.update.alpha)
    return f"{alpha} is α, the step size: the entry moves this share of the way to the target."


def new_value(record: Record) -> str:
    return (
        f"{number(record.new, 3)} is what {record.updated} now holds for {_entry(record)}. "
        f"It was {number(record.old, 3)}."
    )


def with_own_max(record: Record) -> str:
    return (
        f"{number(record.own_max_new, 3)} is what {record.updated} would have written, had it looked up its "
        f"own highest value at the next cell, as Q-learning does. It wrote {number(record.new, 3)}."
    )


def acting_tables(learner: Learner) -> str:
    """What a learner with several tables is greedy on, such as "mean of A and B". Empty for one table."""
    if learner.tables == 1:
        return ""
    tables = listed(learner.table_names, "and") if learner.tables == 2 else f"{learner.tables} tables"
    return f"{'mean' if learner.rule.acts_on == 'mean' else 'minimum'} of {tables}"


def expected(name: str, learner: Learner, value: float) -> str:
    tables = acting_tables(learner)
    source = f"the highest value there in the {tables}" if tables else "its highest value there"
    return f"{number(value)} is what {name} expects from the start: {source}."


def earned(name: str, value: float) -> str:
    return (
        f"{policy_value(value)} is the discounted return that {name} would truly average from the start, "
        "if it stopped learning and always took the action that it now values most."
    )


def best(value: float) -> str:
    return f"{number(value)} is what the start is truly worth: the most that any policy averages from it."


def table_error(name: str, value: float) -> str:
    return f"{number(value)} is how far the values of {name} are from Q*, as a root mean square."


def table_value(name: str, table: str, value: float, action: str, cell: str) -> str:
    return f"{number(value)} is the value of {action} at {cell} for {name}, in {table}."


def part_of_error(name: str, part: str, text: str, is_mean: bool) -> str:
    which = f"the mean error of the targets of {name}" if is_mean else f"the error of {name}'s latest target"
    return f"Of {which} against Q*, {text} {PARTS[part]}."


def _entry(record: Record) -> str:
    return f"{record.action} at {place(record.state)}"
