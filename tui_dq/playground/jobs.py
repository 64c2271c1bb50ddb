"""Commands, carried out in order, and the long jobs that they start, done a slice at a time."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal, Protocol, TypeVar

from msgspec import Struct

from tui_dq.runs.run import Run
from tui_dq.runs.search import Goal, NoMatchError, Slices, run_until, why_no_match
from tui_dq.support.errors import InputError

Result = TypeVar("Result")
Severity = Literal["information", "warning", "error"]
# Each item is how many seconds to rest before the next slice, if any.
Work = Iterator[float | None]
Command = Callable[[], object]


class Host(Protocol):
    """What a controller needs from the program that it runs in."""

    def now(self) -> float:
        """The time in seconds, from any origin."""

    def wake(self) -> None:
        """Call the controller's `work` soon."""

    def tell(self, words: str, severity: Severity = "information") -> None:
        """Show the user a passing message."""

    def start_worker(self, work: Callable[[], Result], then: Callable[[Result], None]) -> None:
        """Do `work` in another thread, and pass its result to `then` in the controller's."""


class Job(Struct):
    activity: str
    work: Work
    run: Run  # the one that it takes steps in
    began: float
    step: int | None = None  # where it will end, if that is known
    may_restart: bool = False  # whether it may start again from step 0 when Q* arrives
    due_at: float = 0.0


class Scheduler:
    """Holds the waiting commands and the job. An InputError ends either, and the user is told why."""

    def __init__(self, host: Host, is_busy: Callable[[], bool]) -> None:
        self._host, self._is_busy = host, is_busy
        self.commands: deque[Command] = deque()
        self.job: Job | None = None

    @property
    def can_run_command(self) -> bool:
        return bool(self.commands) and not self._is_busy()

    def run_commands(self) -> None:
        """Commands that a command submits go before those that were waiting behind it."""
        while self.can_run_command:
            command = self.commands.popleft()
            waiting, self.commands = self.commands, deque()
            with self.showing_errors("error"):
                command()
            self.commands.extend(waiting)

    def advance(self, job: Job) -> None:
        """Do one slice of the job, and drop it if that was the last."""
        self.job = None
        with self.showing_errors("warning"):
            for rest in job.work:
                self.job, job.due_at = job, self._host.now() + (rest or 0.0)
                break

    @contextmanager
    def showing_errors(self, severity: Severity) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._host.tell(str(error), severity)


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
