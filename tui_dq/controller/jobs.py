"""Long work on a run, as generators that do a moment of it at a time."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from tui_dq.errors import InputError
from tui_dq.runs.run import Run
from tui_dq.runs.search import Goal, NoMatchError, Slices, run_until
from tui_dq.text.searches import why_no_match

# Each item is how many seconds to rest before the next slice, if any.
Work = Iterator[float | None]


class Job(Struct):
    activity: str
    work: Work
    run: Run  # the one that it takes steps in
    began: float
    step: int | None = None  # where it will end, if that is known
    may_restart: bool = False  # whether it may start again from step 0 when Q* arrives
    due_at: float = 0.0


def searching(run: Run, goal: Goal, backwards: bool) -> Slices[None]:
    try:
        yield from run_until(run, goal, backwards)
    except NoMatchError as error:
        raise InputError(why_no_match(goal, error)) from None


def ending_with(work: Work, then: Callable[[], None]) -> Work:
    """Call `then` once the work is done or has failed, but not if it is given up."""
    try:
        yield from work
    except InputError:
        then()
        raise
    then()
