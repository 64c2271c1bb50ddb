"""The result of `tui_dq.compare`."""

from pathlib import Path
from typing import TYPE_CHECKING

from tui_dq.comparing.results import ComparisonResults
from tui_dq.studies.figure import draw_figure
from tui_dq.text.verdict import verdicts

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Comparison(ComparisonResults):
    """A comparison's results, with their verdict and figure."""

    @property
    def verdict(self) -> str:
        """Sentences that judge each later learner against the first."""
        return "\n".join(sentence for each in verdicts(self) for sentence in each.sentences)

    def figure(self, path: str | Path | None = None, spread: bool = False) -> "Figure":
        """The curves as a Matplotlib figure, saved too if there is a path."""
        return draw_figure(self, None if path is None else Path(path), spread)
