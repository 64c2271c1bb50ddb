"""A comparison as `compare` runs and prints it."""

import sys
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

from rich.segment import Segment

from tui_dq.commands.output import console, print_blocks, progress_bar
from tui_dq.comparing.measures import Measure, notable_runs, seed_and_step
from tui_dq.comparing.sweep import Sweep
from tui_dq.drawing.charts import (
    draw_charts,
    draw_intervals,
    draw_legend,
    draw_summary,
    draw_table,
    draw_verdict,
)
from tui_dq.drawing.maps.bias import draw_bias_maps
from tui_dq.drawing.styles import Styles, command_styles
from tui_dq.drawing.text import Block, wrapped
from tui_dq.shell import as_argument, command_line
from tui_dq.studies.charts import Chart
from tui_dq.studies.comparison import Comparison
from tui_dq.studies.study import Study
from tui_dq.text.comparison import provenance_in_words
from tui_dq.text.names import short_names
from tui_dq.text.titles import bands_in_words
from tui_dq.text.verdict import Verdict
from tui_dq.threads import start_thread
from tui_dq.wording import printable

WIDEST, PIPED_WIDTH = 150, 110
WIDTH_FOR_TWO = 100
MAIN_HEIGHT, CHART_HEIGHT, TALLEST_MAPS = 16, 13, 24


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
    charts: list[Chart],
    title: str | None,
    spread: bool,
    level: str,
    flags: dict[str, Any],
    intervals: bool,
) -> None:
    out = console()
    styles = command_styles(has_colour=out.color_system is not None and not out.no_color)
    width = max(40, min(out.width, WIDEST)) if out.is_terminal else PIPED_WIDTH
    across = 2 if width >= WIDTH_FOR_TWO else 1
    summary = draw_summary(result, width, styles)
    if isinstance(result, Sweep):
        plan, spread, gaps, details = result.base, False, [], [summary]
    else:
        plan = result.plan
        gaps = draw_intervals(Verdict(result), width, styles) if intervals else []
        height = min(plan.world.height + 2, TALLEST_MAPS)
        details = [
            draw_bias_maps(result, width, height, styles),
            summary,
            _seeds(result, level, flags, styles),
        ]
    main, *others = charts
    others_height = CHART_HEIGHT * -(-len(others) // across)
    blocks = [
        *([wrapped(printable(title), width, styles.bold)] if title else []),
        draw_verdict(result, width, styles),
        *gaps,
        draw_charts([main], 1, width, MAIN_HEIGHT, styles)
        + draw_legend(bands_in_words(spread), width, styles),
        *([draw_charts(others, across, width, others_height, styles)] if others else []),
        *details,
        wrapped(provenance_in_words(plan), width, styles.dim),
    ]
    print_blocks(out, blocks)


def _seeds(comparison: Comparison, level: str, flags: dict[str, Any], styles: Styles) -> Block:
    """Each learner's notable seeds, and the command that opens one of them."""
    table = [["Seeds, by reward earned", "best", "median", "worst"]]
    for name, results in zip(short_names(comparison.plan.learners), comparison.results, strict=True):
        runs = notable_runs(comparison, results, Measure.EARNED)
        table.append([name, *(str(comparison.plan.settings.seed + run) for run in runs.values())])
    seed, step = seed_and_step(comparison, results, runs["worst"])
    given = [
        f"--{name}={value}"
        for name, value in (flags | {"seed": seed, "at": step}).items()
        if value is not None
    ]
    command = command_line(["tui-dq", "play", *given, *as_argument(level)])
    return [
        *draw_table(table, styles),
        [Segment("To open the last of them: ", styles.dim), Segment(printable(command), styles.text)],
    ]
