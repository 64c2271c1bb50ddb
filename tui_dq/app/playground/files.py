"""The questions and answers of saving and exporting."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tui_dq.app.dialogs.menu import choose
from tui_dq.app.dialogs.save import ask_path
from tui_dq.app.playground.stage import Stage
from tui_dq.runs.loading import SUFFIX
from tui_dq.runs.saved import save_run
from tui_dq.saving import check_not_input, save_text


def _stem(stage: Stage) -> str:
    return f"{Path(stage.run.world.level.file_name).stem}-seed{stage.run.settings.seed}"


def _check_not_input(stage: Stage, path: Path, *others: Path | None) -> None:
    """Protect the levels, rules and lesson in use, and the file of any draft that is being played."""
    drafts = [screen.desk.draft.path for screen in stage.screen.app.screen_stack if hasattr(screen, "desk")]
    rules = [file for learner in stage.run.learners for file in learner.files]
    lesson = stage.guide.files if stage.guide else []
    check_not_input(path, [*stage.inputs, *rules, *drafts, *lesson, *others])


def ask_save(stage: Stage, then: Callable[[], object] = lambda: None) -> None:
    def save(path: Path) -> None:
        _check_not_input(stage, path)
        save_run(stage.run, path)
        stage.saved_events, stage.path = stage.run.events, path
        stage.draw()
        stage.screen.app.call_later(then)

    stage.pause()
    ask_path(stage.screen, "Save the run", stage.path or Path(_stem(stage) + SUFFIX), save)


def ask_export(stage: Stage) -> None:
    screen = stage.screen

    def ask_file(heading: str, ending: str, write: Callable[[Path], None], quietly: bool = False) -> None:
        def export(path: Path) -> None:
            _check_not_input(stage, path, stage.path)
            write(path)

        suggestion = Path(f"{_stem(stage)}-step{stage.run.step}{ending}")
        ask_path(screen, heading, suggestion, export, quietly)

    stage.pause()
    stage.paint()
    picture = screen.app.export_screenshot(title=stage.run.world.level.name, simplify=True)
    exports = {
        "The tables, as CSV": partial(
            ask_file, "Export the tables", ".csv", partial(stage.exporter.export, stage.run), quietly=True
        ),
        "The screen, as SVG": partial(
            ask_file, "Export the screen", ".svg", partial(save_text, text=picture)
        ),
    }
    choose(screen, "Export", exports)


def guard_events(stage: Stage, then: Callable[[], object]) -> None:
    """Do something that would lose the run's interventions, asking first if any are unsaved."""
    if not stage.has_unsaved_events:
        then()
    else:
        if stage.is_playing:
            stage.pause()
        choices: dict[str, Callable[[], object]] = {
            "Save the run first": partial(stage.commands.do, partial(ask_save, stage, then)),
            "Discard them": then,
            "Cancel": lambda: None,
        }
        choose(
            stage.screen, "Unsaved interventions", choices, "This run has interventions that are not saved."
        )
