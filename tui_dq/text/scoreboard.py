"""The verdict's scoreboard, as rows of cells that fit a width."""

import math

import numpy as np
from rich.cells import cell_len, set_cell_size

from tui_dq.comparing import baseline
from tui_dq.comparing.judgement import Judgement, Standing
from tui_dq.comparing.measures import Measure
from tui_dq.comparing.results import ComparisonResults
from tui_dq.comparing.statistics import median
from tui_dq.comparing.tuning import Tuning
from tui_dq.formatting import policy_value
from tui_dq.runs.curves import Floats
from tui_dq.text.comparison import Table
from tui_dq.text.names import short_names
from tui_dq.text.titles import measure_title

COLUMN_GAP = 2
NOT_JUDGED, WORKING = "n/a", "working…"
NARROWEST, MOST_DECIMALS = 9, 6
WIDTH_FOR_LONG_TITLE, WIDTH_FOR_LONG_REASON = 108, 97
BOTH_WORSE = "both worse than untrained", "both worse"
NO_GAIN = "no real gain on untrained", "no big gain"
NO_LEARNING = "no real gain in policy or Q", "no winner"  # Reward has no untrained figure to gain on.
HIGHER, LOWER = "Higher is better", "Lower is better"
AHEAD_MEANS = "Ahead: clearly beats the other, seed by seed, and has improved on Untrained."


def shown_measures(judgement: Judgement) -> list[Measure]:
    """In the order of the scoreboard. Return stands in for a reward per step that cannot differ."""
    reward = Measure.RETURN if Measure.RETURN in judgement.standings else Measure.EARNED
    order = (reward, Measure.POLICY_VALUE, Measure.TABLE_ERROR, Measure.START_ERROR)
    return [measure for measure in order if measure in judgement.standings]


def scoreboard(
    comparison: ComparisonResults,
    judgement: Judgement,
    tuning: Tuning | None = None,
    is_tuning: bool = False,
    width: int = 80,
) -> Table:
    """Two learners have a column each, and more have a row each. Every cell of a column is equally wide."""
    names = short_names(comparison.plan.learners)
    if len(names) > 2:
        return _fitted(_by_learner(comparison, judgement, names), width, [0])
    table = [[HIGHER, "Untrained", *names]]
    for measure in shown_measures(judgement):
        table.append(_figures(comparison, measure, judgement.standings[measure]))
    if len(names) == 2:
        table[0].append("Ahead")
        for row, measure in zip(table[1:], shown_measures(judgement), strict=True):
            standing = judgement.standings[measure]
            ahead = _ahead(standing, names)
            if ahead == "neither" and not standing.improved:
                long, short = _why_neither(comparison, measure)
                ahead = long if width >= WIDTH_FOR_LONG_REASON else short
            row.append(ahead)
        if tuning or is_tuning:
            # The column is as wide as either name from the start, so that filling it in moves nothing.
            title = "At each one's best α" if width >= WIDTH_FOR_LONG_TITLE else "At best α"
            table[0].append(title.ljust(max(map(cell_len, names))))
            for row, measure in zip(table[1:], shown_measures(judgement), strict=True):
                if measure is Measure.START_ERROR:
                    row.append("")
                else:
                    row.append(_ahead(tuning[measure], names) if tuning else WORKING)
    if errors := sum(measure.is_error for measure in shown_measures(judgement)):
        table.insert(-errors, [LOWER, *[""] * (len(table[0]) - 1)])
    return _fitted(table, width, list(range(2, len(table[0]))))


def as_lines(table: Table) -> list[str]:
    return [(" " * COLUMN_GAP).join(row).rstrip() for row in table]


def typical_values(by_learner: list[Floats]) -> tuple[list[float], bool]:
    """Each learner's mean; or, if any run's value is not finite, its median, and then True."""
    if all(np.isfinite(values).all() for values in by_learner):
        return [float(values.mean()) for values in by_learner], False
    return [median(values) for values in by_learner], True


def _figures(comparison: ComparisonResults, measure: Measure, standing: Standing) -> list[str]:
    """The measure's title, its value untrained, and each learner's."""
    values, are_medians = typical_values([measure.of(comparison, each) for each in comparison.results])
    largest = max((abs(each) for each in values if 0 < abs(each) < math.inf), default=1.0)
    decimals = min(max(2 - math.floor(math.log10(largest)), 2), MOST_DECIMALS)

    def text(value: float) -> str:
        """The whole row has the decimals that give the largest result three digits."""
        value = float(f"{value:.12g}")  # Or a mean of equal values could round differently from each of them.
        if largest < 1e3 <= abs(value) < 1e5:
            return f"{value:,.0f}"
        if abs(value) < 1e5 and largest >= 10**-MOST_DECIMALS:
            return f"{round(value, decimals) + 0.0:.{decimals}f}"
        return policy_value(value)

    before = {baseline.untrained(comparison, learner, measure) for learner in comparison.plan.learners}
    untrained = "varies"
    if len(before) == 1:
        value = before.pop()
        untrained = NOT_JUDGED if value is None else text(value)
    cells = [text(each) if index in standing.judged else NOT_JUDGED for index, each in enumerate(values)]
    is_median_policy = are_medians and measure is Measure.POLICY_VALUE
    title = "Median final policy" if is_median_policy else measure_title(measure, comparison.plan)
    return [title, untrained, *cells]


def _ahead(standing: Standing, names: list[str]) -> str:
    if len(standing.judged) < 2:
        return NOT_JUDGED
    winner = standing.winner(0, 1)
    return standing.why_no_winner(0, 1) if winner is None else names[winner]


def _why_neither(comparison: ComparisonResults, measure: Measure) -> tuple[str, str]:
    """In full, and briefly."""
    if measure.is_reward:
        return NO_LEARNING
    return BOTH_WORSE if _are_all_worse(comparison, measure) else NO_GAIN


def _are_all_worse(comparison: ComparisonResults, measure: Measure) -> bool:
    """Whether every learner's figure is worse than its untrained one."""
    values, _ = typical_values([measure.of(comparison, each) for each in comparison.results])
    befores = (baseline.untrained(comparison, learner, measure) for learner in comparison.plan.learners)
    return all(
        before is not None
        and measure.sign * value < measure.sign * before
        and not math.isclose(value, before)
        for value, before in zip(values, befores, strict=True)
    )


def _by_learner(comparison: ComparisonResults, judgement: Judgement, names: list[str]) -> Table:
    """In the order of the ranking, with each learner's place in a measure after its value."""
    columns = [["(place in brackets)", "   Untrained", *names]]
    for place, group in _places(judgement.ranking):
        for index in group:
            columns[0][index + 2] = f"{place}{'=' if len(group) > 1 else ''}".ljust(3) + names[index]
    for measure in shown_measures(judgement):
        standing = judgement.standings[measure]
        column = _figures(comparison, measure, standing)
        for place, group in _places(standing.ranking) if standing.has_winner else ():
            for index in group:
                column[index + 2] += f" ({place})"
        columns.append(column)
    titles, untrained, *rows = (list(row) for row in zip(*columns, strict=True))
    # Each title takes two lines, which leaves room for the learners' names.
    upper, lower = zip(*(_halves(title) for title in titles), strict=True)
    return [
        list(upper),
        list(lower),
        *(rows[each] for group in judgement.ranking for each in group),
        untrained,
    ]


def _halves(title: str) -> tuple[str, str]:
    words = title.split()
    middle = min(
        range(1, len(words)), key=lambda at: abs(len("".join(words[:at])) - len("".join(words[at:])))
    )
    return " ".join(words[:middle]), " ".join(words[middle:])


def _places(ranking: list[list[int]]) -> list[tuple[int, list[int]]]:
    return [(1 + sum(map(len, ranking[:index])), group) for index, group in enumerate(ranking)]


def _fitted(table: Table, width: int, name_columns: list[int]) -> Table:
    """Only the columns that hold names are narrowed, and never so far as to cut a number."""
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    while sum(widths) + COLUMN_GAP * (len(widths) - 1) > width:
        widest = max(name_columns, key=widths.__getitem__)
        if widths[widest] <= NARROWEST:
            break
        widths[widest] -= 1
    return [[_cell(text, size) for text, size in zip(row, widths, strict=True)] for row in table]


def _cell(text: str, width: int) -> str:
    """Labels often differ only in their last option, so it is the middle of a long one that goes."""
    if cell_len(text) > width:
        text = f"{text[: (width - 1) // 2]}…{text[-(width // 2) :]}"
    return set_cell_size(text, width)
