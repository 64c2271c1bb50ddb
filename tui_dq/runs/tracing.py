"""The lines of `trace`, as JSON fields or in words.

The steps are taken in Python at first, and in the compiled loop once it is ready.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct, defstruct

from tui_dq.learning.learner import Learner
from tui_dq.learning.log import TransitionLog, greedy_count
from tui_dq.learning.rows import Lookup, Row
from tui_dq.learning.user_rules.guarded import RuleError
from tui_dq.runs.batch import Batch, sampling_for
from tui_dq.runs.compiling import compile_aside, compile_here
from tui_dq.runs.curves import RUN_POINTS
from tui_dq.runs.events import Drive
from tui_dq.runs.narration import move_in_words, weight
from tui_dq.runs.record import Record, columns_of
from tui_dq.runs.row_names import name_of
from tui_dq.runs.run import WORTH_COMPILING, Run
from tui_dq.runs.selection import Kind, Reasons, reasons_of
from tui_dq.runs.trace_fields import UpdateColumns, choice_of, epsilon_greedy_choice, fields_of
from tui_dq.support.process import start_thread
from tui_dq.support.words import factor, listed, number, place, signed
from tui_dq.world.level.reading import parse_level
from tui_dq.world.world import World

FIRST_STEPS = 1000  # Their lines overfill a pipe, so a reader such as `head` leaves before Numba is imported.
WORTH_FILLING_CACHE = 60_000  # A shorter trace would end before the compiler did.
RECORDED_STEPS, LOGGED_STEPS = 32, 512  # at a time
AS_LOGGED = (
    "state", "action", "outcome", "reward", "next", "ended_episode", "lookup", "target", "alpha", "old", "new"
)  # fmt: skip


class Updates(NamedTuple):
    """One learner's updates over some steps."""

    learner: Learner
    columns: UpdateColumns
    reasons: Iterable[Reasons]  # lazy, since JSON does not need them


def trace_updates(run: Run, steps: int, one_by_one: bool = False) -> Iterator[list[Updates]]:
    """Every learner's updates up to a step, some at a time. If a rule fails, those before it come first."""
    # A user's rule may build other rows at each step, and their names are in no log.
    if steps > WORTH_COMPILING and all(learner.is_built_in for learner in run.learners):
        yield from _until_compiled(run, steps)
        while run.step < steps and all(kernel.is_settled for kernel in run.kernels):
            yield _logged(run, steps)
    while run.step < steps:
        yield from _recorded(run, run.step + 1 if one_by_one else steps)


def _until_compiled(run: Run, last: int) -> Iterator[list[Updates]]:
    """Take steps in Python while the kernels are compiled, if that is worth it; then load any cached."""
    while run.step < FIRST_STEPS:
        yield from _recorded(run, last)
    if last > WORTH_FILLING_CACHE and any(kernel.would_be_slow() for kernel in run.kernels):
        filling = start_thread(partial(compile_aside, run.kernels))
        while run.step < last and not filling.done():
            yield from _recorded(run, last)
    if run.step < last:
        compile_here([kernel for kernel in run.kernels if kernel.is_cached()])


def _recorded(run: Run, last: int) -> Iterator[list[Updates]]:
    """Take some steps in Python, no further than `last`, and read the updates from their records."""
    steps: list[tuple[Record, ...]] = []
    failure = None
    try:
        for _ in range(min(RECORDED_STEPS, last - run.step)):
            steps.append(run.step_once())
    except RuleError as error:
        failure = error
    yield [recorded_updates(records) for records in zip(*steps, strict=True)]
    if failure is not None:
        raise failure


def recorded_updates(records: Sequence[Record]) -> Updates:
    return Updates(records[0].learner, columns_of(records), map(reasons_of, records))


def _logged(run: Run, last: int) -> list[Updates]:
    """Take some steps in the learning loop, no further than `last`, and read the updates from its log."""
    first, learners, steps = run.step, run.learners, min(LOGGED_STEPS, last - run.step)
    episodes = [run.episodes(index) + 1 for index in range(len(learners))]
    lookups = [_lookups_by_table(learner) for learner in learners]
    most_actions = run.world.most_actions
    mixes = [isinstance(each[0].selected, Row) for each in lookups]
    shares = [
        np.zeros((steps, len(each) * (most_actions if is_mix else 1)))
        for each, is_mix in zip(lookups, mixes, strict=True)
    ]
    logs, updates = run.log(steps, shares), []
    for index, (learner, log) in enumerate(zip(learners, logs, strict=True)):
        updated, ended = log["updated"].tolist(), log["ended_episode"]
        selectors = [name_of(lookup.selector) for lookup in lookups[index]]
        evaluators = [name_of(lookup.evaluator) for lookup in lookups[index]]
        if mixes[index]:
            kind, selected = Kind.MIX, shares[index].reshape(steps, most_actions, -1).sum(axis=2)
        else:
            kind, selected = (
                Kind.NEXT_ACTION if learner.uses("next_action") else Kind.HIGHEST,
                log["selected"],
            )
        columns = UpdateColumns(
            step=range(first + 1, first + steps + 1),
            episode=(episodes[index] + np.cumsum(ended) - ended).tolist(),
            explored=(logs[0] if run.is_shared else log)["explored"].tolist(),
            updated=updated,
            selector=[selectors[table] for table in updated],
            evaluator=[evaluators[table] for table in updated],
            selected=selected.tolist(),
            selected_explored=log["next_explored"].tolist(),
            **{name: log[name].tolist() for name in AS_LOGGED},
        )
        reasons = _logged_reasons(run, log, columns, kind, is_shared=run.is_shared and index > 0)
        updates.append(Updates(learner, columns, reasons))
    return updates


def _logged_reasons(
    run: Run, log: TransitionLog, columns: UpdateColumns, kind: Kind, is_shared: bool
) -> Iterator[Reasons]:
    """The reasons for a built-in rule's updates. It always selects by one `kind`, and looks that up."""
    driven = {event.step + 1: event.action for event in run.events if isinstance(event, Drive)}
    logged = (log[name].tolist() for name in ("was_planned", "greedy_before", "selector_ties"))
    for step, state, explored, was_planned, greedy, tied in zip(
        columns.step, columns.state, columns.explored, *logged, strict=True
    ):
        is_driven = step in driven and driven[step] in run.world.action_names(state)
        yield Reasons(
            choice_of(was_planned, is_driven, is_shared, explored, greedy_count(greedy)), kind, tied
        )


@cache
def _lookups_by_table(learner: Learner) -> list[Lookup]:
    """An example lookup for each table that the coin can name.

    A built-in rule updates that table, and for it always uses the same kinds of row.
    """
    world = World(parse_level("SG", "any"))
    batch = Batch(world, learner, sampling_for(world, None, RUN_POINTS), [0], is_detailed=True)
    return [batch.step_once(coin=table).lookup for table in range(learner.tables)]


def lines_of(world: World, updates: Updates) -> Iterator[Any]:
    """A struct for each update, with the fields of `trace --json`."""
    fields = fields_of(world, updates.learner, updates.columns)
    return map(_line_type(*fields), *fields.values())


@cache
def _line_type(*fields: str) -> type[Struct]:
    """The struct type with these fields. A struct is made and encoded in half the time of a dict."""
    return defstruct("Line", fields, gc=False)


class TraceInWords:
    def __init__(self, world: World, label_width: int) -> None:
        self._world, self._label_width = world, label_width
        self._move = lru_cache(maxsize=2**16)(partial(move_in_words, world))  # A run repeats its moves.

    def lines(self, updates: Updates) -> Iterator[str]:
        columns, label = updates.columns, updates.learner.label.ljust(self._label_width)
        moves = map(self._move, columns.state, columns.action, columns.outcome, columns.next)
        for line, move, reasons in zip(lines_of(self._world, updates), moves, updates.reasons, strict=True):
            cut = "cut off by the step limit, which is no ending; " if line.truncated else ""
            yield (
                f"step {line.step}  episode {line.episode}  {label}  "
                f"{place(line.state)} {reasons.choice}: {move}, r = {signed(line.reward)}; "
                f"{cut}{_lookup(line, reasons)}; target {number(line.target, 3)}, α {factor(line.alpha)}; "
                f"{line.updated} {number(line.old, 3)} → {number(line.new, 3)}\n"
            )


def _lookup(line: Any, reasons: Reasons) -> str:
    if line.terminated:
        return "the episode ends, so the lookup is 0"
    _, kind, tied, is_evaluated = reasons
    what, value = "it", number(line.lookup, 3)
    if kind is Kind.HIGHEST:
        selected = f"{line.selector} selects {line.selected}" + (f" from a tie of {tied}" if tied > 1 else "")
    elif kind is Kind.MIX:
        what, selected = "the mix", f"π weights {_weights_in_short(line.weights)}"
    elif kind is Kind.NEXT_ACTION:
        selected = f"a′ is {line.selected} ({epsilon_greedy_choice(line.selected_explored, tied)})"
    else:
        selected = f"the rule selects {line.selected}, not the highest in {line.selector}"
    if not is_evaluated:
        return f"{selected}, but the rule looks up {value}"
    return f"{selected}, {line.evaluator} evaluates {what} at {value}"


def _weights_in_short(weights: dict[str, float]) -> str:
    """Such as `up 0.925 and 3 actions 0.025 each`."""
    groups: dict[float, list[str]] = {}
    for name, chance in weights.items():
        if chance > 0:
            groups.setdefault(chance, []).append(name)
    parts = [
        f"{names[0]} {weight(chance)}" if len(names) == 1 else f"{len(names)} actions {weight(chance)} each"
        for chance, names in sorted(groups.items(), reverse=True)
    ]
    return listed(parts if len(parts) <= 4 else [*parts[:3], "the rest less"], "and")
