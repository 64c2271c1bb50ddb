import sys
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui_dq.commands.files import OUTPUT, check_outputs, write_output
from tui_dq.commands.play import OPENING_LEVEL, require_terminal

if TYPE_CHECKING:
    from tui_dq.teaching.lessons.lesson import Lesson


@click.command()
@click.argument("lesson", required=False)
@click.option("--html", type=OUTPUT, metavar="FILE", help="Write the lesson to FILE as one web page.")
def learn(lesson: str | None, html: Path | None) -> None:
    """Take a guided lesson: pick one, or give its number or a lesson file."""
    import tui_dq
    from tui_dq.teaching.lessons.lesson import find_lesson, read_lesson

    chosen = None if lesson is None else read_lesson(find_lesson(lesson))
    if html is not None:
        if chosen is None:
            raise click.UsageError("--html needs a lesson's number or file: tui-dq learn 1 --html FILE.")
        _write_web_page(chosen, html)
        return
    require_terminal()

    from tui_dq.app.application import Application

    run = chosen.pages[0].open() if chosen else tui_dq.Run(OPENING_LEVEL)
    Application(run, lesson=chosen, offers_lessons=chosen is None).run_to_exit()


def _write_web_page(lesson: "Lesson", path: Path) -> None:
    from tui_dq.app.recording import record_lesson
    from tui_dq.drawing.web.page import web_page

    check_outputs([path], lesson.files)
    if isinstance(sys.stdout, TextIOWrapper):  # --ascii changes the drawing, and is only for terminals.
        sys.stdout.reconfigure(encoding="utf-8")
    write_output(path, web_page(lesson.title, record_lesson(lesson)))
