"""The result of `tui_dq.sweep`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_dq.comparing.sweep import Sweep
from tui_dq.studies.figure import draw_figure
from tui_dq.studies.panels import Names
from tui_dq.studies.sweep_report import sweep_rows
from tui_dq.text.sweep import sweep_verdict

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class SweepResult(Sweep):
    """A sweep's results, with their verdict and figure."""

    def __repr__(self) -> str:
        return f"<Sweep of {self.parameter} on {self.base.world.name!r}. {self.verdict}>"

    @property
    def verdict(self) -> str:
        """A grid of who is ahead, by value and measure."""
        return sweep_verdict(self)

    def rows(self) -> list[dict[str, Any]]:
        """The `rows` of the JSON: a mean for each value, measure and learner."""
        return list(sweep_rows(self))

    def records(self) -> list[dict[str, Any]]:
        """Each run's final results, for each value, learner and seed."""
        return list(self.run_records())

    def figure(
        self, path: str | Path | None = None, *, chart: Names = None, title: str | None = None
    ) -> "Figure":
        """The first chart, or those named, as a Matplotlib figure, saved too if there is a path."""
        return draw_figure(self, None if path is None else Path(path), chart=chart, title=title)
