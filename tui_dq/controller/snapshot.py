"""All that the playground's widgets draw from."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from tui_dq.runs.run import Run
from tui_dq.text.narration import Phase

if TYPE_CHECKING:
    from tui_dq.runs.account import Account
    from tui_dq.studies.study import Study
    from tui_dq.teaching.lessons.prediction import Prediction


class LessonPage(Struct, frozen=True):
    title: str
    place: tuple[int, int]  # the page, and how many there are
    text: str  # in paragraphs; empty until the run has reached the page's step
    prediction: "Prediction | None"
    guess: int | None  # negative if the reader went on without one
    study: "Study | None"
    charts: tuple[str, ...]
    accounts: "Sequence[Account]"  # of the page's entry in each learner, once they are known
    problem: str  # why there is no study or account, if that is so

    @property
    def is_asking(self) -> bool:
        return self.prediction is not None and self.guess is None


class Snapshot(Struct, frozen=True):
    run: Run  # to be read only, and only until the next snapshot
    phase: Phase | None = None  # how much of the latest update slow mode has shown
    is_slow: bool = False
    state: str = "paused"  # what the run is doing, in a few words
    problem: str = ""  # why there can be no Q*, if that is so
    policy_values: Sequence[float | None] = ()  # of each learner's greedy policy, where known
    notice: str = ""  # a warning that stays on screen for as long as it holds
    lesson: LessonPage | None = None
