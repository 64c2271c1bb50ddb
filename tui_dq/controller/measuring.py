"""A run that began before Q* was known has no errors to show. A copy that knows it replays the steps."""

import copy

from tui_dq.controller.host import Host
from tui_dq.errors import InputError
from tui_dq.runs.run import Run
from tui_dq.solver import Solution


class MeasuredCopy:
    def __init__(self, run: Run, solution: Solution, host: Host) -> None:
        self.run, self._host = copy.copy(run), host
        self.run.measure_against(solution)
        self.began = host.now()

    def approach(self, original: Run) -> bool:
        """Do one slice of the replay, and say whether the copy can now take the original's place."""
        try:
            self.run.approach(original.step)
            if not self.run.is_at(original.step):
                return False
        except InputError as error:  # A user's rule failed where it had not before.
            self._host.tell(str(error), "warning")
        self.run.furthest = original.furthest
        return True
