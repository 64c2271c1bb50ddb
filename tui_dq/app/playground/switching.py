"""The ways to another run: the next seed, a level, other settings, or a seed from a comparison."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from tui_dq.app.dialogs.menu import ask
from tui_dq.app.playground.files import guard_events
from tui_dq.app.playground.stage import Stage
from tui_dq.app.telling import telling
from tui_dq.errors import InputError
from tui_dq.level.read import read_level
from tui_dq.level.schema import Level
from tui_dq.mdp.draws import MAX_SEED
from tui_dq.runs.run import Run
from tui_dq.runs.settings import Settings
from tui_dq.world.world import World


def switch(stage: Stage, world: World | Level, settings: Settings, step: int = 0) -> None:
    def open_run() -> None:
        with telling(stage.screen):
            stage.open(Run(World(world) if isinstance(world, Level) else world, settings))
            if stage.guide is not None:
                stage.guide.leave()
            if step:
                stage.go_to(step)

    guard_events(stage, open_run)


def apply_settings(stage: Stage, settings: Settings) -> None:
    """Start again with these, unless they are the ones in use."""
    if settings != stage.run.settings:
        switch(stage, stage.run.world, settings)


def next_seed(stage: Stage) -> None:
    settings = stage.run.settings
    switch(stage, stage.run.world, replace(settings, seed=(settings.seed + 1) % (MAX_SEED + 1)))


def open_level(stage: Stage, level: Level) -> None:
    switch(stage, level, stage.run.settings.for_another_level())


def edit(stage: Stage) -> None:
    """On coming back, play the file that was saved. If it is the one being played, it reloads by itself."""
    from tui_dq.app.editor.screen import Editor
    from tui_dq.editing.draft import Draft

    def take_up(path: Path) -> None:
        if path != level.path:
            try:
                open_level(stage, read_level(path))
            except InputError as error:
                stage.screen.notify(f"Still playing the old level. {error}", severity="error", markup=False)

    stage.pause()
    level = stage.run.world.level
    ask(stage.screen, Editor(Draft.of(level), stage.run.settings), take_up)


def ask_level(stage: Stage) -> None:
    from tui_dq.app.dialogs.levels import LevelPicker

    ask(stage.screen, LevelPicker(stage.run.world.level), partial(open_level, stage))


def ask_settings(stage: Stage) -> None:
    from tui_dq.app.dialogs.settings import SettingsForm

    run = stage.run
    ask(stage.screen, SettingsForm(run.world, run.settings), partial(apply_settings, stage))


def compare(stage: Stage) -> None:
    from tui_dq.app.comparison.screen import CompareScreen
    from tui_dq.comparing.plan import Horizon, Plan

    stage.pause()
    run = stage.run
    plan = Plan(run.world, run.settings, Horizon.of(run.world.level), learners=run.first_learners)
    if run.events:
        stage.screen.notify("Interventions belong to one run, so the comparison leaves them out.")
    ask(stage.screen, CompareScreen(plan, run.solution), lambda choice: switch(stage, run.world, *choice))
