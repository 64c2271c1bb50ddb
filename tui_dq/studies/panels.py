"""The charts that a user picks by name."""

from collections.abc import Sequence

from tui_dq.comparing.measures import MEASURES, POLICY_VALUE, measure_named
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.sweep import Sweep
from tui_dq.errors import InputError
from tui_dq.studies.charts import Chart, curve_chart, curve_charts, spread_chart
from tui_dq.studies.sweep_charts import lead_chart, mean_chart, sweep_charts
from tui_dq.text.titles import CURVE_TITLES
from tui_dq.wording import listed, quoted, suggestion

LEAD, ALL = "lead_", "all"
Names = str | Sequence[str] | None  # Each text may hold several names, with commas between.


def chart_names(result: ComparisonResults | Sweep, picked: Names) -> list[str]:
    """The names that were picked, checked. The result need not have been run yet."""
    measures = [measure.name for measure in MEASURES]
    if isinstance(result, Sweep):
        leads = [LEAD + name for name in measures] if len(result.base.learners) > 1 else []
        kind, known = "this sweep", [*measures, *leads, ALL]
    else:
        kind, known = "a comparison", list(dict.fromkeys([*CURVE_TITLES, *measures, ALL]))
    texts = [picked] if isinstance(picked, str) else picked or []
    names = [name.strip().lower().replace("-", "_") for text in texts for name in str(text).split(",")]
    for name in names:
        if name not in known:
            raise InputError(
                f"{quoted(name)} is no chart of {kind}.{suggestion(name, known)} Name {listed(known)}."
            )
    return list(dict.fromkeys(names))


def charts_of(result: ComparisonResults | Sweep, picked: Names = None, spread: bool = False) -> list[Chart]:
    """The charts that were picked, in that order; or else the one that the level is about."""
    names = chart_names(result, picked)
    if ALL in names:
        return all_charts(result, spread)
    return [_chart(result, name, spread) for name in names] or all_charts(result, spread)[:1]


def all_charts(result: ComparisonResults | Sweep, spread: bool = False) -> list[Chart]:
    if isinstance(result, Sweep):
        return sweep_charts(result)
    return [*curve_charts(result, spread), spread_chart(result, POLICY_VALUE)]


def _chart(result: ComparisonResults | Sweep, name: str, spread: bool) -> Chart:
    if isinstance(result, Sweep):
        draw = lead_chart if name.startswith(LEAD) else mean_chart
        return draw(result, measure_named(name.removeprefix(LEAD)))
    return (
        curve_chart(result, name, spread)
        if name in CURVE_TITLES
        else spread_chart(result, measure_named(name))
    )
