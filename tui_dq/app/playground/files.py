"""The questions and answers of saving and exporting."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tui_dq.app.background import in_background, start_task
from tui_dq.app.dialogs.menu import choose
from tui_dq.app.dialogs.save import ask_path
from tui_dq.app.playground.stage import Stage
from tui_dq.errors import InputError
from tui_dq.runs.saved import SUFFIX, save_run
from tui_dq.runs.spreadsheet import tables_writer
from tui_dq.saving import save_text


def _stem(stage: Stage) -> str:
    return f"{Path(stage.run.world.level.file_name).stem}-seed{stage.run.settings.seed}"


def ask_save(stage: Stage, then: Callable[[], object] = lambda: None) -> None:
    def save(path: Path) -> None:
        save_run(stage.run, path)
        stage.saved_events, stage.path = stage.run.events, path
        stage.screen.call_later(then)

    stage.pause()
    ask_path(stage.screen, "Save the run", stage.path or Path(_stem(stage) + SUFFIX), save)


def ask_export(stage: Stage) -> None:
    screen = stage.screen

    def export_tables(path: Path) -> None:
        async def work() -> None:
            try:
                await in_background(partial(write, path))
                screen.notify(f"Saved {str(path)!r}.", markup=False)
            except InputError as error:
                screen.notify(str(error), severity="error", markup=False, timeout=20)

        write = tables_writer(stage.run)
        start_task(screen, work)

    stage.pause()
    stage.paint()
    picture = screen.app.export_screenshot(title=stage.run.world.level.name, simplify=True)
    name = f"{_stem(stage)}-step{stage.run.step}"
    exports = {
        "The tables, as CSV": partial(
            ask_path, screen, "Export the tables", Path(f"{name}.csv"), export_tables, quietly=True
        ),
        "The screen, as SVG": partial(
            ask_path, screen, "Export the screen", Path(f"{name}.svg"), partial(save_text, text=picture)
        ),
    }
    choose(screen, "Export", exports)


def guard_events(stage: Stage, then: Callable[[], object]) -> None:
    """Do something that would lose the run's interventions, asking first if any are unsaved."""
    if stage.run.events in ((), stage.saved_events):
        then()
    else:
        stage.pause()
        choices: dict[str, Callable[[], object]] = {
            "Save the run first": partial(ask_save, stage, then),
            "Discard them": then,
            "Cancel": lambda: None,
        }
        choose(
            stage.screen, "Unsaved interventions", choices, "This run has interventions that are not saved."
        )
