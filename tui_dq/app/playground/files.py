"""The dialogs for saving and exporting a run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tui_dq.app.dialogs.menu import choose
from tui_dq.app.playground.exporting import Exporter
from tui_dq.app.playground.hosting import HostScreen
from tui_dq.runs.loading import SUFFIX
from tui_dq.runs.saved import save_run
from tui_dq.saving import check_not_input, save_text


def _stem(screen: HostScreen) -> str:
    return (
        f"{Path(screen.controller.run.world.level.file_name).stem}-seed{screen.controller.run.settings.seed}"
    )


def _check_not_input(screen: HostScreen, path: Path, *others: Path | None) -> None:
    """Protect the levels, rules and lesson in use, and the file of any draft that is being played."""
    rules = [file for learner in screen.controller.run.learners for file in learner.files]
    lesson = screen.controller.guide.lesson.files if screen.controller.guide else []
    check_not_input(path, [*screen.controller.files.inputs, *rules, *lesson, *others])


def ask_save(screen: HostScreen, then: Callable[[], object] = lambda: None) -> None:
    from tui_dq.app.dialogs.save import ask_path

    def save(path: Path) -> None:
        _check_not_input(screen, path)
        save_run(screen.controller.run, path)
        screen.controller.note_saved(path)
        screen.app.call_later(then)

    screen.controller.pause()
    ask_path(screen, "Save the run", screen.controller.files.path or Path(_stem(screen) + SUFFIX), save)


def ask_export(screen: HostScreen, exporter: Exporter) -> None:
    from tui_dq.app.dialogs.save import ask_path

    def ask_file(heading: str, ending: str, write: Callable[[Path], None], quietly: bool = False) -> None:
        def export(path: Path) -> None:
            _check_not_input(screen, path, screen.controller.files.path)
            write(path)

        suggestion = Path(f"{_stem(screen)}-step{screen.controller.run.step}{ending}")
        ask_path(screen, heading, suggestion, export, quietly)

    screen.controller.pause()
    screen.draw_frame()
    picture = screen.app.export_screenshot(title=screen.controller.run.world.level.name, simplify=True)
    exports = {
        "The tables, as CSV": partial(
            ask_file,
            "Export the tables",
            ".csv",
            lambda path: exporter.export(screen.controller.run, screen.controller.exact.solution, path),
            quietly=True,
        ),
        "The screen, as SVG": partial(
            ask_file, "Export the screen", ".svg", partial(save_text, text=picture)
        ),
    }
    choose(screen, "Export", exports)


def guard_events(screen: HostScreen, then: Callable[[], object]) -> None:
    """Do something that would lose the run's interventions, asking first if any are unsaved."""
    if not screen.controller.has_unsaved_events:
        then()
    else:
        if screen.controller.is_playing:
            screen.controller.pause()
        choices: dict[str, Callable[[], object]] = {
            "Save the run first": partial(screen.controller.submit, partial(ask_save, screen, then)),
            "Discard them": then,
            "Cancel": lambda: None,
        }
        choose(screen, "Unsaved interventions", choices, "This run has interventions that are not saved.")
