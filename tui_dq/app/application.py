"""The app: switching screens, themes, help, the command palette and quitting."""

import asyncio
import sys
import threading
import traceback
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from platformdirs import user_config_path
from rich.console import RenderableType
from textual.app import SystemCommand
from textual.binding import BindingType
from textual.command import CommandPalette
from textual.events import Event, Paste
from textual.reactive import Reactive
from textual.screen import Screen
from textual.theme import Theme

from tui_dq.app.terminal import Shutdown, Stuck, TerminalDriver
from tui_dq.comparing.messages import CompareLearners
from tui_dq.drawing.styles import DARK, LIGHT, Scheme
from tui_dq.playground.screen import (
    ChooseLesson,
    DraftPlayground,
    EditLevel,
    ExplainEntry,
    Playground,
    Practise,
)
from tui_dq.runs.run import Run
from tui_dq.runs.search import Destination
from tui_dq.support.errors import is_out_of_memory
from tui_dq.support.words import HIDDEN
from tui_dq.widgets.dialogs import ask
from tui_dq.widgets.input_queue import InputQueue
from tui_dq.widgets.keys import key, key_guide
from tui_dq.widgets.room import RoomyApp, check_terminal_size
from tui_dq.widgets.screens import ClosesOnce, leave_screens, show_errors

if TYPE_CHECKING:
    from tui_dq.editor.draft import Draft
    from tui_dq.editor.screen import PlayDraft
    from tui_dq.teaching.exercises.practice import Tally
    from tui_dq.teaching.lessons.lesson import Lesson

# A key passes between several threads, and would wait Python's usual 5 ms for a busy one each time.
THREAD_SWITCH_SECONDS = 0.0005
# On Windows each of Textual's timers waits in a thread of the loop's executor, and each notice has a timer.
# The usual executor has so few threads that a few notices would stop the drawing. Threads start as needed.
MOST_TIMER_THREADS = 1000
ANYWHERE = "Anywhere"


def _theme_of(scheme: Scheme) -> Theme:
    """Widgets are grey, since every hue has a meaning of its own."""
    return Theme(
        name="dark" if scheme is DARK else "light",
        dark=scheme is DARK,
        primary=scheme.dim,
        accent=scheme.text,
        success=scheme.good,
        warning=scheme.warning,
        error=scheme.warning,
        foreground=scheme.text,
        background=scheme.paper,
        surface=scheme.floor,
        panel=scheme.bar,
        variables={"block-cursor-background": scheme.text, "block-cursor-foreground": scheme.paper},
    )


THEMES = {theme.name: theme for theme in map(_theme_of, (DARK, LIGHT))}


def _theme_file() -> Path:
    return user_config_path("tui-dq", appauthor=False) / "theme"


def _saved_theme() -> str:
    """The theme that the user last chose, or dark if that cannot be read."""
    with suppress(OSError, UnicodeError):
        if _theme_file().read_text(encoding="utf-8-sig").strip() == "light":
            return "light"
    return "dark"


def save_theme(name: str) -> None:
    """Where the file cannot be written, the choice lasts until the app ends."""
    with suppress(OSError):
        _theme_file().parent.mkdir(parents=True, exist_ok=True)
        _theme_file().write_text(f"{name}\n", encoding="utf-8")


class _Palette(ClosesOnce, CommandPalette):
    """Textual's command palette, made safe to dismiss twice."""


class Application(RoomyApp):
    TITLE = "tui-dq"
    CSS = """
    ToastRack { dock: top; align: right top; margin-top: 1; }
    Toast { padding: 0 1; max-width: 80%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("question_mark,f1", "help", "help", "Show the keys, and how to read the screen", ANYWHERE),
        key("G", "glossary", "glossary", "Look up a word in the glossary", ANYWHERE, show=False),
        key("t", "toggle_theme", "theme", "Switch between dark and light", ANYWHERE, show=False),
        key(
            "ctrl+p",
            "command_palette",
            "commands",
            "Search all commands",
            ANYWHERE,
            show=False,
            priority=True,
        ),
        key("q", "leave", "quit", "Quit, asking about unsaved work", ANYWHERE),
        key("ctrl+q", "leave", "quit", priority=True),
        key("ctrl+c", "copy_or_quit", "copy or quit", priority=True),
    ]
    # Setting the theme in `__init__` would make Textual work out its colours and parse its CSS twice.
    theme: Reactive[str] = Reactive(_saved_theme)

    def __init__(
        self,
        opening: "Run | Draft",
        at: Destination | int = 0,
        *,
        path: Path | None = None,
        lesson: "Lesson | None" = None,
        offers_lessons: bool = False,
    ) -> None:
        """Open the editor on a draft, or the playground on a run. `path` is a saved run's file."""
        super().__init__(driver_class=TerminalDriver)
        self.input_queue, self.shutdown = InputQueue(self, self._crash), Shutdown(self)
        self._error: BaseException | None = None
        self._has_crashed = False
        self._opening, self._at, self._path = opening, at, path
        self._lesson, self._offers_lessons = lesson, offers_lessons
        self._tally: Tally | None = None  # of the answers given in practice

    @property
    def available_themes(self) -> dict[str, Theme]:
        return THEMES

    def get_default_screen(self) -> Screen[Any]:
        if isinstance(self._opening, Run):
            playground = Playground(self._opening, self._at, self._path)
            if self._lesson is not None:
                from tui_dq.teaching.lessons.guide import Guide

                playground.first_command = Guide(playground, self._lesson).show_page
            return playground
        from tui_dq.editor.screen import Editor

        return Editor(self._opening)

    def on_load(self) -> None:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(MOST_TIMER_THREADS))

    def on_ready(self) -> None:
        if self._offers_lessons and isinstance(first := self.screen_stack[0], Playground):
            self.on_choose_lesson(ChooseLesson(first))
        self.screen_change_signal.subscribe(self, lambda _: self.input_queue.resume())
        self.screen_change_signal.subscribe(self, lambda _: check_terminal_size(self))
        check_terminal_size(self)
        self.input_queue.start()

    async def on_event(self, event: Event) -> None:
        if self.input_queue.holds(event):
            return
        if isinstance(event, Paste):  # A field would draw control characters, and the terminal obey them.
            event.text = HIDDEN.sub("\ufffd", event.text)
        await super().on_event(event)

    def on_edit_level(self, message: EditLevel) -> None:
        from tui_dq.editor.draft import Draft
        from tui_dq.editor.screen import Editor

        with show_errors(self):
            ask(self, Editor(Draft.of(message.level), message.settings), message.on_saved)

    def on_play_draft(self, message: "PlayDraft") -> None:
        self.push_screen(DraftPlayground(message.run, message.step, message.file))

    def on_compare_learners(self, message: CompareLearners) -> None:
        from tui_dq.comparing.screen import CompareScreen

        with show_errors(self):
            ask(self, CompareScreen(message.plan, message.solution), lambda seed: message.on_replay(*seed))

    def on_explain_entry(self, message: ExplainEntry) -> None:
        from tui_dq.explaining.pages import EntryQuestion, ListedUpdate
        from tui_dq.explaining.screen import ExplainScreen

        def show(question: EntryQuestion, run: Run) -> None:
            ask(self, ExplainScreen(run, message.exact, question), follow)

        def follow(answer: tuple[EntryQuestion, ListedUpdate]) -> None:
            question, update = answer
            message.on_jump(update.entry, update.step, partial(self.call_later, show, question))

        show(EntryQuestion(message.entry, message.shows_account), message.run)

    def on_choose_lesson(self, message: ChooseLesson) -> None:
        from tui_dq.teaching.lessons.guide import Guide, lesson_menu

        with show_errors(self):
            ask(self, lesson_menu(), lambda lesson: Guide(message.playground, lesson).show_page())

    def on_practise(self, message: Practise) -> None:
        from tui_dq.teaching.exercises.practice import Tally
        from tui_dq.teaching.exercises.screen import practice_screen

        self._tally = self._tally or Tally()
        with show_errors(self):
            if (screen := practice_screen(message.run, message.learner, self._tally)) is None:
                self.notify("Practice needs a learner with a built-in rule. Press a to add one.", timeout=3)
            else:
                ask(self, screen, message.on_return)

    def _crash(self, error: BaseException | None) -> None:
        """End the app, unmounting its screens. `run_to_exit` reports the first error."""
        if isinstance(error, Stuck):
            super().panic()
        else:
            self._error = self._error or error
            self.panic()

    def _fatal_error(self) -> None:
        """Textual calls this for any uncaught error. Its own report draws every local variable, slowly."""
        self._crash(sys.exception())

    def panic(self, *renderables: RenderableType) -> None:
        self._has_crashed = True
        super().panic(*renderables)

    def run_to_exit(self) -> None:
        sys.setswitchinterval(THREAD_SWITCH_SECONDS)
        threading.excepthook = lambda failure: self._crash(failure.exc_value)
        self.run()
        if is_out_of_memory(self._error):
            raise MemoryError from self._error
        if self._error is not None:
            traceback.print_exception(self._error)
        if self._has_crashed:
            sys.exit(1)
        sys.exit(self.return_code if self.shutdown.status is None else self.shutdown.status)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for entry in key_guide(screen):
            if entry.action != "command_palette":
                run = partial(self.run_action, entry.action, entry.owner)
                yield SystemCommand(entry.name.capitalize(), f"{entry.words} ({entry.keys})", run)

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        with show_errors(self):
            return await super().run_action(*arguments, **options)
        return True

    def action_leave(self) -> None:
        """Quit. From the top down, each screen with unsaved work may ask first."""
        while self.screen.is_modal:
            self.screen.dismiss()
        leave_screens(self.screen_stack, self.exit)

    def action_copy_or_quit(self) -> None:
        self.shutdown.ctrl_c_handled()
        text = getattr(self.focused, "selected_text", "")
        # A field selects all of its value by itself when it gets the focus.
        if text and getattr(self.focused, "selection", None) != (0, len(getattr(self.focused, "value", ""))):
            self.copy_to_clipboard(text)
            self.notify("Copied.", timeout=2)
        else:
            self.shutdown.request(0)

    def action_toggle_theme(self) -> None:
        self.theme = "light" if self.theme == "dark" else "dark"
        save_theme(self.theme)

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, _Palette):
            self.push_screen(_Palette(id="--command-palette"))

    def action_glossary(self) -> None:
        from tui_dq.app.help import Glossary

        if not isinstance(self.screen, Glossary):
            self.push_screen(Glossary())

    def action_help(self) -> None:
        from tui_dq.app.help import Help

        if not isinstance(self.screen, Help):
            self.push_screen(Help(self.screen))
