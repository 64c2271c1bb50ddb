"""An entry's history as a plot, and its chain as a list with its cells marked on the map."""

import numpy as np
from rich.segment import Segment
from rich.style import Style

from tui_dq.app.drawing.charts import draw_table
from tui_dq.app.drawing.ink import Ink
from tui_dq.app.drawing.plot import plot
from tui_dq.app.drawing.text import Block, heading, width_of, wrapped
from tui_dq.app.maps.preview import draw_preview
from tui_dq.formatting import counted, number, place, signed
from tui_dq.runs.curves import Series
from tui_dq.runs.entry import Entry
from tui_dq.runs.origins import Chain, History, why_looked_up
from tui_dq.runs.row_names import name_of
from tui_dq.runs.run import Run
from tui_dq.runs.selection import Kind, Selection
from tui_dq.world.world import Cell

LESSON = (
    "With one table, a lucky entry wins the argmax and is then looked up for that very reason. "
    "With two, it is looked up only when the other table happens to select it."
)


def lesson_applies(chain: Chain) -> bool:
    """Whether the chain's updates looked up as LESSON says."""
    selections = [Selection(link.record) for link in chain.links if link.record.lookup]
    return bool(selections) and all(each.is_own_max or each.is_second_opinion for each in selections)


def link_mark(index: int) -> str:
    """Letters, as numbers stand for learners."""
    return "abcdefghijklmnopqrstuvwxyz@$%&"[index]


def draw_history(run: Run, entry: Entry, history: History, width: int, height: int, ink: Ink) -> Block:
    exact = float(run.solution.q[entry.index(run.world)]) if run.solution else np.nan
    truth = None if np.isnan(exact) else exact
    known = history.steps <= history.read_to
    # Each value holds until the next point, so a single update shows as a jump and not as a slope.
    x, y = np.repeat(history.steps[known], 2)[1:], np.repeat(history.values[known], 2)[:-1]
    note = counted(history.updates, "update") + ("" if truth is None else f", true {number(truth)}")
    lines = plot([Series(entry.learner, x, y)], width, height - 1, ink, truth, (0, max(run.step, 1)))
    return [heading("History", width, ink, note), *lines]


def draw_chain_map(
    run: Run, entry: Entry, chain: Chain | None, chosen: int, width: int, height: int, ink: Ink
) -> Block:
    marks: dict[Cell, tuple[tuple[str, Style], ...]] = {}
    links = list(enumerate(chain.links)) if chain else []
    for index, link in sorted(links, key=lambda pair: pair[0] != chosen):
        mark = link_mark(index), ink.cursor if index == chosen else ink.badge(entry.learner)
        marks[link.record.cell] = (*marks.get(link.record.cell, ()), mark)
    middle = next(iter(marks), run.world.cell(entry.state))
    marks = marks or {middle: ((" ? ", ink.cursor),)}
    return [heading("World", width, ink), *draw_preview(run.world, width, height - 1, ink, marks, middle)]


def chain_table(run: Run, chain: Chain, width: int, ink: Ink) -> Block:
    rows = [["", "step", "wrote", "old", "new", "reward", "luck", "looked up"]]
    for index, link in enumerate(chain.links):
        record, lookup = link.record, link.record.lookup
        source = "nothing: an ending"
        if lookup is not None and record.next is not None:
            selection = Selection(record)
            what = "mix" if selection.kind is Kind.MIX else selection.name
            entry = f"{name_of(lookup.evaluator)}{place(record.next)} {what}"
            source = f"{entry if selection.is_evaluated else 'by the rule'} = {number(lookup.value)}"
        figures = [number(record.update.old), number(record.update.new), signed(record.reward)]
        luck = signed(round(link.split.luck, 9)) if link.split else ""
        rows.append([link_mark(index), f"{record.step:,}", link.entry.name(run), *figures, luck, source])
    for dropped in ("reward", "old"):
        if width_of(draw_table(rows, ink)[0]) > width + 2:
            column = rows[0].index(dropped)
            rows = [row[:column] + row[column + 1 :] for row in rows]
    return draw_table(rows, ink)


def moves_table(history: History, ink: Ink) -> Block:
    rows = [[f"{step:,}", number(old), number(new), signed(new - old)] for step, old, new in history.moves]
    return draw_table([["step", "old", "new", "change"], *rows], ink)


def link_in_words(chain: Chain, chosen: int, width: int, ink: Ink) -> Block:
    if not chain.links:
        return []
    link = chain.links[chosen]
    moved = "raised" if chain.sign > 0 else "lowered"
    text = f"It wrote the value that was looked up, but is not what had {moved} that entry most."
    text = why_looked_up(link.record) if link.is_cause else text
    first, *rest = wrapped(f"{link_mark(chosen)}: {text}", width, ink.text)
    return [[Segment(first[0].text[0], ink.cursor), Segment(first[0].text[1:], ink.text)], *rest]
