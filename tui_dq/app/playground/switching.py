"""The ways to another run: the next seed, a level, other settings, or a seed from a comparison."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from tui_dq.app.dialogs.menu import ask
from tui_dq.app.errors import show_errors
from tui_dq.app.playground.files import guard_events
from tui_dq.app.playground.hosting import HostScreen
from tui_dq.errors import InputError
from tui_dq.level.read import read_level
from tui_dq.level.schema import Level
from tui_dq.mdp.draws import MAX_SEED
from tui_dq.runs.run import Run
from tui_dq.runs.settings import Settings
from tui_dq.world.world import World


def switch(screen: HostScreen, world: World | Level, settings: Settings, step: int = 0) -> None:
    def open_run() -> None:
        with show_errors(screen):
            screen.controller.open(Run(World(world) if isinstance(world, Level) else world, settings), step)

    guard_events(screen, open_run)


def apply_settings(screen: HostScreen, settings: Settings) -> None:
    """Start again with these, unless they are the ones in use."""
    if settings != screen.controller.run.settings:
        switch(screen, screen.controller.run.world, settings)


def next_seed(screen: HostScreen) -> None:
    settings = screen.controller.run.settings
    switch(screen, screen.controller.run.world, replace(settings, seed=(settings.seed + 1) % (MAX_SEED + 1)))


def open_level(screen: HostScreen, level: Level) -> None:
    switch(screen, level, screen.controller.run.settings.for_another_level())


def edit(screen: HostScreen) -> None:
    """On coming back, play the file that was saved. If it is the one being played, it reloads by itself."""
    from tui_dq.app.messages import EditLevel

    def play_saved(path: Path) -> None:
        if path != level.path:
            try:
                open_level(screen, read_level(path))
            except InputError as error:
                screen.notify(f"Still playing the old level. {error}", severity="error", markup=False)

    screen.controller.pause()
    level = screen.controller.run.world.level
    screen.post_message(EditLevel(level, screen.controller.run.settings, play_saved))


def ask_level(screen: HostScreen) -> None:
    from tui_dq.app.dialogs.levels import LevelPicker

    ask(screen, LevelPicker(screen.controller.run.world.level), partial(open_level, screen))


def ask_settings(screen: HostScreen) -> None:
    from tui_dq.app.dialogs.settings import SettingsForm

    run = screen.controller.run
    ask(screen, SettingsForm(run.world, run.settings), partial(apply_settings, screen))


def compare(screen: HostScreen) -> None:
    from tui_dq.app.messages import CompareLearners
    from tui_dq.comparing.plan import Horizon, Plan

    screen.controller.pause()
    run = screen.controller.run
    plan = Plan(run.world, run.settings, Horizon.of(run.world.level), learners=run.first_learners)
    if run.events:
        screen.notify("Interventions belong to one run, so the comparison leaves them out.")
    screen.post_message(
        CompareLearners(plan, screen.controller.exact.solution, partial(switch, screen, run.world))
    )
