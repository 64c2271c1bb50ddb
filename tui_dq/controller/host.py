"""What a controller needs from the program that it runs in."""

from collections.abc import Callable
from typing import Literal, Protocol, TypeVar

Result = TypeVar("Result")
Severity = Literal["information", "warning", "error"]


class Host(Protocol):
    def now(self) -> float:
        """The time in seconds, from any origin."""

    def wake(self) -> None:
        """Call the controller's `work` soon."""

    def tell(self, words: str, severity: Severity = "information") -> None:
        """Show the user a passing message."""

    def start_worker(self, work: Callable[[], Result], then: Callable[[Result], None]) -> None:
        """Do `work` in another thread, and pass its result to `then` in the controller's."""
