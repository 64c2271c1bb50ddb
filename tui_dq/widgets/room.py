"""Handles a terminal below the minimum size: the screens keep that size, under a request to enlarge it."""

from typing import Any, ClassVar, cast

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.events import Event, Resize
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widgets import Static

from tui_dq.widgets.screens import ClosesOnce

LEAST_WIDTH, LEAST_HEIGHT = 80, 24


class RoomyApp(App[None]):
    """Never lays a screen out below the least size, even a hidden one: many widgets crash without room."""

    _window: Size | None = None

    @property
    def window_size(self) -> Size:
        return super().size if self._window is None else self._window

    @property
    def size(self) -> Size:
        return _at_least_minimum(super().size)

    async def on_event(self, event: Event) -> None:
        if isinstance(event, Resize):
            self._window = event.size
            event.size = event.virtual_size = event.container_size = _at_least_minimum(event.size)
        await super().on_event(event)

    def on_resize(self) -> None:
        if self.screen_stack:
            self.call_later(check_terminal_size, self)


class NeedsRoom(ClosesOnce, ModalScreen[None]):
    DEFAULT_CSS = """
    NeedsRoom { background: $background; align: center middle; }
    NeedsRoom Static { text-align: center; }
    NeedsRoom Toast { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "app.leave", "quit")]

    def compose(self) -> ComposeResult:
        yield Static(id="request")

    def on_resize(self, event: Resize) -> None:
        event.prevent_default()  # Textual would give this screen's size to those under it.
        self.show_size()

    def show_size(self) -> None:
        width, height = _window_size(self.app)
        for request in self.query(Static).filter("#request"):
            request.update(
                f"Please make the terminal at least {LEAST_WIDTH}×{LEAST_HEIGHT}.\n"
                f"It is {width}×{height}. Nothing is lost, and q quits."
            )
        self.refresh(layout=True)

    def _refresh_layout(self, size: Size | None = None, scroll: bool = False) -> None:
        """Textual passes the app's size. This screen alone has that of the window."""
        super()._refresh_layout(_window_size(self.app), scroll)


def check_terminal_size(app: App[Any]) -> None:
    """Show the request for a larger terminal, update it, or close it, as the size requires."""
    if isinstance(app.screen, NeedsRoom):
        if has_room(app):
            app.screen.dismiss()
        else:
            app.screen.show_size()
    elif not has_room(app):
        app.push_screen(NeedsRoom())


def has_room(app: App[Any]) -> bool:
    return _window_size(app) == _at_least_minimum(_window_size(app))


def _window_size(app: App[Any]) -> Size:
    return cast(RoomyApp, app).window_size


def _at_least_minimum(size: Size) -> Size:
    return Size(max(size.width, LEAST_WIDTH), max(size.height, LEAST_HEIGHT))
