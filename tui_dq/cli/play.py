"""The commands that open the app: play, edit and learn."""

import os
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tui_dq
from tui_dq.cli.options import OUTPUT, open_run, rule_option, run_options
from tui_dq.cli.outputs import check_outputs, write_output
from tui_dq.support.errors import InputError

if TYPE_CHECKING:
    from tui_dq.teaching.lessons.lesson import Lesson

# With this seed the first steps all move, and at step 3 Q looks up a lucky reward that Double Q does not.
OPENING_LEVEL, OPENING_SEED = "noisy-3x3", 230


@click.command()
@click.argument("level", required=False)
@click.option("--at", metavar="STEP", help="Open at a step, such as 2500 or 50M, or an episode, such as e12.")
@rule_option
@run_options
def play(level: str | None, at: str | None, rule_files: tuple[str, ...], **flags: Any) -> None:
    """Open the playground on LEVEL, or on a saved run."""
    from tui_dq.support.process import without_collection

    if level is None:
        level = OPENING_LEVEL
        if flags["seed"] is None:
            flags["seed"] = OPENING_SEED
    # Passes of the garbage collector over what is imported here would delay the first frame.
    with without_collection():
        from tui_dq.runs.search import Destination

        run, saved_at = open_run(level, rule_files, flags)
        destination = (saved_at or 0) if at is None else Destination.parse(at)
        _require_terminal()

        from tui_dq.app.application import Application

    Application(run, destination, path=None if saved_at is None else Path(level)).run_to_exit()


@click.command()
@click.argument("file", required=False)
def edit(file: str | None) -> None:
    """Open the editor on FILE or a bundled level. If there is no such file, start it blank."""
    from tui_dq.editor.draft import Draft
    from tui_dq.world.level.catalog import bundled_levels, find_level

    path = find_level(file) if file in bundled_levels() else Path(file) if file else None
    draft = Draft.open(path)
    _require_terminal()

    from tui_dq.app.application import Application

    Application(draft).run_to_exit()


@click.command()
@click.argument("lesson", required=False)
@click.option("--html", type=OUTPUT, metavar="FILE", help="Write the lesson to FILE as one web page.")
def learn(lesson: str | None, html: Path | None) -> None:
    """Take a guided lesson: pick one, or give its number or a lesson file."""
    from tui_dq.teaching.lessons.lesson import find_lesson, read_lesson

    chosen = None if lesson is None else read_lesson(find_lesson(lesson))
    if html is not None:
        if chosen is None:
            raise click.UsageError("--html needs a lesson's number or file: tui-dq learn 1 --html FILE.")
        _write_web_page(chosen, html)
        return
    _require_terminal()

    from tui_dq.app.application import Application

    run = chosen.pages[0].run.open() if chosen else tui_dq.Run(OPENING_LEVEL)
    Application(run, lesson=chosen, offers_lessons=chosen is None).run_to_exit()


def _write_web_page(lesson: "Lesson", path: Path) -> None:
    from tui_dq.app.recording import record_lesson
    from tui_dq.teaching.web.page import web_page

    check_outputs([path], lesson.files)
    if isinstance(sys.stdout, TextIOWrapper):  # --ascii changes the drawing, and is only for terminals.
        sys.stdout.reconfigure(encoding="utf-8")
    write_output(path, web_page(lesson.title, record_lesson(lesson)))


def _require_terminal() -> None:
    if not (os.isatty(0) and os.isatty(1)):
        raise InputError(
            "The app needs a terminal. These commands need none: levels, solve, trace, why, compare."
        )
