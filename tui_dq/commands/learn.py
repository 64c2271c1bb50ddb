import click

from tui_dq.commands.play import require_terminal


@click.command()
@click.argument("lesson", required=False)
def learn(lesson: str | None) -> None:
    """Take a guided lesson: pick one, or give its number or a lesson file."""
    import tui_dq
    from tui_dq.teaching.lesson import find_lesson, read_lesson

    chosen = None if lesson is None else read_lesson(find_lesson(lesson))
    require_terminal()

    from tui_dq.app.application import Application

    run = chosen.pages[0].open() if chosen else tui_dq.Run(tui_dq.load("noisy-3x3"))
    Application(run, lesson=chosen, offers_lessons=chosen is None).run_to_exit()
