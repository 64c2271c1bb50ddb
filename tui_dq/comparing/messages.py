"""What the playground or the editor posts to have the app open the compare screen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.message import Message

from tui_dq.runs.settings import Settings
from tui_dq.solver import Solution

if TYPE_CHECKING:
    from tui_dq.comparing.plan import Plan


@dataclass
class CompareLearners(Message):
    plan: "Plan"
    solution: Solution | None
    on_replay: Callable[[Settings, int], None]  # called if the user picks a seed and a step to see
