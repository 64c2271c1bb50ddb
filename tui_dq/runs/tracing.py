"""Takes a run's steps for `trace --json`: in Python at first, and in the compiled loop once it is ready."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import chain

import numpy as np
from msgspec import Struct, defstruct

from tui_dq.learning.learner import Learner
from tui_dq.learning.rows import Lookup, Row
from tui_dq.learning.user_rules.guarded import RuleError
from tui_dq.level.read import parse_level
from tui_dq.runs.batch import NO_SHARES, Batch, sampling_for
from tui_dq.runs.compiling import compile_aside, compile_here
from tui_dq.runs.curves import RUN_POINTS
from tui_dq.runs.record import Record, columns_of
from tui_dq.runs.row_names import name_of
from tui_dq.runs.run import WORTH_COMPILING, Run
from tui_dq.runs.trace_fields import UpdateColumns, fields_of
from tui_dq.threads import start_thread
from tui_dq.world.world import World

FIRST_STEPS = 1000  # Their lines overfill a pipe, so a reader such as `head` leaves before Numba is imported.
WORTH_FILLING_CACHE = 60_000  # A shorter trace would end before the compiler did.
RECORDED_STEPS, LOGGED_STEPS = 32, 512  # at a time
AS_LOGGED = (
    "state", "action", "outcome", "reward", "next", "ended_episode", "lookup", "target", "alpha", "old", "new"
)  # fmt: skip


def trace_lines(run: Run, steps: int) -> Iterator[Iterator[Struct]]:
    """The lines of a run up to a step, some at a time. If a rule fails, those before it come first."""
    # A user's rule may build other rows at each step, and their names are in no log.
    if steps > WORTH_COMPILING and all(learner.is_built_in for learner in run.learners):
        yield from _until_compiled(run, steps)
        while run.step < steps and all(kernel.is_settled for kernel in run.kernels):
            yield _logged(run, steps)
    while run.step < steps:
        yield from _recorded(run, steps)


def _until_compiled(run: Run, last: int) -> Iterator[Iterator[Struct]]:
    while run.step < FIRST_STEPS:
        yield from _recorded(run, last)
    if last > WORTH_FILLING_CACHE and any(kernel.would_be_slow() for kernel in run.kernels):
        filling = start_thread(partial(compile_aside, run.kernels))
        while run.step < last and not filling.done():
            yield from _recorded(run, last)
    if run.step < last:
        compile_here([kernel for kernel in run.kernels if kernel.is_cached()])


def _recorded(run: Run, last: int) -> Iterator[Iterator[Struct]]:
    steps: list[tuple[Record, ...]] = []
    failure = None
    try:
        for _ in range(min(RECORDED_STEPS, last - run.step)):
            steps.append(run.step_once())
    except RuleError as error:
        failure = error
    yield _lines(run, [columns_of(records) for records in zip(*steps, strict=True)])
    if failure is not None:
        raise failure


def _logged(run: Run, last: int) -> Iterator[Struct]:
    first, learners, steps = run.step, run.learners, min(LOGGED_STEPS, last - run.step)
    episodes = [run.episodes(index) + 1 for index in range(len(learners))]
    lookups = [_lookups_by_table(learner) for learner in learners]
    most_actions = run.world.most_actions
    shares = [
        np.zeros((steps, most_actions * len(each))) if isinstance(each[0].selected, Row) else NO_SHARES
        for each in lookups
    ]
    logs, columns = run.log(steps, shares), []
    for log, episode, by_table, share in zip(logs, episodes, lookups, shares, strict=True):
        updated, ended = log["updated"].tolist(), log["ended_episode"]
        selectors = [name_of(lookup.selector) for lookup in by_table]
        evaluators = [name_of(lookup.evaluator) for lookup in by_table]
        selected = share.reshape(steps, most_actions, -1).sum(axis=2) if share.size else log["selected"]
        columns.append(
            UpdateColumns(
                step=range(first + 1, first + steps + 1),
                episode=(episode + np.cumsum(ended) - ended).tolist(),
                explored=(logs[0] if run.is_shared else log)["explored"].tolist(),
                updated=updated,
                selector=[selectors[table] for table in updated],
                evaluator=[evaluators[table] for table in updated],
                selected=selected.tolist(),
                selected_explored=log["next_explored"].tolist(),
                **{name: log[name].tolist() for name in AS_LOGGED},
            )
        )
    return _lines(run, columns)


@cache
def _lookups_by_table(learner: Learner) -> list[Lookup]:
    """A built-in rule updates the table that the coin names, and for it always uses the same kinds of row."""
    world = World(parse_level("SG", "any"))
    batch = Batch(world, learner, sampling_for(world, None, RUN_POINTS), [0], is_detailed=True)
    return [batch.step_once(coin=table).lookup for table in range(learner.tables)]


def _lines(run: Run, columns: list[UpdateColumns]) -> Iterator[Struct]:
    """Step by step, and within a step learner by learner."""
    lines = []
    for learner, updates in zip(run.learners, columns, strict=False):
        fields = fields_of(run.world, learner, updates)
        lines.append(map(_line_type(*fields), *fields.values()))
    return chain.from_iterable(zip(*lines, strict=True))


@cache
def _line_type(*fields: str) -> type[Struct]:
    """A struct is made and encoded in half the time of a dictionary."""
    return defstruct("Line", fields, gc=False)
