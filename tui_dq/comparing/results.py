"""A comparison's results so far."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tui_dq.comparing.plan import Plan
from tui_dq.comparing.statistics import Moments
from tui_dq.comparing.task import FINAL, TaskResult
from tui_dq.learning.learner import Learner
from tui_dq.runs.curves import Floats
from tui_dq.solver import Solution

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CURVES = {
    "start_value": "Start value",
    "reward_per_step": "Reward per step",
    "wrong_first_action": "Wrong first action",
    "bias": "Signed bias",
    "error": "Error against Q*",
}
SPREAD = (10, 90)


class Results:
    """One learner's runs, in the order of their seeds."""

    def __init__(self, plan: Plan, learner: Learner) -> None:
        self.learner, self._plan = learner, plan
        self.runs = 0
        self.curves: dict[str, Moments] = {}
        self._kept: dict[str, Floats] = {}
        self._finals = np.zeros(plan.runs, FINAL)
        self._bias_by_state = np.zeros(plan.world.states)

    def add(self, batch: TaskResult) -> None:
        for name, moments in batch.moments.items():
            self.curves[name] = self.curves[name].merged(moments) if self.runs else moments
            if len(kept := batch.kept[name]):
                self._kept[name] = np.concatenate([self._kept[name], kept]) if self.runs else kept
        self._finals[self.runs : self.runs + len(batch.finals)] = batch.finals
        self._bias_by_state += batch.bias_by_state
        self.runs += len(batch.finals)

    def final(self, name: str) -> Floats:
        """A number for each run. Those about the final policy cover only the runs that were valued."""
        count = min(self.runs, self._plan.valued_runs) if name in ("worth", "never_ends") else self.runs
        return self._finals[name][:count]

    def spread(self, name: str) -> tuple[Floats, Floats]:
        """The band that holds the middle 80% of the first runs' curves."""
        kept = self._kept[name]
        with warnings.catch_warnings(action="ignore"):  # A point may have no value in any run.
            low, high = (np.nanpercentile if np.isnan(kept).any() else np.percentile)(kept, SPREAD, axis=0)
        return low, high

    @property
    def bias_by_state(self) -> Floats:
        """The mean over the runs of a state's highest value less its true one; 0 if it cannot be reached."""
        bias = self._bias_by_state / self.runs
        return np.where(np.abs(bias) > 1e-12 * np.abs(bias).max(), bias, 0.0)


class Comparison:
    def __init__(self, plan: Plan, solution: Solution | None, no_truth: str) -> None:
        """`no_truth` says why there is no solution, if there is none."""
        self.plan, self.solution, self.no_truth = plan, solution, no_truth
        self.results = [Results(plan, learner) for learner in plan.learners]

    def __getitem__(self, label: str) -> Results:
        return {each.learner.label: each for each in self.results}[label]

    @property
    def runs(self) -> int:
        return self.results[0].runs

    @property
    def x(self) -> NDArray[np.int64]:
        """The steps or episodes at which the curves have points."""
        return self.plan.x

    @property
    def verdict(self) -> str:
        """In sentences, on each learner against the first."""
        from tui_dq.comparing.verdict import verdicts

        return "\n".join(sentence for each in verdicts(self) for sentence in each.sentences)

    def figure(self, path: str | Path | None = None, spread: bool = False) -> "Figure":
        """The curves as a Matplotlib figure, saved too if there is a path."""
        from tui_dq.comparing.figure import draw_figure

        return draw_figure(self, None if path is None else Path(path), spread)

    @property
    def true_start_value(self) -> float | None:
        return self.solution.start_value if self.solution else None

    def truth_of(self, curve: str) -> float | None:
        """Where a curve would be if nothing were wrong."""
        return {"start_value": self.true_start_value, "reward_per_step": None}.get(curve, 0.0)
