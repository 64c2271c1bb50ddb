"""Where an entry's value came from: its history, and the chain of updates behind it."""

from collections import deque
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from tui_dq.formatting import number, signed
from tui_dq.learning.log import TransitionLog
from tui_dq.learning.metrics import Split
from tui_dq.runs.curves import Floats
from tui_dq.runs.entry import Entry
from tui_dq.runs.record import Record
from tui_dq.runs.replay import Replay
from tui_dq.runs.row_names import name_of, sources_of
from tui_dq.runs.run import Run
from tui_dq.runs.search import Slices, scan, seek, stretches_back
from tui_dq.runs.selection import Kind, Selection

MOST_LINKS, MOST_MOVES, HISTORY_POINTS = 30, 12, 512
REMEMBERED = 200  # What was written before an entry's last so many updates has long been averaged away.


@dataclass
class History:
    """An entry's value at evenly spaced steps, and the updates that moved it most: step, old and new."""

    steps: NDArray[np.int64]
    values: Floats
    moves: list[tuple[int, float, float]] = field(default_factory=list)
    updates: int = 0
    read_to: int = 0


def history_of(run: Run, entry: Entry) -> tuple[History, Slices[None]]:
    """A history, and the work that fills it in."""
    steps = np.unique(np.linspace(0, run.step, HISTORY_POINTS).astype(np.int64))
    history, end = History(steps, np.full(len(steps), run.learners[entry.learner].initial)), run.step
    typed = entry.typed(run, end)

    def set_from(changed_at: NDArray[np.int64], values: Floats) -> None:
        latest = np.searchsorted(changed_at, steps, side="right") - 1
        history.values[latest >= 0] = values[latest[latest >= 0]]

    def visit(first: int, logs: list[TransitionLog]) -> None:
        rows = np.flatnonzero(entry.written_in(logs))
        old, new = (logs[entry.learner][name][rows] for name in ("old", "new"))
        history.read_to, history.updates = first + len(logs[0]) - 1, history.updates + len(rows)
        by_hand = [event for event in typed if first <= event.step <= history.read_to]
        changed_at = np.concatenate([first + rows, np.array([event.step for event in by_hand], np.int64)])
        order = np.argsort(changed_at, kind="stable")
        set_from(changed_at[order], np.concatenate([new, [event.value for event in by_hand]])[order])
        largest = [
            each for each in np.argsort(-np.abs(new - old))[:MOST_MOVES].tolist() if new[each] != old[each]
        ]
        moves = history.moves + [
            (first + int(rows[each]), float(old[each]), float(new[each])) for each in largest
        ]
        history.moves = sorted(moves, key=lambda move: -abs(move[2] - move[1]))[:MOST_MOVES]

    for event in typed:
        history.values[:] = event.value if event.step == 0 else history.values
    return history, scan(run.fork(), 1, end, visit)


@dataclass(frozen=True)
class Link:
    entry: Entry
    record: Record
    split: Split | None
    is_cause: bool  # If not, it only wrote the value that was looked up, and the next link is the cause.


@dataclass
class Chain:
    """From the update that raised an entry, back through what each one looked up."""

    sign: int  # 1 asks why it is so high, and -1 why it is so low
    links: list[Link] = field(default_factory=list)
    conclusion: str = ""  # empty while it is being followed


def chain_of(run: Run, entry: Entry) -> tuple[Chain, Slices[None]]:
    """A chain, and the work that fills it in. It asks about whichever side of Q* the value is on."""
    chain = Chain(1 if entry.value(run) >= _truth(run, entry) else -1)

    def follow() -> Slices[None]:
        chain.conclusion = yield from _follow(run, run.fork(), entry, chain)

    return chain, follow()


def _truth(run: Run, entry: Entry) -> float:
    """Without Q*, high and low are measured from the first value."""
    truth = float(run.solution.q[entry.index(run.world)]) if run.solution else np.nan
    return run.learners[entry.learner].initial if np.isnan(truth) else truth


def _follow(run: Run, fork: Replay, entry: Entry, chain: Chain) -> Slices[str]:
    until, sign = run.step, chain.sign
    while len(chain.links) < MOST_LINKS - 1:
        typed = entry.typed(run, until)[-1:]
        writes = yield from _latest_writes(run, fork, entry, typed[0].step if typed else 0, until, sign)
        cause, rise = max(writes, key=lambda write: write[1], default=(0, 0.0))
        # The value looked up is the one last written, which is often a small change to one raised before.
        last = [writes[0][0]] if writes and chain.links and (writes[0][0] != cause or rise <= 0) else []
        for step in [*last, cause] if rise > 0 else last:
            yield from seek(fork, step - 1)
            record = fork.step_once()[entry.learner]
            split = record.split(run.solution) if run.solution else None
            chain.links.append(Link(entry, record, split, step not in last))
        name = entry.name(run)
        if rise <= 0 and typed:
            return f"{name} was typed in as {number(typed[0].value)} at step {typed[0].step:,}."
        if rise <= 0:
            first, moved = number(run.learners[entry.learner].initial), "raised" if sign > 0 else "lowered"
            lately = " lately" if len(writes) >= REMEMBERED else ""
            return f"No update had {moved} {name}{lately}. Its first value was {first}."
        paid = signed(record.reward)
        if split and sign * split.luck > max(sign * split.lookup, 1e-9 * abs(record.update.target)):
            lucky = "lucky" if sign > 0 else "unlucky"
            luck = f"it paid {paid}, and came out {signed(split.luck)} from the average for {name}"
            return f"It goes back to the {lucky} step {cause:,}: {luck}."
        if record.lookup is None:
            return f"It goes back to step {cause:,}, an ending that paid {paid}."
        selection = Selection(record)
        if not selection.looked_up or not sources_of(selection.evaluator):
            return f"It goes back to step {cause:,}, where the rule looked up no entry of the next cell."
        action = selection.looked_up[0]
        entry = replace(
            entry, table=_looked_up_table(record, action), state=record.update.next, action=action
        )
        until = cause - 1
        yield
    return f"It goes on for more than {len(chain.links)} links. Go to the last, and ask again."


def _latest_writes(
    run: Run, fork: Replay, entry: Entry, after: int, until: int, sign: int
) -> Slices[list[tuple[int, float]]]:
    """Steps, latest first, and how far each moved the entry in the direction of `sign`.

    They reach back to the one that took the entry past its true value, or over REMEMBERED updates.
    """
    yield from seek(fork, until)
    counts = fork.batches[entry.learner].state.updates.reshape(run.world.entries, -1)
    wanted, truth = min(counts[entry.index(run.world), entry.table], REMEMBERED), _truth(run, entry)
    writes: list[tuple[int, float]] = []
    stretch: deque[tuple[int, float, float]] = deque(maxlen=REMEMBERED)

    def visit(first: int, logs: list[TransitionLog]) -> None:
        rows = np.flatnonzero(entry.written_in(logs))[-REMEMBERED:]
        old, new = (logs[entry.learner][name][rows].tolist() for name in ("old", "new"))
        stretch.extend(zip((first + rows).tolist(), old, new, strict=True))

    for first, last in stretches_back(after + 1, until) if wanted else ():
        yield from scan(fork, first, last, visit)
        while stretch:
            step, old, new = stretch.pop()
            writes.append((step, sign * (new - old)))
            if len(writes) == wanted or (sign * (old - truth) <= 0 and sign * (new - old) > 0):
                return writes
    return writes


def _looked_up_table(record: Record, action: int) -> int:
    """Of the tables that the evaluating row is made from, the one nearest to the value looked up."""
    lookup, names = record.update.lookup, record.learner.table_names
    sources = [names.index(name) for name in sources_of(lookup.evaluator)]
    return min(sources, key=lambda table: abs(lookup.updated.tables[table][action] - lookup.value))


def why_looked_up(record: Record) -> str:
    """What made this update look up the entry that it did."""
    lookup = record.lookup
    if lookup is None:
        return "The episode ended, so nothing was looked up: the target was the reward alone."
    selection = Selection(record)
    selector, evaluator, row = name_of(lookup.selector), name_of(lookup.evaluator), lookup.evaluator
    what = f"{selection.name} ({number(lookup.value)})"
    if not selection.is_evaluated:
        return f"The rule looked up {number(lookup.value)}, not {evaluator}'s value of what it selected."
    if len(row) == 1:
        return f"It looked up {what}, the next cell's only action."
    if selection.kind is Kind.MIX:
        return f"It looked up a weighted sum of {evaluator}, in which no action outweighs {selection.name}."
    if selection.kind is Kind.NEXT_ACTION:
        how = "by exploring" if record.selected_explored else "greedily"
        return f"It looked up {what}, the a′ that it chose {how}."
    if selection.is_own_max:
        return f"{what} won the argmax in {selector}, and was looked up for that very reason."
    if not selection.is_second_opinion:
        return f"The rule selected {what}, and looked it up in {evaluator}."
    rank = 1 + sum(row.at(action) > row.at(selection.action) for action in range(len(row)))
    return (
        f"{what} was looked up only because {selector} happened to select it. "
        f"In {evaluator} it ranked {rank} of {len(row)}, which played no part."
    )
