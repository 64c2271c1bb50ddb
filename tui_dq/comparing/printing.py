"""A comparison as `compare` runs and prints it."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial

from rich.segment import Segment

from tui_dq.comparing.charts import ALL, charts_of
from tui_dq.comparing.drawing import (
    draw_bias_maps,
    draw_charts,
    draw_details,
    draw_footnotes,
    draw_legend,
    draw_scoreboard,
    draw_summary,
    draw_table,
    draw_tuning,
)
from tui_dq.comparing.measures import EARNED, notable_runs
from tui_dq.comparing.plan import provenance_in_words
from tui_dq.comparing.scoreboard import scoreboard, sweep_grid, sweep_headline
from tui_dq.comparing.study import Comparison, Study
from tui_dq.comparing.sweep import Sweep
from tui_dq.comparing.verdict import Verdict
from tui_dq.drawing.console import console, print_blocks, progress_bar
from tui_dq.drawing.styles import Styles, command_styles
from tui_dq.drawing.text import Block, wrapped
from tui_dq.learning.learner import short_names
from tui_dq.runs.curves import bands_in_words
from tui_dq.support.process import start_thread
from tui_dq.support.words import printable

WIDEST, PIPED_WIDTH = 150, 110
WIDTH_FOR_TWO = 100
MOST_LINES = 40  # unless more is asked for
MAIN_HEIGHT, CHART_HEIGHT, SHORTEST_CHART, TALLEST_MAPS = 16, 13, 8, 24


def run_with_progress(study: Study, jobs: int | None) -> None:
    """The work goes on in another thread, so that ctrl+c is heard even in the middle of a long solve."""
    work = start_thread(partial(study.run, jobs))
    try:
        if sys.stderr.isatty():
            _show_progress(study, work)
        work.result()
    finally:
        study.cancel()


def _show_progress(study: Study, work: Future[None]) -> None:
    with progress_bar() as progress:
        task = progress.add_task("Preparing", total=None)
        while wait([work], 0.1).not_done:
            if study.comparison.is_tuning:
                progress.update(task, description="Tuning", completed=0)
            elif done := study.share_done:
                progress.update(task, description="Learning", total=1, completed=done)


def print_result(
    result: Comparison | Sweep,
    picked: Sequence[str],
    title: str | None,
    spread: bool,
    intervals: bool,
    play: Callable[[int, int], str],
) -> None:
    """`picked` names the charts, and `play` gives the command that opens a seed at a step."""
    out = console()
    plan = result.base if isinstance(result, Sweep) else result.plan
    styles = command_styles(out.color_system is not None and not out.no_color).for_learners(plan.learners)
    width = max(40, min(out.width, WIDEST)) if out.is_terminal else PIPED_WIDTH
    above = [wrapped(printable(title), width, styles.bold)] if title else []
    if isinstance(result, Sweep):
        spread = False
        above.append(wrapped(sweep_headline(result), width, styles.bold))
        below = [draw_scoreboard(sweep_grid(result, width), width, styles)]
        details = [draw_summary(result, width, styles)] if intervals else []
    else:
        verdict = Verdict(result)
        above.append(wrapped(verdict.headline, width, styles.bold))
        board = draw_scoreboard(scoreboard(result, verdict.judgement, width), width, styles)
        below = [board + draw_footnotes(verdict.notes, width, styles)]
        if result.tuning:
            below.append(draw_tuning(plan, result.tuning, width, styles))
        details = [draw_details(verdict, width, styles), _seeds(result, play, styles)] if intervals else []
    made_by = wrapped(provenance_in_words(plan), width, styles.dim)
    charts, legend = charts_of(result, picked, spread), draw_legend(bands_in_words(spread), width, styles)

    # Each block is followed by a blank line, but for the last.
    room = MOST_LINES - sum(len(block) + 1 for block in (*above, *below) if block) - len(made_by)
    height = MAIN_HEIGHT if picked or intervals else min(MAIN_HEIGHT, room - len(legend) - 1)
    drawn = [draw_charts(charts[:1], 1, width, height, styles) + legend] if height >= SHORTEST_CHART else []
    if others := charts[1:]:
        across = 2 if width >= WIDTH_FOR_TWO else 1
        drawn.append(draw_charts(others, across, width, CHART_HEIGHT * -(-len(others) // across), styles))
    if isinstance(result, Comparison) and {"bias", ALL} & set(picked):
        drawn.append(draw_bias_maps(result, width, min(plan.world.height + 2, TALLEST_MAPS), styles))
    if room < 0 and not (intervals or (isinstance(result, Comparison) and result.tuning)):
        rest = f"… and {1 - room} more lines, which --intervals prints."
        below[0] = [*below[0][: room - 1], [Segment(rest, styles.dim)]]
    print_blocks(out, filter(None, [*above, *drawn, *below, *details, made_by]))


def _seeds(comparison: Comparison, play: Callable[[int, int], str], styles: Styles) -> Block:
    """Each learner's notable seeds, and the command that opens one of them."""
    table = [["Seeds, by reward earned", "best", "median", "worst"]]
    for name, results in zip(short_names(comparison.plan.learners), comparison.results, strict=True):
        runs = notable_runs(comparison, results, EARNED)
        table.append([name, *(str(comparison.plan.settings.seed + run) for run in runs.values())])
    command = play(*results.seed_and_step(runs["worst"]))
    return [
        *draw_table(table, styles),
        [Segment("To open the last of them: ", styles.dim), Segment(printable(command), styles.text)],
    ]
