"""A measurement beside its baseline and its goal, as a row of a Markdown table."""

from dataclasses import dataclass

HEADER = "| Measure | Figure | Baseline | Ratio | Goal | Met |\n|---|--:|--:|--:|---|---|"


@dataclass(frozen=True)
class Row:
    """The goal bounds the ratio if there is a baseline, and the figure itself if not."""

    measure: str
    figure: float
    unit: str
    baseline: float | None = None
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self) -> str:
        judged, unit = self.figure, f" {self.unit}"
        baseline = ratio = goal = met = ""
        if self.baseline is not None:
            judged, unit = self.figure / self.baseline, "×"
            baseline, ratio = self._amount(self.baseline), f"{judged:.2f}×"
        if self.at_most is not None:
            goal, met = f"≤ {self.at_most:g}{unit}", "yes" if judged <= self.at_most else "**no**"
        elif self.at_least is not None:
            goal, met = f"≥ {self.at_least:g}{unit}", "yes" if judged >= self.at_least else "**no**"
        return f"| {' | '.join([self.measure, self._amount(self.figure), baseline, ratio, goal, met])} |"

    def _amount(self, number: float) -> str:
        return f"{number:,.{0 if number >= 100 else 1}f} {self.unit}"
