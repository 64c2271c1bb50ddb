"""The dialog that picks a level, with a preview of each."""

from pathlib import Path
from typing import cast

from rich.segment import Segment
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tui_dq.drawing.maps.render import draw_preview
from tui_dq.drawing.styles import Styles
from tui_dq.drawing.text import Block, heading, wrapped
from tui_dq.support.words import counted, factor, printable
from tui_dq.widgets.dialogs import Dialog
from tui_dq.widgets.panel import Panel
from tui_dq.world.level.catalog import bundled_levels, is_bundled, own_levels
from tui_dq.world.level.reading import read_level
from tui_dq.world.level.schema import Level
from tui_dq.world.level.source import LevelError
from tui_dq.world.world import World


class LevelPicker(Dialog[Level]):
    DEFAULT_CSS = """
    LevelPicker > Vertical { width: 110; height: 32; }
    LevelPicker OptionList {
        width: 22; height: 100%; max-height: 100%; padding: 0 1 0 0;
        text-wrap: nowrap; text-overflow: ellipsis;
    }
    LevelPicker Panel { width: 1fr; height: 100%; }
    """
    heading = "Levels"
    keys = "↑↓ choose · enter opens · esc closes"

    def __init__(self, current: Level | None = None) -> None:
        super().__init__()
        bundled, own = bundled_levels(), own_levels(current.path if current else None)
        options = [Option(Content(name)) for name in bundled]
        self._paths: list[Path | None] = [*bundled.values()]
        if own:
            options.append(Option(Content("── yours ──"), disabled=True))
            options += [Option(Content(printable(path.name))) for path in own]
            self._paths += [None, *own]
        self._list = OptionList(*options)
        playing = (current.path or bundled.get(current.name)) if current else None
        self._list.highlighted = self._paths.index(playing) if playing and playing in self._paths else 0
        self._preview = Panel("preview", self._draw)

    def body(self) -> ComposeResult:
        yield Horizontal(self._list, self._preview)

    def on_option_list_option_highlighted(self) -> None:
        self._preview.redraw_now()

    def on_option_list_option_selected(self) -> None:
        try:
            self.dismiss(read_level(self._path))
        except LevelError:
            self._preview.redraw_now()

    @property
    def _path(self) -> Path:
        return cast(Path, self._paths[self._list.highlighted or 0])  # The heading is never highlighted.

    def _draw(self, width: int, height: int, styles: Styles) -> Block:
        try:
            return _describe(self._path, width, height, styles)
        except LevelError as error:
            return [
                heading("This level does not load", width, styles),
                *wrapped(str(error), width, styles.warning),
            ]


def _describe(path: Path, width: int, height: int, styles: Styles) -> Block:
    world = World(read_level(path))
    level, learning = world.level, world.level.learning
    settings = f"γ {factor(learning.gamma)}  α {learning.alpha}  ε {learning.epsilon}"
    size = f"{counted(world.height, 'row')}, {counted(world.width, 'column')}"
    block = [heading(level.name, width, styles, size)]
    if not is_bundled(path):
        block += wrapped(printable(str(path)), width, styles.dim)[:3]
    block += [*wrapped(level.about, width, styles.text)[:5], [Segment(settings, styles.dim)], []]
    return block + draw_preview(world, width, max(height - len(block), 1), styles)
