"""All that the playground's widgets draw from."""

from collections.abc import Sequence
from dataclasses import dataclass

from tui_dq.runs.run import Run
from tui_dq.text.narration import Phase


@dataclass(frozen=True)
class Snapshot:
    run: Run  # to be read only, and only until the next snapshot
    phase: Phase | None = None  # how much of the latest update slow mode has shown
    is_slow: bool = False
    state: str = "paused"  # what the run is doing, in a few words
    problem: str = ""  # why there can be no Q*, if that is so
    policy_values: Sequence[float | None] = ()  # of each learner's greedy policy, where known
