"""The tables of a comparison or a sweep, as rows of cells that fit a width."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len

from tui_dq.comparing.judgement import TIE, UNCLEAR, Gap, Judgement, Standing
from tui_dq.comparing.measures import MEASURES, Measure, in_shown_order, measures_of
from tui_dq.comparing.plan import Plan
from tui_dq.comparing.results import SPREAD, ComparisonResults
from tui_dq.comparing.statistics import Estimate, finite, with_margin
from tui_dq.comparing.sweep import OPTION, Sweep, value_text
from tui_dq.comparing.tuning import Tuning
from tui_dq.comparing.verdict import without_alphas
from tui_dq.learning.learner import short_names
from tui_dq.support.words import counted, listed, number, policy_value

Table = list[list[str]]
NOT_JUDGED = "n/a"
MOST_IN_PAIRS = 3  # More learners get a row each, and no gaps.
NARROWEST_NAME, MOST_DECIMALS, LARGEST_IN_FULL = 9, 6, 1e6
AHEAD, BEHIND, EDGE = "✓", "✗", "†"
MARKS = {TIE: "=", UNCLEAR: "?"}
PARAMETER_NAMES = {"alpha": "α", "epsilon": "ε", "gamma": "γ", "noise": "reward noise", "beta": "β"}


@dataclass(frozen=True)
class Scoreboard:
    """Its tables have padded cells, and each has `title_rows` rows of titles."""

    tables: list[Table]
    names: list[str]
    title_rows: int = 1
    key: str = ""  # to its marks

    def __str__(self) -> str:
        tables = ["\n".join("".join(row).rstrip() for row in table) for table in self.tables]
        return "\n".join(["\n\n".join(tables), self.key]).rstrip()


@dataclass(frozen=True)
class _Score:
    """What is shown of one measure."""

    title: str
    standing: Standing
    untrained: str  # empty if they were tuned
    figures: list[str]  # by learner
    gaps: dict[int, str]  # by later learner, from the first
    alphas: list[str]  # by learner, if they were tuned


def scoreboard(
    comparison: ComparisonResults, judgement: Judgement, width: int = 80, in_pairs: bool = False
) -> Scoreboard:
    """With `in_pairs`, every gap is shown however many learners there are."""
    plan = comparison.plan
    scores = [
        _score(plan, measure, standing, [measure.untrained(comparison, each) for each in plan.learners], [])
        for measure, standing in judgement.shown.items()
    ]
    return _laid_out(scores, short_names(plan.learners), width, in_pairs, [])


def tuned_scoreboard(plan: Plan, tuning: Tuning, width: int = 80) -> Scoreboard:
    scores, shown = [], [tuning[measure] for measure in in_shown_order(tuning)]
    for measure, tuned in zip(in_shown_order(tuning), shown, strict=True):
        alphas = [""] * len(plan.learners)
        for index, alpha in tuned.alphas.items():
            marks = [
                EDGE if index in tuned.at_edge else "",
                MARKS[UNCLEAR] if tuned.is_unclear[index] else "",
            ]
            alphas[index] = "".join([str(alpha), *marks])
        scores.append(_score(plan, measure, tuned.standing, [], alphas))
    keys = []
    if any(any(tuned.is_unclear.values()) for tuned in shown):
        keys.append(f"α{MARKS[UNCLEAR]} Another that was tried may be as good.")
    if any(tuned.at_edge for tuned in shown):
        keys.append(f"α{EDGE} One beyond those tried may be better.")
    return _laid_out(scores, short_names(without_alphas(plan.learners)), width, False, keys)


def _score(
    plan: Plan, measure: Measure, standing: Standing, untrained: list[float], alphas: list[str]
) -> _Score:
    title, decimals = measure.title_in(plan), _decimals(standing, untrained)
    before = {_figure(value, decimals) for value in untrained}
    return _Score(
        title=f"Median {title.lower()}" if standing.are_medians else title,
        standing=standing,
        untrained="varies" if len(before) > 1 else "".join(before),
        figures=[
            _figure(standing.figures.get(each, math.nan), decimals) for each in range(len(plan.learners))
        ],
        gaps={later: _gap(gap, decimals) for (later, first), gap in standing.gaps.items() if first == 0},
        alphas=alphas,
    )


def _decimals(standing: Standing, untrained: list[float]) -> int | None:
    """Enough for two or three digits of the largest figure, and two of every win. None means exponents."""
    figures = [*standing.figures.values(), *(value / 100 for value in untrained)]
    largest = max((abs(each) for each in figures if 0 < abs(each) < math.inf), default=1.0)
    wins = [standing.gaps[pair] for pair in standing.wins]
    sizes = [largest / 30, *(abs(gap.difference.mean) / 10 for gap in wins if not gap.by_rank)]
    decimals = max(2 if largest < 1000 else 0, *(-math.floor(math.log10(size)) for size in sizes))
    return decimals if decimals <= MOST_DECIMALS and largest < LARGEST_IN_FULL else None


def _figure(value: float, decimals: int | None) -> str:
    if math.isnan(value):
        return NOT_JUDGED
    if decimals is None or abs(value) >= LARGEST_IN_FULL:
        return policy_value(value)
    value = float(f"{value:.12g}")  # Or a mean of equal values could round differently from each of them.
    return f"{round(value, decimals) + 0.0:,.{decimals}f}"


def _gap(gap: Gap, decimals: int | None) -> str:
    """With the decimals of its figures. The margin is rounded up, so that it never looks like none."""
    mean, margin, unit = gap.difference.mean, gap.difference.margin, ""
    if gap.by_rank:
        mean, margin, unit, decimals = 100 * mean, 100 * margin, "%", 1
    if decimals is None or not abs(mean) + margin < LARGEST_IN_FULL:
        return ("+" if mean > 0 else "") + with_margin(Estimate(mean, margin)) + unit
    margin = math.ceil(round(margin * 10**decimals, 6)) / 10**decimals
    sign = "+" if round(mean, decimals) > 0 else ""
    return f"{sign}{round(mean, decimals) + 0.0:,.{decimals}f}±{margin:,.{decimals}f}{unit}"


def _laid_out(
    scores: list[_Score], names: list[str], width: int, in_pairs: bool, keys: list[str]
) -> Scoreboard:
    if len(names) > MOST_IN_PAIRS and not in_pairs:
        marks = f"{AHEAD} ahead, {BEHIND} behind, {MARKS[TIE]} tie, {MARKS[UNCLEAR]} unclear."
        key = " ".join([f"Against {names[0]}: {marks}", *keys])
        return Scoreboard([_aligned(_by_learner(scores, names), width, names)], names, 2, key)
    pairs = [[0, later] for later in range(1, len(names))] or [[0]]
    rows = [row for pair in pairs for row in _by_measure(scores, pair, names)]
    if not scores[0].untrained or _width(rows, 1) > width:  # Whole names matter more than this column.
        rows = [[title, *rest] for title, _, *rest in rows]
    rows = _aligned(rows, width, names)
    height = len(rows) // len(pairs)
    return Scoreboard(
        [rows[top : top + height] for top in range(0, len(rows), height)], names, 1, " ".join(keys)
    )


def _by_measure(scores: list[_Score], learners: list[int], names: list[str]) -> Table:
    """A later learner against the first, or one alone."""
    is_pair = len(learners) == 2
    table = [["", "Untrained", *(names[index] for index in learners), "Gap ± 95%", "Ahead"]]
    for score in scores:
        outcome = score.standing.outcome(*learners) if is_pair else None
        gap = "" if outcome is None else score.gaps[learners[1]]
        figures = [score.figures[index] for index in learners]
        table.append([score.title, score.untrained, *figures, gap, _outcome_name(outcome, names)])
        if score.alphas:
            table.append(["  at α", "", *(score.alphas[index] for index in learners), "", ""])
    return table if is_pair else [row[:-2] for row in table]


def _by_learner(scores: list[_Score], names: list[str]) -> Table:
    """A row for each learner, whose figures are marked with their outcomes against the first."""
    table = _title_rows(("", ""), [score.title for score in scores])
    if scores[0].untrained:
        table.append(["Untrained", *(f"{score.untrained}  " for score in scores)])
    for index, name in enumerate(names):
        marks = {None: " ", index: AHEAD, 0: BEHIND} | MARKS
        outcomes = [score.standing.outcome(index, 0) if index else None for score in scores]
        table.append(
            [
                name,
                *(
                    f"{score.figures[index]} {marks[each]}"
                    for score, each in zip(scores, outcomes, strict=True)
                ),
            ]
        )
        if scores[0].alphas:
            table.append(["  at α", *(f"{score.alphas[index]}  " for score in scores)])
    return table


def sweep_verdict(sweep: Sweep) -> str:
    return f"{sweep_headline(sweep)}\n{sweep_grid(sweep)}".rstrip()


def sweep_headline(sweep: Sweep) -> str:
    seeds = counted(sweep.base.runs, "seed")
    return f"After {sweep.base.horizon}, over {seeds} at each value of {parameter_name(sweep)}."


def sweep_grid(sweep: Sweep, width: int = 80) -> Scoreboard:
    """A grid for each later learner, against the first."""
    names, tables = short_names(sweep.base.learners), []
    shown = {measure for point in sweep.points for measure in point.judgement.shown}
    # Return stands in for reward only at some values, so both may have a column.
    measures = sorted((each for each in MEASURES if each in shown), key=_place_in_grid)
    for later in range(1, len(names)):
        corner = names[later] if len(names) > 2 else "Ahead, by", parameter_name(sweep)
        table = _title_rows(corner, [each.title_in(sweep.base) for each in measures])
        for point in sweep.points:
            standings = point.judgement.standings
            outcomes = [standings[each].outcome(later, 0) if each in standings else None for each in measures]
            table.append([value_text(point.value), *(_outcome_name(each, names) for each in outcomes)])
        tables.append(_aligned(table, width, names))
    keys = [f"Each grid sets one learner against {names[0]}."] if len(names) > 2 else []
    idle: dict[str, list[str]] = {}
    for index, name in enumerate(names):
        if values := [
            value_text(each.value) for each in sweep.points if not each.judgement.has_learned[index]
        ]:
            idle.setdefault(listed(values, "and"), []).append(name)
    for where, who in idle.items():
        keys.append(
            f"At {parameter_name(sweep)} = {where}, {listed(who, 'and')} hardly moved, and so won nothing."
        )
    return Scoreboard(tables, names, 2, " ".join(keys) if tables else "")


def _place_in_grid(measure: Measure) -> tuple[bool, bool]:
    return measure.is_error, measure.question != "Reward"


def parameter_name(sweep: Sweep) -> str:
    return PARAMETER_NAMES.get(sweep.parameter, sweep.parameter.removeprefix(OPTION))


def _outcome_name(outcome: int | str | None, names: Sequence[str]) -> str:
    return names[outcome] if isinstance(outcome, int) else outcome or NOT_JUDGED


def _title_rows(corner: tuple[str, str], titles: Sequence[str]) -> Table:
    """Each title takes two rows, which keeps the columns narrow."""
    return [list(row) for row in zip(corner, *map(_halves, titles), strict=True)]


def _halves(title: str) -> tuple[str, str]:
    words = title.split()
    splits = [(" ".join(words[:count]), " ".join(words[count:])) for count in range(len(words))]
    return min(splits, key=lambda halves: max(map(len, halves)))


def _aligned(table: Table, width: int, names: Sequence[str]) -> Table:
    """Figures stand on the right of their columns. To fit, the columns close up, and then names are cut."""
    longest = max(map(cell_len, names))
    for gap, room in [(3, longest), (2, longest), *((1, each) for each in range(longest, 0, -1))]:
        cells = [[_cut(text, room) if text in names else text for text in row] for row in table]
        if _width(cells, gap) <= width or (gap == 1 and room <= NARROWEST_NAME):
            break
    widths = _column_widths(cells)
    is_left = [index == 0 or title == "Ahead" for index, title in enumerate(table[0])]

    def padded(text: str, column: int) -> str:
        before, spare = " " * gap if column else "", " " * (widths[column] - cell_len(text))
        return before + (text + spare if is_left[column] else spare + text)

    return [[padded(text, column) for column, text in enumerate(row)] for row in cells]


def _column_widths(table: Table) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(*table, strict=True)]


def _width(table: Table, gap: int) -> int:
    return sum(_column_widths(table)) + gap * (len(table[0]) - 1)


def _cut(name: str, width: int) -> str:
    """Labels often differ only in their last option, so it is the middle of a long one that goes."""
    return f"{name[: (width - 1) // 2]}…{name[-(width // 2) :]}" if cell_len(name) > width else name


def summary(comparison: ComparisonResults, with_spread: bool) -> Table:
    """A row for each final result, and for each learner a column, or with its spread two."""

    def row(title: str, by_learner: list[np.ndarray]) -> list[str]:
        cells = [title]
        for values in map(finite, by_learner):
            cells.append(with_margin(Estimate.of(values)) if len(values) else "endless")
            if with_spread:
                cells.append(" to ".join(map(number, np.percentile(values, SPREAD))) if len(values) else "")
        return cells

    def words(title: str, by_learner: list[str], spread: str = "") -> list[str]:
        return [title, *(cell for text in by_learner for cell in ([text, spread] if with_spread else [text]))]

    results, other = comparison.results, "episodes" if comparison.plan.horizon.axis == "step" else "steps"
    table = [words("Mean ± 95% interval", short_names(comparison.plan.learners), "middle 80% of runs")]
    table.append(row("Start value", [each.final("start_value") for each in results]))
    for measure in in_shown_order(measures_of(comparison)):
        values = [measure.judged(comparison, each) for each in results]
        title = measure.title_in(comparison.plan)
        table.append(row(title if np.isfinite(values).all() else f"{title}, if finite", values))
    endless = [each.final("never_ends") for each in results]
    table.append(
        words("Policies that may never end", [f"{int(each.sum()):,} of {len(each):,}" for each in endless])
    )
    table.append(row(other.capitalize(), [each.final(other) for each in results]))
    return table


def sweep_summary(sweep: Sweep) -> Table:
    """A row for each value and learner."""
    titles = measure_titles(sweep)
    table = [[parameter_name(sweep), "learner", *titles.values()]]
    for point in sweep.points:
        standings = point.judgement.standings
        for index, name in enumerate(short_names(sweep.base.learners)):
            means = [standings[each].means[index] if each in standings else None for each in titles]
            cells = [with_margin(mean) if mean and np.isfinite(mean.mean) else "none" for mean in means]
            table.append([value_text(point.value), name, *cells])
    return table


def measure_titles(sweep: Sweep) -> dict[Measure, str]:
    """The title of each measure that some point of the sweep has."""
    titles = {}
    for measure in MEASURES:
        points = [point for point in sweep.points if measure in point.judgement.standings]
        if points:
            is_partial = any(point.not_finite[measure] for point in points)
            titles[measure] = measure.title_in(sweep.base) + (", if finite" if is_partial else "")
    return titles
