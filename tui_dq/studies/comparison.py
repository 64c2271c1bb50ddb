"""The result of `tui_dq.compare`."""

from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_dq.comparing.records import run_columns, run_records
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.tuning import Tuning
from tui_dq.formatting import counted
from tui_dq.studies.figure import draw_figure
from tui_dq.studies.panels import Names
from tui_dq.text.scoreboard import scoreboard, tuned_scoreboard
from tui_dq.text.verdict import Verdict, tuned_headline

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Comparison(ComparisonResults):
    """A comparison's results, with their verdict and figure."""

    tuning: Tuning | None = None  # each learner at its best step size, if that was asked for
    is_tuning = False

    def __repr__(self) -> str:
        labels = ", ".join(learner.label for learner in self.plan.learners)
        opening = f"Comparison of {labels} on {self.plan.world.name!r}"
        if self.runs and len(self.results) > 1:
            return f"<{opening}. {Verdict(self).headline}>"
        return f"<{opening}: {counted(self.runs, 'run')} of {self.plan.horizon}>"

    def _repr_html_(self) -> str | None:
        """The verdict as a notebook shows it."""
        if not self.runs:
            return None
        text = escape(f"{self.plan.world.name}: {self.verdict}")
        return f'<pre style="white-space: pre-wrap">{text}</pre>'

    @property
    def verdict(self) -> str:
        """One sentence, the scoreboard and its notes; and after tuning, a second sentence and scoreboard."""
        verdict = Verdict(self)
        parts = [verdict.headline, scoreboard(self, verdict.judgement), "\n".join(verdict.notes)]
        if self.tuning:
            parts += [tuned_headline(self.plan, self.tuning), tuned_scoreboard(self.plan, self.tuning)]
        return "\n\n".join(filter(None, map(str, parts)))

    def records(self) -> list[dict[str, Any]]:
        """Each run's final results, for each learner and seed."""
        return list(run_records(self.plan, run_columns(self)))

    def figure(
        self,
        path: str | Path | None = None,
        spread: bool = False,
        *,
        chart: Names = None,
        title: str | None = None,
    ) -> "Figure":
        """The level's chart, or those named, as a Matplotlib figure, saved too if there is a path."""
        return draw_figure(self, None if path is None else Path(path), spread, chart, title)
