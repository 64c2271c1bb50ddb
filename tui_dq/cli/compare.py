"""The compare command."""

import io
from functools import partial
from pathlib import Path
from typing import Any

import click

import tui_dq
from tui_dq.cli.options import OUTPUT, json_option, print_notes, run_options, settings_from
from tui_dq.cli.outputs import STANDARD_OUTPUT, check_outputs, write_output
from tui_dq.support.errors import InputError
from tui_dq.support.shell import as_argument, command_line

COUNT = click.IntRange(min=1)


@click.command()
@click.argument("level")
@click.option("--runs", type=COUNT, default=1000, metavar="R", help="How many seeds.  [default: 1000]")
@click.option(
    "--steps", type=COUNT, metavar="N", help="Length of each run.  [default: the level's, or 10000]"
)
@click.option(
    "--episodes", type=COUNT, metavar="N", help="Length of each run in episodes, in place of --steps."
)
@click.option("--points", type=COUNT, default=300, metavar="P", help="Points on each curve.  [default: 300]")
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="J", help="Cores to use.  [default: all]")
@click.option(
    "--sweep",
    metavar="NAME[=VALUES]",
    help="Vary alpha, epsilon, gamma, slip, noise, actions[:TILE], initial or a learner's option.",
)
@click.option(
    "--spread", is_flag=True, help="Shade the middle 80% of the runs, not the 95% interval of the mean."
)
@click.option("--tune", is_flag=True, help="Also compare the learners at each one's best step size.")
@click.option(
    "--intervals", is_flag=True, help="Also print every result with its 95% interval, and notable seeds."
)
@json_option
@click.option("--csv", type=OUTPUT, metavar="FILE", help="Write tidy CSV; to standard output if FILE is -.")
@click.option(
    "--runs-csv", type=OUTPUT, metavar="FILE", help="Write each run's final results, as --csv does."
)
@click.option("--figure", type=OUTPUT, metavar="FILE", help="Save an .svg, .png or .pdf figure.")
@click.option("--chart", multiple=True, metavar="NAME,...", help="Draw these charts, such as bias, or all.")
@click.option("--title", metavar="TEXT", help="The title of the charts.  [default: the verdict, in a figure]")
@run_options
def compare(
    level: str,
    runs: int,
    steps: int | None,
    episodes: int | None,
    points: int,
    jobs: int | None,
    sweep: str | None,
    spread: bool,
    tune: bool,
    intervals: bool,
    as_json: bool,
    csv: Path | None,
    runs_csv: Path | None,
    figure: Path | None,
    chart: tuple[str, ...],
    title: str | None,
    **flags: Any,
) -> None:
    """Compare learners on LEVEL over many seeds, and give a verdict."""
    from tui_dq.comparing import printing
    from tui_dq.comparing.charts import chart_names
    from tui_dq.comparing.figure import check_figure, draw_figure
    from tui_dq.comparing.plan import Horizon, Plan, input_files
    from tui_dq.comparing.reports import comparison_as_dict, sweep_as_dict, write_csv, write_runs_csv
    from tui_dq.comparing.study import Study
    from tui_dq.comparing.sweep import Sweep
    from tui_dq.drawing.console import print_json

    world = tui_dq.load(level)
    plan = Plan(world, settings_from(flags), Horizon.of(world.level, steps, episodes), runs, points)
    tables = {"--csv": csv, "--runs-csv": runs_csv}
    printed = ["--json"] if as_json else []
    printed += [f"{flag} -" for flag, path in tables.items() if path == STANDARD_OUTPUT]
    if len(printed) > 1:
        raise InputError(
            f"{printed[0]} and {printed[1]} would both go to standard output. Give the CSV a file."
        )
    check_outputs([csv, runs_csv, figure], input_files(plan))
    if figure is not None:
        check_figure(figure)

    study = Study(plan, sweep, tune=tune)
    picked = chart_names(study.result, chart)
    if study.sweep and runs_csv is not None:
        study.sweep.check_keeps_runs()
    printing.run_with_progress(study, jobs)
    print_notes(study.notes)
    result = study.result
    for path, write in ((csv, write_csv), (runs_csv, write_runs_csv)):
        if path is not None:
            write(result, table := io.StringIO())
            write_output(path, table.getvalue())
    if figure is not None:
        draw_figure(result, figure, spread, chart, title)
    if as_json:
        print_json(
            sweep_as_dict(result) if isinstance(result, Sweep) else comparison_as_dict(result, result.tuning)
        )
    elif not printed:
        printing.print_result(result, picked, title, spread, intervals, partial(_play_command, level, flags))


def _play_command(level: str, flags: dict[str, Any], seed: int, step: int) -> str:
    given = flags | {"seed": seed, "at": step}
    words = [f"--{name}={value}" for name, value in given.items() if value is not None]
    return command_line(["tui-dq", "play", *words, *as_argument(level)])
