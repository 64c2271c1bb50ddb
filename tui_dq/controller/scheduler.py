"""Carries out commands in order, each once the job of the one before has ended."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tui_dq.controller.host import Host, Severity
from tui_dq.controller.jobs import Job
from tui_dq.errors import InputError

Command = Callable[[], object]


class Scheduler:
    """A command or a job that raises an InputError ends, and the user is told why."""

    def __init__(self, host: Host, is_busy: Callable[[], bool]) -> None:
        self._host, self._is_busy = host, is_busy
        self.commands: deque[Command] = deque()
        self.job: Job | None = None

    @property
    def can_run_command(self) -> bool:
        return bool(self.commands) and not self._is_busy()

    def run_commands(self) -> None:
        while self.can_run_command:
            with self.showing_errors("error"):
                self.commands.popleft()()

    def advance(self, job: Job) -> None:
        """Do one slice."""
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
